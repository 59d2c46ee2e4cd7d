package verifier_test

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// crewedApp takes a moment over each input, so that workers overtake each other, and can lose its session.
type crewedApp struct {
	listApp
	// before may fail a call, which is "start" or a verb.
	before func(call string) error
}

func (a *crewedApp) Start(ctx context.Context) error {
	if err := a.before("start"); err != nil {
		return err
	}
	return a.listApp.Start(ctx)
}

func (a *crewedApp) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	time.Sleep(time.Duration(rand.IntN(20)) * time.Microsecond)
	if err := a.before(input.Verb); err != nil {
		return mapper.Observation{}, err
	}
	return a.listApp.Perform(ctx, input, look)
}

type crewed struct {
	search
	workers int
	fault   func(*listApp) error
	before  func(worker int, call string) error
}

func (c crewed) run(t *testing.T) (*verifier.Result, error) {
	t.Helper()
	loaded := parse(t, listSpec+c.text)
	app := func(worker int) *crewedApp {
		return &crewedApp{listApp{fault: c.fault}, func(call string) error {
			if c.before == nil {
				return nil
			}
			return c.before(worker, call)
		}}
	}
	c.Timeout = time.Nanosecond
	v, err := verifier.New(loaded, app(0), c.Options)
	for worker := 1; err == nil && worker < c.workers; worker++ {
		err = v.AddWorker(verifier.Seat{Device: app(worker), Address: c.Address, Reset: c.Reset})
	}
	strategy, strategyErr := gen.New(c.strategy, loaded, gen.Options{Seed: c.seed, Length: c.length})
	if err = errors.Join(err, strategyErr); err != nil {
		t.Fatal(err)
	}
	return v.Finish(v.Search(t.Context(), strategy, c.seed, verifier.Limits{Cases: c.cases}))
}

func (c crewed) passing(t *testing.T) *verifier.Result {
	t.Helper()
	result, err := c.run(t)
	if err != nil || result.Verdict != verifier.Pass {
		t.Fatalf("%s, %v", result.Verdict, err)
	}
	return result
}

func stringsOf(result *verifier.Result) []string {
	var all []string
	for _, record := range result.Strings {
		text := record.Title + ":"
		for _, step := range record.Steps {
			text += " " + step.Event
		}
		all = append(all, text)
	}
	return all
}

const (
	predictedGuard = "action Again\n pre note.text == \"a\"\n do click key(\"idle\")\n"
	observedGuard  = "action Again\n pre key(\"a\").enabled\n do click key(\"idle\")\n"
)

func TestWorkersAndShardsChangeNoString(t *testing.T) {
	for _, s := range []search{
		{strategy: "guided"}, {strategy: "random"}, {strategy: "all-widgets"},
		{strategy: "guided", text: predictedGuard}, {strategy: "all-widgets", text: predictedGuard}, {strategy: "random", text: observedGuard},
	} {
		s.seed, s.cases, s.length = 7, 9, 12
		if s.strategy == "all-widgets" {
			s.cases, s.length = 0, 2
		}
		alone := crewed{search: s, workers: 1}.passing(t)
		if difference := cmp.Diff(stringsOf(alone), stringsOf(crewed{search: s, workers: 3}.passing(t))); difference != "" {
			t.Errorf("%s with three workers: %s", s.strategy, difference)
		}
		var parts []*verifier.Result
		for index := 3; index > 0; index-- {
			s.Shard = gen.Shard{Index: index, Count: 3}
			parts = append(parts, crewed{search: s, workers: index}.passing(t))
		}
		whole := verifier.Combine(parts)
		if difference := cmp.Diff(stringsOf(alone), stringsOf(whole)) + cmp.Diff(alone.Sources, whole.Sources); difference != "" || whole.Steps != alone.Steps {
			t.Errorf("%s in three shards has %d events, not %d: %s", s.strategy, whole.Steps, alone.Steps, difference)
		}
	}
}

func TestShardsRefuseAStrategyThatMustSeeEveryString(t *testing.T) {
	s := search{strategy: "all-widgets", text: observedGuard, length: 3, Options: verifier.Options{Shard: gen.Shard{Index: 2, Count: 2}}}
	if _, err := (crewed{search: s, workers: 1}).run(t); !verifier.IsInputError(err) || !strings.Contains(err.Error(), "--shard cannot split") {
		t.Errorf("got %v", err)
	}
}

func TestStrictIsJudgedOnTheWholeRun(t *testing.T) {
	for text, want := range map[string]verifier.Verdict{"": verifier.Pass, "action Never\n pre len(items) > 9\n do click field\n": verifier.Fail} {
		var parts []*verifier.Result
		for index := range 8 {
			s := search{strategy: "guided", text: text, seed: 1, cases: 8, length: 3, Options: verifier.Options{Strict: true, Shard: gen.Shard{Index: index + 1, Count: 8}}}
			if parts = append(parts, crewed{search: s, workers: 1}.passing(t)); len(parts[index].Untested) == 0 {
				t.Fatal("three events left nothing untested")
			}
		}
		if got := verifier.Combine(parts); got.Verdict != want {
			t.Errorf("got %s with %v, want %s", got.Verdict, got.Untested, want)
		}
	}
}

func losesThirdItem(app *listApp) error {
	if len(app.items) == 3 && app.note == "b" && app.just("fill") {
		app.items = app.items[:2]
	}
	return nil
}

func TestWorkersReportTheFailureThatOneWould(t *testing.T) {
	for seed := range uint64(10) {
		s := search{strategy: "random", seed: seed, cases: 200, length: 15}
		alone, _ := crewed{search: s, workers: 1, fault: losesThirdItem}.run(t)
		several, err := crewed{search: s, workers: 4, fault: losesThirdItem}.run(t)
		if err != nil || len(several.Failures) != 1 || len(alone.Failures) != 1 {
			t.Fatalf("seed %d: %v, %v", seed, err, several.Failures)
		}
		if want, got := alone.Failures[0], several.Failures[0]; got.Title != want.Title || !slices.Equal(got.Events, want.Events) || got.Repeated != 5 || len(got.Events) != 4 {
			t.Errorf("seed %d: four workers found %v in %s, and one %v in %s", seed, got.Events, got.Title, want.Events, want.Title)
		}
	}
}

func TestStringsAndCandidatesRunAtOnce(t *testing.T) {
	for _, phase := range []verifier.Phase{verifier.Searching, verifier.Shrinking} {
		var current atomic.Value
		var inside atomic.Int32
		var once sync.Once
		met := make(chan struct{})
		s := search{strategy: "random", seed: 1, cases: 200, length: 15}
		s.Progress = func(progress verifier.Progress) { current.Store(progress.Phase) }
		_, err := crewed{search: s, workers: 2, fault: losesThirdItem, before: func(_ int, call string) error {
			if call != "start" || current.Load() != phase {
				return nil
			}
			if inside.Add(1) == 2 {
				once.Do(func() { close(met) })
			}
			defer inside.Add(-1)
			select {
			case <-met:
			case <-time.After(200 * time.Millisecond):
			}
			return nil
		}}.run(t)
		select {
		case <-met:
		default:
			t.Errorf("no two workers started together while %s: %v", phase, err)
		}
	}
}

func TestALostSessionCostsNoString(t *testing.T) {
	s := search{strategy: "guided", seed: 3, cases: 3, length: 6}
	want := crewed{search: s, workers: 1}.passing(t)
	for workers := 1; workers <= 2; workers++ {
		// Every call in turn: a start, an event, and the wait after a string.
		for lostAt := range int32(24) {
			var calls atomic.Int32
			got := crewed{search: s, workers: workers, before: func(int, string) error {
				if calls.Add(1) == lostAt+1 {
					return mapper.ErrLost
				}
				return nil
			}}.passing(t)
			if difference := cmp.Diff(stringsOf(want), stringsOf(got)); difference != "" || got.Steps != want.Steps || len(got.Warnings) != 1 {
				t.Fatalf("%d workers, lost at call %d: %d events, %v, %s", workers, lostAt, got.Steps, got.Warnings, difference)
			}
		}
	}
}

func TestAWorkerThatGetsNoNewSessionIsLeftOut(t *testing.T) {
	gone := false
	result := crewed{search: search{strategy: "random", cases: 8, length: 5}, workers: 2, before: func(worker int, call string) error {
		switch {
		case worker == 0 || !gone && call == "start":
			return nil
		case gone:
			return errors.New("no slot is free")
		}
		gone = true
		return mapper.ErrLost
	}}.passing(t)
	if result.Steps != 40 || !strings.Contains(fmt.Sprint(result.Warnings), "worker 1 got no new session") {
		t.Errorf("%d events, %v", result.Steps, result.Warnings)
	}
}

func TestAStringThatKeepsLosingItsSessionEndsTheRun(t *testing.T) {
	result, err := crewed{search: search{strategy: "random", cases: 50, length: 5}, workers: 2, before: func(_ int, call string) error {
		if call == "start" {
			return nil
		}
		return mapper.ErrLost
	}}.run(t)
	if !errors.Is(err, mapper.ErrLost) || result.Verdict != verifier.Error || len(result.Failures) > 0 {
		t.Errorf("%s, %v", result.Verdict, err)
	}
}

func TestSkippingRaisesNoAlarmOnAnyWorker(t *testing.T) {
	result := crewed{search: search{strategy: "random", cases: 8, length: 5}, workers: 4, fault: func(app *listApp) error {
		if app.skipping && len(app.inputs) == 3 {
			app.note = "too early"
		}
		return nil
	}}.passing(t)
	if whole := slices.DeleteFunc(result.Strings, func(record *verifier.String) bool { return record.Events < 5 }); len(whole) != 8 {
		t.Errorf("%d strings ran to their end", len(whole))
	}
}

func TestEachWorkerResetsItsOwn(t *testing.T) {
	var urls sync.Map
	s := search{strategy: "random", text: `reset url "/reset/" + string(worker())`, cases: 6, length: 2}
	s.Reset = func(_ context.Context, reset spec.Reset) error {
		urls.Store(reset.URL, true)
		return nil
	}
	crewed{search: s, workers: 3}.passing(t)
	for worker := range 3 {
		if _, found := urls.Load(fmt.Sprint("/reset/", worker)); !found {
			t.Errorf("worker %d never reset", worker)
		}
	}
}

func TestAStrategyMayHaveMoreOnceAStringHasEnded(t *testing.T) {
	s := search{strategy: "transitions", text: observedGuard, length: 2}
	if result := (crewed{search: s, workers: 2}).passing(t); len(result.Untested) > 0 || result.StringCount < 3 {
		t.Errorf("%d strings leave %v", result.StringCount, result.Untested)
	}
}

func TestExhaustiveLeavesOutWhatTheAppRefuses(t *testing.T) {
	const text = "widget ghost = button \"ghost\"\naction Haunt\n pre ghost.visible\n do click ghost\n"
	loaded := parse(t, strings.Replace(listSpec, "action Add", text+"action Add", 1))
	v, err := verifier.New(loaded, &listApp{}, verifier.Options{Timeout: time.Nanosecond})
	strategy, strategyErr := gen.New("exhaustive", loaded, gen.Options{Length: 40, Only: []string{"Haunt", "Idle"}})
	if err != nil || strategyErr != nil {
		t.Fatal(err, strategyErr)
	}
	// Each string is refused one event later than the last, and then comes the only one that the app allows.
	result, err := v.Finish(v.Search(t.Context(), strategy, 0, verifier.Limits{}))
	if err != nil || result.Verdict != verifier.Pass || result.StringCount != 40 || result.Strings[39].Events != 40 {
		t.Errorf("%s with %d strings: %v", result.Verdict, result.StringCount, err)
	}
}

func TestWorkersRefuseADomainOfTheirOwn(t *testing.T) {
	v, _ := newVerifier(t, listSpec+"action Own(n in [worker()])\n do fill field, n", &listApp{}, verifier.Options{})
	if err := v.AddWorker(verifier.Seat{Device: &listApp{}}); !verifier.IsInputError(err) || !strings.Contains(err.Error(), "cannot depend on worker()") {
		t.Errorf("got %v", err)
	}
}
