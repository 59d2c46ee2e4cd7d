package spec

import "testing"

func TestTextsThatLookAlikeAreTheSame(t *testing.T) {
	const page = "<status>Cafe\u0301\u00a0Ein\u00adkauf</status><button name=\"Zoe\u0308\" value=\"a\u202fb\" title=\"e\u0301\"/>"
	for _, condition := range []string{
		`out.text == "Café Einkauf"`, `out.text == "Cafe\u0301\u00a0Ein\u00adkauf"`, `go.value == "a b"`, `go.attr("title") == "é"`, `[go.name] == ["Zoë"]`, `go.name in ["Zoë"]`,
		`out.text contains "e\u0301\u00a0"`, `go.value startsWith "a "`, `go.name endsWith "ë"`, `out.text matches "e\u0301\\x{a0}"`, `out.text matches "é[\u00a0\u202f]" + "E"`,
		`indexOf(out.text, "\u00a0") == 4`, `split(go.value, " ") == ["a", "b"]`, `replace(out.text, "Cafe\u0301", "x") == "x Einkauf"`, `hasPrefix(go.name, "Zoë")`,
		`trimSuffix(go.name, "ë") == "Zo"`, `trimPrefix(out.text, "Cafe\u0301 ") == "Einkauf"`, `{"Zoë": 1}[go.name] == 1`, `go.name in {"Zoë": 1}`, `fromPairs([["é", 1]]) == fromPairs([[go.attr("title"), 1]])`,
		`len(uniq([go.name, "Zoë", "a"])) == 2`, `uniq([1, 1.0, 2]) == [1, 2]`, `out.text != "Cafe Einkauf"`, `"👩\u200d💻" != "👩💻"`, `len(replace("e\u0301x", "x", "")) == 2`,
	} {
		if got := play(t, `invariant "alike": `+condition, []string{page}); got != "" {
			t.Errorf("%s: %s", condition, got)
		}
	}
	if got := play(t, `expect out.text = " Café\u00a0 Einkauf"`, []string{page}); got != "" {
		t.Error(got)
	}
}

func TestAMessageTellsLookalikesApart(t *testing.T) {
	for _, test := range [][3]string{
		{"P\u0430y", "Pay", " (it has U+0430 in place of U+0061)"}, {"it’s", "it's", " (it has U+2019 in place of U+0027)"},
		{"❤\ufe0f", "❤", " (it has U+FE0F)"}, {"ﬁn", "fin", " (it has U+FB01 in place of U+0066)"}, {"Pay", "Pày", ""}, {"a,", "a.", ""},
	} {
		if got := lookalike([]any{"x", test[0]}, []any{"x", test[1]}); got != test[2] {
			t.Errorf("%q and %q: got %q", test[0], test[1], got)
		}
	}
}
