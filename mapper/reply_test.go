package mapper

import "testing"

func TestReplyCrash(t *testing.T) {
	for given, want := range map[string][2]string{
		"http://a/items/12?token=x": {"http://a/items/12?token=x", "server error 500 GET /items/*"},
		"wss://a/live":              {"https://a/live", "server error 500 GET /live"},
		"http://a/%/a%20b":          {"http://a/%25/a%20b", "server error 500 GET /%/a b"},
	} {
		if crash := ReplyCrash("GET", given, 500); crash == nil || [2]string{crash.Address, crash.Fingerprint} != want {
			t.Errorf("%s gave %#v, want %q", given, crash, want)
		}
	}
	for _, status := range []int{0, 200, 499, 600} {
		if crash := ReplyCrash("GET", "http://a/", status); crash != nil {
			t.Errorf("%d gave %v", status, crash)
		}
	}
}
