package spec

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

const pileSpec = `
list  rows = listitem
state pile = []
expect rows.text = pile
action Push(name in ["a", "b", "c"])
  do   press "Enter"
  post pile = append(pile, name)
action Reload
  do   reload
`

func piled(names []string) *snapshot.Tree {
	var rows strings.Builder
	for _, name := range names {
		fmt.Fprintf(&rows, `<listitem><text>%s</text></listitem>`, name)
	}
	return showing("<list>" + rows.String() + "</list>")
}

func outlookOf(set Possible, text string) (*Outlook, []Input) {
	inputs := must(set.State().Inputs(event(text)))
	return set.After(must(set.State().Step(event(text))), inputs), inputs
}

// pileApp is a right app: it shows what its server has confirmed, and after a reload all that the server holds.
type pileApp struct {
	shown, stored []string
	set           Possible
	hasLost       bool
}

func (app *pileApp) act(t *rapid.T) {
	name, fate := rapid.SampledFrom([]string{"a", "b", "c"}).Draw(t, "name"), rapid.SampledFrom([]mapper.Fate{mapper.Pass, mapper.Drop, mapper.LoseReply}).Draw(t, "fate")
	outlook, inputs := outlookOf(app.set, `Push("`+name+`")`)
	app.hasLost = app.hasLost || fate == mapper.LoseReply
	if fate != mapper.Drop {
		app.stored = append(app.stored, name)
	}
	if fate == mapper.Pass || fate == mapper.LoseReply && rapid.Bool().Draw(t, "shows it all the same") {
		app.shown = append(app.shown, name)
	}
	left := must(outlook.Narrow(piled(app.shown)))
	if fate != mapper.Pass {
		left = must(outlook.AfterMishap(Mishap{Given: inputs, Writes: true, IsStored: fate == mapper.LoseReply}, piled(app.shown))).Narrowed
	}
	if left.IsEmpty() {
		t.Fatalf("no state fits %v", app.shown)
	}
	app.set = left.Possible
}

func disturbedPile(t *testing.T, r *rapid.T) *pileApp {
	app := &pileApp{set: Possible{members: []member{{state: start(t, pileSpec, piled(nil))}}}}
	for range rapid.IntRange(1, 5).Draw(r, "events") {
		app.act(r)
	}
	return app
}

func TestARightAppIsAlwaysInTheSetAndAReloadLeavesOneState(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		app := disturbedPile(t, r)
		outlook, _ := outlookOf(app.set, "Reload")
		if left := must(outlook.Narrow(piled(app.stored))); left.IsEmpty() || !left.Possible.IsCertain() {
			r.Fatalf("%v after %v leaves %+v", app.stored, app.shown, left.Possible)
		}
	})
}

func TestWhatWasShownAsDoneMustOutlastAReloadAndComeOnce(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		app := disturbedPile(t, r)
		outlook, _ := outlookOf(app.set, "Reload")
		if len(app.shown) > 0 && !must(outlook.Narrow(piled(app.shown[1:]))).IsEmpty() {
			r.Fatalf("%v may lose its first row", app.shown)
		}
		if !must(outlook.Narrow(piled(slices.Repeat([]string{"a"}, 6)))).IsEmpty() {
			r.Fatalf("%v may gain rows that no event made", app.shown)
		}
		if excuse := outlook.Excuse(piled(nil), false); !app.hasLost && excuse != "" {
			r.Fatalf("nothing is in doubt, yet %s", excuse)
		}
	})
}

func TestARaceAllowsEachOrderOfItsAppsAndOnlyTheOrderWithinOne(t *testing.T) {
	const text = `
app left  = "a.html"
app right = "a.html"
list  rows = listitem
state pile = []
expect rows.text = pile
action Left(n in 0..3)
  do   press "Enter" in left
  post pile = append(pile, "l" + string(n))
action Right(n in 0..3)
  do   press "Enter" in right
  post pile = append(pile, "r" + string(n))
`
	both := func(names []string) *snapshot.Tree {
		return &snapshot.Tree{Apps: []snapshot.App{{Name: "left", Tree: piled(names)}, {Name: "right", Tree: piled(nil)}}}
	}
	rapid.Check(t, func(r *rapid.T) {
		state := start(t, text, both(nil))
		var race *Race
		var made []string
		for number, side := range rapid.SliceOfN(rapid.SampledFrom([]string{"Left", "Right"}), 2, mostRuns).Draw(r, "sides") {
			next := event(fmt.Sprintf("%s(%d)", side, number))
			made = append(made, fmt.Sprint(strings.ToLower(side[:1]), number))
			if race == nil {
				race = NewRace(must(state.Step(next)), must(state.Inputs(next)))
			} else {
				race.Add(race.Admit(next, both(nil)))
			}
		}
		order := rapid.Permutation(made).Draw(r, "order")
		keeps := func(side string) bool {
			return slices.IsSorted(slices.DeleteFunc(slices.Clone(order), func(name string) bool { return name[:1] != side }))
		}
		if fits := !must(race.Outlook().Narrow(both(order))).IsEmpty(); fits != (keeps("l") && keeps("r")) {
			r.Fatalf("%v fits %v: %t", order, made, fits)
		}
	})
}

func TestAnEventWaitsIfItMayMeanAnotherThingLater(t *testing.T) {
	const text = `
list   rows  = listitem
widget shown = heading
state pile    = ["a", "b"]
state current = "a"
expect rows.text  = pile
expect shown.text = current
action Append
  do   press "a"
  post pile = append(pile, "c")
action Prepend
  do   press "p"
  post pile = concat(["c"], pile)
action Show(row in indices(pile))
  do   click rows[row]
  post current = pile[row]
action DeleteShown
  do   press "Delete"
  post pile = filter(pile, # != current)
action Guess
  pre  shown.focused
  do   press "g"
`
	tree := showing(`<heading><text>a</text></heading><list><listitem><text>a</text></listitem><listitem><text>b</text></listitem></list>`)
	for events, overlaps := range map[[2]string]bool{
		{"Append", "Show(1)"}: true, {"Prepend", "Show(1)"}: false, {"Append", "Show(2)"}: false, {"Show(1)", "Show(0)"}: true,
		{"Show(1)", "DeleteShown"}: false, {"Show(1)", "Append"}: true, {"Append", "Append"}: true, {"Append", "Guess"}: false,
	} {
		state := start(t, text, tree)
		race := NewRace(must(state.Step(event(events[0]))), must(state.Inputs(event(events[0]))))
		if step, _ := race.Admit(event(events[1]), tree); (step != nil) != overlaps {
			t.Errorf("%s overlaps %s: %t", events[1], events[0], step != nil)
		}
	}
}

func TestADisturbanceIsReadAsItIsWritten(t *testing.T) {
	rapid.Check(t, func(r *rapid.T) {
		own := Disturbance{Fate: mapper.Fate(rapid.IntRange(1, len(fates)-1).Draw(r, "fate")), Nth: rapid.IntRange(1, MostRequests).Draw(r, "nth")}
		if own.Fate.Holds() {
			own.Span = rapid.IntRange(0, 2).Draw(r, "span")
		}
		own = rapid.SampledFrom([]Disturbance{own, own, Repetition}).Draw(r, "kind")
		words := strings.ReplaceAll(own.String(), " ", rapid.SampledFrom([]string{" ", "  ", "\t", "\u00a0"}).Draw(r, "space"))
		events, _, err := ParseEvents(Place{Line: 1}, `Add("with its") `+words+" twofold // why")
		raw, _, rawErr := ParseRaw(`click button "with its" ` + words + " // why")
		if err != nil || rawErr != nil || len(events) != 2 || events[0].Disturbance != own || raw.Disturbance != own || raw.Text != `click button "with its"` {
			r.Fatalf("%s gives %v, %v, %v, %v", words, events, raw, err, rawErr)
		}
	})
}

func TestWrongDisturbancesAreRefused(t *testing.T) {
	for line, want := range map[string]string{
		"Add with its reply refused":                         "1:5: expected a disturbance",
		"Add with its tenth request dropped":                 "1:5: expected a disturbance",
		"Add with request dropped":                           "1:5: expected a disturbance",
		"Add with its reply held until after the next three": "1:5: expected a disturbance",
		"Add with its reply held":                            "1:5: expected a disturbance",
		"with its reply lost":                                "follows it on the same line",
		"Add with its reply lost with its request held":      "1:25: an event has one disturbance",
	} {
		_, _, err := ParseEvents(Place{Line: 1}, line)
		wantError(t, err, want)
	}
	wantError(t, parse(t, pileSpec).CheckEvent(event("Reload with its last input repeated")), "only a click or Enter is repeated")
	for line, want := range map[string]string{
		"disturb except Psuh": "did you mean Push", `disturb except "two words here"`: "is not a pattern", "disturb reload with Again": "no action Again",
		"disturb after failure rows.text": "must be a boolean", "disturb races": "expected: disturb except",
	} {
		_, err := Parse("a.spec", pileSpec+line)
		wantError(t, err, want)
	}
}
