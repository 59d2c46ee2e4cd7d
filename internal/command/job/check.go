package job

import (
	"errors"
	"fmt"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// Checked is what a check of a spec found that is not an error.
type Checked struct {
	Notes   spec.Problems
	Summary string
}

// Check finds a spec's errors with no device. Given a stored snapshot, it also
// tries the selectors on it, and searches the model from it.
func Check(specPath, snapshotPath string) (Checked, error) {
	loaded, err := spec.Load(specPath)
	if err != nil {
		return Checked{}, err
	}
	checked := Checked{Summary: fmt.Sprintf("no errors in %s and %s", reports.Count(len(loaded.WidgetNames()), "widget"), reports.Count(len(loaded.Actions), "action"))}
	j, err := New(loaded, settings.New())
	if err == nil {
		_, err = j.seat(0)
	}
	if errors.Is(err, spec.ErrUnset) {
		// The variable may well be set where the spec is run.
		j, err = &Job{Spec: loaded}, nil
	}
	if err != nil || snapshotPath == "" {
		return checked, err
	}
	tree, err := ReadSnapshot(snapshotPath)
	if err != nil {
		return checked, err
	}
	errs := j.examine(tree, &checked)
	for _, note := range checked.Notes {
		note.Message = loaded.Masker().Text(note.Message)
	}
	if errs != nil {
		return checked, loaded.Masker().Error(errs)
	}
	return checked, nil
}

func (j *Job) examine(tree *snapshot.Tree, checked *Checked) (errs spec.Problems) {
	if checked.Notes, errs = j.Spec.Inspect(tree); errs != nil {
		return errs
	}
	start, checks, err := j.Start(tree)
	if problem, isProblem := errors.AsType[*spec.Problem](err); isProblem {
		return spec.Problems{j.Spec.Problem(problem.Place, problem.Message)}
	}
	for _, check := range checks {
		if !check.OK && check.Kind != spec.KindInvariant {
			checked.Notes = append(checked.Notes, j.Spec.Problem(check.Place, "on this snapshot, "+check.Message()))
		}
	}
	analysis := gen.Analyze(start)
	checked.Notes = append(checked.Notes, analysis.Warnings...)
	if states := reports.Count(analysis.States, "state"); analysis.Complete {
		checked.Summary += "; searched the whole model, which has " + states
	} else {
		checked.Summary += "; searched " + states + " of the model, which has more"
	}
	return analysis.Errors
}
