//go:build realapps || devices

package job_test

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

const (
	servesShop = "serve \"shop {scratch}\"\nreset restore \"shop.db\"\n"
	shopRules  = `
stub "stats.example" = {body: "var tracked = '!'"}
widget code  = textbox "Code"
widget items = status "Items"
widget add   = button "Add"
ready items.visible
state count = 0
expect items.text = string(count)
action Add
  do    click add
  post  count = count + 1
  check fetch("/api/items").total == old(fetch("/api/items").total) + 1
setup once
  do fill code, totp("otpauth://totp/shop?period=2&secret=ABCDEFGH")
  do press "Enter"
  do click code when code.visible
`
)

// runShop runs a spec with the shop on PATH, and returns what the shop noted.
func runShop(t *testing.T, ways, text string, flags ...string) (*verifier.Result, string) {
	t.Helper()
	folder := t.TempDir()
	program, err := os.Executable()
	path, journal := filepath.Join(folder, "shop.spec"), filepath.Join(folder, "journal")
	if err = errors.Join(err, os.Symlink(program, filepath.Join(folder, "shop")), os.WriteFile(path, []byte(text), 0o600)); err != nil {
		t.Fatal(err)
	}
	t.Setenv("PATH", folder+string(filepath.ListSeparator)+os.Getenv("PATH"))
	t.Setenv("JOURNAL", journal)
	t.Setenv("WAYS", ways)
	if !strings.Contains(fmt.Sprint(flags), "firefox") {
		flags = append(flags, "--browser-flags="+lab.LoopbackOnly)
	}
	result := jobtest.Run(t, path, append([]string{"--seed", "1", "--cases", "3", "--length", "3", "--timeout", "1s"}, flags...)...)
	noted, _ := os.ReadFile(journal)
	return result, strings.Join(strings.Fields(string(noted)), " ")
}

// tryOutside has a browser meet stubs, downloads and fetch.
func tryOutside(t *testing.T, flags ...string) {
	const rules = `
stub "PUT https://pay.example/*" = {status: 502, body: {error: "declined"}, headers: {"X-Why": "funds"}}
stub "/api/items" = {body: {total: 99}}
stub "/never" = {}
widget pay    = button "Pay"
widget paid   = status "Paid"
widget export(name) = link "{name}"
widget note   = link "Note"
state seen = ""
action Pay
  do    click pay
  check paid.text == "502declinedfunds!" && page.download.name == ""
action Export(name in ["Export", "Apart"])
  weight 3
  do    click export(name)
  post  seen = new(page.download.name)
  check seen == "items.csv"
  check page.download.name == "items.csv" && page.download.text == "items\n" + string(count) + "\n"
action Note
  do    click note
  check page.download == {name: "größe.txt", text: "kept", size: 4}
`
	result, _ := runShop(t, "", servesShop+shopRules+rules, append(flags, "--cases", "2", "--length", "12", "--strategy", "random", "--origins", "127.0.0.1:*")...)
	if result.Verdict != verifier.Pass || len(result.Warnings) > 0 || len(result.Untested) != 1 || result.Untested[0].Name != `"/never"` {
		t.Errorf("%s: %v, untested %v", describeRun(result), result.Warnings, result.Untested)
	}
}

func describeRun(result *verifier.Result) string {
	if len(result.Failures) == 0 {
		return string(result.Verdict)
	}
	failure := result.Failures[0]
	return fmt.Sprintf("%s %v: %s %q", result.Verdict, failure.Events, failure.Checks[0].Message, failure.Steps[len(failure.Steps)-1].Log)
}
