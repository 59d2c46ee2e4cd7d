package main

import (
	"encoding/json"
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// specSection returns the indented lines under a heading of `guispec help spec`.
func specSection(t *testing.T, heading string) string {
	t.Helper()
	match := regexp.MustCompile(`(?m)^` + heading + `.*:\n((?:  .*\n|\n)+)`).FindStringSubmatch(specPage)
	if match == nil {
		t.Fatalf("the page has no section %q", heading)
	}
	return match[1]
}

// parserKeywords reads the editors' grammar, which a test in spec holds to the parser's own table.
func parserKeywords(t *testing.T) []string {
	t.Helper()
	type rule struct{ Match, Begin string }
	var grammar struct {
		Repository struct{ Statement struct{ Patterns []rule } }
	}
	text, err := os.ReadFile("../../editors/guispec.tmLanguage.json")
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(text, &grammar); err != nil {
		t.Fatal(err)
	}
	var keywords []string
	for _, pattern := range grammar.Repository.Statement.Patterns {
		if list := regexp.MustCompile(`\(([\w|]+)\)`).FindStringSubmatch(pattern.Match + pattern.Begin); list != nil {
			keywords = append(keywords, strings.Split(list[1], "|")...)
		}
	}
	return keywords
}

func TestHelpSpecHasTheParsersKeywordsAndVerbs(t *testing.T) {
	for heading, want := range map[string][]string{"Statements": parserKeywords(t), "Verbs": snapshot.VerbNames()} {
		var got []string
		for _, match := range regexp.MustCompile(`(?m)^ +(\w+)`).FindAllStringSubmatch(entries(heading, specSection(t, heading)), -1) {
			got = append(got, match[1])
		}
		slices.Sort(got)
		if want = slices.Sorted(slices.Values(want)); !slices.Equal(got, want) {
			t.Errorf("%s: the page has\n%v, and the parser\n%v", heading, got, want)
		}
	}
}

// entries gives each entry of a section a line. Only verbs share theirs.
func entries(heading, section string) string {
	if heading == "Verbs" {
		return strings.ReplaceAll(section, ";", "\n")
	}
	return section
}

func TestHelpSpecsExampleLoads(t *testing.T) {
	if _, err := spec.Parse("example.spec", specSection(t, "Example")); err != nil {
		t.Error(err)
	}
}
