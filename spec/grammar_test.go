package spec

import (
	"encoding/json"
	"maps"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec/internal/syntax"
)

type grammarRule struct {
	Match, Begin string
	Patterns     []grammarRule
}

var wordListPattern = regexp.MustCompile(`\(([\w|]+)\)`)

// words gives the first list of words in the rule's own pattern, or else in each of its rules.
func (r grammarRule) words() []string {
	if list := wordListPattern.FindStringSubmatch(r.Match + r.Begin); list != nil {
		return strings.Split(list[1], "|")
	}
	var words []string
	for _, inner := range r.Patterns {
		words = append(words, inner.words()...)
	}
	return words
}

func TestTheEditorsGrammarHasTheWordsOfTheLanguage(t *testing.T) {
	var grammar struct{ Repository map[string]grammarRule }
	if err := json.Unmarshal(must(os.ReadFile("../editors/guispec.tmLanguage.json")), &grammar); err != nil {
		t.Fatal(err)
	}
	for rule, want := range map[string][]string{
		"statement":     slices.Collect(maps.Keys(keywords)),
		"verb":          snapshot.VerbNames(),
		"function":      slices.AppendSeq([]string{"old", "new"}, maps.Keys(signatures)),
		"property":      slices.AppendSeq(slices.AppendSeq([]string{"attr"}, maps.Keys(widgetProperties)), maps.Keys(pageProperties)),
		"operator-word": syntax.Words,
	} {
		got, want := slices.Sorted(slices.Values(grammar.Repository[rule].words())), slices.Sorted(slices.Values(want))
		if !slices.Equal(got, want) {
			t.Errorf("the grammar's rule %q has\n%v, want\n%v", rule, got, want)
		}
	}
}
