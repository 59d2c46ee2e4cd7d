package explore

import (
	"context"
	"errors"
	"io"
	"strings"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/internal/explore/webcode"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier"
)

// meters measure the running app.
type meters struct {
	web *webcode.Meter
	// hasListeners says that the device tells of listeners and of the code that runs.
	hasListeners bool
	// logger is nil where the device has no log. linesRead counts those of the string under way.
	logger    mapper.Logger
	linesRead int

	// seen holds the controls that were on screen, seenKinds their kinds, and shown those of the last scene.
	seen, seenKinds  map[string]bool
	seenOrder, shown []string
	// refusals counts the controls that the last scene has refused.
	refusals int
	// since holds, for each control of the last scene, the event that brought it.
	since map[string]int
	veils []veil
}

var blank = &snapshot.Tree{}

// measure takes the code that a move or the launch ran, links the move's control to it, and returns the page's listeners.
func (e *Exploration) measure(ctx context.Context, made *outcome) (listeners []mapper.Listener, err error) {
	var entries []flow.ID
	if profiler, profiles := e.Device.(mapper.Profiler); profiles && e.session.Tree() != nil {
		var profile mapper.Profile
		if profile, err = profiler.Profile(ctx); errors.Is(err, errors.ErrUnsupported) {
			return nil, nil
		}
		yield := e.web.Take(profile, e.session.Tree().URL, e.now())
		e.hasListeners, listeners, entries, made.code, made.libraries = true, profile.Listeners, yield.Entries, yield.Own, yield.Library
	} else if e.Package != "" {
		entries = e.measureAndroid(made)
	}
	if made.before != nil && (made.isHit || made.verb == "back" || made.Node != nil) {
		vertex := e.vertexOf(made.before, made.control)
		e.Graph.Visit(vertex)
		for _, entry := range entries {
			e.Graph.Link(vertex, entry)
		}
	}
	return listeners, err
}

// measureAndroid reads AndroLog's lines. The first of the app's methods that an event runs is its listener.
func (e *Exploration) measureAndroid(made *outcome) (entries []flow.ID) {
	if tree := e.session.Tree(); tree != nil && strings.Contains(tree.URL, "/") {
		_, activity, _ := strings.Cut(tree.URL, "/")
		if strings.HasPrefix(activity, ".") {
			activity = e.Package + activity
		}
		e.Record.ReachAndroLog(e.now(), reach.Screens, activity, e.Package)
	}
	lines := e.logger.Lines()
	for _, line := range lines[min(e.linesRead, len(lines)):] {
		message, isAndroLog := strings.CutPrefix(line.Text, reach.AndroLogTag+": ")
		measure, item, isKnown := reach.ParseAndroLog(message)
		if !isAndroLog || !isKnown {
			continue
		}
		isLibrary := reach.IsLibraryClass(reach.ClassOf(item), e.Package)
		if isNew := e.Record.ReachAndroLog(e.now(), measure, item, e.Package); isNew && isLibrary {
			made.libraries++
		} else if isNew {
			made.code++
		}
		if isLibrary {
			continue
		}
		method, inGraph := e.Visit(measure, item)
		if !inGraph && measure == reach.Functions {
			method, inGraph = e.Graph.Add(flow.Vertex{Kind: flow.Method, Name: item}), true
			e.Graph.Visit(method)
		}
		if inGraph && entries == nil && e.Graph.Vertex(method).Kind != flow.Lifecycle {
			entries = []flow.ID{method}
		}
	}
	e.linesRead = len(lines)
	return entries
}

// warnOfErrors passes on a string's errors on the console.
func (e *Exploration) warnOfErrors() {
	if e.logger != nil {
		for _, line := range e.logger.Lines() {
			if first, _, _ := strings.Cut(line.Text, "\n"); line.IsError {
				e.Verifier.Warn("console error: " + first)
			}
		}
	}
}

// HasCode reports whether the page's code was measured.
func (e *Exploration) HasCode() bool { return e.hasListeners }

// WriteLCOV writes the coverage of the page's own code.
func (e *Exploration) WriteLCOV(output io.Writer) error { return e.web.WriteLCOV(output) }

// Summarize completes the record, and gives the result what was reached.
func (e *Exploration) Summarize(result *verifier.Result) {
	controls := e.Record.Group(reach.Controls, "", false)
	controls.Missed = nil
	for _, key := range e.seenOrder {
		if !controls.Has(key) {
			controls.Missed = append(controls.Missed, key)
		}
	}
	const mostListed = 500
	summary := &verifier.Exploration{Hits: e.Record.Hits}
	result.Exploration, result.Untouched, e.Record.Error = summary, controls.Missed[:min(len(controls.Missed), mostListed)], result.Error
	for _, measure := range reach.Measures() {
		if covered := e.covered(measure); covered.Total+covered.Reached+covered.AllReached > 0 {
			summary.Coverage = append(summary.Coverage, covered)
			if len(summary.Coverage) == 1 {
				summary.Growth = e.growth(measure)
			}
		}
	}
	for _, file := range e.web.Files() {
		summary.Files = append(summary.Files, file.Covered)
	}
	summary.Unreached = e.unreached()
	if e.HasCode() {
		summary.LCOV = "coverage.lcov"
	}
}

func (e *Exploration) covered(measure reach.Measure) verifier.Covered {
	covered := verifier.Covered{Name: string(measure)}
	if name := map[reach.Measure]string{reach.Functions: "methods", reach.Screens: "activities"}[measure]; e.Package != "" && name != "" {
		covered.Name = name
	}
	covered.Reached, covered.Total = e.Record.Count(measure, false)
	if reached, total := e.Record.Count(measure, true); total > covered.Total {
		covered.AllReached, covered.AllTotal = reached, total
	}
	isKnown := measure == reach.Controls
	for _, group := range e.Record.Groups {
		isKnown = isKnown || group.Measure == measure && group.Total > 0
	}
	if !isKnown {
		covered.Total, covered.AllTotal = 0, 0
	}
	return covered
}

func (e *Exploration) growth(measure reach.Measure) (points [][2]int) {
	gained := make([]int, e.Record.Events+1)
	for _, group := range e.Record.Groups {
		for _, gain := range group.Gains {
			if group.Measure == measure && !group.Library {
				gained[gain.Event] += len(gain.Items)
			}
		}
	}
	total := 0
	for event, count := range gained {
		total += count
		if count > 0 || event == 0 {
			points = append(points, [2]int{event, total})
		}
	}
	return points
}
