package verifier_test

import (
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func answering(address string) *listApp {
	return &listApp{fault: func(app *listApp) error {
		if app.just("idle") {
			app.crashes = []*mapper.Crash{mapper.ReplyCrash("POST", address, 500)}
		}
		return nil
	}}
}

func TestTheAppsOwnServerErrorFails(t *testing.T) {
	result, _ := search{cases: 3, length: 20}.run(t, answering("https://api.example.com/orders/7?token=x"))
	if got := describe(result); got != "Idle: server error: POST /orders/7 was answered with 500" {
		t.Errorf("got %q", got)
	}
	result, _ = search{cases: 1, length: 20, text: `ignore "POST /orders"`}.run(t, answering("https://api.example.com/orders/7"))
	if result.Verdict != verifier.Pass || len(result.Ignored) != 1 {
		t.Errorf("ignored: %s, %v", result.Verdict, result.Ignored)
	}
	result, _ = search{cases: 1, length: 20}.run(t, answering("https://ads.example.net/pixel"))
	if result.Verdict != verifier.Pass || len(result.Warnings) != 1 {
		t.Errorf("another site's: %s, %v", result.Verdict, result.Warnings)
	}
}

func TestAStepThatCrashesAgainIsRed(t *testing.T) {
	v, _ := newVerifier(t, listSpec, answering("http://shop.example.com/save"), verifier.Options{})
	click := func(name string) spec.Event {
		return spec.Raw{Verb: "click", Widgets: []string{`button "` + name + `"`}}.Event()
	}
	for range 2 {
		session, err := v.Explore(t.Context(), "a string", false)
		if err == nil {
			err = session.Do(t.Context(), click("idle"), click("a"))
		}
		if _, err = session.End(t.Context(), err, true); err != nil {
			t.Fatal(err)
		}
	}
	result, _ := v.Finish(nil)
	if steps := result.Strings[1].Steps; len(result.Failures) != 1 || result.Strings[1].Failure != 1 || len(steps) != 3 || steps[1].OK || steps[1].Post[0].What != "server error" || !steps[2].OK {
		t.Errorf("%d failures, and then %+v", len(result.Failures), steps)
	}
}

func TestGeneratedEventsStayOnTheAppsSite(t *testing.T) {
	for address, stays := range map[string]bool{"https://bank.example.net/": false, "http://shop.example.com:81/": false, "https://account.example.com/": true, "https://listed.test/": true} {
		var abroad []string
		leading := func(app *listApp) error {
			if app.address == address {
				abroad = append(abroad, app.inputs[len(app.inputs)-1])
			} else if app.just("idle") {
				app.address = address
			}
			return nil
		}
		options := verifier.Options{Lists: func(address string) bool { return strings.Contains(address, "listed") }}
		result, err := search{cases: 3, length: 30, Options: options}.run(t, &listApp{fault: leading})
		if err != nil || result.Verdict != verifier.Pass || (abroad != nil) != stays || (result.Warnings == nil) != stays {
			t.Errorf("%s: %s, %v, %v, and there it got %v", address, result.Verdict, err, result.Warnings, abroad)
		}
		abroad = nil
		if _, err := replay(t, listSpec, &listApp{fault: leading}, options, "Idle Add(1)"); err != nil || !slices.Equal(abroad, []string{"fill 1"}) {
			t.Errorf("%s: a written string gave it %v: %v", address, abroad, err)
		}
	}
}

func TestARawStringShrinks(t *testing.T) {
	v, _ := newVerifier(t, listSpec, answering("http://shop.example.com/save"), verifier.Options{})
	session, err := v.Explore(t.Context(), "a string", false)
	for _, name := range []string{"a", "b", "c", "idle"} {
		if err == nil {
			err = session.Do(t.Context(), spec.Raw{Verb: "click", Widgets: []string{`button "` + name + `"`}}.Event())
		}
	}
	if failure, err := session.End(t.Context(), err, true); err != nil || !slices.Equal(failure.Events, []string{`do click button "idle"`}) {
		t.Errorf("%v, %+v", err, failure)
	}
}
