package trace

import (
	"bytes"
	"encoding/json"
	"fmt"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// stored reads a trace that every later release must read too, so never regenerate it.
func stored(t testing.TB) (string, String) {
	text, err := os.ReadFile("testdata/format-1.jsonl")
	if err != nil {
		t.Fatal(err)
	}
	for traced, err := range Read("stored", bytes.NewReader(text)) {
		if err != nil {
			t.Fatal(err)
		}
		return string(text), traced
	}
	t.Fatal("the trace is empty")
	return "", String{}
}

func TestAStoredTraceIsReadWhole(t *testing.T) {
	text, traced := stored(t)
	var written bytes.Buffer
	if WriteHeader(&written) != nil || Write(&written, traced) != nil || written.String() != text {
		t.Errorf("it is written back as\n%s", &written)
	}
	if got := fmt.Sprintf("%#v", traced.Steps[1].Values); got != `map[string]interface {}{"rate":1.5, "song":2}` {
		t.Errorf("the values are %s", got)
	}
}

func TestADamagedTraceIsRefusedWithItsLine(t *testing.T) {
	text, _ := stored(t)
	lines := strings.SplitAfter(text, "\n")
	for damaged, want := range map[string]string{
		"": ":1: this is not a trace", `{"format":2}`: "reads up to format 1", text[:len(text)-20]: ":4: this is not a step",
		lines[0] + lines[1] + lines[3]: ":3: step 2 of", lines[0] + "{}": ":2: a step needs a start",
		"\ufeff" + strings.ReplaceAll(text, "\n", "\r\n\r\n"): "<nil>",
	} {
		var last error
		for _, last = range Read("file", strings.NewReader(damaged)) {
		}
		if !strings.Contains(fmt.Sprint(last), want) {
			t.Errorf("got %v, want %s", last, want)
		}
	}
}

func FuzzRead(f *testing.F) {
	text, _ := stored(f)
	f.Add(text)
	f.Fuzz(func(t *testing.T, text string) {
		for traced, err := range Read("file", strings.NewReader(text)) {
			if err == nil && traced.Steps[0].Number != 0 {
				t.Error("a string does not start with its launch")
			}
		}
	})
}

func TestEverythingCountsWhenItHappened(t *testing.T) {
	_, traced := stored(t)
	play, stop := traced.Steps[1], traced.Steps[2]
	meter := Meter{traced.Supply, play.Traffic}
	for _, test := range []struct {
		got  map[string]int
		want string
	}{
		{meter.Net(play.Start, stop.Start, regexp.MustCompile("/audio/")), "map[failed:0 receivedBytes:300 requests:1 sentBytes:0]"},
		{meter.Net(stop.Start, stop.End, regexp.MustCompile("/audio/")), "map[failed:1 receivedBytes:200 requests:0 sentBytes:0]"},
		{meter.Net(play.Start, stop.End, regexp.MustCompile("/video/")), "map[failed:0 receivedBytes:0 requests:0 sentBytes:0]"},
		{meter.Net(play.Start, stop.Start, nil), "map[failed:0 receivedBytes:450 receivedPackets:1 requests:1 sentBytes:90 sentPackets:1]"},
		{Meter{}.Net(play.Start, stop.Start, nil), "map[]"},
	} {
		if fmt.Sprint(test.got) != test.want {
			t.Errorf("got %v, want %s", test.got, test.want)
		}
	}
	_, sampled := meter.Measure(stop.Start, stop.End, "power")
	if _, matched := meter.Measure(stop.Start, stop.End, "errors"); sampled || !matched {
		t.Error("only a pattern may give no value")
	}
}

func TestWhatASupplyLacks(t *testing.T) {
	needs := []spec.Need{{Counter: spec.Failed}, {Counter: spec.SentBytes}, {Counter: spec.SentBytes, ByURL: true}, {Counter: spec.SentPackets}, {Counter: spec.SentPackets, ByURL: true}, {Probe: "power"}}
	for want, supply := range map[string]Supply{"------": {}, "+++---": {Requests: true}, "-+-+-+": {Packets: true, Samplers: []string{"power"}}} {
		got := ""
		for _, need := range needs {
			got += map[bool]string{true: "+", false: "-"}[supply.Lacks(need) == ""]
		}
		if got != want {
			t.Errorf("%v meets %s, want %s", supply, got, want)
		}
	}
}

func TestCredentialsAreMasked(t *testing.T) {
	masked := Masked(mapper.Request{
		URL: "https://ada:zzz@app.test/zzz1?q=tea&access_token=zzz&author=ada#id_token=zzz", Error: "zzz1",
		Headers:      map[string]string{"cookie": "zzz", "Authorization": "zzz", "X-Api-Key": "zzz", "x-team": "zzz", "Referer": "https://app.test/?password=zzz", "Accept": "audio"},
		ReplyHeaders: map[string]string{"Set-Cookie": "zzz"},
	}, []string{"X-Team"}, strings.NewReplacer("zzz1", "«PIN»").Replace)
	if got := fmt.Sprint(masked); strings.Contains(got, "zzz") || !strings.Contains(got, "q=tea") || !strings.Contains(got, "author=ada") || masked.Headers["Accept"] != "audio" {
		t.Error(got)
	}
}

func TestHAR(t *testing.T) {
	text, _ := stored(t)
	for text, entries := range map[string]int{text: 1, `{"format":1}`: 0} {
		var written bytes.Buffer
		var har struct {
			Log struct {
				Version string
				Entries []struct {
					Time     float64
					Response struct{ Status, BodySize int }
				}
			}
		}
		if err := WriteHAR(&written, "1", Read("file", strings.NewReader(text))); err != nil || json.Unmarshal(written.Bytes(), &har) != nil {
			t.Fatalf("%v: %s", err, &written)
		}
		if har.Log.Version != "1.2" || len(har.Log.Entries) != entries || entries > 0 && fmt.Sprint(har.Log.Entries[0]) != "{2400 {206 500}}" {
			t.Errorf("got %v", har)
		}
	}
}
