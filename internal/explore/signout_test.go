package explore_test

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/internal/authoring/draft"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
)

// office is an app whose server keeps sessions.
type office struct {
	*simulated
	// exit names the button that signs out. With isSilent, that shows only on the next page.
	exit     string
	isSilent bool
	// onExit, if not nil, runs as the user is signed out.
	onExit func()

	password     string
	sessions     map[int]bool
	cookie, kept int
	path         string
	isInside     bool
	// exits counts the presses of that button, and trespasses the uses of the page for signing in that were not the setup's.
	exits, trespasses int
}

const officeSetup = `widget user = textbox "User"
widget word = textbox "Password"
widget enter = button "Enter"
setup once
  do fill user, "ada"
  do fill word, "sesame"
  do click enter
`

func newOffice(exit string) *office {
	o := &office{exit: exit, password: "sesame", sessions: map[int]bool{}}
	o.simulated = &simulated{draw: o.draw, keep: func(keeps bool) { o.kept = map[bool]int{true: o.cookie}[keeps] }}
	o.start = func() {
		o.cookie = o.kept
		o.open("/")
	}
	return o
}

func (o *office) open(path string) { o.path, o.isInside = path, o.sessions[o.cookie] }

func (o *office) draw(page *simulated) (string, []*snapshot.Node) {
	if !o.isInside {
		return "/door", []*snapshot.Node{
			element("form", "form", "", page.field("User"), page.field("Password", "type=password"), page.button("Enter", func() {
				if page.values["User"] == "ada" && page.values["Password"] == o.password {
					o.cookie = len(o.sessions) + 1
					o.sessions[o.cookie] = true
					o.open("/")
				}
			})),
			page.button("Forgot", func() { o.trespasses++ }),
		}
	}
	bar := element("nav", "navigation", "", page.button(o.exit, func() {
		o.sessions[o.cookie], o.isInside = false, o.isSilent
		o.exits++
		if o.onExit != nil {
			o.onExit()
		}
	}))
	for _, name := range []string{"", "mail", "account"} {
		bar.Children = append(bar.Children, page.link("To "+name, "/"+name, func() { o.open("/" + name) }))
	}
	widgets := []*snapshot.Node{bar, page.button("Refresh", nil)}
	switch o.path {
	case "/mail":
		widgets = append(widgets, page.button("Login", nil), element("form", "form", "", page.field("Mailbox"), page.field("Its password", "type=password"), page.button("Save", nil)))
	case "/account":
		widgets = append(widgets, page.button("Delete account", func() { o.password = "" }),
			element("form", "form", "", page.field("Secret", "type=password"), page.button("Save", func() {
				if page.values["Secret"] != "" {
					o.password = page.values["Secret"]
				}
			})))
	}
	return o.path, widgets
}

func TestItSignsInAgainAndAvoidsWhatSignedItOut(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		exit, spec string
		isSilent   bool
	}{
		{"Sign out", officeSetup, false},
		{"Sign out", officeSetup, true},
		{"Adieu", officeSetup, false},
		{"Adieu", officeSetup + "ready !enter.visible", false},
		{"Adieu", strings.Replace(officeSetup, " once", "", 1), false},
	} {
		for _, strategy := range []string{"guided", "random", "dfs"} {
			app := newOffice(test.exit)
			app.isSilent = test.isSilent
			result, err := exploring{spec: test.spec, strategy: strategy, seed: 1, strings: 2}.on(t, app.simulated)
			if err != nil || result.Verdict != verifier.Pass || app.trespasses > 0 || app.password != "sesame" || app.exits != 1 && !test.isSilent ||
				warned(result, `"To mail"`) || !warned(result, fmt.Sprintf("button %q signed the user out", test.exit)) || !warned(result, `button "Delete account" was left alone`) {
				t.Errorf("%s, %+v: %v; %d exits, %d trespasses, the password %q; %v", strategy, test, err, app.exits, app.trespasses, app.password, result.Warnings)
			}
		}
	}
}

func TestACrashOnSigningOutIsShrunkWithANewSessionEachTime(t *testing.T) {
	t.Parallel()
	app := newOffice("Sign out")
	app.onExit = func() { app.throw("no user") }
	result, err := exploring{spec: officeSetup, strategy: "guided", seed: 1, strings: 1}.on(t, app.simulated)
	if err != nil || result.Verdict != verifier.Fail || len(result.Failures) != 1 || len(result.Failures[0].Events) != 1 {
		t.Errorf("%s, %v: %+v", result.Verdict, err, result.Failures)
	}
}

func TestALoginThatCannotBeHadAgainEndsTheRunWithNoVerdict(t *testing.T) {
	t.Parallel()
	given := func(exit string, isValid bool) *office {
		app := newOffice(exit)
		app.kept, app.sessions[1] = 1, isValid
		return app
	}
	locking, mistyped := newOffice("Adieu"), newOffice("Adieu")
	locking.onExit, mistyped.password = func() { locking.password = "" }, "other"
	for _, test := range []struct {
		app        *office
		spec, want string
	}{
		{given("Adieu", true), "", `no longer works. Save a new one and avoid the control that did it, or sign in with a spec's setup. It seems to have been button "Adieu"`},
		{given("Adieu", false), "", "the login that was given does not work"},
		{locking, officeSetup, "the setup no longer signs in"},
		{mistyped, officeSetup, "the page still asks for the password"},
	} {
		result, err := exploring{spec: test.spec, strategy: "guided", seed: 1, strings: 2, given: verifier.GivenLogin}.on(t, test.app.simulated)
		if err == nil || !strings.Contains(err.Error(), test.want) || result.Verdict != verifier.Error || test.app.trespasses > 0 {
			t.Errorf("%s after %d trespasses: %v, want %q", result.Verdict, test.app.trespasses, err, test.want)
		}
	}
	app := given("Log out", true)
	result, err := exploring{strategy: "random", seed: 1, strings: 2, given: verifier.GivenLogin}.on(t, app.simulated)
	if errors.Is(err, verifier.ErrSignedOut) || result.Verdict != verifier.Pass || app.exits > 0 || !warned(result, `button "Log out" was left alone`) {
		t.Errorf("%v after %d exits: %v", err, app.exits, result.Warnings)
	}
}

func TestADraftHasNoActionThatSignsOut(t *testing.T) {
	t.Parallel()
	for _, exit := range []string{"Sign out", "Adieu"} {
		app := newOffice(exit)
		own := exploring{spec: officeSetup}.options(t, app.simulated)
		made, err := draft.Make(t.Context(), draft.Options{
			Exploration: own, Path: "app.spec", Head: strings.Split(officeSetup, "\n"), Earlier: own.Spec, Seed: 1, Length: 20, Time: 300 * time.Millisecond, Progress: func(int) {},
		})
		if err != nil {
			t.Fatal(err)
		}
		if slices.ContainsFunc([]string{exit, "Forgot", "Delete account"}, func(name string) bool { return strings.Contains(made.Text, name) }) || !strings.Contains(made.Text, "To mail") {
			t.Errorf("the draft is\n%s", made.Text)
		}
	}
}

func TestALoginThatAReloadForgetsIsNotReloadedAgain(t *testing.T) {
	t.Parallel()
	app := newOffice("Sign out")
	result, err := exploring{spec: strings.Replace(officeSetup, " once", "", 1), strategy: "guided", seed: 1, strings: 2}.on(t, app.simulated)
	reloads := slices.DeleteFunc(events(result), func(event string) bool { return event != "do reload" })
	if err != nil || len(reloads) != 1 || !warned(result, "reload signed the user out") {
		t.Errorf("%v after %d reloads: %v", err, len(reloads), result.Warnings)
	}
}
