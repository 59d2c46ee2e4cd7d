package verifier_test

import (
	"context"
	"errors"
	"image"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

const listSpec = `widget key(name) = button "{name}"
widget field     = textbox
widget note      = status "Note"
list   rows      = listitem

state items = []
expect rows.text = items

action Add(n in 0..1000)
  pre  len(items) < 6
  do   fill field, n
  post items = append(items, string(n))

action Remove(row in indices(items))
  do   click rows[row]
  post items = without(items, row)

action Note(text in ["a", "b", "c"])
  do   click key(text)
  post note.text = text

action Idle
  do   click key("idle")
`

// listApp is a device with an app for listSpec in it.
type listApp struct {
	items []string
	note  string
	// inputs are those since the last start, such as "fill 7", "remove 0" or "idle".
	inputs []string
	// fault may spoil the app's state after each input, or return the input's error.
	fault   func(app *listApp) error
	crashes []*mapper.Crash
	// address is the page's. extra are more widgets after the usual ones.
	address string
	extra   []*snapshot.Node

	skipping         bool
	starts, calls    int
	failAt           int
	withoutDeadlines int
}

var errBroken = errors.New("the device broke")

func (a *listApp) call(ctx context.Context) error {
	if _, has := ctx.Deadline(); !has {
		a.withoutDeadlines++
	}
	a.calls++
	if a.calls == a.failAt {
		return errBroken
	}
	return context.Cause(ctx)
}

func (a *listApp) Name() string           { return "the list" }
func (a *listApp) Verbs() []string        { return []string{"click", "fill", "wait"} }
func (a *listApp) Close() error           { return nil }
func (a *listApp) SkipTime(skip bool)     { a.skipping = skip }
func (a *listApp) Skipped() time.Duration { return 0 }

func (a *listApp) Start(ctx context.Context) error {
	a.items, a.note, a.inputs, a.crashes = nil, "none", nil, nil
	a.address = "http://shop.example.com/"
	a.starts++
	return a.call(ctx)
}

func (a *listApp) Perform(ctx context.Context, input mapper.Input, _ mapper.Look) (mapper.Observation, error) {
	if err := a.call(ctx); err != nil || input.Verb == "wait" {
		return a.observation(), err
	}
	switch target := input.Targets[0]; {
	case input.Verb == "fill":
		a.items, a.inputs = append(a.items, input.Text), append(a.inputs, "fill "+input.Text)
	case target.Role == "listitem":
		a.items, a.inputs = slices.Delete(a.items, int(target.Handle), int(target.Handle)+1), append(a.inputs, "remove "+strconv.Itoa(int(target.Handle)))
	case target.Name == "idle":
		a.inputs = append(a.inputs, "idle")
	default:
		a.note, a.inputs = target.Name, append(a.inputs, "note "+target.Name)
	}
	var err error
	if a.fault != nil {
		err = a.fault(a)
	}
	return a.observation(), err
}

func (a *listApp) Observe(ctx context.Context, _ mapper.Look) (mapper.Observation, error) {
	return a.observation(), a.call(ctx)
}

func (a *listApp) Screenshot(ctx context.Context, _ *snapshot.Node) (mapper.Screenshot, error) {
	return mapper.Screenshot{Image: image.NewRGBA(image.Rect(0, 0, 4, 4))}, a.call(ctx)
}

func (a *listApp) observation() mapper.Observation {
	root := &snapshot.Node{Role: "document", States: snapshot.Visible}
	add := func(role, name, text string, handle int) {
		run := &snapshot.Node{Role: snapshot.RoleText, Value: text, States: snapshot.Visible}
		root.Children = append(root.Children, &snapshot.Node{Role: role, Name: name, States: snapshot.Visible, Handle: int64(handle), Children: []*snapshot.Node{run}})
	}
	for _, name := range []string{"a", "b", "c", "idle", "unused"} {
		add("button", name, name, 0)
	}
	add("textbox", "Field", "", 0)
	add("status", "Note", a.note, 0)
	for index, item := range a.items {
		add("listitem", "", item, index)
	}
	root.Children = append(root.Children, a.extra...)
	crashes := a.crashes
	a.crashes = nil
	return mapper.Observation{Tree: &snapshot.Tree{Root: root, URL: a.address}, Crashes: crashes}
}

// just reports whether the latest input starts with the prefix.
func (a *listApp) just(prefix string) bool {
	return strings.HasPrefix(a.inputs[len(a.inputs)-1], prefix)
}

func parse(t *testing.T, text string) *spec.Spec {
	t.Helper()
	loaded, err := spec.Parse("list.spec", text)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

func newVerifier(t *testing.T, text string, app *listApp, options verifier.Options) (*verifier.Verifier, *spec.Spec) {
	t.Helper()
	options.Timeout = max(options.Timeout, time.Nanosecond)
	loaded := parse(t, text)
	v, err := verifier.New(loaded, app, options)
	if err != nil {
		t.Fatal(err)
	}
	return v, loaded
}

type search struct {
	verifier.Options
	text, strategy string
	seed           uint64
	cases, length  int
	only           []string
}

func (s search) run(t *testing.T, app *listApp) (*verifier.Result, error) {
	t.Helper()
	v, loaded := newVerifier(t, listSpec+s.text, app, s.Options)
	if s.strategy == "" {
		s.strategy = "random"
	}
	strategy, err := gen.New(s.strategy, loaded, gen.Options{Seed: s.seed, Length: s.length, Only: s.only})
	if err != nil {
		t.Fatal(err)
	}
	return v.Finish(v.Search(t.Context(), strategy, s.seed, verifier.Limits{Cases: s.cases}))
}

func replay(t *testing.T, text string, app *listApp, options verifier.Options, events string) (*verifier.Result, error) {
	t.Helper()
	v, _ := newVerifier(t, text, app, options)
	cases, err := gen.Parse("typed", events)
	if err != nil {
		t.Fatal(err)
	}
	_, err = v.Replay(t.Context(), cases[0], "")
	return v.Finish(err)
}

func events(t *testing.T, text string) []spec.Event {
	t.Helper()
	cases, err := gen.Parse("typed", text)
	if err != nil {
		t.Fatal(err)
	}
	return cases[0].Events()
}
