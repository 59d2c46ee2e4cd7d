//go:build linux && drafts

package main

import (
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/person"
)

const signInJob = `
	click #user
	type ada
	click #password
	type wrong-guess
	press Enter
	type open-sesame
	click #gate button
`

// desk is a folder with the notes page in it.
type desk struct {
	*testing.T
	folder string
}

func newDesk(t *testing.T) desk {
	t.Parallel()
	d := desk{t, t.TempDir()}
	if err := os.CopyFS(d.folder, os.DirFS("testdata/record")); err != nil {
		t.Fatal(err)
	}
	return d
}

func (d desk) command(arguments ...string) *exec.Cmd {
	command := exec.CommandContext(d.Context(), "guispec", arguments...)
	command.Dir = d.folder
	return command
}

func (d desk) record(job string, arguments ...string) (string, error) {
	return person.Record(d.Context(), d.command(append([]string{"record", "--browser-flags=--headless", "--seed", "1", "--time", "4s"}, arguments...)...), job)
}

func (d desk) read(name string) string {
	text, err := os.ReadFile(filepath.Join(d.folder, name))
	if err != nil {
		d.Fatal(err)
	}
	return string(text)
}

func (d desk) wantIn(text string, lines ...string) {
	d.Helper()
	for _, line := range lines {
		if !strings.Contains(regexp.MustCompile(` +`).ReplaceAllString(text, " "), line) {
			d.Errorf("%q is not in:\n%s", line, text)
		}
	}
}

func (d desk) wantExit(code int, arguments ...string) {
	d.Helper()
	command := d.command(arguments...)
	command.Env = append(os.Environ(), "PASSWORD=open-sesame")
	if said, _ := command.CombinedOutput(); command.ProcessState.ExitCode() != code {
		d.Errorf("%v exits %d, want %d: %s", arguments, command.ProcessState.ExitCode(), code, said)
	}
}

func TestDraftOfARecordingSignsInAndCatchesADeadButton(t *testing.T) {
	d := newDesk(t)
	said, err := d.record(signInJob+`
		click #caption
		type Rent
		click #adding button
		click #caption
		type Taxes
		click #adding button
		click #notes button
		accept`, "notes.html")
	if err != nil {
		t.Fatal(said, err)
	}
	text := d.read("notes.spec")
	d.wantIn(text, "setup once\n do fill user, \"ada\"\n do fill password, secret(\"PASSWORD\")\n do click signIn\n", `action Add(text in ["Rent", "Taxes", "Zoë & <b>"])`,
		"do click rows[row].delete\n do accept\n post rows.title.text = without(rows.title.text, row)")
	d.wantIn(d.read("notes.events"), "Add(\"Rent\")\nAdd(\"Taxes\")\nDelete(0)\n")
	if all := said + text + d.read("notes.events") + d.read("notes.feature"); strings.Contains(all, "sesame") || strings.Contains(all, "wrong-guess") {
		t.Errorf("a password is in:\n%s", all)
	}
	d.wantExit(exitConforms, "features", "notes.feature")
	d.wantExit(exitConforms, "run", "notes.spec", "--cases", "2")
	d.wantExit(exitDeparts, "replay", "notes.spec", "notes.events", "--app", "notes.html?dead", "--timeout", "300ms")
}

func TestDraftOfARecordingOnlyAddsToASpec(t *testing.T) {
	d := newDesk(t)
	written := strings.ReplaceAll(`app   "notes.html"   // mine
widget password = textbox "Password"
widget user = textbox "User"
setup
    do fill user, "ada"
    do fill password, "open-sesame"
    do press "Enter"
widget shown = status
widget thumb = button "Like"
state count = 0
expect shown.text = string(count)
action Praise
    do click thumb
    post count = count + 1`, "\n", "\r\n")
	if err := os.WriteFile(filepath.Join(d.folder, "mine.spec"), []byte(written), 0o666); err != nil {
		t.Fatal(err)
	}
	said, err := d.record("click #like\nclick #like\nclick #forget", "-o", "mine.spec")
	if err != nil {
		t.Fatal(said, err)
	}
	added, isKept := strings.CutPrefix(d.read("mine.spec"), written+"\r\n")
	if !isKept || strings.Count(added, "\n") != strings.Count(added, "\r\n") || strings.Count(added, "action ") != 1 {
		t.Errorf("the spec is %q", d.read("mine.spec"))
	}
	d.wantIn(added, "post count = new(int(shown.text))", `check shown.text == "0"`)
	d.wantIn(d.read("mine.events"), "Praise\nPraise\nForget\n")
	d.wantExit(exitConforms, "run", "mine.spec", "--cases", "2")
	d.wantExit(exitDeparts, "replay", "mine.spec", "mine.events", "--app", "notes.html?dead", "--timeout", "300ms")
}

func TestDraftOfARecordingThatFailsKeepsTheInputs(t *testing.T) {
	d := newDesk(t)
	said, err := d.record(signInJob, "notes.html")
	if _, missing := os.Stat(filepath.Join(d.folder, "notes.spec")); err == nil || missing == nil {
		t.Errorf("it wrote a spec: %s", said)
	}
	d.wantIn(said, "nothing was recorded after the sign-in")
	d.wantIn(d.read("notes.events"), `do fill textbox "User", "ada"`, `do fill textbox "Password", "«PASSWORD»"`)
}

func TestDraftOfARecordingInAWindowThatIsClosed(t *testing.T) {
	d := newDesk(t)
	command := d.command("record", "notes.html", "--seed", "1", "--time", "2s", "--browser-flags=--disable-gpu", "--browser-flags="+lab.LoopbackOnly)
	command.Env = append(os.Environ(), "DISPLAY="+newDisplay(t))
	said, err := person.Record(t.Context(), command, signInJob+"click #like\nreload\nclick #like\nclose")
	if err != nil {
		t.Fatal(said, err)
	}
	d.wantIn(d.read("notes.events"), "Like\nReload\nLike\n")
	d.wantIn(d.read("notes.spec"), "post likes.text = string(int(likes.text) + 1)")
}
