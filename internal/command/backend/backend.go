package backend

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Plan is what a spec says of one worker's backend.
type Plan struct {
	Spec   *spec.Spec
	Worker int
	Steps  []spec.Preparation
	Resets []spec.Reset
	// App is the first app's address as it was written, and Startup how long that app may take to start.
	App     string
	Startup time.Duration
}

// Backend is a verifier.Backend. One goroutine uses it at a time.
type Backend struct {
	plan Plan
	// folder holds the scratch folder and the baselines.
	folder  string
	servers []*server
	// rest are the steps that are still to come, and leftovers what may be left of the commands among the others.
	rest      []spec.Preparation
	leftovers []*child.Group
	// places holds what each placeholder stands for.
	places map[string]string
	log    log
	stores []*store
	// whole lists the scratch folder as it was at the last Save.
	whole entries
	// hasSaved says for which moments the stores have a baseline, and isUsed that a string has run since the servers started.
	hasSaved map[verifier.Moment]bool
	isUsed   bool
}

var _ verifier.Backend = (*Backend)(nil)

// Prepare carries out the steps before the first server. No other worker's should run meanwhile, since a build writes beside the spec.
// The backend must be closed, unless there is an error.
func Prepare(ctx context.Context, plan Plan) (*Backend, error) {
	folder, err := os.MkdirTemp("", "guispec-backend-")
	if err != nil {
		return nil, err
	}
	b := &Backend{plan: plan, folder: folder, rest: plan.Steps, hasSaved: map[verifier.Moment]bool{}}
	b.places = map[string]string{"{scratch}": b.scratch(), "{worker}": strconv.Itoa(plan.Worker)}
	err = cmp.Or(os.Mkdir(b.scratch(), 0o700), b.planServers(), b.planStores())
	if err == nil {
		err = b.saveOutside()
	}
	for err == nil && len(b.rest) > 0 && !b.rest[0].Serves {
		err = b.step(ctx)
	}
	if err != nil {
		return nil, errors.Join(cmp.Or(context.Cause(ctx), err), b.Close())
	}
	return b, nil
}

// Start carries out the other steps, in their order.
func (b *Backend) Start(ctx context.Context) error {
	for len(b.rest) > 0 {
		if err := b.step(ctx); err != nil {
			return cmp.Or(context.Cause(ctx), err)
		}
	}
	return nil
}

func (b *Backend) scratch() string { return filepath.Join(b.folder, "scratch") }

func (b *Backend) step(ctx context.Context) error {
	const shown = 20
	step := b.rest[0]
	b.rest = b.rest[1:]
	switch {
	case step.Serves:
		return b.servers[slices.IndexFunc(b.servers, func(own *server) bool { return own.running == nil })].start(ctx)
	case step.Copy != "":
		return b.copyIn(step)
	}
	var said child.Tail
	group, err := run(ctx, b.Words(step.Command), step.Folder, preparationTime, &said)
	if group != nil {
		b.leftovers = append(b.leftovers, group)
	}
	if err != nil {
		return fmt.Errorf("the prepare at %s failed: %w", step.Place, withLines(err, said.Lines(shown)))
	}
	return nil
}

// planServers gives each its port. Outside a serve line, {port} is that of the last, which is the app's.
func (b *Backend) planServers() error {
	for _, step := range b.plan.Steps {
		if !step.Serves {
			continue
		}
		port, err := child.FreePort()
		if err != nil {
			return err
		}
		b.servers = append(b.servers, &server{step: step, host: "localhost", port: port, log: &b.log, patience: max(b.plan.Startup, serverTime)})
		b.places["{port}"], b.places["{"+step.Name+".port}"] = port, port
	}
	if len(b.servers) > 0 {
		b.last().aimAt(b.plan.App, b.Fill(b.plan.App))
		b.places["{port}"], b.places["{"+b.last().step.Name+".port}"] = b.last().port, b.last().port
	}
	for _, own := range b.servers {
		own.words, own.isByName = []string{"PORT=" + own.port}, strings.Contains(strings.Join(own.step.Command, " "), "localhost:{port}")
		for _, word := range own.step.Command {
			own.words = append(own.words, b.Fill(strings.ReplaceAll(word, "{port}", own.port)))
		}
	}
	return nil
}

func (b *Backend) last() *server { return b.servers[len(b.servers)-1] }

func (b *Backend) copyIn(step spec.Preparation) error {
	info, err := os.Stat(step.Copy)
	if err != nil {
		return b.plan.Spec.Problem(step.Place, "there is no file or folder "+step.Copy+" to copy")
	}
	to := b.scratch()
	if !info.IsDir() {
		to = filepath.Join(to, filepath.Base(step.Copy))
	}
	from, err := filepath.EvalSymlinks(step.Copy)
	if err == nil {
		_, err = capture(from, to)
	}
	if err != nil {
		return fmt.Errorf("the prepare at %s failed: %w", step.Place, err)
	}
	return nil
}

// Fill replaces the placeholders that it knows in a text.
func (b *Backend) Fill(text string) string {
	return spec.Placeholder.ReplaceAllStringFunc(text, func(found string) string { return cmp.Or(b.places[found], found) })
}

// Unfill writes the app's port as its placeholder, so that a label is the same in every run.
func (b *Backend) Unfill(label string) string {
	if len(b.servers) == 0 || FixedPort(b.plan.App) != "" {
		return label
	}
	return strings.ReplaceAll(label, ":"+b.last().port, ":{port}")
}

// Words is Fill for a command.
func (b *Backend) Words(command []string) []string {
	words := slices.Clone(command)
	for index, word := range words {
		words[index] = b.Fill(word)
	}
	return words
}

// Address returns where an app is: at its address with the placeholders filled, or at that path on the last server.
func (b *Backend) Address(app string) string {
	if len(b.servers) > 0 && isPath(app) {
		return b.last().origin() + "/" + strings.TrimPrefix(b.Fill(app), "/")
	}
	return b.Fill(app)
}

// isPath reports whether an app is a path on the server. An HTML file's whole path starts the same way.
func isPath(app string) bool {
	info, err := os.Stat(PathOf(app))
	return app == "" || strings.HasPrefix(app, "/") && (err != nil || info.IsDir())
}

// IsFor reports whether an address needs a backend to make sense of it.
func IsFor(app string) bool { return isPath(app) || spec.Placeholder.MatchString(app) }

// Log implements verifier.Backend.
func (b *Backend) Log(since int) ([]string, int) { return b.log.since(since) }

// Death implements verifier.Backend.
func (b *Backend) Death(suspected bool) *mapper.Crash {
	for _, own := range b.servers {
		if crash := own.death(suspected); crash != nil {
			return crash
		}
	}
	return nil
}

func (b *Backend) stopServers() {
	for _, own := range slices.Backward(b.servers) {
		own.stop()
	}
}

// Close ends the servers, leaves what it has restored outside the scratch folder as it found that, and removes the folder.
// It may be called more than once.
func (b *Backend) Close() error {
	b.stopServers()
	for _, group := range b.leftovers {
		group.Kill()
	}
	err := b.restoreOutside()
	if err == nil {
		err = os.RemoveAll(b.folder)
	}
	b.stores, b.folder = nil, ""
	return err
}

// PathOf returns an app without its query and fragment.
func PathOf(app string) string { return app[:strings.IndexAny(app+"?", "?#")] }
