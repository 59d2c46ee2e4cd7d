//go:build drafts

package draft_test

import (
	"os"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/job/jobtest"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

var spaces = regexp.MustCompile(` +`)

// check drafts a spec of a page, and wants some lines in it and others not. The draft must fail on the page's crashes,
// pass once it ignores those, and then fail on the page's fault.
func check(t *testing.T, page string, wanted, unwanted []string) {
	t.Helper()
	t.Parallel()
	app, err := filepath.Abs(filepath.Join("testdata", page))
	flags, path := settings.New(), filepath.Join(t.TempDir(), "drafted.spec")
	if err != nil || flags.Parse([]string{"--app", app, "--seed", "1", "--time", "5m"}) != nil {
		t.Fatal(err)
	}
	made, err := job.DraftAfter(t.Context(), nil, path, flags, nil)
	if err != nil {
		t.Fatal(err)
	}
	verdictOf := func(text, fault string, want verifier.Verdict) {
		if err := os.WriteFile(path, []byte(text), 0o666); err != nil {
			t.Fatal(err)
		}
		if result := jobtest.Run(t, path, "--app", app+fault, "--seed", "2", "--cases", "4", "--no-shrink", "--timeout", "500ms"); result.Verdict != want {
			t.Errorf("on %s the verdict is %s: %+v", page+fault, result.Verdict, result.Failures)
		}
	}
	said := spaces.ReplaceAllString(made.Text+strings.Join(made.Summary, "\n"), " ")
	for _, line := range wanted {
		if !strings.Contains(said, line) {
			t.Errorf("it lacks %q", line)
		}
	}
	for _, line := range unwanted {
		if strings.Contains(spaces.ReplaceAllString(made.Text, " "), line) {
			t.Errorf("it has %q", line)
		}
	}
	tolerant := strings.ReplaceAll(made.Text, "\n// ignore ", "\nignore ")
	if tolerant != made.Text {
		verdictOf(made.Text, "", verifier.Fail)
	}
	verdictOf(tolerant, "", verifier.Pass)
	verdictOf(tolerant, "?fault", verifier.Fail)
	if t.Failed() {
		t.Log(said)
	}
}

func TestDraftOfRowsCountersAndWhatChangesByItself(t *testing.T) {
	check(t, "basket.html", []string{
		"list rows = listitem", `widget item = textbox "Item"`, "post rows.whenPart.text = append(rows.whenPart.text, text)",
		"post rows.whenPart.text = without(rows.whenPart.text, row)", "do reload\n post rows.whenPart.text = []",
		`expect total.text = string(len(rows)) + " in the basket"`, `post item.value = ""`, "post roll.text = any // no rule found",
		`post likes.text = string(int(likes.text) + 1) when likes.text != "20"`, `left out id "clock", which changes by itself`, "right or wrong",
		"pre toast.visible\n do wait 10s\n check !toast.visible",
	}, []string{"clock", "post toast"})
}

func TestDraftOfScreensDialogsAndFaults(t *testing.T) {
	check(t, "office.html", []string{
		`screen Lobby = heading "Lobby"`, "action Desk on Lobby", "goto Desk", "define idle = !sure.visible", "pre idle", "post sure.visible = true", "post lamp.checked = !lamp.checked",
		`action Digit(digit in 1..2) on Desk`, `post dialled.text = dialled.text + string(digit)`, `// ignore "Error: paper jam [0-9]+"`, "a run of the draft fails on this",
	}, []string{"Quit"})
}

func TestDraftOfATextThatIsLongAtTimes(t *testing.T) {
	check(t, "preview.html", []string{"expect preview.text = motto.value"}, nil)
}
