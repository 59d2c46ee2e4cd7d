package main

import (
	"net/http/httptest"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/verifier"
)

func TestAMessageThatIsDroppedFails(t *testing.T) {
	for drop, want := range []verifier.Verdict{verifier.Pass, verifier.Fail} {
		server := httptest.NewServer(routes(2 * drop))
		defer server.Close()
		t.Setenv("CHAT", server.URL)
		result := jobtest.Run(t, "chat.spec", "--seed", "1", "--cases", "1", "--length", "10", "--timeout", "1s", "--strict")
		if result.Verdict != want {
			t.Fatalf("%s, want %s: %v", result.Verdict, want, result.Failures)
		}
		if drop == 0 {
			continue
		}
		if failure := result.Failures[0]; len(failure.Events) != 2 || !strings.HasSuffix(failure.Checks[0].What, "Lines.text") || failure.Screenshot.Width < 1200 {
			t.Errorf("%v: %s", failure.Events, failure.Checks[0].Message)
		}
	}
}
