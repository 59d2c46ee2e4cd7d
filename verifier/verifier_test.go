package verifier_test

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
)

func idleClearsNote(app *listApp) error {
	if app.just("idle") && app.note == "b" {
		app.note = ""
	}
	return nil
}

func TestAConformingAppPasses(t *testing.T) {
	app := &listApp{}
	result, err := search{cases: 3, length: 20, text: "widget ghost = alert\ninvariant \"quiet\": !ghost.visible\naction Never\n pre false\n do click ghost"}.run(t, app)
	if err != nil || result.Verdict != verifier.Pass || result.Steps != 60 || app.starts != 3 || app.withoutDeadlines != 0 {
		t.Errorf("%s, %v, %d steps, %d starts, %d calls with no deadline", result.Verdict, err, result.Steps, app.starts, app.withoutDeadlines)
	}
	if untested := result.Untested; len(untested) != 2 || untested[0].Name != "Never" || untested[1].Name != "ghost" {
		t.Errorf("untested: %v", untested)
	}
	if !slices.Equal(result.Untouched, []string{`button "unused"`}) {
		t.Errorf("untouched: %v", result.Untouched)
	}
	lines := result.Sources[0].Lines
	if *lines[6].Count != 63 || lines[4].Count != nil || *lines[len(lines)-1].Count != 0 {
		t.Errorf("the expect was counted %d times, a blank line %v, and the last line %d", *lines[6].Count, lines[4].Count, *lines[len(lines)-1].Count)
	}
}

func TestTheCauseIsNamed(t *testing.T) {
	result, _ := replay(t, listSpec, &listApp{fault: idleClearsNote}, verifier.Options{}, `Note("b") Add(1) Idle Add(2)`)
	failure := result.Failures[0]
	want := verifier.Check{
		What: "note.text", Expected: "b", Actual: "", Kind: "unchanged", Message: `note.text is "", expected "b"`, Place: "list.spec:22",
		Cause: "Idle does not change it (list.spec:22); last set by Note (list.spec:20)",
	}
	if result.Verdict != verifier.Fail || len(failure.Events) != 3 || failure.Checks[0] != want || failure.Repeated != 5 || failure.Screenshot == nil {
		t.Errorf("%s: %+v", result.Verdict, failure)
	}
}

func TestAnInputIsNeverRepeated(t *testing.T) {
	for begun, want := range map[bool]int{false: 3, true: 1} {
		tries := 0
		app := &listApp{fault: func(app *listApp) error {
			if app.starts == 1 {
				tries++
			}
			if len(app.inputs) < 3 {
				return &mapper.Obstacle{Reason: "covered", Begun: begun}
			}
			return nil
		}}
		result, _ := replay(t, listSpec, app, verifier.Options{Timeout: time.Minute}, "Idle")
		if tries != want || (result.Verdict == verifier.Fail) != begun {
			t.Errorf("begun %v: %d tries, %s", begun, tries, result.Verdict)
		}
	}
}

func TestCrashesFailUnlessIgnored(t *testing.T) {
	throwing := func(app *listApp) error {
		app.crashes = []*mapper.Crash{{Kind: mapper.Exception, Message: "TypeError: boom"}}
		return nil
	}
	if result, _ := replay(t, listSpec, &listApp{fault: throwing}, verifier.Options{}, "Idle"); describe(result) != "Idle: uncaught exception: TypeError: boom" {
		t.Errorf("got %q", describe(result))
	}
	if result, _ := replay(t, listSpec+`ignore "boom$"`, &listApp{fault: throwing}, verifier.Options{}, "Idle"); result.Verdict != verifier.Pass ||
		!slices.Equal(result.Ignored, []verifier.Ignored{{Message: "uncaught exception: TypeError: boom", Count: 1, Place: "list.spec:24"}}) {
		t.Errorf("ignored: %s, %v", result.Verdict, result.Ignored)
	}
	thrown := 0
	numbering := func(app *listApp) error {
		thrown++
		app.crashes = []*mapper.Crash{{Kind: mapper.Exception, Message: "boom " + strconv.Itoa(thrown)}}
		return nil
	}
	if result, _ := replay(t, listSpec+`ignore "boom"`, &listApp{fault: numbering}, verifier.Options{}, "Idle Idle Idle"); len(result.Ignored) != 1 || result.Ignored[0].Count < 3 {
		t.Errorf("those that differ in a number: %v", result.Ignored)
	}
	hanging := func(*listApp) error { return &mapper.Crash{Kind: mapper.Hang, Message: "stuck"} }
	if result, _ := replay(t, listSpec, &listApp{fault: hanging}, verifier.Options{}, "Idle"); describe(result) != "Idle: hang: stuck" {
		t.Errorf("got %q", describe(result))
	}
}

func TestSkippingTheClockCausesNoVerdict(t *testing.T) {
	app := &listApp{fault: func(app *listApp) error {
		if app.skipping {
			app.note = "hurried"
		}
		return nil
	}}
	result, err := search{cases: 2, length: 10}.run(t, app)
	if err != nil || result.Verdict != verifier.Pass || len(result.Warnings) != 1 || app.skipping || result.Steps < 11 {
		t.Errorf("%s, %v, %v after %d steps", result.Verdict, err, result.Warnings, result.Steps)
	}
}

func TestAFailureSeenOnceOnTheRealClockIsFlaky(t *testing.T) {
	app := &listApp{fault: func(app *listApp) error {
		if app.starts == 1 {
			app.note = "once"
		}
		return nil
	}}
	result, _ := replay(t, listSpec, app, verifier.Options{RealClock: true}, "Idle")
	if result.Verdict != verifier.Flaky || result.Failures[0].Repeated != 0 || result.Failures[0].Replays != 5 {
		t.Errorf("%s: %+v", result.Verdict, result.Failures)
	}
}

func TestWhoForbidsAnEvent(t *testing.T) {
	const observed = listSpec + "widget alarm = alert\naction Hush\n pre alarm.visible\n do click alarm"
	if result, err := replay(t, observed, &listApp{}, verifier.Options{}, "Add(1) Remove(1)"); !verifier.IsInputError(err) || !strings.Contains(result.Error, "typed:1:8") {
		t.Errorf("the model: %v", err)
	}
	if result, err := replay(t, observed, &listApp{}, verifier.Options{}, "Hush"); err != nil || result.Verdict != verifier.Fail {
		t.Errorf("the app: %s, %v", result.Verdict, err)
	}
}

func TestAGuardThatFailsOnTheAppsValueIsAFailureThatReplays(t *testing.T) {
	const text = "widget first = text /^-/\naction Odd\n pre first.text == \"\" || int(first.text) > 0\n do click key(\"idle\")"
	spoiling := func(app *listApp) error {
		if app.just("note c") {
			app.note = "c"
			app.items = append(app.items[:0:0], "-x")
		}
		return nil
	}
	loose := strings.Replace(listSpec, "expect rows.text = items", "", 1) + text
	result, _ := replay(t, loose, &listApp{fault: spoiling}, verifier.Options{}, `Note("c")`)
	if result.Verdict != verifier.Fail || !strings.Contains(describe(result), `int("-x")`) {
		t.Errorf("%s: %s", result.Verdict, describe(result))
	}
}

func TestADeviceThatFailsItsNthCall(t *testing.T) {
	run := search{seed: 3, cases: 5, length: 12, Options: verifier.Options{KeepGoing: true}}
	whole := &listApp{fault: idleClearsNote}
	if result, _ := run.run(t, whole); result.Verdict != verifier.Fail {
		t.Fatalf("the run must find, shrink and confirm a failure: %s", result.Verdict)
	}
	survived := 0
	for call := 1; call <= whole.calls; call++ {
		app := &listApp{fault: idleClearsNote, failAt: call}
		result, err := run.run(t, app)
		if err == nil && result.Verdict == verifier.Fail && result.Failures[0].Screenshot == nil {
			survived++
		} else if !errors.Is(err, errBroken) || verifier.IsInputError(err) || result.Verdict != verifier.Error || app.calls != call {
			t.Fatalf("call %d: %s, %v, and %d calls in all", call, result.Verdict, err, app.calls)
		}
		if _, err := json.Marshal(result); err != nil {
			t.Fatal(err)
		}
	}
	if survived != 1 {
		t.Errorf("only the screenshot may fail without ending the run, and %d calls did", survived)
	}
}

func TestAVerbThatTheDeviceLacksIsRefused(t *testing.T) {
	_, err := verifier.New(parse(t, "action Turn\n do rotate"), &listApp{}, verifier.Options{})
	if !verifier.IsInputError(err) || !strings.Contains(err.Error(), "list.spec:2:5: the list cannot rotate") {
		t.Errorf("got %v", err)
	}
}

func TestALongRunKeepsASmallResult(t *testing.T) {
	for _, run := range []search{{cases: 1, length: 20_000}, {cases: 400, length: 50}} {
		result, err := run.run(t, &listApp{})
		var encoded bytes.Buffer
		if err = errors.Join(err, json.NewEncoder(&encoded).Encode(result)); err != nil || result.Steps != 20_000 || encoded.Len() > 4<<20 {
			t.Errorf("%d steps take %d bytes: %v", result.Steps, encoded.Len(), err)
		}
	}
}

func TestAnotherFailureOnTheRealClockIsNotLost(t *testing.T) {
	app := &listApp{fault: func(app *listApp) error {
		app.note = "hurried"
		if !app.skipping {
			app.crashes = []*mapper.Crash{{Kind: mapper.Exception, Message: "Error: slow"}}
		}
		return nil
	}}
	if result, _ := replay(t, listSpec, app, verifier.Options{}, "Idle"); result.Verdict != verifier.Fail || describe(result) != "Idle: uncaught exception: Error: slow" {
		t.Errorf("%s: %s", result.Verdict, describe(result))
	}
}

// queuedApp waits for a session before each start.
type queuedApp struct {
	listApp
	prepared int
}

func (a *queuedApp) Prepare(ctx context.Context) error {
	if _, has := ctx.Deadline(); !has {
		a.prepared++
	}
	return nil
}

func TestTheWaitForASessionHasNoDeadlineOfTheStep(t *testing.T) {
	app := &queuedApp{}
	v, err := verifier.New(parse(t, listSpec), app, verifier.Options{})
	if err == nil {
		_, err = v.Snapshot(t.Context())
	}
	if err != nil || app.prepared != 1 {
		t.Errorf("%v, and %d waits", err, app.prepared)
	}
}
