package explore

import (
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/login"
)

// signOuts is what a run has learned of the controls that end its login.
type signOuts struct {
	// exits holds their identities, and spared the widgets that were said to be left alone.
	exits, spared map[string]bool
	// suspects are the string's uses of controls since it last came to another page and was still signed in.
	suspects []suspect
	// requestsRead counts the requests of the string under way, and lastExit tells of the last that was blamed.
	requestsRead int
	lastExit     string
}

type suspect struct {
	*control
	// isPlain says that it, or a request that it made, is named as a way out. wrote says that it sent a server something to keep.
	isPlain, wrote, isFirstUse bool
}

// spares reports whether a widget must be left alone for the login's sake, and says so once.
func (e *Exploration) spares(widget snapshot.Widget, widgets []snapshot.Widget) bool {
	signedIn, reason := e.Verifier.Login(), ""
	switch {
	case signedIn == nil:
		return false
	case signedIn.Locks(widget, widgets):
		reason = "it could change or end the account that is signed in"
	case e.Watch != nil && login.SignsOut(widget):
		return true
	case e.Spec.SetupLength() == 0 && login.SignsOut(widget):
		reason = "there is no setup to sign in again with"
	default:
		return false
	}
	if name := e.namer.steady(widget.String()); !e.spared[name] {
		e.spared[name] = true
		e.Verifier.Warn(widget.String() + " was left alone, since " + reason)
	}
	return true
}

// noteLogin takes in a move. If the app has signed its user out, it has the next string sign in, and returns the keys of the controls that are avoided from now on.
func (e *Exploration) noteLogin(made move, before, after *scene) (exits []string) {
	if e.Verifier.Login() == nil {
		return nil
	}
	used := suspect{control: made.control, isPlain: made.Node != nil && login.SignsOut(made.Widget), isFirstUse: e.uses[made.key] == 1}
	requests := e.requests()
	for _, request := range requests[min(e.requestsRead, len(requests)):] {
		used.isPlain, used.wrote = used.isPlain || login.IsExit(request.URL), used.wrote || request.Method != http.MethodGet
	}
	e.requestsRead = len(requests)
	// An app that signs in elsewhere is kept from going there.
	after.isSignedOut = after.isSignedOut || used.isPlain && (e.session.WasFenced() || after.isOutside)
	if !after.isSignedOut && after.tree.URL != before.tree.URL && !used.isPlain {
		e.suspects = nil
	}
	if made.isHit || made.Node != nil || after.isSignedOut && made.points == nil {
		e.suspects = append(e.suspects, used)
	}
	if !after.isSignedOut {
		return nil
	}
	var names []string
	for _, exit := range blame(e.suspects, made.control) {
		e.exits[exit.identity] = true
		names, exits = append(names, exit.identity), append(exits, exit.key)
	}
	e.lastExit = strings.Join(names, " or ")
	if names == nil {
		e.Verifier.Warn("the app signed its user out by itself, and was started anew")
	} else {
		e.Verifier.Warn(e.lastExit + " signed the user out; the app was started anew, and that is avoided from here on")
	}
	e.Verifier.SignInAgain()
	return exits
}

// requests are those of the string under way, as far as the device can tell.
func (e *Exploration) requests() (requests []mapper.Request) {
	if recorder, records := e.Device.(mapper.Recorder); records {
		requests, _ = recorder.Requests()
	}
	return requests
}

// blame returns the controls that may have signed out. A session that a server has ended may show only at the next page, so the last need not be the one.
func blame(suspects []suspect, last *control) (blamed []suspect) {
	for _, own := range slices.Backward(suspects) {
		if own.isPlain {
			return []suspect{own}
		}
	}
	for _, own := range slices.Backward(suspects) {
		if own.wrote || own.control == last && own.isFirstUse {
			blamed = append(blamed, own)
		}
		if own.wrote {
			return blamed
		}
	}
	if blamed != nil {
		return blamed
	}
	for _, own := range slices.Backward(suspects) {
		if own.isFirstUse || own.control == last && len(suspects) == 1 {
			return []suspect{own}
		}
	}
	return nil
}

// explained adds the likely cause to the error of an app that cannot be signed in to again.
func (e *Exploration) explained(err error) error {
	if errors.Is(err, verifier.ErrSignedOut) && e.lastExit != "" {
		return fmt.Errorf("%w. It seems to have been %s", err, e.lastExit)
	}
	return err
}
