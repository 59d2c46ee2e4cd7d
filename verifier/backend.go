package verifier

import (
	"context"
	"errors"
	"fmt"
	"math"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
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
	d.markLog()
	return err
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

// markLog begins the lines of a turn.
func (d *driver) markLog() {
	if d.worker.Backend != nil {
		_, d.logged = d.worker.Backend.Log(math.MaxInt)
	}
}

// log returns the last lines of the turn. A server may write of a request just after it has answered.
func (d *driver) log() []string {
	const most, lag = 40, 30 * time.Millisecond
	if d.worker == nil || d.worker.Backend == nil {
		return nil
	}
	if d.plan.patience.awaited == nil {
		d.v.crew.aside(func() { time.Sleep(lag) })
	}
	lines, _ := d.worker.Backend.Log(d.logged)
	return lines[max(len(lines)-most, 0):]
}

// withLog adds the server's last lines to the error of an app that did not start.
func (d *driver) withLog(err error) error {
	const most = 10
	if !errors.As(err, new(unready)) {
		return err
	}
	if lines := d.log(); len(lines) > 0 {
		return fmt.Errorf("%w\nThe server's last lines:\n  %s", err, strings.Join(lines[max(len(lines)-most, 0):], "\n  "))
	}
	return err
}
