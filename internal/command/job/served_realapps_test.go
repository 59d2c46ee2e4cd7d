//go:build realapps

package job_test

import (
	"fmt"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/verifier"
)

func TestRealAppsWithAServer(t *testing.T) {
	t.Setenv("PASSWORD", "hunter22")
	const masks = "define unused = secret(\"PASSWORD\")\n"
	const signsInAgain = `action Again
  do visit "/?again"
  do fill code, totp("otpauth://totp/shop?period=3&secret=ABCDEFGH")
  do press "Enter"
`
	for _, test := range []struct {
		name, ways, lines string
		flags             []string
		// edit replaces a part of the rules.
		edit [2]string
		// want describes the run, journal is a pattern of what the shop noted, and warning part of the only one.
		want, journal, warning string
	}{
		{name: "one start and one login", lines: servesShop, want: "pass", journal: "^start login$"},
		{name: "two workers", lines: servesShop, flags: []string{"--workers", "2"}, want: "pass", journal: "^start start login login$"},
		{name: "a code that serves once", ways: "spends-codes", lines: servesShop, edit: [2]string{"setup once", "setup"}, want: "pass", journal: "^start login login login$"},
		{
			name: "a request resets too", lines: servesShop + `reset url "/wipe" with {method: "put", headers: {"X-Key": "k"}, body: {all: true}}`, flags: []string{"--cases", "1"},
			want: "pass", journal: `^start PUT k application/json {"all":true} login$`,
		},
		{name: "a restart keeps a stored session", lines: servesShop + "reset restart", want: "pass", journal: "^start login start start$"},
		{name: "a restart loses the session", ways: "memory-sessions", lines: servesShop + "reset restart", want: "pass", journal: "^start login start start login start login$"},
		{
			name: "a restart comes after the lines above it", lines: "reset url \"/wipe\" with {body: \"{worker}\"}\n" + servesShop + "reset restart", flags: []string{"--cases", "1"},
			want: "pass", journal: `^start POST 0 start login$`,
		},
		{
			name: "an action gives a code twice", ways: "spends-codes", lines: servesShop + signsInAgain, flags: []string{"--cases", "1", "--only", "Again"},
			want: "pass", warning: "each later code is waited for",
		},
		{name: "the sign-in lands elsewhere", ways: "lands-elsewhere", lines: servesShop, want: "pass", journal: "^start login$"},
		{
			name: "the app's address is always the form", lines: servesShop + "app \"/?again\"", flags: []string{"--startup", "2s", "--cases", "2"},
			want: "pass", warning: "so the setup runs before each string",
		},
		{
			name: "a reset that clears nothing", lines: "serve \"shop {scratch}\"\nreset url \"/wipe\"", edit: [2]string{"count = 0", "count = int(items.text)"}, flags: []string{"--cases", "2"},
			want: "pass", warning: "a string began with count = 3, and the first with 0",
		},
		{name: "what it remembers is no failure", ways: "remembers", lines: servesShop, flags: []string{"--cases", "2"}, want: "pass", warning: "did not repeat on a server that was started anew"},
		{
			name: "what is shown was not stored", ways: "forgets memory-sessions refuses-badly", lines: servesShop,
			want: `fail [Add Add]: fetch("/api/items").total == old(fetch("/api/items").total) + 1 does not hold: fetch("/api/items").total is 1, old(fetch("/api/items").total) + 1 is 2 ["not stored"]`,
		},
		{name: "its death", ways: "dies", lines: servesShop + masks, want: `fail [Add Add]: server crash: the server ended with exit status 2 ["panic: the cart is full, said «PASSWORD»"]`},
	} {
		t.Run(test.name, func(t *testing.T) {
			rules := strings.Replace(shopRules, test.edit[0], test.edit[1], 1)
			result, journal := runShop(t, test.ways, test.lines+rules, test.flags...)
			if got := describeRun(result); got != test.want || !regexp.MustCompile(test.journal).MatchString(journal) {
				t.Errorf("got %s, with the journal %q", got, journal)
			}
			if warnings := fmt.Sprint(result.Warnings); !strings.Contains(warnings, test.warning) || len(result.Warnings) > min(len(test.warning), 1) {
				t.Errorf("got the warnings %s", warnings)
			}
			if result.Verdict == verifier.Fail && result.Elapsed < result.Seconds+result.Failures[0].ShrinkSeconds {
				t.Errorf("the run took %f s, which leaves some out", result.Elapsed)
			}
		})
	}
}

func TestRealAppsWithStubsAndDownloads(t *testing.T) { tryOutside(t) }
