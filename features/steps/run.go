package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Options say which features to run, and how to show them.
type Options struct {
	Paths []string
	// Spec serves the scenarios that choose none.
	Spec, Tags string
	// Format names godog's formatters, which write to Output unless they name a file.
	Format string
	Output io.Writer
	Color  bool
	// Ended is told of each scenario as it ends.
	Ended func(feature, scenario string, verdict verifier.Verdict)
}

// runner is a stage with the scripts that are to run on it.
type runner struct {
	stage
	Options
	scripts []*script
	// stopped is an error that is not the app's, after which no scenario runs.
	stopped error
}

// Run runs features, and writes their reports. It understands every step before it starts the first.
func Run(ctx context.Context, options Options, flags *settings.Settings) (job.Outcome, error) {
	r := &runner{stage: stage{flags: flags, defaultSpec: options.Spec}, Options: options}
	suite := godog.Options{Paths: options.Paths, Tags: options.Tags, FS: decodedFiles{}, Strict: true, NoColors: !options.Color, Format: options.Format, Output: options.Output}
	err := checkFormat(options.Format)
	if err == nil {
		r.scripts, err = readScripts(suite)
	}
	if err == nil {
		err = r.rehearse()
	}
	if err != nil {
		return job.Outcome{}, verifier.Wrong(err)
	}
	if r.folder, err = output.NewFolder(flags.Out); err != nil {
		return job.Outcome{}, err
	}
	if suite.Format == "" {
		suite.Format, suite.Output = "progress", io.Discard
	}
	ran := 0
	// The verdict comes from the result: godog's own exit code is 0 in too many cases.
	godog.TestSuite{Name: "guispec", Options: &suite, ScenarioInitializer: func(scenario *godog.ScenarioContext) {
		r.initialize(ctx, scenario, &ran)
	}}.Run()
	if r.stopped == nil && ran != len(r.scripts) {
		r.stopped = fmt.Errorf("only %d of %d scenarios ran", ran, len(r.scripts))
	}
	err = r.close(ctx, r.stopped)
	if r.result == nil {
		return job.Outcome{}, err
	}
	if err != nil {
		r.result.Verdict, r.result.Error = verifier.Error, err.Error()
	}
	r.result.Command = r.command()
	return r.publish(err)
}

func (r *runner) command() string {
	words := append([]string{"features"}, r.Paths...)
	for _, flag := range [][2]string{{"--spec", r.Spec}, {"--tags", r.Tags}, {"--seed", strconv.FormatUint(r.flags.Search.Seed, 10)}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	return r.flags.Command(r.mask, words, []string{"app", "strict", "only", "workers"}, settings.ShrinkFlags, settings.SensorFlags, settings.DeviceFlags)
}

// rehearse understands every step with no device, and returns all the problems.
func (r *runner) rehearse() error {
	var problems spec.Problems
	add := func(problem *spec.Problem) {
		if !slices.ContainsFunc(problems, func(known *spec.Problem) bool {
			return known.Place == problem.Place && known.Message == problem.Message
		}) {
			problems = append(problems, problem)
		}
	}
	for _, written := range r.scripts {
		trial, sound := &scenario{stage: &r.stage, file: written.file}, true
		for index, step := range written.steps {
			planned, err := trial.understand(step)
			if inFile, areProblems := errors.AsType[spec.Problems](err); areProblems {
				for _, problem := range inFile {
					add(problem)
				}
			} else if err != nil {
				add(written.problem(index, err))
			}
			// With no spec, every later step would be undefined too.
			sound = sound && err == nil
			if err != nil && (planned.Spec != "" || trial.spec == nil) {
				break
			}
		}
		if sound && !trial.begun {
			add(&spec.Problem{Place: spec.Place{File: written.file, Line: written.line, Column: 1}, Message: "this scenario does nothing and checks nothing"})
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}

func checkFormat(formats string) error {
	known := slices.Sorted(maps.Keys(godog.AvailableFormatters()))
	for format := range strings.SplitSeq(formats, ",") {
		name, file, hasFile := strings.Cut(format, ":")
		if formats != "" && !slices.Contains(known, name) {
			return fmt.Errorf("--format: %q is not one of %s%s", name, strings.Join(known, ", "), snapshot.DidYouMean(name, known))
		}
		if hasFile && file == "" {
			return fmt.Errorf("--format: %s needs a file of its own after the colon", name)
		}
	}
	return nil
}

// initialize prepares the next scenario. They run one at a time, in the order of the scripts.
func (r *runner) initialize(ctx context.Context, suite *godog.ScenarioContext, ran *int) {
	b := &binding{scenario: &scenario{stage: &r.stage}}
	suite.Before(func(own context.Context, next *godog.Scenario) (context.Context, error) {
		b.begin(r.scripts[*ran], next)
		*ran++
		if r.stopped != nil {
			b.outcome.Verdict, b.outcome.note = verifier.Skipped, "It was not run, since an error had ended the run."
		}
		return own, nil
	})
	b.run = func(_ context.Context, index int, planned plan, err error) error {
		if r.stopped != nil {
			return godog.ErrSkip
		}
		written := b.written
		if err == nil {
			err = b.perform(ctx, planned, b.text)
		}
		b.ended(index, err)
		if failure, departed := errors.AsType[departure](err); departed {
			failure.Step = cmp.Or(failure.Step, r.mask(fmt.Sprintf("%s: %s", written.places[index], written.stepText(index))))
			return err
		}
		if err == nil {
			return nil
		}
		r.stopped = err
		if verifier.IsInputError(err) && !errors.As(err, new(*spec.Problem)) {
			r.stopped = written.problem(index, err)
		}
		return errors.New(r.mask(err.Error()))
	}
	b.bind(suite)
	suite.After(func(own context.Context, _ *godog.Scenario, _ error) (context.Context, error) {
		err := b.finish(ctx)
		if verdictOf(err) == verifier.Error {
			r.stopped = err
		}
		if r.Ended != nil {
			r.Ended(b.outcome.group, b.outcome.Title, b.outcome.Verdict)
		}
		return own, err
	})
}
