package verifier

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// Backend is what a spec's serve and reset restore lines put behind one worker's app.
type Backend interface {
	// Save keeps the data as it stands, as that of a moment.
	Save(moment Moment) error
	// MustRestart reports whether the servers would miss their data being put back to a moment, or one of them has ended.
	MustRestart(moment Moment) bool
	// Restore puts the data back, or saves it if that moment has not been. It may restart the servers unasked,
	// and reports whether they have served no string yet.
	Restore(ctx context.Context, moment Moment, restart bool) (bool, error)
	// Unrestored returns the files in the scratch folder that have changed since the last Save, and that are never put back.
	Unrestored() []string
	// Revive starts the servers that have ended.
	Revive(ctx context.Context) error
	// Log returns the servers' last lines after so many, and how many they have written.
	Log(since int) ([]string, int)
	// Death tells once of a server that has ended. If that is suspected, it looks more closely.
	Death(suspected bool) *mapper.Crash
}

// Moment is one at which a backend's data is saved.
type Moment int

// The moments. Data is put back to AfterSetup only with a setup that runs once.
const (
	BeforeSetup Moment = iota
	AfterSetup
)

// revive reports a server that ended between two strings of the search. If it is needed before its data is put back, it is started again.
func (d *driver) revive(ctx context.Context, isNeeded bool) (err error) {
	backend := d.worker.Backend
	if backend == nil {
		return nil
	}
	if death := backend.Death(false); death != nil && d.plan.counted {
		return &finding{crashes: []*mapper.Crash{death}, firstRead: time.Now()}
	}
	if isNeeded {
		d.v.crew.aside(func() { err = backend.Revive(ctx) })
	}
	return err
}

// restore readies the worker's backend for a string. Where a restart would end the kept session, the setup runs again.
func (d *driver) restore(ctx context.Context, restart bool) (err error) {
	own, backend := d.worker, d.worker.Backend
	if backend == nil {
		return nil
	}
	restart = restart || d.v.spec.Restores() && (d.v.restarts || d.plan.patience.restart)
	d.v.crew.aside(func() { restart = restart || backend.MustRestart(own.moment()) })
	if restart && d.v.losesSessions {
		own.signOut()
	}
	d.v.crew.aside(func() { d.wasRestarted, err = backend.Restore(ctx, own.moment(), restart) })
	if d.plan.patience.restart && d.v.spec.Restores() {
		d.warnOfUnrestored()
	}
	d.markLog()
	return err
}

func (d *driver) warnOfUnrestored() {
	const most = 5
	if names := d.worker.Backend.Unrestored(); len(names) > 0 {
		d.v.Warn("no reset restores " + strings.Join(names[:min(len(names), most)], ", ") + ", which the server has written in the scratch folder, so a failure may be an earlier string's doing")
	}
}

// warnOfDrift compares the first state of a served app that is reset with the worker's first ever.
func (d *driver) warnOfDrift(first *spec.State) {
	own := d.worker
	if own.Backend == nil || !d.v.spec.HasResets() || own.hasDrifted {
		return
	}
	values := map[string]string{}
	for _, reading := range first.Values() {
		value := spec.Format(d.v.masker.Value(first.Model().Conceal(reading.Value)))
		values[reading.What] = value
		if before, isKnown := own.firstValues[reading.What]; isKnown && before != value && !own.hasDrifted {
			own.hasDrifted = true
			d.v.Warn(fmt.Sprintf("the reset may miss where the server keeps its data: a string began with %s = %s, and the first with %s", reading.What, clip(value, 150), clip(before, 150)))
		}
	}
	if own.firstValues == nil {
		own.firstValues = values
	}
}

func (w *worker) moment() Moment {
	if w.loggedIn {
		return AfterSetup
	}
	return BeforeSetup
}

// mayBeStale reports whether a server was left running while its data was put back, and so may remember an earlier string.
func (d *driver) mayBeStale() bool {
	return d.v.spec.Restores() && d.v.spec.Serves() && d.worker.Backend != nil && !d.wasRestarted
}

// restartFromNowOn gives up on restoring under a running server.
func (v *Verifier) restartFromNowOn(reason string) {
	v.restarts = true
	v.Warn(reason + ", so the server is restarted for each string from here on; `reset restart` does so from the start")
}

// blameBackend returns a server's death in place of the outcome of a call, which it explains.
func (d *driver) blameBackend(ctx context.Context, err error) error {
	if d.worker.Backend == nil || ctx.Err() != nil {
		return err
	}
	if death := d.worker.Backend.Death(err != nil && !errors.As(err, new(*mapper.Obstacle))); death != nil {
		return death
	}
	return err
}
