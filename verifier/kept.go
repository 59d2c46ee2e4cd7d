package verifier

import (
	"context"
	"errors"
	"maps"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// SignInAgain makes each worker's next string forget what `setup once` kept, and run the setup again.
func (v *Verifier) SignInAgain() { v.signIns++ }

func (w *worker) signOut() {
	if keeper, keeps := w.Device.(mapper.Keeper); keeps && w.loggedIn {
		keeper.Forget()
	}
	w.loggedIn = false
}

// keep has the device and the backend keep what a setup that runs once has left.
func (d *driver) keep(ctx context.Context, model *spec.Model) error {
	own := d.worker
	keeper, keeps := own.Device.(mapper.Keeper)
	if !keeps || !d.plan.spec.SetupOnce {
		return nil
	}
	if err := d.tell(ctx, keeper.Keep); errors.Is(err, errors.ErrUnsupported) {
		return nil
	} else if err != nil {
		return err
	}
	if own.Backend == nil {
		own.loggedIn = true
		return nil
	}
	var err error
	d.v.crew.aside(func() { err = own.Backend.Save(AfterSetup) })
	if own.loggedIn = err == nil; err != nil || !d.v.spec.Restores() {
		return err
	}
	// With the same data and session, every later string must begin as this load does.
	if err := d.load(ctx); err != nil {
		return err
	}
	if err := d.awaitReady(ctx, model); err != nil {
		return err
	}
	shown := controlsOf(d.tree)
	if own.home == nil {
		own.home = shown
	}
	maps.DeleteFunc(own.home, func(control string, _ bool) bool { return !shown[control] })
	return nil
}

// controlsOf names the controls that show, apart from any counts in their names.
func controlsOf(tree *snapshot.Tree) map[string]bool {
	names := map[string]bool{}
	for _, part := range tree.Parts() {
		for _, widget := range part.Tree.Widgets() {
			if widget.IsControl() && widget.States.Has(snapshot.Visible) {
				names[part.Name+" "+widget.Role+" "+snapshot.WithoutDigits(widget.Name)] = true
			}
		}
	}
	return names
}

// errNotHome says that a string with a kept session did not begin as the first one did.
var errNotHome = errors.New("the app did not start as it did after its setup")

// arriveHome waits for a start with a kept session to be ready. Where a backend may have lost the session or
// its data, a start that goes wrong is an errNotHome.
func (d *driver) arriveHome(ctx context.Context, model *spec.Model) error {
	own := d.worker
	if own.Backend == nil || own.home == nil && !d.wasRestarted {
		return d.awaitReady(ctx, model)
	}
	if shown := controlsOf(d.tree); len(shown) > 0 && maps.Equal(shown, own.gate) && !holdsAll(shown, own.home) {
		return errNotHome
	}
	if err := d.awaitReady(ctx, model); errors.As(err, new(unready)) || errors.Is(err, errNotInHaste) {
		return errNotHome
	} else if err != nil {
		return err
	}
	return d.once(ctx, func() (err error) {
		for started := time.Now(); err == nil && d.crashes == nil && !holdsAll(controlsOf(d.tree), own.home); err = d.lookAgain(ctx) {
			if time.Since(started) > d.timeout {
				return errNotHome
			}
		}
		return err
	})
}

func holdsAll(shown, wanted map[string]bool) bool {
	for control := range wanted {
		if !shown[control] {
			return false
		}
	}
	return true
}

// recoverHome tries what costs more and more: a restart, and then the setup. It remembers what it took, for later strings.
func (d *driver) recoverHome(ctx context.Context, model *spec.Model, t *turn) error {
	if d.mayBeStale() {
		err := d.attemptStart(ctx, model, t, true)
		if err == nil {
			d.v.restartFromNowOn("with its data put back, the running server did not show the app as it was after the setup")
		}
		if !errors.Is(err, errNotHome) {
			return err
		}
	}
	expected := len(d.worker.home)
	d.worker.signOut()
	err := d.attemptStart(ctx, model, t, d.v.spec.Restores())
	// If the setup does not bring all the controls back either, they come and go by themselves.
	d.v.losesSessions = d.v.losesSessions || err == nil && len(d.worker.home) == expected
	return err
}
