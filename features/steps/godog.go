package steps

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"regexp"
	"slices"

	"github.com/cucumber/godog"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/verifier"
)

// stepOf copies what the phrases need of godog's step.
func stepOf(step *godog.Step) phrases.Step {
	own := phrases.Step{Text: step.Text}
	if step.Argument == nil {
		return own
	}
	if doc := step.Argument.DocString; doc != nil {
		own.Doc = &phrases.Passage{Text: doc.Content, Code: doc.Content}
	}
	if table := step.Argument.DataTable; table != nil {
		for _, row := range table.Rows {
			var cells []phrases.Passage
			for _, cell := range row.Cells {
				cells = append(cells, phrases.Passage{Text: cell.Value, Code: cell.Value})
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
	run func(ctx context.Context, index int, planned plan, err error) error

	written *script
	pickle  *godog.Scenario
	outcome outcome
	defined map[string]bool
	// current is the index of the step under way, or -1 for one that is not the script's.
	current int
	text    string
	planned plan
	err     error
}

// begin says which script godog's scenario is.
func (b *binding) begin(written *script, pickle *godog.Scenario) {
	b.written, b.pickle = written, pickle
	b.file, b.group, b.title = written.file, written.group, written.title
	b.outcome.Verdict = verifier.Pass
	b.outcome.Steps = slices.Repeat([]verifier.ScenarioStep{{Verdict: verifier.Skipped}}, len(written.steps))
}

// finish ends the scenario's string, in which a crash may still show, and gives the stage the scenario's outcome.
func (b *binding) finish(ctx context.Context) error {
	err := b.end(ctx, nil)
	made := &b.outcome
	made.judge(err, b.mask)
	made.Title, made.group = b.mask(b.title), b.mask(b.group)
	if b.written.line > 0 {
		made.Place = fmt.Sprintf("%s:%d", b.file, b.written.line)
	}
	for index := range made.Steps {
		made.Steps[index].Text = b.mask(b.written.stepText(index))
	}
	if b.verifier != nil {
		made.strings = b.verifier.Strings()[b.stringsBefore:]
	}
	b.outcomes = append(b.outcomes, made)
	return err
}

// read returns the step under way as its file has it, unless a suite's own step or hook has made or changed it.
func (b *binding) read(step *godog.Step) phrases.Step {
	if b.current < 0 || !sameStep(step, b.written.Steps[b.current]) {
		b.text = step.Text
		return stepOf(step)
	}
	b.text = b.written.stepText(b.current)
	return b.written.steps[b.current]
}

func sameStep(a, b *godog.Step) bool { return reflect.DeepEqual(stepOf(a), stepOf(b)) }

// ended notes how a step ended.
func (b *binding) ended(index int, err error) {
	if index >= 0 {
		b.outcome.Steps[index].Verdict = verdictOf(err)
	}
	b.outcome.judge(err, b.mask)
}

func (b *binding) bind(suite *godog.ScenarioContext) {
	b.defined = map[string]bool{}
	suite.StepContext().Before(func(ctx context.Context, step *godog.Step) (context.Context, error) {
		b.current = slices.Index(b.pickle.Steps, step)
		b.planned, b.err = b.understand(b.read(step))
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

// isLenient reports whether the suite runs without the option Strict. Godog tells no step that, and nothing else will do:
// no hook can fail a lenient suite's undefined last step, and a strict suite calls a second definition of its own step ambiguous.
// If the field goes, this panics, where a guess would pass undefined steps.
func isLenient(scenario *godog.ScenarioContext) bool {
	return !reflect.ValueOf(*scenario).FieldByName("suite").Elem().FieldByName("strict").Bool()
}

func (b *binding) step(ctx context.Context) error { return b.run(ctx, b.current, b.planned, b.err) }
