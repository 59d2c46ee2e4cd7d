package steps

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/spec"
)

const maxFeatureBytes = 4 << 20

// decodedFiles lets godog read feature files in whatever encoding they were saved.
type decodedFiles struct{}

type decodedFile struct {
	*strings.Reader
	info fs.FileInfo
}

func (f decodedFile) Stat() (fs.FileInfo, error) { return f.info, nil }
func (f decodedFile) Close() error               { return nil }

func (decodedFiles) Stat(name string) (fs.FileInfo, error) { return os.Stat(name) }

func (decodedFiles) Open(name string) (fs.File, error) {
	info, err := os.Stat(name)
	if err != nil || info.IsDir() || filepath.Ext(name) != ".feature" {
		return os.Open(name)
	}
	text, err := spec.ReadText(name, maxFeatureBytes)
	return decodedFile{strings.NewReader(text), info}, err
}

// script is a scenario as it stands in its file.
type script struct {
	*godog.Scenario
	file, group, title string
	line               int
	// places holds where each of its steps is, and keywords how it starts.
	places   []spec.Place
	keywords []string
}

var tagsPattern = regexp.MustCompile(`^\s*~?@?[^\s@~,&]+\s*(?:(?:,|&&)\s*~?@?[^\s@~,&]+\s*)*$`)

// readScripts parses the features, and refuses a selection that is empty.
func readScripts(options godog.Options) ([]*script, error) {
	if options.Tags != "" && !tagsPattern.MatchString(options.Tags) {
		return nil, fmt.Errorf("--tags %q is not a filter: write @a,@b for either, @a && @b for both, and ~@a for not", options.Tags)
	}
	for _, path := range options.Paths {
		if _, err := os.Stat(fileOf(path)); err != nil {
			return nil, fmt.Errorf("%s: %w", path, errors.Unwrap(err))
		}
		unfiltered := godog.Options{Paths: []string{path}, FS: options.FS}
		if scripts, err := parse(unfiltered); err != nil || len(scripts) == 0 {
			return nil, cmp.Or(err, fmt.Errorf("there is no scenario in %s; a feature file's name ends in .feature", path))
		}
	}
	scripts, err := parse(options)
	if err == nil && len(scripts) == 0 {
		err = fmt.Errorf("no scenario matches --tags %q", options.Tags)
	}
	return scripts, err
}

func parse(options godog.Options) ([]*script, error) {
	features, err := godog.TestSuite{Options: &options}.RetrieveFeatures()
	var scripts []*script
	for _, feature := range features {
		for _, pickle := range feature.Pickles {
			written := &script{Scenario: pickle, file: fileOf(pickle.Uri), title: pickle.Name}
			written.group = cmp.Or(feature.Feature.Name, filepath.Base(written.file))
			written.line = int(feature.FindScenario(pickle.AstNodeIds[0]).Location.Line)
			if len(pickle.AstNodeIds) > 1 {
				_, row := feature.FindExample(pickle.AstNodeIds[1])
				var cells []string
				for _, cell := range row.Cells {
					cells = append(cells, cell.Value)
				}
				written.title += " (" + strings.Join(cells, ", ") + ")"
			}
			written.title = cmp.Or(written.title, "line "+strconv.Itoa(written.line))
			for _, step := range pickle.Steps {
				source := feature.FindStep(step.AstNodeIds[0])
				written.places = append(written.places, spec.Place{File: written.file, Line: int(source.Location.Line), Column: int(source.Location.Column)})
				written.keywords = append(written.keywords, source.Keyword)
			}
			scripts = append(scripts, written)
		}
	}
	return scripts, err
}

// problem places an error at one of the script's steps.
func (s *script) problem(index int, err error) *spec.Problem {
	place := s.places[index]
	return &spec.Problem{Place: place, Message: err.Error(), Line: strings.Repeat(" ", place.Column-1) + s.stepText(index)}
}

func (s *script) stepText(index int) string { return s.keywords[index] + s.Steps[index].Text }
