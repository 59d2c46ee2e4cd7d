package desktop

import (
	"bufio"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/guispec/guispec/mapper"
)

func wantCrash(t *testing.T, err error, kind mapper.CrashKind, message, words string) {
	t.Helper()
	crash, crashed := errors.AsType[*mapper.Crash](err)
	if !crashed || crash.Kind != kind || crash.Message != message || !strings.HasSuffix(crash.Stack, words) {
		t.Fatalf("got %#v, want %s: %s, after the words %q", err, kind, message, words)
	}
}

func TestEndings(t *testing.T) {
	t.Parallel()
	d := open(t, program("gallery", "3")).start()
	wantCrash(t, d.try("click", `button "Fault"`), mapper.Death, "python3 was ended by SIGSEGV", "")

	d.start().timeout = 100 * time.Millisecond
	wantCrash(t, d.try("click", `button "Freeze"`), mapper.Hang, "python3 does not respond", "")
	if shot, err := d.device.Screenshot(t.Context(), d.find(`button "Freeze"`).Node); err != nil || shot.Widget.Empty() {
		t.Errorf("the frozen program's picture has the widget at %v: %v", shot.Widget, err)
	}

	d.timeout = patience
	d.start().do("select", `menuitem "File"`, "Quit")
	if widgets := d.tree.Widgets(); len(widgets) != 1 || d.tree.Title != "" {
		t.Errorf("after Quit there is still\n%s", d.xml())
	}
	d.refuses("no window", "press", "Enter")

	d.start()
	d.must(d.device.display.server.command.Process.Kill())
	<-d.device.display.server.ended
	if err := d.try("click", `button "Over"`); !errors.Is(err, errDisplayLost) {
		t.Errorf("got %v, want the display to be blamed", err)
	}
}

func TestEndingsBehindALauncher(t *testing.T) {
	t.Parallel()
	for _, launcher := range []string{`sh -c "%s &"`, `sh -c "setsid %s & exec sleep 0.1"`} {
		options := program("troubles", "3")
		options.App = fmt.Sprintf(launcher, options.App)
		d := open(t, options).start()
		<-d.device.session.program.ended
		wantCrash(t, d.try("click", `button "Fault"`), mapper.Death, "python3 was ended by SIGSEGV", "")

		d.start().do("click", `button "Quit"`)
		if len(d.tree.Widgets()) != 1 {
			t.Errorf("after Quit there is still\n%s", d.xml())
		}
		path := "/proc/" + strconv.Itoa(d.start().device.session.applications[0].process)
		d.must(d.device.Close())
		if _, err := os.Stat(path); err == nil {
			t.Errorf("%s is left", path)
		}
	}
}

func TestHelpersStatusIsNoCrash(t *testing.T) {
	t.Parallel()
	d := open(t, program("troubles", "3")).start()
	d.do("click", `button "Ask"`)
	eventually(t, "the helper showed", func() bool {
		d.observe(mapper.Look{Again: true})
		return len(d.all(`button "Cancel"`)) == 1
	})
	d.do("click", `button "Cancel"`)
	d.do("click", `button "Handle"`)
}

func TestSurvivedExceptions(t *testing.T) {
	t.Parallel()
	d := open(t, program("troubles", "3")).start()
	for _, test := range []struct{ button, message, frame string }{
		{"Raise", "ValueError: né\nagain", "fail ("}, {"Handle", "", ""}, {"Thread", "ValueError: né\nagain", "fail ("}, {"Helper", "", ""},
	} {
		input := mapper.Input{Verb: "click"}
		input.Targets = append(input.Targets, d.find(`button "`+test.button+`"`).Node)
		seen, err := d.device.Perform(t.Context(), input, mapper.Look{Timeout: patience})
		d.must(err)
		d.tree = seen.Tree
		switch crashes := seen.Crashes; {
		case test.message == "" && crashes == nil:
		case len(crashes) == 1 && crashes[0].Kind == mapper.Exception && crashes[0].Message == test.message && strings.HasPrefix(crashes[0].Stack, test.frame):
		default:
			t.Errorf("%s gives %v", test.button, crashes)
		}
	}
}

func TestUsersOwnSiteCustomizationRuns(t *testing.T) {
	folder := t.TempDir()
	t.Setenv("PYTHONPATH", folder)
	d := open(t, mapper.Options{App: `/usr/bin/python3 -B -c "import sitecustomize; exit(sitecustomize.words)"`, Startup: time.Minute})
	d.must(os.WriteFile(filepath.Join(folder, "sitecustomize.py"), []byte("words = 'mine'"), 0o600))
	wantCrash(t, d.device.Start(t.Context()), mapper.Death, "python3 exited with status 1", "mine")
}

func TestFailedStarts(t *testing.T) {
	t.Parallel()
	start := func(command string, limit time.Duration) error {
		return open(t, mapper.Options{App: command, Folder: "testdata", Startup: limit}).device.Start(t.Context())
	}
	wantCrash(t, start(`sh -c "echo no licence >&2; exit 7"`, patience), mapper.Death, "sh exited with status 7", "no licence")
	wantError(t, start("true", time.Second), "true ended without showing a window")
	wantError(t, start("sleep 600", 100*time.Millisecond), "sleep showed no window", "--startup")

	d := open(t, mapper.Options{App: "env NO_AT_BRIDGE=1 " + program("fixture", "3").App, Folder: "testdata", Startup: time.Millisecond})
	wantError(t, d.device.Start(t.Context()), "showed no window")
	eventually(t, "the missing tree was named", func() bool {
		return strings.Contains(d.device.session.awaitWindow(t.Context()).Error(), "shows a window but no accessibility tree")
	})
}

// belongings starts a program with a child of its own, and returns the paths that must go when the device does.
func belongings(d *driver) []string {
	d.start().do("click", `button "Spawn"`)
	paths := []string{d.device.janitor.folder, "/proc/" + d.log()}
	for _, p := range []*process{d.device.display.server, d.device.session.busDaemon, d.device.session.registry, d.device.session.program} {
		paths = append(paths, "/proc/"+strconv.Itoa(p.command.Process.Pid))
	}
	return append(paths, "/proc/"+strconv.Itoa(d.device.janitor.shell.Process.Pid))
}

func remains(path string) bool {
	if id, err := strconv.Atoi(strings.TrimPrefix(path, "/proc/")); err == nil {
		return !isZombie(id)
	}
	_, err := os.Stat(path)
	return err == nil
}

func TestNothingIsLeft(t *testing.T) {
	const role = "GUISPEC_TEST_VICTIM"
	if os.Getenv(role) != "" {
		fmt.Println(strings.Join(belongings(open(t, program("gallery", "3"))), "\t"))
		time.Sleep(time.Minute)
		return
	}
	t.Parallel()
	wantGone := func(paths []string, end func() error) {
		for _, path := range paths {
			if !remains(path) {
				t.Fatalf("%s was never there", path)
			}
		}
		if err := end(); err != nil {
			t.Fatal(err)
		}
		for _, path := range paths {
			eventually(t, path+" went", func() bool { return !remains(path) })
		}
	}
	d := open(t, program("gallery", "3"))
	wantGone(belongings(d), d.device.Close)

	victim := exec.CommandContext(t.Context(), os.Args[0], "-test.run=^TestNothingIsLeft$")
	victim.Env = append(os.Environ(), role+"=1")
	output, err := victim.StdoutPipe()
	d.must(errors.Join(err, victim.Start()))
	line, err := bufio.NewReader(output).ReadString('\n')
	d.must(err)
	wantGone(strings.Split(strings.TrimSpace(line), "\t"), victim.Process.Kill)
	_ = victim.Wait()
}

func TestSharedDisplay(t *testing.T) {
	// The display of another device, with its program on it, stands in for the user's.
	host := open(t, program("fixture", "3")).start()
	for _, variable := range host.device.display.variables {
		name, value, _ := strings.Cut(variable, "=")
		t.Setenv(name, value)
	}
	options := program("fixture", "3")
	options.Headed = true
	_, err := Open(t.Context(), options)
	wantError(t, err, "already driving a program on this display")

	host.must(xproto.SetSelectionOwnerChecked(host.device.display.x, xproto.WindowNone, host.device.display.atom("GUISPEC_INPUT"), xproto.TimeCurrentTime).Check())
	guest := open(t, options).start()
	guest.do("click", `button "Add"`)
	guest.do("type", `textbox "Name"`, "日本")
	host.observe(mapper.Look{Again: true})
	for d, want := range map[*driver]string{guest: "1 日本", host: "0 "} {
		if got := d.find(`id "count"`).Text() + " " + d.find(`textbox "Name"`).Value; got != want {
			t.Errorf("a program shows %q, want %q", got, want)
		}
	}
}

func TestWhatIsMissing(t *testing.T) {
	refused := func(options mapper.Options, parts ...string) {
		t.Helper()
		_, err := Open(t.Context(), options)
		wantError(t, err, parts...)
	}
	refused(mapper.Options{App: " "}, "the command is empty")
	refused(mapper.Options{App: `sh "x`}, "not closed")
	refused(mapper.Options{App: "no-such-program"}, "no-such-program was not found: install it")
	refused(mapper.Options{App: "./kit.py", Folder: "testdata"}, "testdata/kit.py is missing or not executable")
	refused(mapper.Options{App: "sh", Locale: "tlh-AQ"}, "no locale tlh_AQ")

	daemon, err := exec.LookPath("dbus-daemon")
	folder, shell := t.TempDir(), mapper.Options{App: "/bin/sh"}
	t.Setenv("PATH", folder)
	t.Setenv("DISPLAY", "")
	refused(shell, "dbus-daemon was not found: install it")
	if err := errors.Join(err, os.Symlink(daemon, filepath.Join(folder, "dbus-daemon"))); err != nil {
		t.Fatal(err)
	}
	t.Setenv("DISPLAY", "the user's own")
	refused(shell, "Xvfb was not found: install it", "--headed")
	t.Setenv("DISPLAY", "")
	refused(mapper.Options{App: "/bin/sh", Headed: true}, "DISPLAY is not set")
	t.Setenv("XDG_DATA_DIRS", folder)
	refused(shell, "at-spi2-core")
}
