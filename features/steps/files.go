package steps

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/features/phrases"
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
	// steps are its own as the phrases read them.
	steps []phrases.Step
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
		lines := strings.Split(string(feature.Content), "\n")
		if feature.Feature == nil {
			continue
		}
		if err := refuseSwallowed(fileOf(feature.Uri), feature.Feature, lines); err != nil {
			return nil, err
		}
		for _, pickle := range feature.Pickles {
			written := &script{Scenario: pickle, file: fileOf(pickle.Uri), title: pickle.Name}
			written.group = cmp.Or(feature.Feature.Name, filepath.Base(written.file))
			written.line = int(feature.FindScenario(pickle.AstNodeIds[0]).Location.Line)
			var filled example
			if len(pickle.AstNodeIds) > 1 {
				examples, row := feature.FindExample(pickle.AstNodeIds[1])
				filled = example{cellsOf(examples.TableHeader, lines), cellsOf(row, lines)}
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
				written.steps = append(written.steps, filled.step(source, lines))
			}
			scripts = append(scripts, written)
		}
	}
	return scripts, err
}

// scriptOf finds a scenario of somebody's own suite in its file. One that is in no file is taken as godog gives it.
func scriptOf(pickle *godog.Scenario) *script {
	own := &script{Scenario: &godog.Scenario{}, file: fileOf(pickle.Uri), title: pickle.Name, group: filepath.Base(pickle.Uri)}
	for _, step := range pickle.Steps {
		own.Steps = append(own.Steps, new(*step)) // A hook may yet change godog's.
		own.steps, own.keywords = append(own.steps, stepOf(step)), append(own.keywords, "")
	}
	inFile, _ := parse(godog.Options{Paths: []string{own.file}, FS: decodedFiles{}})
	for _, written := range inFile {
		if written.Name == pickle.Name && slices.EqualFunc(written.Steps, pickle.Steps, sameStep) {
			return written
		}
	}
	return own
}

// problem places an error at one of the script's steps.
func (s *script) problem(index int, err error) *spec.Problem {
	place := s.places[index]
	return &spec.Problem{Place: place, Message: err.Error(), Line: strings.Repeat(" ", place.Column-1) + s.stepText(index)}
}

func (s *script) stepText(index int) string { return s.keywords[index] + s.steps[index].Text }
