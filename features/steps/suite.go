package steps

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

var unsafeInName = regexp.MustCompile(`[^\pL\pN]+`)

// Register adds the steps to one scenario of somebody's own suite. The scenario gets a device of its own.
func Register(suite *godog.ScenarioContext, arguments []string) {
	flags := settings.New()
	b := &binding{scenario: &scenario{stage: &stage{flags: flags}}}
	flags.Add().StringVar(&b.defaultSpec, "spec", "", "")
	// failed keeps the error that a step has already reported from being reported again.
	var failed error
	b.run = func(ctx context.Context, index int, planned plan, err error) error {
		if err == nil {
			err = b.perform(ctx, planned, b.text)
		}
		b.ended(index, err)
		failed = err
		if err != nil && b.spec != nil {
			return b.explain(err)
		}
		return err
	}
	suite.Before(func(ctx context.Context, pickle *godog.Scenario) (_ context.Context, err error) {
		b.begin(scriptOf(pickle), pickle)
		if err = flags.Parse(arguments); err == nil && flags.Given("out") {
			b.folder, err = output.NewFolder(filepath.Join(flags.Out, strings.ToLower(unsafeInName.ReplaceAllString(pickle.Name, "-"))+"-"+pickle.Id))
		}
		return ctx, err
	})
	b.bind(suite)
	suite.StepContext().After(func(ctx context.Context, step *godog.Step, status godog.StepResultStatus, err error) (context.Context, error) {
		// The suite's own steps are listed with guispec's.
		index := slices.Index(b.pickle.Steps, step)
		if index >= 0 && b.outcome.Steps[index].Verdict == verifier.Skipped && (status == godog.StepPassed || status == godog.StepFailed) {
			b.ended(index, err)
		}
		return ctx, nil
	})
	suite.After(func(ctx context.Context, _ *godog.Scenario, stepErr error) (context.Context, error) {
		cause := b.finish(ctx)
		if _, departed := errors.AsType[departure](failed); !departed {
			cause = cmp.Or(failed, cause)
		}
		if cause == nil && failed == nil && stepErr != nil && !errors.Is(stepErr, godog.ErrSkip) {
			// One of the suite's own steps has failed, so the scenario's report must not pass.
			cause, failed = stepErr, stepErr
			b.outcome.judge(stepErr, b.mask)
		}
		err := b.close(ctx, cause)
		if b.folder != nil && b.result != nil {
			_, err = b.publish(err)
		}
		if failed != nil {
			err = nil
		} else if err == nil && b.result != nil && b.result.Verdict != verifier.Pass {
			err = errors.New(summary(b.result))
		}
		return ctx, err
	})
}

// fileOf drops the line number that a scenario's address has when it was picked by its line.
func fileOf(uri string) string {
	if _, err := os.Stat(uri); err != nil && strings.Contains(uri, ":") {
		return uri[:strings.LastIndex(uri, ":")]
	}
	return uri
}

// explain gives a failure its whole string, since the suite's formatter is the only report there.
func (s *scenario) explain(err error) error {
	if failure, departed := errors.AsType[departure](err); departed {
		return fmt.Errorf("%w\n\n%s", err, reports.Terminal{}.Failure(s.spec.Files[0].Path, failure.Failure))
	}
	return s.spec.Masker().Error(err)
}

func summary(result *verifier.Result) string {
	var text strings.Builder
	_ = reports.Terminal{}.Write(&text, result) // A builder takes all that it is given.
	return text.String()
}
