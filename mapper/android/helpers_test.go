package android

import (
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android/appiumtest"
	"github.com/guispec/guispec/snapshot"
)

var patient = mapper.Look{Timeout: 10 * time.Second}

func serve(t *testing.T, options appiumtest.Options) *appiumtest.Server {
	server, stop := appiumtest.Start(options, t.Errorf)
	t.Cleanup(stop)
	return server
}

// user works a device, and keeps its latest observation.
type user struct {
	*testing.T
	*Device
	server *appiumtest.Server
	seen   mapper.Observation
}

func open(t *testing.T, phone appiumtest.Options, options mapper.Options) *user {
	t.Helper()
	u := &user{T: t, server: serve(t, phone)}
	options.App, options.Server = appiumtest.Package, u.server.URL
	var err error
	u.Device, err = Open(t.Context(), options)
	u.must(err)
	t.Cleanup(func() { u.must(u.Close()) })
	return u
}

func started(t *testing.T, phone appiumtest.Options) *user {
	t.Helper()
	t.Parallel()
	u := open(t, phone, mapper.Options{})
	u.restart()
	return u
}

func (u *user) must(err error) {
	u.Helper()
	if err != nil {
		u.Fatal(err)
	}
}

func (u *user) restart() {
	u.Helper()
	u.must(u.Start(u.Context()))
	u.look()
}

func (u *user) look() {
	u.Helper()
	var err error
	u.seen, err = u.Observe(u.Context(), patient)
	u.must(err)
}

func selectIn(t *testing.T, tree *snapshot.Tree, selector string) []snapshot.Widget {
	t.Helper()
	parsed, err := snapshot.ParseSelector(selector)
	if err != nil {
		t.Fatal(err)
	}
	return tree.Select(parsed)
}

func one(t *testing.T, tree *snapshot.Tree, selector string) *snapshot.Node {
	t.Helper()
	found := snapshot.InFront(selectIn(t, tree, selector))
	if len(found) != 1 {
		t.Fatalf("%s matches %d widgets", selector, len(found))
	}
	return found[0].Node
}

func (u *user) try(verb, text string, selectors ...string) error {
	u.Helper()
	input := mapper.Input{Verb: verb, Text: text}
	for _, selector := range selectors {
		input.Targets = append(input.Targets, one(u.T, u.seen.Tree, selector))
	}
	seen, err := u.Perform(u.Context(), input, patient)
	if err == nil {
		u.seen = seen
	}
	return err
}

func (u *user) do(verb, text string, selectors ...string) {
	u.Helper()
	u.must(u.try(verb, text, selectors...))
}

func (u *user) click(name string) {
	u.Helper()
	u.do("click", "", `button "`+name+`"`)
}

func (u *user) wantText(id, want string) {
	u.Helper()
	if got := one(u.T, u.seen.Tree, `id "`+id+`"`).Text(); got != want {
		u.Fatalf("%s is %q, want %q", id, got, want)
	}
}

func (u *user) wantObstacle(err error, want mapper.Obstacle) {
	u.Helper()
	if got, is := errors.AsType[*mapper.Obstacle](err); !is || *got != want {
		u.Fatalf("got %#v, want %#v", err, want)
	}
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Fatalf("got %v, want an error with %q", err, want)
	}
}
