package verifier

import (
	"context"
	"errors"
	"strings"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/login"
)

// Given is what each start of the app is handed, by which it may be signed in with no setup.
type Given int

// What can be given.
const (
	GivenNothing Given = iota
	GivenCookies
	// GivenLogin is a storage state, or a cookie that is named like a session's.
	GivenLogin
)

// ErrSignedOut ends a run of raw events whose user cannot sign in again.
var ErrSignedOut = errors.New("the app has signed its user out")

// Login returns the one that the first string of raw events began with. It is nil if the app has none.
func (v *Verifier) Login() *login.Login {
	if v.first == nil {
		return nil
	}
	return v.first.login
}

type firstStart struct{ login *login.Login }

// startSignedIn is what follows the start of a string that nobody wrote, and whose events may have ended the session of an earlier one.
func (d *driver) startSignedIn(ctx context.Context, model *spec.Model, t *turn, err error) error {
	if d.worker.origin == "" && err == nil {
		d.worker.origin = originOf(d.tree.URL)
	}
	if d.v.first == nil && err == nil {
		return d.learnLogin(ctx, t)
	}
	signedIn := d.v.Login()
	if signedIn == nil {
		return err
	}
	isOut := func() bool { return (err == nil || isUnready(err)) && signedIn.IsLost(d.tree) }
	if d.worker.loggedIn && (isOut() || errors.As(err, new(unready)) || err == nil && originOf(d.tree.URL) != d.worker.origin) {
		err = d.signInAnew(ctx, model, t)
	}
	if err == nil && isOut() && d.site.hasSetup {
		err = d.await(ctx, "setup failed", func() (string, error) {
			return map[bool]string{true: "it is still signed out"}[signedIn.IsLost(d.tree)], nil
		})
	}
	switch {
	case !isOut() || errors.Is(err, errNotInHaste):
		return err
	case d.site.hasSetup:
		return Wrongf("%w, and the setup no longer signs in: the account may have been changed or deleted. Put it back, and add a reset line or avoid the control that did it", ErrSignedOut)
	}
	return Wrongf("%w, and the login that was given no longer works. Save a new one and avoid the control that did it, or sign in with a spec's setup", ErrSignedOut)
}

// learnLogin takes in the first start. It refuses one that was meant to be signed in, and shows only a form for that.
func (d *driver) learnLogin(ctx context.Context, t *turn) error {
	v, door := d.v, login.Door{}
	for _, aimed := range t.aims {
		if len(aimed.widgets) > 0 && login.IsPassword(aimed.widgets[0].Node) {
			door.Tree = aimed.tree
		}
	}
	for _, input := range t.given {
		if input.Verb == "fill" || input.Verb == "type" {
			door.Typed = append(door.Typed, strings.TrimSuffix(input.Text, "\n"))
		}
	}
	err := d.await(ctx, "setup failed", func() (string, error) {
		return map[bool]string{true: "the page still asks for the password"}[door.IsShut(d.tree)], nil
	})
	if err != nil {
		return err
	}
	if v.options.Given == GivenLogin && !d.site.hasSetup && login.IsAsked(d.tree) {
		return Wrongf("the app asks to sign in as it starts, so the login that was given does not work; save a new one with `guispec login`")
	}
	v.first = &firstStart{}
	if d.site.hasSetup || v.options.Given != GivenNothing {
		v.first.login = login.Begin(d.tree, door)
	}
	if v.first.login == nil && v.options.Given == GivenLogin {
		v.Warn("the app offers to sign in as it starts, so the login that was given may not work")
	}
	return nil
}
