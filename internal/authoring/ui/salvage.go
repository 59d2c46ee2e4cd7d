package ui

import (
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/authoring/draft"
	"github.com/guispec/guispec/spec"
)

// salvage returns what loads of a text that may have errors. Its lines keep their numbers.
func (s *Server) salvage(edited editing) (*spec.Spec, error) {
	path, err := s.allowSpec(edited.Path)
	if err != nil {
		return nil, err
	}
	if len(edited.Text) > mostSpecBytes {
		return s.parse(edited)
	}
	return soundPart(path, strings.Split(edited.Text, "\n"))
}

// soundPart empties the lines that have errors until the rest loads.
func soundPart(path string, lines []string) (*spec.Spec, error) {
	const mostRounds = 100
	for round := 0; ; round++ {
		loaded, err := spec.Parse(path, strings.Join(lines, "\n"))
		if err == nil || round == mostRounds {
			return loaded, err
		}
		before := slices.Clone(lines)
		for _, found := range problemsOf(err) {
			if at := culprit(before, path, found.Place); at >= 0 {
				lines[at] = ""
			}
		}
		if slices.Equal(before, lines) {
			return nil, err
		}
	}
}

// culprit returns the index of the line to blame for an error, or -1. One in another file is blamed on a use line.
func culprit(lines []string, path string, place spec.Place) int {
	if place.File != path {
		return slices.IndexFunc(lines, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "use ") })
	}
	at := min(place.Line, len(lines)) - 1
	for at >= 0 && strings.TrimSpace(lines[at]) == "" {
		at--
	}
	return at
}

// salvageApp is salvage for one who needs the app. If that is lost too, the spec's errors are the reason.
func (s *Server) salvageApp(edited editing, errs error) (*spec.Spec, error) {
	loaded, err := s.salvage(edited)
	if err != nil || appOf(loaded) == "" && !loaded.Serves() && s.options.Flags.Device.Attach == "" {
		return nil, wrong("the spec's errors leave no line that names the app; mend them first\n%w", errs)
	}
	return loaded, nil
}

// serversOf returns a spec that only starts the servers of another.
func serversOf(loaded *spec.Spec) (*spec.Spec, error) {
	var path string
	var lines []string
	for _, file := range loaded.Files {
		for _, statement := range loaded.Statements() {
			if statement.Place.File != file.Path || !slices.Contains([]string{"prepare", "serve", "define", "state"}, statement.Keyword) {
				continue
			}
			lines = append(lines, strings.Split(draft.StatementText(loaded, statement), "\n")...)
			if statement.Keyword == "serve" {
				path = file.Path
			}
		}
	}
	if path == "" {
		return spec.Parse("", "")
	}
	return soundPart(path, lines)
}
