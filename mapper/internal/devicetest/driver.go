package devicetest

import (
	"context"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// patience bounds a wait that ends at once on a device that works.
const patience = 10 * time.Second

// driver uses a device for one test. It reads once after each input, so a stale read fails the test.
type driver struct {
	*testing.T
	device mapper.Device
	tree   *snapshot.Tree
}

func (d *driver) must(err error) {
	d.Helper()
	if err != nil {
		d.Fatal(err)
	}
}

func (d *driver) take(seen mapper.Observation, err error) {
	d.Helper()
	d.must(err)
	if len(seen.Crashes) > 0 {
		d.Fatalf("unexpected crashes: %v", seen.Crashes)
	}
	d.tree = seen.Tree
}

func (d *driver) observe(look mapper.Look) {
	d.Helper()
	look.Timeout = patience
	d.take(d.device.Observe(d.Context(), look))
}

func (d *driver) start() {
	d.Helper()
	d.must(d.device.Start(d.Context()))
	d.observe(mapper.Look{})
	for started := time.Now(); len(d.all(`button "Add"`)) == 0 && time.Since(started) < patience; {
		d.observe(mapper.Look{Again: true})
	}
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
		d.Fatalf("%s matches %d widgets", selector, len(found))
	}
	return found[0]
}

func (d *driver) wantText(selector, want string) {
	d.Helper()
	if got := d.find(selector).Text(); got != want {
		d.Fatalf("%s has the text %q, want %q", selector, got, want)
	}
}

func (d *driver) try(ctx context.Context, verb, selector, text string) (mapper.Observation, error) {
	d.Helper()
	input := mapper.Input{Verb: verb, Text: text, HasText: verb != "click"}
	if selector != "" {
		input.Targets = []*snapshot.Node{d.find(selector).Node}
	}
	return d.device.Perform(ctx, input, mapper.Look{Timeout: patience})
}

func (d *driver) do(verb, selector, text string) {
	d.Helper()
	d.take(d.try(d.Context(), verb, selector, text))
}
