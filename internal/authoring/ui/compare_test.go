package ui

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
)

func TestWhatAWidgetShowsIsOfferedForComparing(t *testing.T) {
	t.Setenv("UI_KEY", "sesame-77")
	w := serve(t, Options{})
	write(t, "start.xml", `<snapshot format="1"><document><status>0</status><checkbox name="Stay" checked="true"/>
<textbox name="User" value="ada" field="true"/><textbox name="Password" type="password" field="true"/>
<link name="More">a</link><link name="More">b</link><paragraph id="key">sesame-77</paragraph></document></snapshot>`)
	tree := ask[shownTree](w, "load", w.counter(`define key = secret("UI_KEY")`, fields{"file": "start.xml"}))
	for index, claim := range map[int]string{1: `.text = "0"`, 2: ".checked = true", 3: `.value = "ada"`, 4: "", 7: ""} {
		got := ask[details](w, "widget", pointing{tree.ID, index}).Shows
		if (got == nil) != (claim == "") || got != nil && *got != (showing{Claim: claim, Always: true}) {
			t.Errorf("widget %d shows %+v, want %q", index, got, claim)
		}
	}
}

func TestUnreadWidgetsAndEndsOfActions(t *testing.T) {
	w := serve(t, Options{})
	got := ask[checked](w, "check", w.counter("widget title = heading\nlist rows = listitem\nwidget rows.cell = link\nwidget rows.mark = img\ninvariant \"few\": len(rows.cell.text) < 9", nil)).Outline
	if diff := cmp.Diff(map[string]int{"Add": 13, "Reset": 18}, got.Ends); diff != "" || !slices.Equal(got.Unread, []string{"rows.mark", "title"}) {
		t.Errorf("%sthe unread ones are %v", diff, got.Unread)
	}
}

const listSpec = `app "list.html"
option timeout = 300ms
widget add = button "Add"
list rows = button "Remove"
action Add
  do click add
action Remove(row in indices(rows))
  do click rows[row]
`

func TestEventsThatOnlyTheAppKnows(t *testing.T) {
	w := serve(t, Options{})
	after := func(events ...string) fields { return fields{"path": "list.spec", "text": listSpec, "events": events} }
	w.snapshot(after())
	if remove := ask[composed](w, "possible", after()).Offers[1]; remove.Unknown || len(remove.Events) > 0 {
		t.Errorf("with no rows: %+v", remove)
	}
	if got := ask[composed](w, "possible", after("Add", "Remove(7)")); !got.Steps[1].Guess || !got.Offers[1].Unknown {
		t.Errorf("before the app is asked: %+v", got)
	}
	tree := w.snapshot(after("Add", "Add"))
	if remove := ask[composed](w, "possible", after("Add", "Add")).Offers[1]; !slices.Equal(remove.Events, []offeredEvent{{"Remove(0)", false}, {"Remove(1)", false}}) {
		t.Errorf("with two rows: %+v", remove)
	}
	if step := ask[composed](w, "possible", after("Add", "Add", "Remove(7)")).Steps[2]; !strings.Contains(step.Error, "7 in indices(rows)") {
		t.Errorf("outside its domain: %+v", step)
	}
	if got := w.widgetCalled(tree, "Remove").Shows; *got != (showing{Claim: `.text = ["Remove", "Remove"]`, After: "Add"}) {
		t.Errorf("rows that were not there at the start show %+v", got)
	}
	ended := w.runText(listSpec, fields{"events": []string{"Add", "Remove(7)"}})
	if ended.Run.Result != nil || !strings.Contains(ended.Error, "not possible at its place, Remove(7): ") || fileExists("guispec-out/result.json") {
		t.Errorf("an impossible string ended as %+v: %+v", ended, ended.Run.Result)
	}
	if ended.Run.Compares {
		t.Error("a spec with only do lines is said to compare something")
	}
}
