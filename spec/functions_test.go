package spec

import (
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

func TestExpressions(t *testing.T) {
	t.Setenv("GUISPEC_TEST_SET", "yes")
	for source, want := range map[string]string{
		`indices(["a", "b"])`: "[0, 1]", `append(1..2, 3)`: "[1, 2, 3]", `without([1, 2, 3], -1)`: "[1, 2]", `with({a: 1, b: 2}, {b: 3})`: "{a: 1, b: 3}",
		`let xs = [1, 2, 3]; [append(xs[:1], 9), without(xs, 0), reverse(xs), sort(xs, "desc"), xs]`: "[[1, 9], [2, 3], [3, 2, 1], [3, 2, 1], [1, 2, 3]]",
		`map(["$1,234.50", "-$5", "item-3", "1,2", ".5 kg"], number(#))`:                             "[1234.5, -5, 3, 1.2, 0.5]",
		`[fixed(2.5, 0), fixed(1.005, 2), fixed(3, 1), fixed(-0.001, 2)]`:                            `["3", "1.00", "3.0", "0.00"]`,
		`[string(1e21), string(6 / 3), string(0 * -1.0)]`:                                            `["1000000000000000000000", "2", "0"]`,
		`let s = "né🙂"; [s[:len(s) - 1], s[-1:], s[indexOf(s, "🙂"):], s[1:99]]`:                      `["né", "🙂", "🙂", "é🙂"]`,
		`[[1, 2] == 1..2, 2 == 2.0, 2.0 in [2], 5 in 0..9999999999, "a" not in {a: 1}]`:              "[true, true, true, true, false]",
		`[keys({b: 1, c: 2, a: 3}), keys(groupBy([2, 1], #))]`:                                       `[["a", "b", "c"], ["1", "2"]]`,
		`[env("GUISPEC_TEST_SET"), env("GUISPEC_TEST_UNSET", "no"), unique(), string(worker())]`:     `["yes", "no", "u17x", "3"]`,
		`[sortBy(1..16, # % 2)[:9], sortBy(1..16, # % 2, "desc")[:9], sortBy([], #)]`:                "[[2, 4, 6, 8, 10, 12, 14, 16, 1], [1, 3, 5, 7, 9, 11, 13, 15, 2], []]",
		`first(filter([{a: 1}], false))?.a ?? 7`:                                                     "7",
		`number("none")`:                                                                             `a.spec:1:11: number("none"): there is no number in it`,
		`without([1], 1)`:                                                                            "a.spec:1:11: the index 1 is outside a list of 1",
		`env("GUISPEC_TEST_UNSET")`:                                                                  "a.spec:1:11: the environment variable GUISPEC_TEST_UNSET is not set; set it, or give env a default",
		`let xs = 1..9000; count(xs, any(xs, true))`:                                                 "a.spec:1:11: the expression takes more than 10000000 steps",
	} {
		state, _, err := parse(t, "state x = "+source).NewModel(Environment{Unique: "u17x", Worker: 3}).Start(nil)
		var got string
		if err != nil {
			got, _, _ = strings.Cut(err.Error(), "\n")
		} else {
			got = Format(state.Values()[0].Value)
		}
		if got != want {
			t.Errorf("%s\ngot  %s\nwant %s", source, got, want)
		}
	}
}

func TestTextsAreAwkward(t *testing.T) {
	texts := start(t, "state x = texts()", nil).Values()[0].Value.([]any)
	for _, kind := range []string{`^$`, `^ .+ $`, `.{200}`, `ë`, `🙂`, `<b>`, `"`} {
		if !slices.ContainsFunc(textsOf(texts), regexp.MustCompile(kind).MatchString) {
			t.Errorf("no text matches %s", kind)
		}
	}
}

func TestTwoReadingsFollowTheLocaleAndThenThePage(t *testing.T) {
	for _, test := range []struct{ locale, page, want string }{
		{"", "", "[1.234, 1234]"}, {"", "de", "[1234, 1.234]"}, {"en-US", "de", "[1.234, 1234]"}, {"pt-BR", "en", "[1234, 1.234]"},
		{"de-CH", "", "[1.234, 1234]"}, {"de_DE.UTF-8", "", "[1234, 1.234]"}, {"", "no such", "[1.234, 1234]"},
	} {
		tree := must(snapshot.Read("tree", strings.NewReader(`<snapshot format="1"><document lang="`+test.page+`"><status>1.234</status></document></snapshot>`)))
		state, _, err := parse(t, widgets+`state x = [number(out.text), number("1,234")]`).NewModel(Environment{Locale: test.locale}).Start(tree)
		if got := Format(must(state, err).Values()[0].Value); got != test.want {
			t.Errorf("%+v: got %s", test, got)
		}
	}
}

func TestTheNearestLanguageCountsAndNotForTheModelsOwnNumbers(t *testing.T) {
	const page = `<snapshot format="1"><document lang="de"><generic lang="en"><status>1,234</status></generic><button>1,234</button></document></snapshot>`
	const text = `state x = [number(out.text), number(go.text), number(fixed(1.5, 3)), number(string(1.125)), number(string(1) + ".125")]`
	if got := Format(start(t, widgets+text, must(snapshot.Read("tree", strings.NewReader(page)))).Values()[0].Value); got != "[1234, 1.234, 1.5, 1.125, 1125]" {
		t.Errorf("got %s", got)
	}
}
