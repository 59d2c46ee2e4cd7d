package explore

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"regexp"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/internal/explore/webcode"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Options describe one exploration.
type Options struct {
	Verifier *verifier.Verifier
	Device   mapper.Device
	// Spec is bare.
	Spec *spec.Spec
	// Record names the app, the strategy, the seed and the length, and gets what is reached.
	Record *reach.Record
	// Limits.Cases times the record's length is the number of events. With no limit, it runs until the strategy or Until ends it.
	Limits   verifier.Limits
	NoShrink bool
	Disturb  gen.Disturb
	// Until, if not nil, ends the run once it holds.
	Until func() bool
	// Watch, if not nil, is told what the app shows after its launch and after each event.
	Watch func(Sighting)

	// Graph grows during the run.
	Graph *flow.Graph
	// Libraries, if not nil, matches more files or classes that are not the app's own.
	Libraries *regexp.Regexp
	// Package is that of an Android app. Visit marks one of its AndroLog lines in the graph, and returns the vertex of the line's method.
	Package string
	Visit   func(measure reach.Measure, item string) (flow.ID, bool)
}

// Exploration is a run, under way or ended.
type Exploration struct {
	Options
	strategy strategy
	numbers  *rand.Rand
	namer    namer
	verbs    []string
	meters
	signOuts

	session *verifier.Session
	// stringLength counts the events of the string under way.
	stringLength int
	// began is when the run would have begun had it spent no time on crashes.
	began time.Time
	// uses counts by control. banned are the moves that ended the app, and refused those that the scene did not allow.
	uses            map[string]int
	banned, refused map[string]bool
}

// New prepares an exploration with one of the Strategies.
func New(options Options) (*Exploration, error) {
	e := &Exploration{
		Options: options, numbers: rand.New(rand.NewPCG(options.Record.Seed, 0)), namer: namer{mask: options.Spec.Masker().Text, shapes: map[string]string{}},
		verbs: options.Device.Verbs(), uses: map[string]int{}, banned: map[string]bool{}, refused: map[string]bool{},
		signOuts: signOuts{exits: map[string]bool{}, spared: map[string]bool{}},
	}
	if _, hasSurface := e.Device.(mapper.Surface); !hasSurface && e.isBlind() {
		return nil, &verifier.InputError{Err: fmt.Errorf("%s takes no blind taps, which monkey needs", e.Device.Name())}
	}
	e.strategy, e.seen, e.seenKinds = strategies[e.Record.Strategy](e), map[string]bool{}, map[string]bool{}
	e.web = webcode.NewMeter(webcode.Options{
		Record: e.Record, Graph: e.Graph, Libraries: e.Libraries, Warn: e.Verifier.Warn, Mask: e.namer.mask,
		Owns: func(address string) bool { return e.session.Owns(address) },
	})
	if logger, logs := e.Device.(mapper.Logger); logs && !e.Verifier.Compares() && logger.Listen() {
		e.logger = logger
	}
	return e, nil
}

// Ends reports whether the named strategy ends by itself.
func Ends(name string) bool {
	_, ends := strategies[name](&Exploration{}).(finite)
	return ends
}

func (e *Exploration) isBlind() bool { return e.Record.Strategy == "monkey" }

func (e *Exploration) now() reach.Moment {
	return reach.Moment{Event: e.Record.Events, Seconds: time.Since(e.began).Round(time.Millisecond).Seconds()}
}

func (e *Exploration) isOver() bool {
	ending, ends := e.strategy.(finite)
	return ends && ending.isDone() || e.Until != nil && e.Until() || e.Verifier.IsOver() ||
		e.Limits.Cases > 0 && e.Record.Events >= e.Limits.Cases*e.Record.Length ||
		e.Limits.Time > 0 && e.Record.Events > 0 && time.Since(e.began) >= e.Limits.Time
}

// Run explores. The app starts anew after every so many events as the length says, and where a string cannot go on.
func (e *Exploration) Run(ctx context.Context) error {
	e.began = time.Now()
	// A strategy may want a fresh start a few times over before it gives a place up.
	const mostIdle = 2 * mostSetbacks
	for number, idle := 1, 0; idle < mostIdle && !e.isOver(); number++ {
		before := e.Record.Events
		failure, err := e.runString(ctx, number)
		e.Record.Seconds = e.now().Seconds
		if errors.Is(err, verifier.ErrCrashedAtLaunch) {
			return nil
		} else if err != nil {
			return e.explained(err)
		}
		idle++
		if e.Record.Events > before {
			idle = 0
		} else if failure != nil && failure.Occurrences > 1 {
			break // It never gets past its launch.
		}
		if len(e.seen) == 0 && failure == nil {
			break
		}
	}
	// Only a monkey may miss every control by chance.
	if e.Record.Hits == 0 && !e.Verifier.Failed() && (!e.isBlind() || len(e.seen) == 0) {
		return ErrNoControl
	}
	return nil
}

// ErrNoControl ends a run in which no event went to a control.
var ErrNoControl = verifier.Wrongf("the app shows no control that can be used, so there is nothing to explore; `guispec snapshot` shows what guispec sees")

func (e *Exploration) runString(ctx context.Context, number int) (failure *verifier.Failure, err error) {
	e.session, err = e.Verifier.Explore(ctx, verifier.Title(e.Record.Seed, number), e.isBlind())
	e.Device = cmp.Or(e.session.Device(), e.Device)
	e.stringLength, e.linesRead, e.suspects, e.since, e.veils = 0, 0, nil, nil, nil
	if err == nil {
		err = e.drive(ctx)
	}
	e.warnOfErrors()
	at, paused := e.now(), time.Now()
	failure, err = e.session.End(ctx, err, !e.NoShrink)
	if failure != nil || e.Verifier.Compares() {
		e.began = e.began.Add(time.Since(paused))
	}
	if failure != nil {
		e.Record.Crashed(reach.Crash{Moment: at, Fingerprint: e.Verifier.Fingerprint(failure), Kind: failure.Checks[0].What, Message: failure.Checks[0].Message})
	}
	return failure, err
}

// drive runs one string, up to the next planned reset.
func (e *Exploration) drive(ctx context.Context) error {
	current, _, err := e.look(ctx, nil, move{})
	e.tell(current, move{}, "", nil)
	e.requestsRead = len(e.requests())
	var escapes []move
	for err == nil && !current.isSignedOut && !e.session.IsOver() && !e.isOver() && (e.stringLength == 0 || e.Record.Events%e.Record.Length != 0) {
		chosen, found := move{}, false
		isDeadEnd := current.isOutside || current.tree.Root == nil && current.tree.Dialog == "" || len(current.controls) == 0 && !e.isBlind()
		if !isDeadEnd {
			escapes = nil
			chosen, found = e.strategy.choose(current)
		} else if escapes == nil {
			escapes = e.escapes(current)
		}
		if isDeadEnd && len(escapes) > 0 {
			chosen, found, escapes = escapes[0], true, escapes[1:]
		}
		if !found {
			return nil
		}
		current, err = e.try(ctx, current, chosen, !isDeadEnd)
	}
	return err
}

// escapes are the ways out of a dead end, in the order they are tried. An app that has just started is given time.
func (e *Exploration) escapes(s *scene) []move {
	ways := []move{deviceMove("closetab", ""), deviceMove("back", ""), deviceMove("press", "Escape"), deviceMove("wait", "2s")}
	if e.stringLength == 0 {
		ways = slices.Repeat(ways[3:], 3)
	} else if s.tree.Root == nil || len(s.tree.Root.Children) == 0 {
		ways = ways[:2]
	}
	return slices.DeleteFunc(ways, func(way move) bool { return !slices.Contains(e.verbs, way.verb) })
}

// try makes a move if the app allows it, and returns the scene after it.
func (e *Exploration) try(ctx context.Context, before *scene, chosen move, teaches bool) (*scene, error) {
	obstacle, err := "it has no selector, or signs out", error(nil)
	raw, isNamed := e.raw(before, chosen)
	if isNamed && !e.exits[chosen.identity] {
		event := raw.Event()
		if e.Disturb.IsOn() && teaches && chosen.Node != nil {
			event.Disturbance = e.Disturb.Guess(raw.Verb == "click", e.numbers)
		}
		obstacle, err = e.session.Try(ctx, event)
	}
	if err != nil {
		return before, err
	}
	if obstacle != "" {
		e.findVeil(before, chosen.control, obstacle)
		return e.refuse(before, chosen), nil
	}
	e.Record.Events++
	e.stringLength++
	e.uses[chosen.key]++
	if chosen.isHit {
		e.Record.Hits++
		e.Record.Group(reach.Controls, "", false).Reach(e.now(), chosen.key)
	}
	if e.session.HasEnded() {
		e.banned[chosen.name()] = true
	}
	after, made, err := e.look(ctx, before, chosen)
	e.tell(after, chosen, raw.Text, e.noteLogin(chosen, before, after))
	if teaches && err == nil {
		e.strategy.learn(made)
	}
	return after, err
}

// refuse notes a move that cannot be made. After several, what the last change did not bring is taken to lie under what it did.
func (e *Exploration) refuse(s *scene, chosen move) *scene {
	const patience, mostBlind = 5, 200
	name := chosen.name()
	if chosen.points != nil || e.refused[name] {
		name = fmt.Sprint(len(e.refused))
	}
	e.refused[name] = true
	hasFresh := slices.ContainsFunc(s.controls, func(own *control) bool { return own.isFresh })
	s.controls = slices.DeleteFunc(s.controls, func(own *control) bool {
		return own == chosen.control && chosen.verb != "select" || hasFresh && !own.isFresh && e.refusals >= patience
	})
	if chosen.isHit {
		e.refusals++
		if slices.ContainsFunc(s.controls, func(own *control) bool { return own.key == chosen.key }) && chosen.verb != "select" {
			delete(e.refused, name) // Another row's may be free.
		}
	}
	s.isOutside = s.isOutside || len(e.refused) > mostBlind
	return s
}

// usable drops the moves that the scene has refused.
func (e *Exploration) usable(moves []move) []move {
	return slices.DeleteFunc(moves, func(m move) bool { return e.refused[m.name()] })
}

// look measures what a move, or the launch, reached, and reads the scene after it.
func (e *Exploration) look(ctx context.Context, before *scene, made move) (*scene, outcome, error) {
	result := outcome{move: made, before: before}
	listeners, err := e.measure(ctx, &result)
	after := e.read(cmp.Or(e.session.Tree(), blank), append(listeners, e.session.OldListeners(ctx)...))
	had := map[string]bool{}
	if before != nil {
		for _, own := range before.controls {
			had[own.key] = own.isFresh
		}
		for _, key := range e.shown {
			had[key] = had[key] && before.signature == after.signature
		}
	}
	since := map[string]int{}
	for _, own := range after.controls {
		own.since = cmp.Or(e.since[own.key], e.Record.Events+1)
		since[own.key] = own.since
		wasFresh, wasThere := had[own.key]
		own.isFresh = before != nil && (!wasThere || wasFresh)
		if !e.seen[own.key] {
			e.seen[own.key], e.seenOrder = true, append(e.seenOrder, own.key)
			result.controls++
		}
		if !e.seenKinds[own.kind] {
			e.seenKinds[own.kind] = true
			result.kinds++
		}
		e.vertexOf(after, own)
	}
	if !after.isOutside && !after.isSignedOut && after.tree.Root != nil && e.Package == "" {
		e.Record.Group(reach.Screens, "", false).Reach(e.now(), after.screen)
	}
	clear(e.refused)
	result.after, e.shown, e.refusals = after, after.keys(), 0
	e.since = since
	e.lowerVeils(after)
	return after, result, err
}
