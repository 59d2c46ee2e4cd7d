package spec

import (
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

// displayed is showing, where an element with the attribute flat is laid out with no area.
func displayed(body string) *snapshot.Tree {
	tree := showing(strings.ReplaceAll(body, " flat", ` flat="" visible="false"`))
	var mark func(node *snapshot.Node)
	mark = func(node *snapshot.Node) {
		_, node.Flat = node.Attribute("flat")
		for _, child := range node.Children {
			mark(child)
		}
	}
	mark(tree.Root)
	return tree
}

func TestAPredictionGivesWayOnlyOutOfView(t *testing.T) {
	const (
		text   = "widget panel = id \"panel\"\naction Set\npost out.text = \"a\"\naction Idle\ndo reload\n"
		column = "widget panel = id \"panel\"\naction Set\npost rows.text = [\"a\"]\naction Idle\ndo reload\n"
		cards  = "list cards = css \".card\"\naction Set\npost cards.text = [\"a\"]\naction Idle\ndo reload\n"
		boxes  = "action Set\npost rows.text = []\npost rows.box.checked = []\naction Idle\ndo reload\n"

		out, blank, hidden = `<status>Bob</status>`, `<status flat/>`, `<status visible="false">Bob</status>`
		rows, noRows       = `<list><listitem>a</listitem><listitem>b</listitem></list>`, `<list flat/>`
		card               = `<generic class="card">a</generic>`
	)
	inPanel := func(body string) string { return `<generic id="panel">` + body + `</generic>` }
	const folded = `<generic id="panel" visible="false"><list visible="false"/></generic>`
	for _, test := range []struct{ name, spec, before, after, want string }{
		{"blanked", text, out, blank, `out.text is "", expected "Bob"`},
		{"filled", text, blank, out, `out.text is "Bob", expected ""`},
		{"blanked, and so no longer matched", "widget who = text \"Bob\"\naction Set\npost who.text = \"Bob\"\naction Idle\ndo reload", out, `<status/>`, `who.text is "", expected "Bob"`},
		{"blanked and moved", "widget who = id \"who\"\naction Set\npost who.text = \"a\"\naction Idle\ndo reload", `<status id="who">Bob</status>`, `<generic><status id="who" flat/></generic>`, `who.text is "", expected "Bob"`},
		{"hidden", text, out, hidden, "unjudged out.text"},
		{"removed", text, out, "", "unjudged out.text"},
		{"collapsed with its text", text, out, `<status flat><text>Bob</text></status>`, "unjudged out.text"},
		{"shown", text, hidden, out, ""},
		{"another property of what is blanked", "action Set\npost out.name = \"a\"\naction Idle\ndo reload", `<status name="Who">Bob</status>`, `<status name="Who" flat/>`, "unjudged out.name"},
		{"a post hides it", text + "post out.visible = false", out, blank, ""},
		{"a post hides what holds it", text + "post panel.visible = false", inPanel(out), "", ""},
		{"a post hides something else", text + "post panel.visible = false", inPanel("x") + out, "", "unjudged out.text"},
		{"an expect hides it", text + "post on = false\nstate on = true\nexpect out.visible = on", out, "", ""},
		{"a check hides it", text + "check !out.visible", out, blank, ""},
		{"a goto explains it", text + "goto B\nscreen A = status\nscreen B = button", out, "<button/>", ""},
		{"every row deleted", column, rows, noRows, `rows.text is [], expected ["a", "b"]`},
		{"the only row deleted", column, `<list><listitem>a</listitem></list>`, noRows, `rows.text is [], expected ["a"]`},
		{"a first row added", column, noRows, rows, `rows.text is ["a", "b"], expected []`},
		{"rows replaced by a notice", column, rows, `<list><button name="Add one"/></list>`, `rows.text is [], expected ["a", "b"]`},
		{"the list folded away", column, inPanel(rows), folded, "unjudged rows.text"},
		{"the list unfolded", column, folded, inPanel(rows), ""},
		{"the list removed", column, inPanel(rows), inPanel(""), "unjudged rows.text"},
		{"another list in its place", column, `<list class="todo"><listitem>a</listitem></list>`, `<list class="mail" flat/>`, "unjudged rows.text"},
		{"plain rows deleted", cards, `<button name="Save 2"/>` + card + card, `<button name="Save 0"/><paragraph>Nothing here</paragraph>`, `cards.text is [], expected ["a", "a"]`},
		{"plain rows give way to another view", cards, `<heading name="Cart"/>` + card + card, `<heading name="Settings"/>`, "unjudged cards.text"},
		{"plain rows give way to another screen", cards + "goto B\nscreen A = css \".card\"\nscreen B = paragraph", card + card, `<paragraph>About</paragraph>`, ""},
		{"plain rows replaced by an empty state", cards, card + card, `<heading name="No items"/><link name="Shop"/>`, `cards.text is [], expected ["a", "a"]`},
		{"one column explains the others", boxes + "post rows.text = []", `<list><listitem><checkbox/></listitem></list>`, noRows, ""},
	} {
		t.Run(test.name, func(t *testing.T) {
			step := must(start(t, widgets+test.spec, displayed(test.before)).Step(event("Idle")))
			_, checks, err := step.Verify(displayed(test.after))
			var got []string
			for _, check := range must(checks, err) {
				if !check.OK {
					got = append(got, check.Message())
				}
			}
			for _, property := range step.Unjudged {
				got = append(got, "unjudged "+property)
			}
			if strings.Join(got, "; ") != test.want {
				t.Errorf("got  %q\nwant %q", got, test.want)
			}
		})
	}
}

func TestALaterLookDoesNotExcuseBlanking(t *testing.T) {
	state := start(t, widgets+"action Set\npost out.text = \"a\"", displayed(`<status>Bob</status>`))
	for body, want := range map[string]string{`<status flat/>`: "Bob", ``: ""} {
		if got, _ := state.Refresh(displayed(body)).Expected("out.text"); got != want {
			t.Errorf("on %s the prediction is %q, want %q", body, got, want)
		}
	}
}
