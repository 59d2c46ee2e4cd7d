//go:build devices

package webdriver

import (
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// runPages puts a browser through all that a web device meets beyond the conformance suite.
func runPages(t *testing.T, options mapper.Options) {
	options.App = servePages(t).URL + "/home"
	device := open(t, options).device
	_, hasBiDi := device.(mapper.Clock)
	started := false
	for _, test := range []struct {
		page     string
		run      func(*user)
		needBiDi bool
	}{
		{"home", history, false}, {"pointer", pointer, false}, {"forms", forms, false}, {"frames", frames, false}, {"links", links, false},
		{"dialogs", dialogs, false}, {"dialogs", leaving, true}, {"unsaved", leavingUnasked, false}, {"greeting", greeting, true}, {"hasty", greetingWhileLoading, true},
		{"late", settling, false}, {"late", skipping, true},
		{"errors", exceptions, false}, {"errors", unseenExceptions, true}, {"errors", hanging, true}, {"second", crashing, true},
		{"replies", serverErrors, false}, {"replies", unseenServerErrors, true},
		{"state", cleaning, false}, {"state", keeping, true},
	} {
		if test.needBiDi && !hasBiDi {
			continue
		}
		t.Run(test.page, func(t *testing.T) {
			u := &user{T: t, device: device}
			// A start is slow, so a page follows the last one in its tab unless that failed.
			if !started {
				u.start()
			}
			defer func() { started = !t.Failed() }()
			if test.page != "home" {
				u.do("visit", test.page)
			}
			test.run(u)
		})
	}
}

func history(u *user) {
	for _, step := range [][3]string{{"back", "", "Home"}, {"visit", "second", "Second"}, {"reload", "", "Second"}, {"back", "", "Home"}, {"back", "", "Home"}} {
		u.do(step[0], step[1])
		u.want("after "+step[0]+" the title", u.Tree.Title, step[2])
	}
}

func pointer(u *user) {
	for _, step := range []struct{ verb, text, ids, want string }{
		{"click", "", "count", "true 1"}, {"click", "", "count", "true 1"}, {"doubleclick", "", "count", "double"}, {"rightclick", "", "count", "menu"},
		{"hover", "", "hover", "over"}, {"longpress", "", "hold", "held"}, {"drag", "", "card bin", "dropped card"}, {"drag", "", "knob bin", "carried"},
		{"scroll", "down", "list", "scrolled"}, {"swipe", "left", "pad", "touch -1"}, {"click", "", "far", "far"},
		{"rotate", "", "", "800x1280"}, {"rotate", "", "", "1280x800"},
	} {
		u.do(step.verb, step.text, strings.Fields(step.ids)...)
		u.want("after "+step.verb+" the text", u.one(`id "out"`).Text(), step.want)
	}
	wantError(u.T, u.try(mapper.Input{Verb: "click"}, usual, "under"), "covered by span#veil")
}

func forms(u *user) {
	// The browser's own menu must not take the keys that follow.
	u.do("rightclick", "", "out")
	for _, text := range []string{"Zoë 🙂 A\nb", "tab\t\ue003 stays", strings.Repeat("long ", 14), ""} {
		u.do("fill", text, "note")
		u.want("the value", u.one(`id "note"`).Value, text)
	}
	u.do("type", "b.c", "mail")
	u.want("the value", u.one(`id "mail"`).Value, "a@b.c")
	file := filepath.Join(u.TempDir(), "it's.json")
	u.must(os.WriteFile(file, []byte(strings.Repeat("é", 200_000)), 0o666))
	for _, step := range []struct{ verb, text, ids, want string }{
		{"press", "Control+K", "", "chord"}, {"fill", "2024-02-29", "day", "2024-02-29"}, {"upload", file, "file", "it's.json application/json 200000"},
		{"select", "Fiji", "pick", "Fiji true"}, {"select", "Chad", "pick", "Chad true"}, {"upload", file, "attach", "it's.json application/json 200000"},
	} {
		u.do(step.verb, step.text, strings.Fields(step.ids)...)
		u.wantText("out", step.want)
	}
	wantError(u.T, u.try(mapper.Input{Verb: "upload", Text: file}, mapper.Look{Timeout: 200 * time.Millisecond}, "plain"), "opens no file chooser")
}

func frames(u *user) {
	for _, key := range []string{"far", "boxed"} {
		u.click(key)
		u.wantText(key, "1")
		u.do("type", "ab", key+"-field")
		u.do("press", "Backspace")
		u.want("the value", u.one(`id "`+key+`-field"`).Value, "a")
		u.click(key + "-throw")
		u.want("the crash", u.crashes(), "uncaught exception: Error: in "+key)
	}
	u.click("tick")
	if !u.one(`id "tick"`).States.Has(snapshot.Checked) {
		u.Error("the box in the frame without scripts is not ticked")
	}
	u.click("more")
	u.wantText("out", "second")
}

func links(u *user) {
	for _, step := range [][3]string{
		{"click", "blank", "Second"}, {"closetab", "", "Links"}, {"click", "popup", "Second"}, {"click", "close", "Links"},
		{"click", "away", "Second"}, {"back", "", "Links"}, {"click", "post", "Second"}, {"reload", "", "Second"}, {"back", "", "Links"},
		{"click", "hash", "Links"}, {"click", "nothing", "Links"}, {"click", "script", "Links"}, {"click", "download", "Links"}, {"click", "tab-download", "Links"},
		{"click", "mail", "Links"}, {"click", "away", "Second"},
	} {
		u.do(step[0], "", strings.Fields(step[1])...)
		if u.Tree.Title != step[2] {
			u.Fatalf("after %s %s the title is %q at %s", step[0], step[1], u.Tree.Title, u.Tree.URL)
		}
	}
}

func dialogs(u *user) {
	for _, step := range [][5]string{
		{"confirm", "Sure?", "accept", "", "true"}, {"confirm", "Sure?", "dismiss", "", "false"}, {"prompt", "Name?", "accept", "", "Ann"},
		{"prompt", "Name?", "accept", "Bo", "Bo"}, {"later", "Late", "accept", "", "told"},
	} {
		u.click(step[0])
		u.want("the dialog", u.Tree.Dialog, step[1])
		u.do(step[2], step[3])
		u.wantText("out", step[4])
	}
	wantError(u.T, u.try(mapper.Input{Verb: "accept"}, usual), "no dialog is open")
	u.click("leave")
	u.want("the title", u.Tree.Title, "Second")
}

func leaving(u *user) {
	u.click("confirm")
	u.wantText("out", "asking")
	u.do("accept", "")
	for _, way := range [][4]string{
		{"click", "", "link", "Second"}, {"click", "", "script", "Second"}, {"press", "Enter", "field", "Second"},
		{"visit", "second?ms=1500", "", "Second"}, {"reload", "", "", "Fresh"}, {"back", "", "", "Home"},
	} {
		for _, answers := range [][]string{{"dismiss", "accept"}, nil} {
			u.do("visit", "home")
			u.do("visit", "unsaved")
			u.click("field")
			leave := mapper.Input{Verb: way[0], Text: way[1], HasText: way[1] != "", Answered: answers != nil}
			for _, answer := range answers {
				u.want("before "+answer+" the title", u.Tree.Title, "Unsaved")
				u.must(u.try(leave, usual, strings.Fields(way[2])...))
				u.want("the dialog", u.Tree.Dialog, "Leave site?")
				u.do(answer, "")
			}
			if answers == nil {
				u.must(u.try(leave, usual, strings.Fields(way[2])...))
			}
			u.want(fmt.Sprint("after ", way, answers, " the title"), u.Tree.Title, way[3])
		}
	}
}

// leavingUnasked leaves a page that asks, with no answer from the spec, and ends a start on such a page.
func leavingUnasked(u *user) {
	for _, way := range [][3]string{{"click", "", "script"}, {"visit", "second", ""}} {
		u.click("field")
		u.do(way[0], way[1], strings.Fields(way[2])...)
		u.want("after "+way[0]+" the title", u.Tree.Title, "Second")
		u.do("visit", "unsaved")
	}
	u.click("field")
	u.start()
	u.wantText("out", "home")
}

func greeting(u *user) {
	u.want("the dialog", u.Tree.Dialog, "Hello")
	u.do("accept", "")
	u.wantText("out", "after")
}

// The look that the dialog cut short still waits for the page to load, and wakes before or after the next one.
func greetingWhileLoading(u *user) {
	for range 5 {
		greeting(u)
		u.do("reload", "")
	}
	greeting(u)
}

func settling(u *user) {
	u.click("debounce")
	u.wantText("out", "fetched")
	u.click("script")
	u.wantText("out", "loaded")
}

func skipping(u *user) {
	u.click("toast")
	u.wantText("out", "-")
	u.must(u.try(mapper.Input{Verb: "wait", Duration: time.Minute}, usual))
	u.wantText("out", "gone")
}

func exceptions(u *user) {
	for _, step := range [][2]string{{"reject", "unhandled rejection: TypeError: no"}, {"handled", ""}, {"missing", ""}} {
		u.click(step[0])
		u.want("after "+step[0]+" the crash", u.crashes(), step[1])
	}
}

func unseenExceptions(u *user) {
	u.click("foreign")
	u.want("the crash", u.crashes(), "uncaught exception: Error: from afar")
	// chromedriver drops the console's messages of a page that is leaving.
	u.click("parting")
	if u.device.(bidiDevice).firefox {
		u.want("the crash", u.crashes(), "uncaught exception: Error: parting")
	}
	u.do("visit", "broken")
	u.want("the crash", u.crashes(), "uncaught exception: Error: at load")
}

func serverErrors(u *user) {
	u.want("at load the crash", u.crashes(), "server error: GET /status was answered with 501")
	for _, step := range [][4]string{
		{"click", "", "post", "POST 500"}, {"click", "", "fine", ""}, {"click", "", "post", "POST 500"}, {"click", "", "put", "PUT 599"}, {"click", "", "early", "GET 504"},
		{"click", "", "frame", "GET 503"}, {"click", "", "fine", ""}, {"click", "", "parting", "DELETE 500"},
		{"visit", "status?is=502", "", "GET 502"}, {"visit", "no-icon", "", ""}, {"visit", "bad-icon", "", ""}, {"visit", "home", "", ""},
	} {
		u.do(step[0], step[1], strings.Fields(step[2])...)
		u.wantServerError(step[1]+step[2], step[3])
	}
}

func unseenServerErrors(u *user) {
	for _, step := range [][2]string{{"picture", "GET 507"}, {"beacon", "POST 508"}, {"other", "GET 500"}, {"worker", "GET 509"}, {"submit", "POST 510"}} {
		u.click(step[0])
		u.wantServerError(step[0], step[1])
	}
}

// wantServerError takes a method and a status, or nothing.
func (u *user) wantServerError(after, want string) {
	u.Helper()
	if method, status, failed := strings.Cut(want, " "); failed {
		want = "server error: " + method + " /status was answered with " + status
	}
	u.want("after "+after+" the crash", u.crashes(), want)
}

func crashing(u *user) {
	b := u.device.(bidiDevice).protocol.(*bidi)
	if b.firefox {
		killTabProcesses(u, b)
	} else {
		var found struct{ Session string }
		unlock := b.Lock()
		err := b.command(u.Context(), "goog:cdp.getSession", fields{"context": b.Page().ID}, &found)
		b.send("goog:cdp.sendCommand", fields{"method": "Page.crash", "params": fields{}, "session": found.Session})
		unlock()
		u.must(err)
	}
	var err error
	for started := time.Now(); err == nil && time.Since(started) < 10*time.Second; {
		_, err = u.device.Observe(u.Context(), mapper.Look{Timeout: time.Second, Again: true})
	}
	u.want(fmt.Sprintf("the fault of %v", err), blame(err), "crash")
	u.start()
	u.wantText("out", "home")
}

// killTabProcesses kills those of the device's own Firefox, which share its process group.
func killTabProcesses(u *user, b *bidi) {
	listing, err := exec.Command("ps", "-A", "-ww", "-o", "pid=,pgid=,args=").Output()
	u.must(err)
	var group string
	for line := range strings.Lines(string(listing)) {
		if strings.Contains(line, b.gecko.profile) {
			group = strings.Fields(line)[1]
		}
	}
	for line := range strings.Lines(string(listing)) {
		if words := strings.Fields(line); words[1] == group && words[len(words)-1] == "tab" {
			u.must(exec.Command("/bin/sh", "-c", `kill -s KILL "$0"`, words[0]).Run())
		}
	}
}

func hanging(u *user) {
	u.want("the fault", blame(u.try(mapper.Input{Verb: "click"}, mapper.Look{Timeout: 100 * time.Millisecond}, "spin")), "hang")
	u.start()
	u.wantText("out", "home")
}

// awaitOutput reads again as the verifier would, since settling does not await indexedDB.databases(). It returns the warnings on the way.
func (u *user) awaitOutput(want string) (warnings []string) {
	u.Helper()
	for started := time.Now(); u.one(`id "out"`).Text() != want && time.Since(started) < 20*time.Second; {
		var err error
		u.Observation, err = u.device.Observe(u.Context(), mapper.Look{Timeout: usual.Timeout, Again: true})
		u.must(err)
		warnings = append(warnings, u.Warnings...)
	}
	u.wantText("out", want)
	return warnings
}

func cleaning(u *user) {
	u.click("store")
	u.click("read")
	u.awaitOutput("x|x|c=x|x|1")
	u.start()
	u.do("visit", "state")
	u.awaitOutput("||||0")
}

func keeping(u *user) {
	u.click("store")
	u.must(u.device.(mapper.Keeper).Keep(u.Context()))
	u.start()
	u.do("back", "")
	u.wantText("out", "home")
	u.do("visit", "state")
	u.awaitOutput("x|x|c=x||1")
}
