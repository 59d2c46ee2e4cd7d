package verifier

import (
	"testing"
	"time"

	"github.com/guispec/guispec/spec"
)

func TestPatience(t *testing.T) {
	const limit = 2 * time.Second
	wrong := func(subject string) *finding {
		return &finding{checks: []spec.Check{{Kind: spec.KindPost, Subject: subject}}}
	}
	for name, test := range map[string]struct {
		patience
		lateness time.Duration
		// looks counts those that are allowed, 40 ms apart.
		looks int
	}{
		"until the timeout":         {patience{}, 0, 50},
		"briefly":                   {patience{second: briefly}, 0, 3},
		"briefly, on a late app":    {patience{second: briefly}, 200 * time.Millisecond, 10},
		"until rest":                {patience{second: untilRest}, 0, 1},
		"never":                     {patience{second: never}, time.Second, 0},
		"awaited":                   {patience{awaited: wrong("a")}, 0, 0},
		"awaited, on a late app":    {patience{awaited: wrong("a")}, time.Minute, 50},
		"another than that awaited": {patience{awaited: wrong("b")}, 0, 50},
	} {
		looks := 0
		for test.allows(wrong("a"), time.Duration(looks)*40*time.Millisecond, looks, limit, test.lateness) {
			looks++
		}
		if looks != test.looks {
			t.Errorf("%s: %d looks, want %d", name, looks, test.looks)
		}
	}
}

func TestEarlierRunsSettleACandidate(t *testing.T) {
	events := func(letters string) (all []spec.Event) {
		for _, letter := range letters {
			all = append(all, spec.Event{Action: string(letter)})
		}
		return all
	}
	var shown course
	shown.learn(events("abc"), false)
	shown.learn(events("ax"), true)
	shown.learn(events("ab"), true)
	for candidate, want := range map[string]bool{"a": true, "abc": true, "ax": true, "axb": true, "abcd": false, "ac": false, "b": false} {
		if shown.settles(events(candidate)) != want {
			t.Errorf("%s: want %v", candidate, want)
		}
	}
}
