package target

import (
	"os"
	"regexp"
	"slices"
	"strings"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

func check(t *testing.T, text string, options mapper.Options, addresses ...string) error {
	t.Helper()
	loaded, err := spec.Parse("a.spec", text)
	if err != nil {
		t.Fatal(err)
	}
	var apps []spec.App
	for _, address := range addresses {
		apps = append(apps, spec.App{Address: address})
	}
	return Check(loaded, apps, options)
}

func TestAnOptionThatNoAppsDeviceHonoursIsRefused(t *testing.T) {
	const page, program, phone = "http://127.0.0.1/", "desktop:sh", "android:a.b"
	for _, test := range []struct {
		apps    []string
		options mapper.Options
		refused string
	}{
		{[]string{page}, mapper.Options{CapabilitiesFile: "a.json"}, "--capabilities"},
		{[]string{page}, mapper.Options{Browser: "firefox", Device: "phone"}, "--device"},
		{[]string{page}, mapper.Options{Browser: "firefox", Attach: "9222"}, "--attach"},
		{[]string{page}, mapper.Options{Browser: "firefox", CapabilitiesFile: "a.json"}, ""},
		{[]string{program}, mapper.Options{Flags: []string{"--kiosk"}}, "--browser-flags"},
		{[]string{program}, mapper.Options{Width: 5, Height: 5, Headed: true, Timezone: "UTC"}, ""},
		{[]string{phone}, mapper.Options{Origins: []string{"localhost"}}, "--origins"},
		{[]string{phone}, mapper.Options{Width: 5, Height: 5}, "--viewport"},
		{[]string{phone}, mapper.Options{Server: "127.0.0.1:1", Locale: "de"}, ""},
		{[]string{phone, program}, mapper.Options{Device: "phone"}, "--device"},
		{[]string{phone, program, page}, mapper.Options{Device: "phone", CapabilitiesFile: "a.json"}, ""},
	} {
		err := check(t, "", test.options, test.apps...)
		if (err == nil) != (test.refused == "") || err != nil && (!verifier.IsInputError(err) || !strings.HasPrefix(err.Error(), test.refused+" ")) {
			t.Errorf("%q with %+v: got %v, want a refusal of %q", test.apps, test.options, err, test.refused)
		}
	}
}

func TestAServerThatIsNoneIsRefused(t *testing.T) {
	_, err := Open(t.Context(), "http://127.0.0.1/", "", mapper.Options{Server: "ftp://127.0.0.1"})
	if !verifier.IsInputError(err) || !strings.Contains(err.Error(), "--webdriver") {
		t.Errorf("got %v", err)
	}
}

func TestAVerbThatTheDeviceLacksIsRefused(t *testing.T) {
	const text = "action Again\n  do reload\n"
	if err := check(t, text, mapper.Options{}, "android:a.b"); !verifier.IsInputError(err) || !strings.Contains(err.Error(), "Android cannot reload") {
		t.Errorf("got %v", err)
	}
	if err := check(t, text, mapper.Options{}, "page.html"); err != nil {
		t.Error(err)
	}
}

// honoured reads the table under a heading of the manual, and returns by device the names in the rows that do not say "Refused".
func honoured(t *testing.T, heading string) map[string][]string {
	manual, err := os.ReadFile("../../../docs/devices.md")
	if err != nil {
		t.Fatal(err)
	}
	_, section, _ := strings.Cut(string(manual), "\n## "+heading+"\n")
	section, _, _ = strings.Cut(section, "\n## ")
	rows := regexp.MustCompile(`(?m)^\| (.*) \|$`).FindAllStringSubmatch(section, -1)
	titles, names := strings.Split(rows[0][1], " | "), map[string][]string{}
	for _, row := range rows[1:] {
		cells := strings.Split(row[1], " | ")
		for _, name := range regexp.MustCompile("`(?:--)?([a-z-]+)").FindAllStringSubmatch(cells[0], -1) {
			for column, title := range titles {
				if cells[column] != "Refused" {
					names[title] = append(names[title], name[1])
				}
			}
		}
	}
	return names
}

func TestTheManualSaysWhatEachDeviceHonours(t *testing.T) {
	same := func(what string, documented, actual []string) {
		if !slices.Equal(slices.Sorted(slices.Values(documented)), slices.Sorted(slices.Values(actual))) {
			t.Errorf("%s: docs/devices.md has %q, and the code %q", what, documented, actual)
		}
	}
	options, verbs := honoured(t, "Options"), honoured(t, "Verbs")
	var all []string
	for _, option := range mapper.AllOptions {
		all = append(all, option.Name)
	}
	same("all options", options["Flag"], all)
	verbs["Chromium"], verbs["WebDriver"] = snapshot.VerbNames(), snapshot.VerbNames()
	for _, k := range kinds {
		same(k.title+"'s options", options[k.title], k.options)
		same(k.title+"'s verbs", verbs[k.title], k.verbs)
	}
}
