package verifier_test

import (
	"math/rand/v2"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/verifier"
)

// lateFault takes three events, and in the first string does not show before the 200th.
func lateFault(app *listApp) error {
	noted := slices.Index(app.inputs, "note c")
	filled := noted >= 0 && slices.ContainsFunc(app.inputs[noted:], func(input string) bool { return strings.HasPrefix(input, "fill") })
	if filled && app.just("idle") && (app.starts > 1 || len(app.inputs) >= 200) {
		app.note = "lost"
	}
	return nil
}

func TestShrinksToTheExactMinimum(t *testing.T) {
	for want, fault := range map[string]func(*listApp) error{
		`Note("b") Idle`:        idleClearsNote,
		`Note("c") Add(0) Idle`: lateFault,
		// An argument shrinks to the edge of what fails.
		`Add(700)`: func(app *listApp) error {
			if last := len(app.items) - 1; app.just("fill") {
				if number, _ := strconv.Atoi(app.items[last]); number >= 700 {
					app.items[last] = "large"
				}
			}
			return nil
		},
		// Dropping an earlier add shifts the index of the remove.
		`Add(0) Add(0) Add(0) Remove(1)`: func(app *listApp) error {
			if app.just("remove") && !app.just("remove 0") && !app.just("remove "+strconv.Itoa(len(app.items))) {
				app.items = app.items[1:]
			}
			return nil
		},
	} {
		for seed := range uint64(10) {
			result, err := search{seed: seed, cases: 20, length: 260}.run(t, &listApp{fault: fault})
			if err != nil || result.Verdict != verifier.Fail || strings.Join(result.Failures[0].Events, " ") != want {
				t.Errorf("seed %d: %s, %v, %s; want %s", seed, result.Verdict, err, describe(result), want)
			} else if strings.Contains(want, `"c"`) && result.Failures[0].Original < 200 {
				t.Errorf("seed %d: the string had only %d events", seed, result.Failures[0].Original)
			}
		}
	}
}

func TestShrinksAFaultThatShowsHalfTheTime(t *testing.T) {
	flaky := 0
	for seed := range uint64(10) {
		coin := rand.New(rand.NewPCG(seed, 0))
		result, err := search{seed: seed, cases: 20, length: 100}.run(t, &listApp{fault: func(app *listApp) error {
			if app.just("idle") && app.note == "b" && len(app.items) > 0 && coin.IntN(2) == 0 {
				app.note = ""
			}
			return nil
		}})
		if err != nil || len(result.Failures) != 1 {
			t.Fatalf("seed %d: %s, %v", seed, result.Verdict, err)
		}
		failure := result.Failures[0]
		if got := slices.Sorted(slices.Values(failure.Events)); !slices.Equal(got, []string{"Add(0)", "Idle", `Note("b")`}) {
			t.Errorf("seed %d: %s", seed, describe(result))
		}
		if result.Verdict == verifier.Flaky && failure.Repeated > 0 && failure.Repeated < failure.Replays {
			flaky++
		}
	}
	if flaky < 9 {
		t.Errorf("only %d of 10 were called flaky", flaky)
	}
}

// twoFaults has a shallow fault, and a deep one on another widget.
func twoFaults(app *listApp) error {
	if app.just("idle") && app.note != "none" {
		app.note = ""
	}
	if app.just("remove") && len(app.items) == 4 {
		app.items = nil
	}
	return nil
}

func TestShrinkingKeepsToTheSameFailure(t *testing.T) {
	v, _ := newVerifier(t, listSpec, &listApp{fault: twoFaults}, verifier.Options{})
	session, err := v.Begin(t.Context(), "typed", "")
	if err == nil {
		err = session.Do(t.Context(), events(t, `Idle Add(1) Add(2) Note("a") Add(3) Add(4) Add(5) Remove(4)`)...)
	}
	_, err = session.End(t.Context(), err, true)
	if result, err := v.Finish(err); err != nil || !strings.HasPrefix(describe(result), "Add(0) Add(0) Add(0) Add(0) Add(0) Remove(0): rows.text") {
		t.Errorf("%v, %s", err, describe(result))
	}
}

func TestKeepGoingReportsEachCauseOnce(t *testing.T) {
	for _, strategy := range []string{"random", "guided"} {
		for seed := range uint64(5) {
			result, err := search{strategy: strategy, seed: seed, cases: 20, length: 50, Options: verifier.Options{KeepGoing: true}}.run(t, &listApp{fault: twoFaults})
			var subjects []string
			for _, failure := range result.Failures {
				subjects = append(subjects, failure.Checks[0].What)
			}
			// Without steering, the shallow fault would end nearly every string after a few events.
			slices.Sort(subjects)
			if err != nil || !slices.Equal(subjects, []string{"note.text", "rows.text"}) || result.Steps < 600 {
				t.Errorf("%s, seed %d: %v after %d steps, %s", strategy, seed, err, result.Steps, describe(result))
			}
		}
	}
}

type lengths []int

func (l *lengths) Discard(*verifier.Failure) error { return nil }
func (l *lengths) Save(failure *verifier.Failure) error {
	*l = append(*l, len(failure.Case.Entries))
	return nil
}

func TestTheBestStringIsAlwaysSaved(t *testing.T) {
	var saved lengths
	result, _ := search{cases: 1, length: 260, Options: verifier.Options{Store: &saved}}.run(t, &listApp{fault: lateFault})
	if saved[0] != result.Failures[0].Original || saved[len(saved)-1] != 3 || !slices.IsSortedFunc(saved, func(a, b int) int { return b - a }) {
		t.Errorf("saved strings of %v events", saved)
	}
	result, _ = search{cases: 1, length: 260, Options: verifier.Options{ShrinkTime: time.Nanosecond}}.run(t, &listApp{fault: lateFault})
	if failure := result.Failures[0]; !failure.OutOfTime || result.Verdict != verifier.Fail || len(failure.Events) < 4 {
		t.Errorf("with no time to shrink: %s, %+v", result.Verdict, failure.Events)
	}
}
