package spec

import (
	"fmt"
	"testing"
)

func TestCandidates(t *testing.T) {
	for parameters, want := range map[string]string{
		`n in 0..3000000000000`:           "[A(0) A(1000000000000) A(2000000000000) A(3000000000000)]",
		`n in huge`:                       "[A(0) A(1000000000000) A(2000000000000) A(3000000000000)]",
		`n in 1..0`:                       "[]",
		`a in 1..2, b in a..2`:            "[A(1, 1) A(1, 2) A(2, 2)]",
		`a in 1..4, b in [true]`:          "[A(1, true) A(2, true) A(3, true) A(4, true)]",
		`a in 1..3, b in ["x", "y", "z"]`: `[A(1, "x") A(2, "y") A(3, "z")]`,
	} {
		state := start(t, "define huge = 0..3000000000000\naction A("+parameters+")\ndo back", nil)
		if got := fmt.Sprint(must(state.Candidates(state.Model().Spec().Actions[0], 4))); got != want {
			t.Errorf("%s: got %s, want %s", parameters, got, want)
		}
	}
}

func TestDomainLimits(t *testing.T) {
	for domain, want := range map[string]string{
		"map(0..100000, #)":                         "a.spec:1:15: a domain may list at most 100000 values",
		"-9000000000000000000..9000000000000000000": "a.spec:1:15: a range may hold at most",
	} {
		state := start(t, "action A(n in "+domain+")\ndo back", nil)
		_, err := state.Domain(state.Model().Spec().Actions[0], nil)
		wantError(t, err, want)
	}
}
