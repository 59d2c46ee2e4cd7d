package draft

import (
	"strings"
	"testing"
)

func TestEachCrashIsMentionedOnce(t *testing.T) {
	made := Draft{Summary: []string{"crashes    Error: jam 7; a run of the draft fails on this", "passed", "", caution}}
	made.Mention("Error: jam 12\n  at print")
	made.Mention("Error: no ink")
	if len(made.Summary) != 5 || !strings.HasPrefix(made.Summary[1], "crashes    Error: no ink; the draft did not meet this") {
		t.Errorf("got %q", made.Summary)
	}
}
