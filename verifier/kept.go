package verifier

import (
	"cmp"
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

// errNotKept says that the app needs more of its setup than cookies and storage, so the string must start over.
var errNotKept = errors.New("the setup cannot be kept")

// finishSetup waits for the app to be ready. After a setup that runs once it loads the app anew, so that
// the first string begins as the later ones do. The app then need not be ready where the setup has left it.
func (d *driver) finishSetup(ctx context.Context, model *spec.Model) error {
	own, landed := d.worker, d.awaitReady(ctx, model)
	if landed != nil && !isUnready(landed) {
		return landed
	}
	err := d.keep(ctx)
	if err == nil && !own.loggedIn && landed == nil && !own.wasSetUp {
		// Even a copy that is never put back shows that the spec has named files that are there.
		err = d.save()
	}
	if err != nil || !own.loggedIn {
		return cmp.Or(landed, err)
	}
	if err = d.save(); err == nil {
		err = d.load(ctx)
	}
	if err == nil {
		err = d.awaitReady(ctx, model)
	}
	if err != nil {
		own.signOut()
		if landed != nil || !errors.As(err, new(unready)) {
			return cmp.Or(landed, err)
		}
		d.v.Warn("loaded anew with what `setup once` left, " + err.Error() + "; so the setup runs before each string")
		own.cannotKeep = true
		return errNotKept
	}
	if d.v.spec.Restores() {
		own.learnHome(controlsOf(d.tree))
	}
	return nil
}

// keep has the device keep what a setup that runs once has left, if it can.
func (d *driver) keep(ctx context.Context) error {
	keeper, keeps := d.worker.Device.(mapper.Keeper)
	if !keeps || !d.plan.spec.SetupOnce || d.worker.cannotKeep {
		return nil
	}
	err := d.tell(ctx, keeper.Keep)
	d.worker.loggedIn = err == nil
	if errors.Is(err, errors.ErrUnsupported) {
		return nil
	}
	return err
}

func (d *driver) save() (err error) {
	if d.worker.Backend != nil {
		d.v.crew.aside(func() { err = d.worker.Backend.Save(AfterSetup) })
	}
	d.worker.wasSetUp = true
	return err
}

// learnHome keeps the controls that every start after a setup has shown. With the same data and session, later strings must show them too.
func (w *worker) learnHome(shown map[string]bool) {
	if w.home == nil {
		w.home = shown
	}
	maps.DeleteFunc(w.home, func(control string, _ bool) bool { return !shown[control] })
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

// startKept loads the app with a kept session. A page may crash at a session that a restart has ended, and a true crash shows again after the setup.
func (d *driver) startKept(ctx context.Context, model *spec.Model) error {
	err := d.load(ctx)
	if err == nil {
		err = d.arriveHome(ctx, model)
	}
	if found, _ := sortOut(err); found != nil && d.wasRestarted && !found.isServersDeath() {
		d.crashes = nil
		return errNotHome
	}
	return err
}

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
	if err := d.awaitReady(ctx, model); isUnready(err) {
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
	err := d.signInAnew(ctx, model, t)
	// If the setup does not bring all the controls back either, they come and go by themselves.
	d.v.losesSessions = d.v.losesSessions || err == nil && len(d.worker.home) == expected
	return err
}

// signInAnew starts the string over with its setup. The data then goes back to before that, which a running server may not notice.
func (d *driver) signInAnew(ctx context.Context, model *spec.Model, t *turn) error {
	d.worker.signOut()
	return d.attemptStart(ctx, model, t, d.v.spec.Restores())
}
