package sample

import (
	"regexp"
	"slices"
	"strings"
	"testing"
)

func TestMatching(t *testing.T) {
	for pattern, count := range map[string]int{`[a-z]{3,8}@x\.(com|org)`: matchingSamples, `yes|no`: 2, `\d`: 10, `[^a]+`: matchingSamples} {
		texts, err := Matching(pattern)
		whole := regexp.MustCompile("^(?:" + pattern + ")$")
		if err != nil || len(texts) != count || slices.ContainsFunc(texts, func(text any) bool { return !whole.MatchString(text.(string)) }) {
			t.Errorf("%s: got %q and %v, want %d matches", pattern, texts, err, count)
		}
	}
	if _, err := Matching(`a^b`); err == nil || !strings.Contains(err.Error(), "no text") {
		t.Errorf("a pattern that nothing matches gives %v", err)
	}
}
