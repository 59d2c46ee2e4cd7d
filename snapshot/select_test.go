package snapshot

import (
	"errors"
	"slices"
	"strings"
	"testing"
)

func ids(widgets []Widget) string {
	var names []string
	for _, widget := range widgets {
		id, _ := widget.Attribute("id")
		names = append(names, id)
	}
	return strings.Join(names, " ")
}

func parse(t *testing.T, source string, parameters ...string) *Selector {
	t.Helper()
	selector, err := ParseSelector(source, parameters...)
	if err != nil {
		t.Fatalf("%s: %v", source, err)
	}
	return selector
}

func TestSelectorsAgreeOnATreeAndItsStoredCopy(t *testing.T) {
	tree := read(t, sampleXML(t))
	tree.Root.Children = append(tree.Root.Children, &Node{
		Role: "link", Name: "x\x01<y>", BareName: "xy", Tag: "A", States: Visible, Handle: 7,
		Attributes: []Attribute{{"id", "odd"}, {"value", "v"}, {"data:Key", "_x0041_"}},
		Children:   []*Node{{Role: RoleText, Value: "two\n", States: Visible}, {Role: RoleText, Value: " runs", States: Visible}},
	})
	stored := read(t, written(t, tree))
	for source, want := range map[string]string{
		`checkbox`: "tea-box milk-box", `button "Remove"`: "tea-remove milk-remove", `button "Remo"`: "", `button "Pay"`: "",
		`heading " Your  cart"`: "top", `button /^a.c$/`: "dot letters", `link "x\x01<y>"`: "odd", `link "xy"`: "odd", `button "xy"`: "",
		`id "sum"`: "sum", `id /-box$/`: "tea-box milk-box", `id "pay" or id "top" or id "sum"`: "top",
		`text "Your cart"`: "top", `text "Total: $12"`: "total", `text /12/`: "sum", `text "debug"`: "", `text "two runs"`: "odd",
		`css ".items > li:last-child button"`: "milk-remove", `css "a[value=v]"`: "odd", `css ":checked"`: "tea-box", `css "[checked]"`: "milk-box",
		`css ":focus"`: "coupon", `css "button:disabled"`: "milk-remove", `css "li :enabled:is(button)"`: "tea-remove", `css "li:has(> :checked)"`: "tea",
		`xpath "//listitem[checkbox/@checked='true']"`: "tea", `xpath "//*[@attr.name='code']"`: "coupon", `xpath "//strong[text()='12']/.."`: "total",
		`xpath "//listitem[2]/preceding-sibling::*"`: "tea", `xpath "/snapshot[@title]/*/heading"`: "top", `xpath "//link[@attr.value='v']"`: "odd",
	} {
		selector := parse(t, source)
		if live, kept := ids(tree.Select(selector)), ids(stored.Select(parse(t, selector.String()))); live != want || kept != want {
			t.Errorf("%s: live %q, stored %q, want %q", source, live, kept, want)
		}
	}
}

func TestSelectInsideAWidget(t *testing.T) {
	milk := read(t, sampleXML(t)).Select(parse(t, `id "milk"`))[0]
	for source, want := range map[string]string{`button`: "milk-remove", `css "ul button"`: "milk-remove", `xpath "//button"`: "milk-remove", `xpath "checkbox"`: "milk-box", `listitem`: ""} {
		if got := ids(milk.Select(parse(t, source))); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestParametersAreData(t *testing.T) {
	tree := read(t, sampleXML(t))
	for _, test := range []struct{ source, value, want string }{
		{`button "{x}"`, "a.c", "dot"},
		{`button "{x}"`, `abc" or id "top`, ""},
		{`button /^{x}$/`, "a.c", "dot"},
		{`button /^{x}$/`, "(", ""},
		{`css "[data-key='{x}']"`, `it's "milk"`, "milk"},
		{`css "[data-key={x}]"`, "1", "tea"},
		{`css "#{x}"`, "top, li", ""},
		{`css "#{x}-box"`, "tea", "tea-box"},
		{`css "li:nth-child({x})"`, "2", "milk"},
		{`xpath "//*[@data-key='{x}']"`, `it's "milk"`, "milk"},
		{`xpath "//*[@data-key='{x}']"`, `' or '1'='1`, ""},
		{`xpath "//*[@data-key={x}]"`, "1", "tea"},
		{`xpath "//listitem[{x}]"`, "2", "milk"},
	} {
		filled, err := parse(t, test.source, "x").Fill(test.value)
		if err != nil {
			t.Errorf("%s with %q: %v", test.source, test.value, err)
		} else if got := ids(tree.Select(filled)); got != test.want {
			t.Errorf("%s with %q: got %q, want %q", test.source, test.value, got, test.want)
		}
	}
}

func TestAParameterLeftOpenMatchesAnyValue(t *testing.T) {
	tree := read(t, sampleXML(t))
	for source, want := range map[string]string{`id "{x}-box"`: "tea-box milk-box", `heading /^\p{Lu}{x}t$/`: "top"} {
		if got := ids(tree.Select(parse(t, source, "x"))); got != want {
			t.Errorf("%s: got %q, want %q", source, got, want)
		}
	}
}

func TestSelectorFaults(t *testing.T) {
	for _, test := range []struct {
		source string
		offset int
		want   string
	}{
		{`buton "a"`, 0, "did you mean button?"},
		{`id "a" or input`, 10, "did you mean textbox?"},
		{`button Save`, 7, "straight quotes"},
		{`id`, 2, "needs a string"},
		{`text "a`, 5, `closing " is missing`},
		{`text /(/`, 5, "bad regular expression"},
		{`text /a/i`, 5, "/(?i)a/"},
		{`css /a/`, 4, "not a regular expression"},
		{`css "li:hover a"`, 4, ":hover is refused"},
		{`css "li >"`, 4, "bad CSS"},
		{`css "` + strings.Repeat(":not(", 33) + `"`, 4, "more than 32"},
		{`xpath "count(//a)"`, 6, "a value, not widgets"},
		{`xpath "//a b"`, 6, "bad XPath"},
		{`link "{lable}"`, 5, "did you mean label?"},
	} {
		_, err := ParseSelector(test.source, "label")
		if fault, isFault := errors.AsType[*SelectorError](err); !isFault || fault.Offset != test.offset || !strings.Contains(fault.Message, test.want) {
			t.Errorf("%s: got %#v, want %q at %d", test.source, err, test.want, test.offset)
		}
	}
}

func TestInFront(t *testing.T) {
	const behind = `<button id="a"/><button id="b"/>`
	for body, want := range map[string]string{
		behind + `<dialog><button id="c"/></dialog>`:                                                                  "a b c",
		behind + `<dialog modal="true"><button id="c"/></dialog>`:                                                     "c",
		behind + `<dialog modal="true" visible="false"/>`:                                                             "a b",
		`<main inert="">` + behind + `</main><dialog><button id="c"/></dialog>`:                                       "c",
		`<main aria-hidden="true">` + behind + `</main><alertdialog><button id="c"/></alertdialog>`:                   "c",
		`<main aria-hidden="true">` + behind + `</main><button id="c"/>`:                                              "a b c",
		`<main inert="">` + behind + `<dialog/></main><button id="c"/>`:                                               "a b c",
		behind + `<dialog modal="true"/>`:                                                                             "",
		`<button id="a"/><dialog modal="true"/>`:                                                                      "a",
		`<dialog modal="true"><button id="a"/></dialog><dialog modal="true"><button id="b"/></dialog>`:                "b",
		`<dialog modal="true"><button id="a" focused="true"/></dialog><dialog modal="true"><button id="b"/></dialog>`: "a",
	} {
		tree := read(t, `<snapshot format="1"><document>`+body+`</document></snapshot>`)
		if got := ids(InFront(tree.Select(parse(t, "button")))); got != want {
			t.Errorf("%s: got %q, want %q", body, got, want)
		}
	}
}

func TestNearest(t *testing.T) {
	tree := read(t, sampleXML(t))
	for source, want := range map[string]string{`button "Remov"`: `button "Remove"`, `button "Pay"`: `button "Pay" (hidden)`, `css "#totl"`: "p#total"} {
		if got := tree.Nearest(parse(t, source)); slices.Index(got, want) != 0 {
			t.Errorf("%s: got %q, want %q first", source, got, want)
		}
	}
}
