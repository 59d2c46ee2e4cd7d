package gen_test

import (
	"bytes"
	"fmt"
	"math"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

func model(name string) string {
	return string(orPanic(os.ReadFile("../scripts/spin/" + name + ".spec")))
}

func generated(t *testing.T, text, name string, length int) (cases []gen.Case, strategy gen.Strategy, census gen.Census) {
	t.Helper()
	start := firstState(text)
	strategy = orPanic(gen.New(name, start.Model().Spec(), gen.Options{Seed: 1, Length: length}))
	if counted, counts := strategy.(gen.Counted); counts {
		census = orPanic(counted.Count(t.Context(), start))
	}
	var file bytes.Buffer
	if _, _, err := gen.Generate(t.Context(), &file, strategy, start, math.MaxInt, func(int) string { return "" }); err != nil {
		t.Fatal(err)
	}
	return orPanic(gen.Parse("generated", file.String())), strategy, census
}

// everyString is the plain recursion that the strategy must agree with.
func everyString(state *spec.State, before []spec.Event, left int) (all []string) {
	for _, action := range state.Model().Spec().Actions {
		for _, event := range orPanic(state.Candidates(action, 1000)) {
			if left > 0 && !state.Finished() && orPanic(state.Allows(event)) {
				all = append(all, everyString(orPanic(orPanic(state.Step(event)).Predict()), append(slices.Clip(before), event), left-1)...)
			}
		}
	}
	if all == nil {
		return []string{fmt.Sprint(before)}
	}
	return all
}

func TestExhaustiveGivesEveryStringOnce(t *testing.T) {
	for _, text := range []string{model("mail"), model("shop"), model("lock"), "action A(x in [1, 2, 1], y in x..1)\n do back\naction B(z in [])\n do back"} {
		cases, strategy, census := generated(t, text, "exhaustive", 6)
		var got []string
		for _, recorded := range cases {
			got = append(got, fmt.Sprint(recorded.Events()))
		}
		want := slices.Compact(slices.Sorted(slices.Values(everyString(firstState(text), nil, 6))))
		slices.Sort(got)
		if !slices.Equal(got, want) || !census.Exact || census.Strings.Int64() != int64(len(want)) || strategy.(gen.Finite).Missed() != nil {
			t.Errorf("%d strings, counted as %v, want %d", len(got), census, len(want))
		}
	}
}

func TestExhaustiveCountsWhatItCouldNeverList(t *testing.T) {
	count := func(text string, length int) (gen.Census, gen.Counted) {
		start := firstState(text)
		strategy := orPanic(gen.New("exhaustive", start.Model().Spec(), gen.Options{Length: length})).(gen.Counted)
		return orPanic(strategy.Count(t.Context(), start)), strategy
	}
	census, strategy := count("action A(x in 0..9)\n do back", 50)
	strategy.Begin()
	if !census.Exact || census.Strings.String() != "1"+strings.Repeat("0", 50) || len(strategy.Missed()) != 1 {
		t.Errorf("got %v, and it misses %v", census, strategy.Missed())
	}
	if census, _ = count("state n = 0\naction A(x in 0..99)\n post n = n + x", 50); census.Exact || census.Strings.BitLen() < 26 {
		t.Errorf("a large model gives %v", census)
	}
}

func TestTransitionsTakesEachInFewEvents(t *testing.T) {
	for name, want := range map[string]struct {
		transitions, mostEvents int
		missed                  string
	}{"mail": {9, 9, "[]"}, "shop": {7, 18, "[]"}, "lock": {6, 9, "[{transition Force from Open to Alarm could not be reached}]"}} {
		cases, strategy, _ := generated(t, model(name), "transitions", 50)
		taken, events := map[spec.Transition]bool{}, 0
		for _, recorded := range cases {
			state := firstState(model(name))
			for _, event := range recorded.Events() {
				if !orPanic(state.Allows(event)) || state.Finished() {
					t.Fatalf("%s: %s is not possible", name, event)
				}
				next := orPanic(orPanic(state.Step(event)).Predict())
				taken[spec.Transition{From: state.Screens()[0], Action: event.Action, To: next.Screens()[0]}], state, events = true, next, events+1
			}
		}
		if missed := fmt.Sprint(strategy.(gen.Finite).Missed()); len(taken) != want.transitions || events > want.mostEvents || missed != want.missed {
			t.Errorf("%s: %d transitions in %d events, missing %s", name, len(taken), events, missed)
		}
		if reached := gen.Transitions(firstState(model(name))); len(reached) != want.transitions+strings.Count(want.missed, "{") {
			t.Errorf("%s: the model reaches %v", name, reached)
		}
	}
}

func TestTransitionsEndsWhereTheLengthIsTooShort(t *testing.T) {
	if _, strategy, _ := generated(t, model("shop"), "transitions", 3); !strings.Contains(fmt.Sprint(strategy.(gen.Finite).Missed()), "Pay from Cart to Denied") {
		t.Errorf("it misses %v", strategy.(gen.Finite).Missed())
	}
}

func TestNoStrategyGoesPastAFinish(t *testing.T) {
	const text = "widget a = button\nwidget b = link\naction Go\n do click a\n finish\naction Wait\n do click b"
	for _, name := range gen.StrategyNames() {
		start := firstState(text)
		strategy := orPanic(gen.New(name, start.Model().Spec(), gen.Options{Length: 30}))
		if counted, counts := strategy.(gen.Counted); counts {
			orPanic(counted.Count(t.Context(), start))
		}
		if events := chosenEvents(t, strategy, start, 1); slices.Index(events, "Go") != len(events)-1 {
			t.Errorf("%s gives %v", name, events)
		}
	}
}

func TestExhaustiveDoesNotClaimADomainThatItGuessed(t *testing.T) {
	_, strategy, _ := generated(t, "list rows = listitem\naction Add\n do back\naction Pick(row in indices(rows))\n do click rows[row]", "exhaustive", 3)
	if missed := strategy.(gen.Finite).Missed(); len(missed) != 1 || !strings.Contains(missed[0].Reason, "a domain of Pick") {
		t.Errorf("got %v", missed)
	}
}
