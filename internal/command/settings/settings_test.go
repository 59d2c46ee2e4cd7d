package settings

import (
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func parsed(t *testing.T, arguments ...string) *Settings {
	t.Helper()
	s := New()
	if err := s.Parse(arguments); err != nil {
		t.Fatal(err)
	}
	return s
}

func TestFlagReplacesTheOptionOfItsName(t *testing.T) {
	loaded, err := spec.Parse("a.spec", "option headers = {\"X-Team\": \"qa\"}\noption viewport = \"400x300\"\noption strict = true\n")
	if err != nil {
		t.Fatal(err)
	}
	merged, err := parsed(t, "--headers", "X-Run: 1", "--strict=false").For(loaded)
	if err != nil {
		t.Fatal(err)
	}
	if browser := merged.Device; len(browser.Headers) != 1 || browser.Headers.Get("X-Run") != "1" || browser.Width != 400 || merged.Verify.Strict {
		t.Errorf("got %+v, strict %v", browser, merged.Verify.Strict)
	}
}

func TestListKeepsAWidgetsArgumentsTogether(t *testing.T) {
	if got := parsed(t, "--only", "Add, cell(1, 2)", "--only", "zero").Search.Only; !slices.Equal(got, []string{"Add", "cell(1, 2)", "zero"}) {
		t.Errorf("got %q", got)
	}
}

func TestWrongValuesAreInputErrors(t *testing.T) {
	for _, flag := range []string{"--length=-1", "--time=0s", "--clock=fast", "--viewport=800", "--headers=x", "--cookies=x", "--only=a,,b", "stray"} {
		if err := New().Parse([]string{flag}); !verifier.IsInputError(err) {
			t.Errorf("%s gives %v", flag, err)
		}
	}
}

func TestCommandQuotesWordsAndLeavesOutCredentials(t *testing.T) {
	s := parsed(t, "--app", "http://ada:pw@localhost/?key=it's", "--seed", "1", "--headed", "--browser-flags=--lang=de", "--headers", "Token: pw", "--cookies", "id=pw")
	got := s.Line(strings.NewReplacer("it's", "«KEY»").Replace, []string{"replay", "Ada's.spec"}, []string{"app"}, DeviceFlags)
	want := `guispec replay 'Ada'\''s.spec' --app 'http://ada:xxxxx@localhost/?key=«KEY»' --headed --browser-flags=--lang=de --headers 'Token: …' --cookies 'id=…'`
	if got != want {
		t.Errorf("got  %s\nwant %s", got, want)
	}
}

func TestACommandHoldsNoKeyOfAServer(t *testing.T) {
	for _, address := range []string{"https://ada:s3cret@grid.test/wd", "https://s3cret@grid.test/wd", "ada:s3@cret@grid.test/wd", "https://grid.test/wd?key=s3cret"} {
		flags := New()
		if err := flags.Parse([]string{"--webdriver", address}); err != nil {
			t.Fatal(err)
		}
		if got := flags.Command(strings.TrimSpace, nil, DeviceFlags); strings.Contains(got, "cret") || !strings.Contains(got, "grid.test/wd") {
			t.Errorf("%s is written as %s", address, got)
		}
	}
}
