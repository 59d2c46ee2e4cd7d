package ui

import (
	"errors"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// editing is the spec as the editor has it, saved or not.
type editing struct {
	Path string `json:"path"`
	Text string `json:"text"`
}

func (s *Server) parse(edited editing) (*spec.Spec, error) {
	path, err := s.allowSpec(edited.Path)
	if err != nil {
		return nil, err
	}
	if len(edited.Text) > mostSpecBytes {
		return nil, &spec.Problem{Place: spec.Place{File: path}, Message: "the file is larger than the limit of 1 MB"}
	}
	return spec.Parse(path, edited.Text)
}

// problem is an error or a warning. File is empty in the spec that is being edited.
type problem struct {
	File    string `json:"file"`
	Line    int    `json:"line"`
	Column  int    `json:"column"`
	Message string `json:"message"`
	Warning bool   `json:"warning"`
}

// checked is what is known of a text with no device.
type checked struct {
	Problems []problem `json:"problems"`
	// Outline is nil if the text cannot be loaded.
	Outline *outline `json:"outline"`
}

// outline is what the form for a run needs to know of a spec.
type outline struct {
	Summary string `json:"summary"`
	App     string `json:"app"`
	// Names are those of all widgets, and Widgets the ones that an action touches.
	Names   []string  `json:"names"`
	Widgets []touched `json:"widgets"`
	Actions []string  `json:"actions"`
	// Ends holds the last line of each action that stands in this file.
	Ends map[string]int `json:"ends"`
	// Unread are the widgets that no line uses.
	Unread []string `json:"unread"`
	// Defaults holds what a run takes for each field that is left empty.
	Defaults map[string]string `json:"defaults"`
	Only     []string          `json:"only"`
}

// touched is a widget as --only names it, with some of its instances if it has parameters.
type touched struct {
	Name      string   `json:"name"`
	Instances []string `json:"instances"`
}

func (s *Server) check(edited editing) (checked, error) {
	path, err := s.allowSpec(edited.Path)
	if err != nil {
		return checked{}, err
	}
	result, shown := checked{Problems: []problem{}}, s.view()
	loaded, err := s.parse(edited)
	mask := shown.mask(loaded)
	add := func(problems spec.Problems, warning bool) {
		const most = 100
		for _, found := range problems[:min(len(problems), most)] {
			own := problem{found.Place.File, found.Place.Line, found.Place.Column, mask(found.Message), warning}
			if own.File == path {
				own.File = ""
			}
			result.Problems = append(result.Problems, own)
		}
	}
	if err != nil {
		add(problemsOf(err), false)
		return result, nil
	}
	flags, err := s.flags()
	if err != nil {
		return checked{}, err
	}
	merged, err := flags.For(loaded)
	if err != nil {
		// As for guispec check, the variable may well be set where the spec is run.
		add(problemsOf(err), errors.Is(err, spec.ErrUnset))
		merged = flags
	}
	if shown.isOf(loaded) {
		notes, errs := loaded.Inspect(shown.tree)
		add(errs, false)
		add(notes, true)
	}
	start, _, _ := firstState(loaded, shown)
	result.Outline = &outline{
		Summary: reports.Count(len(loaded.WidgetNames()), "widget") + " and " + reports.Count(len(loaded.Actions), "action"),
		Names:   append([]string{}, loaded.WidgetNames()...), Widgets: touchedWidgets(loaded, start, mask), Actions: []string{}, Only: append([]string{}, merged.Search.Only...),
		App: mask(shownApp(loaded)), Ends: actionEnds(loaded), Unread: unreadWidgets(loaded),
		Defaults: map[string]string{"strategy": merged.Strategy, "length": strconv.Itoa(merged.Search.Length)},
	}
	limits := merged.LimitsOf(true)
	if limits.Cases > 0 {
		result.Outline.Defaults["cases"] = strconv.Itoa(limits.Cases)
	}
	if limits.Time > 0 {
		result.Outline.Defaults["time"] = strconv.FormatFloat(limits.Time.Seconds(), 'f', -1, 64)
	}
	if merged.Seeded {
		result.Outline.Defaults["seed"] = strconv.FormatUint(merged.Search.Seed, 10)
	}
	for _, action := range loaded.Actions {
		result.Outline.Actions = append(result.Outline.Actions, action.Name)
	}
	return result, nil
}

func problemsOf(err error) spec.Problems {
	if several, found := errors.AsType[spec.Problems](err); found {
		return several
	}
	if one, found := errors.AsType[*spec.Problem](err); found {
		return spec.Problems{one}
	}
	return spec.Problems{{Message: err.Error()}}
}

// firstState starts the model on the snapshot. Where there is none, or it is no start, all that the app shows is unknown.
func firstState(loaded *spec.Spec, shown *view) (state *spec.State, blind bool, err error) {
	var first *snapshot.Tree
	if shown.starts(loaded) {
		first = shown.first
	}
	offline := &job.Job{Spec: loaded}
	if state, _, err = offline.Start(first); err != nil && first != nil {
		first = nil
		state, _, err = offline.Start(nil)
	}
	if err != nil {
		return nil, true, err
	}
	return state, first == nil, nil
}

// touchedWidgets finds the instances among the events of the first state, which may be nil.
func touchedWidgets(loaded *spec.Spec, start *spec.State, mask func(string) string) []touched {
	const mostEvents = 50
	instances := map[string][]string{}
	for _, action := range loaded.Actions {
		var families []string
		if start != nil {
			// An event that cannot be worked out here only goes unlisted.
			events, _ := start.Candidates(action, mostEvents)
			for _, event := range events {
				inputs, _ := start.Inputs(event)
				for _, input := range inputs {
					for _, target := range input.Targets {
						families = append(families, target.Family())
					}
				}
			}
		}
		for _, name := range action.Widgets() {
			known := append([]string{}, instances[name]...)
			for _, family := range families {
				if isInstance(family, name) && mask(family) == family && !slices.Contains(known, family) {
					known = append(known, family)
				}
			}
			instances[name] = known
		}
	}
	widgets := []touched{}
	for _, name := range loaded.WidgetNames() {
		if known, isTouched := instances[name]; isTouched {
			widgets = append(widgets, touched{name, known})
		}
	}
	return widgets
}

func isInstance(family, name string) bool {
	return strings.HasPrefix(family, name+"(") && strings.HasSuffix(family, ")")
}

func (s *Server) format(edited editing) (string, error) {
	path, err := s.allowSpec(edited.Path)
	if err != nil {
		return "", err
	}
	return spec.Layout(path, edited.Text)
}
