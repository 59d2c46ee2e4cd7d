package explore_test

import (
	"context"
	"errors"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// simulated is a device with no browser, whose app is a few functions.
type simulated struct {
	start func()
	// draw returns the page's path and its widgets.
	draw func(page *simulated) (string, []*snapshot.Node)
	// keep, which may be nil, is told whether later starts are to begin with the present cookies.
	keep func(bool)
	// isCovered may be nil.
	isCovered func(*snapshot.Node) bool

	clicks map[*snapshot.Node]func()
	// values holds what is in each field, by its name.
	values  map[string]string
	crashes []*mapper.Crash
}

func (*simulated) Name() string { return "a simulation" }
func (*simulated) Close() error { return nil }

func (*simulated) Verbs() []string {
	return []string{"click", "fill", "select", "back", "reload", "press", "wait", "closetab"}
}

func (*simulated) Screenshot(context.Context, *snapshot.Node) (mapper.Screenshot, error) {
	return mapper.Screenshot{}, errors.ErrUnsupported
}

func (p *simulated) Keep(context.Context) error {
	p.keep(true)
	return nil
}

func (p *simulated) Forget() { p.keep(false) }

func (p *simulated) Start(context.Context) error {
	p.values = map[string]string{}
	p.start()
	return nil
}

func (p *simulated) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	switch input.Verb {
	case "back", "closetab":
		return mapper.Observation{}, mapper.Obstaclef("there is no other page")
	case "reload":
		p.start()
	case "fill", "select":
		p.values[input.Targets[0].Name] = strings.TrimSuffix(input.Text, "\n")
	case "click":
		if p.isCovered != nil && p.isCovered(input.Targets[0]) {
			return mapper.Observation{}, mapper.Obstaclef("covered by div.panel")
		}
		if click := p.clicks[input.Targets[0]]; click != nil {
			click()
		}
	}
	return p.Observe(ctx, look)
}

func (p *simulated) Observe(context.Context, mapper.Look) (mapper.Observation, error) {
	p.clicks = map[*snapshot.Node]func(){}
	path, widgets := p.draw(p)
	seen := mapper.Observation{Tree: &snapshot.Tree{URL: "http://app.test" + path, Root: element("html", "document", "", widgets...)}, Crashes: p.crashes}
	p.crashes = nil
	return seen, nil
}

func (p *simulated) throw(message string) {
	p.crashes = append(p.crashes, &mapper.Crash{Kind: mapper.Exception, Message: message})
}

func element(tag, role, name string, children ...*snapshot.Node) *snapshot.Node {
	return &snapshot.Node{Tag: tag, Role: role, Name: name, States: snapshot.Visible, Children: children}
}

// with gives a node attributes, each written as name=value.
func with(node *snapshot.Node, attributes ...string) *snapshot.Node {
	for _, attribute := range attributes {
		name, value, _ := strings.Cut(attribute, "=")
		node.Attributes = append(node.Attributes, snapshot.Attribute{Name: name, Value: value})
	}
	return node
}

func characters(text string) *snapshot.Node {
	return &snapshot.Node{Role: snapshot.RoleText, Value: text, States: snapshot.Visible}
}

func heading(text string) *snapshot.Node { return element("h1", "heading", text, characters(text)) }

func paragraph(text string) *snapshot.Node { return element("p", "paragraph", "", characters(text)) }

func (p *simulated) button(name string, click func()) *snapshot.Node {
	made := element("button", "button", name, characters(name))
	p.clicks[made] = click
	return made
}

func (p *simulated) link(name, address string, click func()) *snapshot.Node {
	made := with(p.button(name, click), "href="+address)
	made.Tag, made.Role = "a", "link"
	return made
}

func (p *simulated) field(name string, attributes ...string) *snapshot.Node {
	made := with(element("input", "textbox", name), attributes...)
	made.Value, made.States = p.values[name], made.States|snapshot.Field
	return made
}

// exploring is a run on a simulated app.
type exploring struct {
	spec, strategy string
	seed           uint64
	strings        int
	given          verifier.Given
	until          func() bool
}

func (x exploring) options(t *testing.T, page *simulated) explore.Options {
	t.Helper()
	loaded, err := spec.Parse("app.spec", x.spec)
	if err != nil {
		t.Fatal(err)
	}
	v, err := verifier.New(loaded.Bare(), page, verifier.Options{Timeout: time.Nanosecond, Startup: 20 * time.Millisecond, Given: x.given})
	if err != nil {
		t.Fatal(err)
	}
	return explore.Options{
		Verifier: v, Device: page, Spec: loaded.Bare(), Graph: &flow.Graph{}, Limits: verifier.Limits{Cases: x.strings}, Until: x.until,
		Record: &reach.Record{Strategy: x.strategy, Seed: x.seed, Length: 50},
	}
}

func (x exploring) on(t *testing.T, page *simulated) (*verifier.Result, error) {
	t.Helper()
	options := x.options(t, page)
	exploration, err := explore.New(options)
	if err != nil {
		t.Fatal(err)
	}
	return options.Verifier.Finish(exploration.Run(t.Context()))
}
