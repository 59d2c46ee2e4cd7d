package steps

import (
	"context"
	"errors"
	"reflect"
	"regexp"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/internal/phrases"
)

// stepOf copies what the phrases need of godog's step.
func stepOf(step *godog.Step) phrases.Step {
	own := phrases.Step{Text: step.Text}
	if step.Argument == nil {
		return own
	}
	if doc := step.Argument.DocString; doc != nil {
		own.Doc = &doc.Content
	}
	if table := step.Argument.DataTable; table != nil {
		for _, row := range table.Rows {
			var cells []string
			for _, cell := range row.Cells {
				cells = append(cells, cell.Value)
			}
			own.Table = append(own.Table, cells)
		}
	}
	return own
}

// binding joins a scenario to godog. Which phrases there are depends on the spec
// that the scenario chooses, so each step is defined just before godog looks for it.
type binding struct {
	*scenario
	// run carries out a step that was understood, or fails with why it was not.
	run func(ctx context.Context, step *godog.Step, planned plan, err error) error

	defined map[string]bool
	current *godog.Step
	planned plan
	err     error
}

func (b *binding) bind(suite *godog.ScenarioContext) {
	b.defined = map[string]bool{}
	suite.StepContext().Before(func(ctx context.Context, step *godog.Step) (context.Context, error) {
		b.current = step
		b.planned, b.err = b.understand(stepOf(step))
		// A suite that is not strict passes a step that nobody defines. There the first definition
		// wins, so one that comes last and fails takes only such steps.
		claimed := !errors.Is(b.err, phrases.ErrUndefined) || b.spec != nil && isLenient(suite)
		if claimed && !b.defined[step.Text] {
			b.defined[step.Text] = true
			suite.Step(regexp.MustCompile("^"+regexp.QuoteMeta(step.Text)+"$"), b.step)
		}
		return ctx, nil
	})
}

// isLenient reports whether the suite runs without the option Strict, which godog tells no step.
func isLenient(scenario *godog.ScenarioContext) bool {
	suite := reflect.Indirect(reflect.ValueOf(*scenario).FieldByName("suite"))
	if suite.Kind() != reflect.Struct {
		return false
	}
	strict := suite.FieldByName("strict")
	return strict.Kind() == reflect.Bool && !strict.Bool()
}

func (b *binding) step(ctx context.Context) error { return b.run(ctx, b.current, b.planned, b.err) }
