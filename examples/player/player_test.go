package main

import (
	"net/http/httptest"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

func read(t *testing.T, path ...string) string {
	text, err := os.ReadFile(filepath.Join(path...))
	if err != nil {
		t.Fatal(err)
	}
	return string(text)
}

// variant writes the example's spec with another condition for its first property.
func variant(t *testing.T, condition string) string {
	text := read(t, "player.spec")
	path, start := filepath.Join(t.TempDir(), "player.spec"), strings.Index(text, "zscore(net")
	if err := os.WriteFile(path, []byte(text[:start]+condition+text[start+strings.Index(text[start:], "\n"):]), 0o600); err != nil {
		t.Fatal(err)
	}
	return path
}

func serve(t *testing.T, s *server) string {
	running := httptest.NewServer(s.routes())
	t.Cleanup(running.Close)
	return running.URL
}

// audioBytes adds up what the trace in a folder received of songs.
func audioBytes(t *testing.T, folder string) (bytes int64) {
	var all trace.Traffic
	for one, err := range trace.Read("trace", strings.NewReader(read(t, folder, "trace.jsonl"))) {
		if err != nil {
			t.Fatal(err)
		}
		for _, step := range one.Steps {
			all.Add(step.Traffic)
		}
	}
	for _, request := range all.Requests {
		if strings.Contains(request.URL, "/audio/") {
			bytes += int64(mapper.Total(request.Received))
		}
	}
	return bytes
}

func TestEveryTransitionPassesAndTheBytesAreTheServers(t *testing.T) {
	s, out := &server{}, t.TempDir()
	result := jobtest.Run(t, variant(t, `net("/audio/").receivedBytes == 262144 && net().failed == 0 && len(measure("buffered")) == 1`),
		"--app", serve(t, s), "--strategy", "transitions", "--strict", "--probe", `buffered=log:buffered in (\d+)`, "--out", out)
	if bytes := audioBytes(t, out); result.Verdict != verifier.Pass || len(result.Transitions) != 12 || result.Steps > 25 || bytes != s.sent.Load() || bytes == 0 {
		t.Errorf("%s after %d events and %d transitions, with %d bytes of the server's %d: %v %v", result.Verdict, result.Steps, len(result.Transitions), bytes, s.sent.Load(), result.Untested, result.Failures)
	}
}

func TestASilentRetryIsShrunkAndLeadsToItsRequest(t *testing.T) {
	out := t.TempDir()
	result := jobtest.Run(t, variant(t, `net("/audio/").receivedBytes <= 262144`), "--app", serve(t, &server{reset: []string{"2", "3"}}), "--strategy", "random", "--seed", "1", "--out", out)
	if result.Verdict != verifier.Fail || strings.Join(result.Failures[0].Events, " ") != "OpenSearch Find(2) Play" {
		t.Fatalf("%s: %v", result.Verdict, result.Failures)
	}
	report := read(t, out, "report.html")
	_, link, _ := strings.Cut(report, `<a href="#interval-`)
	_, interval, _ := strings.Cut(report, `id="interval-`+link[:strings.Index(link, `"`)])
	if link == "" || !strings.Contains(interval, "net::ERR_CONNECTION_RESET") || !strings.Contains(report, "✗ Play") {
		t.Error("the report does not lead from the plot to the failed request, or does not draw the failed transition")
	}
	if !strings.Contains(read(t, out, "requests.har"), `"_error":"net::ERR_CONNECTION_RESET"`) {
		t.Error("the HAR file lacks the failed request")
	}
}
