package desktop

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// patience bounds a wait that ends at once on a device that works.
const patience = 10 * time.Second

// program returns the options for a test program on a version of GTK.
func program(name, gtk string) mapper.Options {
	return mapper.Options{App: "/usr/bin/python3 -B " + name + ".py " + gtk, Folder: "testdata", Startup: time.Minute}
}

// withIDs turns a description such as "#count" into an id, which GTK 4.8 has no way to give.
type withIDs struct{ *Device }

func (w withIDs) Observe(ctx context.Context, look mapper.Look) (mapper.Observation, error) {
	return identify(w.Device.Observe(ctx, look))
}

func (w withIDs) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	return identify(w.Device.Perform(ctx, input, look))
}

func identify(seen mapper.Observation, err error) (mapper.Observation, error) {
	if err == nil {
		for _, widget := range (&snapshot.Tree{Root: seen.Tree.Root}).Widgets() {
			description, _ := widget.Attribute("description")
			if id, marked := strings.CutPrefix(description, "#"); marked {
				widget.Attributes = append(widget.Attributes, snapshot.Attribute{Name: "id", Value: id})
			}
		}
	}
	return seen, err
}

// driver uses a device for one test. It reads once after each input, so a stale read fails the test.
type driver struct {
	testing.TB
	device  *Device
	tree    *snapshot.Tree
	timeout time.Duration
}

func open(t testing.TB, options mapper.Options) *driver {
	t.Helper()
	device, err := Open(t.Context(), options)
	d := &driver{TB: t, device: device, timeout: patience}
	d.must(err)
	t.Cleanup(func() { d.must(device.Close()) })
	return d
}

func (d *driver) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *driver) start() *driver {
	d.Helper()
	d.must(d.device.Start(d.Context()))
	d.observe(mapper.Look{})
	return d
}

func (d *driver) observe(look mapper.Look) {
	d.Helper()
	look.Timeout = d.timeout
	seen, err := withIDs{d.device}.Observe(d.Context(), look)
	d.must(err)
	d.tree = seen.Tree
}

func (d *driver) all(selector string) []snapshot.Widget {
	d.Helper()
	parsed, err := snapshot.ParseSelector(selector)
	d.must(err)
	return d.tree.Select(parsed)
}

func (d *driver) find(selector string) snapshot.Widget {
	d.Helper()
	found := d.all(selector)
	if len(found) != 1 {
		d.Fatalf("%s matches %d widgets in\n%s", selector, len(found), d.xml())
	}
	return found[0]
}

func (d *driver) xml() string {
	var text strings.Builder
	d.must(d.tree.WriteXML(&text))
	return text.String()
}

// try takes the selectors of the verb's widgets, and then its text.
func (d *driver) try(verb string, operands ...string) error {
	d.Helper()
	input := mapper.Input{Verb: verb}
	for _, known := range snapshot.Verbs() {
		for index, operand := range operands {
			if known.Name == verb && index < known.Widgets {
				input.Targets = append(input.Targets, d.find(operand).Node)
			} else if known.Name == verb {
				input.Text, input.HasText = operand, true
			}
		}
	}
	seen, err := withIDs{d.device}.Perform(d.Context(), input, mapper.Look{Timeout: d.timeout})
	if err == nil {
		d.tree = seen.Tree
	}
	return err
}

func (d *driver) do(verb string, operands ...string) {
	d.Helper()
	if err := d.try(verb, operands...); err != nil {
		d.Fatalf("%s %v: %v", verb, operands, err)
	}
}

// logs gives an input, and checks what the gallery says of it.
func (d *driver) logs(want, verb string, operands ...string) {
	d.Helper()
	d.do(verb, operands...)
	if d.log() != want {
		d.Fatalf("after %s %v the log says %q, want %q", verb, operands, d.log(), want)
	}
}

func (d *driver) log() string {
	d.Helper()
	return d.find(`id "log"`).Text()
}

func (d *driver) refuses(reason, verb string, operands ...string) {
	d.Helper()
	err := d.try(verb, operands...)
	if blocked, isObstacle := errors.AsType[*mapper.Obstacle](err); !isObstacle || !strings.Contains(blocked.Reason, reason) {
		d.Fatalf("%s %v gave %v, want an obstacle that says %q", verb, operands, err, reason)
	}
}

// wantCurrent checks the latest tree against one that is read from nothing.
func (d *driver) wantCurrent() {
	d.Helper()
	kept := d.xml()
	d.observe(mapper.Look{Again: true})
	if difference := cmp.Diff(kept, d.xml()); difference != "" {
		d.Fatalf("the tree was stale:\n%s", difference)
	}
}

func wantError(t testing.TB, err error, parts ...string) {
	t.Helper()
	for _, part := range parts {
		if err == nil || !strings.Contains(err.Error(), part) {
			t.Fatalf("got %v, want an error that says %q", err, part)
		}
	}
}

func eventually(t testing.TB, what string, holds func() bool) {
	t.Helper()
	for started := time.Now(); !holds(); time.Sleep(10 * time.Millisecond) {
		if time.Since(started) > patience {
			t.Fatalf("it never happened that %s", what)
		}
	}
}
