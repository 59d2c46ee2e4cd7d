// Package devicetest is the conformance suite of mapper.Device. Each device runs it on
// its own build of one small app, which fixture.html is for the web:
//
//   - a widget with the id "count" whose text starts as 0, and is stored where the app keeps its data, so that only a clean start resets it;
//   - a button "Add" that adds one to it, and a button "Add later" that does so after 200 ms;
//   - a button "Locked" that is disabled;
//   - a textbox "Name", and a widget with the id "echo" whose text copies its value;
//   - a checkbox "Agree", and a button "Extra" that shows only while it is checked;
//   - a button "Break" that crashes the app with a message that holds "broken on purpose".
package devicetest

import (
	"bytes"
	"context"
	_ "embed"
	"errors"
	"image"
	"io"
	"net/http"
	"net/http/httptest"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

//go:embed fixture.html
var fixturePage string

// ServePage serves the web's build of the app on loopback until the test ends, and returns its URL.
func ServePage(t *testing.T) string {
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, _ *http.Request) {
		_, _ = io.WriteString(response, fixturePage)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// Run puts a device that is open on the app through the suite, and closes it.
func Run(t *testing.T, device mapper.Device) {
	t.Cleanup(func() {
		for range 2 {
			if err := device.Close(); err != nil {
				t.Errorf("Close: %v", err)
			}
		}
	})
	for _, test := range []struct {
		name string
		run  func(*driver)
	}{
		{"verbs", verbs}, {"tree", tree}, {"no click is lost", clicks}, {"a late change shows", lateChange}, {"typing", typing},
		{"hidden is absent", hiding}, {"a disabled widget is an obstacle", disabled}, {"screenshot", screenshot},
		{"a crash is reported and survived", crash}, {"a cancelled call ends", cancelled},
	} {
		t.Run(test.name, func(t *testing.T) {
			d := &driver{T: t, device: device}
			d.start()
			test.run(d)
		})
	}
}

func verbs(d *driver) {
	for _, name := range d.device.Verbs() {
		if !slices.ContainsFunc(snapshot.Verbs(), func(verb snapshot.Verb) bool { return verb.Name == name }) {
			d.Errorf("%q is not a verb", name)
		}
	}
	for _, name := range []string{"click", "doubleclick", "longpress", "drag", "type", "fill", "press", "scroll", "wait"} {
		if !slices.Contains(d.device.Verbs(), name) {
			d.Errorf("%s lacks %s", d.device.Name(), name)
		}
	}
}

func tree(d *driver) {
	d.observe(mapper.Look{Bounds: true})
	add, locked := d.find(`button "Add"`), d.find(`button "Locked"`)
	if add.States.Has(snapshot.Disabled) || !locked.States.Has(snapshot.Disabled) {
		d.Errorf("Add has the states %v, and Locked %v", add.States, locked.States)
	}
	if add.Bounds.Width <= 0 || add.Bounds.Height <= 0 || add.Bounds == locked.Bounds {
		d.Errorf("Add is at %v, and Locked at %v", add.Bounds, locked.Bounds)
	}
	var written bytes.Buffer
	d.must(d.tree.WriteXML(&written))
	stored, err := snapshot.Read("stored", &written)
	d.must(err)
	d.tree = stored
	d.wantText(`id "count"`, "0")
	d.find(`checkbox "Agree"`)
}

func clicks(d *driver) {
	before := d.tree
	for count := 1; count <= 20; count++ {
		d.do("click", `button "Add"`, "")
		d.wantText(`id "count"`, strconv.Itoa(count))
	}
	d.tree = before
	d.wantText(`id "count"`, "0")
	d.start()
	d.wantText(`id "count"`, "0")
}

func lateChange(d *driver) {
	d.do("click", `button "Add later"`, "")
	for started := time.Now(); d.find(`id "count"`).Text() == "0" && time.Since(started) < patience; {
		d.observe(mapper.Look{Again: true})
	}
	d.wantText(`id "count"`, "1")
}

func typing(d *driver) {
	for _, step := range []struct{ verb, text, want string }{
		{"type", "Ann's", "Ann's"}, {"type", ` <b> "é" 100%`, `Ann's <b> "é" 100%`}, {"fill", "Zoë 日本", "Zoë 日本"}, {"fill", "", ""}, {"type", "aab", "aab"},
	} {
		d.do(step.verb, `textbox "Name"`, step.text)
		if field := d.find(`textbox "Name"`); field.Value != step.want {
			d.Fatalf("after %s %q the value is %q, want %q", step.verb, step.text, field.Value, step.want)
		}
	}
	if !d.find(`textbox "Name"`).States.Has(snapshot.Focused) {
		d.Error("the field does not have the focus")
	}
	d.do("press", "", "Backspace")
	d.wantText(`id "echo"`, "aa")
}

func hiding(d *driver) {
	for _, checked := range []bool{false, true, false} {
		if got, shown := d.find(`checkbox "Agree"`).States.Has(snapshot.Checked), len(d.all(`button "Extra"`)) == 1; got != checked || shown != checked {
			d.Fatalf("Agree is checked: %t, and Extra shows: %t; want %t", got, shown, checked)
		}
		d.do("click", `checkbox "Agree"`, "")
	}
}

func disabled(d *driver) {
	_, err := d.try(d.Context(), "click", `button "Locked"`, "")
	if obstacle, blocked := errors.AsType[*mapper.Obstacle](err); !blocked || obstacle.Begun || !strings.Contains(obstacle.Reason, "disabled") {
		d.Errorf("got %v, want an obstacle that says disabled", err)
	}
}

func screenshot(d *driver) {
	shot, err := d.device.Screenshot(d.Context(), d.find(`button "Add"`).Node)
	d.must(err)
	if shot.Widget.Empty() || !shot.Widget.In(shot.Image.Bounds()) {
		d.Fatalf("the widget is at %v in a picture of %v", shot.Widget, shot.Image.Bounds())
	}
	if isPlain(shot.Image, shot.Widget) {
		d.Error("nothing is drawn where the widget is")
	}
	d.tree = shot.Tree
	if !shot.Place(d.find(`button "Add"`).Node).Overlaps(shot.Widget) {
		d.Error("the picture's tree has the widget elsewhere")
	}
}

func isPlain(picture image.Image, box image.Rectangle) bool {
	for y := box.Min.Y; y < box.Max.Y; y++ {
		for x := box.Min.X; x < box.Max.X; x++ {
			if picture.At(x, y) != picture.At(box.Min.X, box.Min.Y) {
				return false
			}
		}
	}
	return true
}

func crash(d *driver) {
	seen, err := d.try(d.Context(), "click", `button "Break"`, "")
	for started := time.Now(); err == nil && len(seen.Crashes) == 0 && time.Since(started) < patience; {
		seen, err = d.device.Observe(d.Context(), mapper.Look{Timeout: patience, Again: true})
	}
	if fatal, isCrash := errors.AsType[*mapper.Crash](err); isCrash {
		seen.Crashes, err = append(seen.Crashes, fatal), nil
	}
	d.must(err)
	if len(seen.Crashes) != 1 || !strings.Contains(seen.Crashes[0].Message+seen.Crashes[0].Stack, "broken on purpose") {
		d.Fatalf("the crashes are %v", seen.Crashes)
	}
	d.start()
	d.do("click", `button "Add"`, "")
	d.wantText(`id "count"`, "1")
}

func cancelled(d *driver) {
	ctx, cancel := context.WithCancel(d.Context())
	cancel()
	_, err := d.device.Perform(ctx, mapper.Input{Verb: "wait", Duration: time.Hour}, mapper.Look{Timeout: patience})
	if !errors.Is(err, context.Canceled) {
		d.Errorf("got %v, want the context's error", err)
	}
}
