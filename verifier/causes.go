package verifier

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
)

// KindDifference is the kind of a check that compares two builds. Its Expected is the old build's value.
const KindDifference = "difference"

func checksOf(changes []compare.Change) (checks []spec.Check) {
	const most = 20
	for _, change := range changes[:min(len(changes), most)] {
		old, new := change.Values()
		checks = append(checks, spec.Check{
			Kind: KindDifference, What: change.Subject(), Subject: change.Place(), Expected: old, Actual: new, Trouble: change.Message(),
		})
	}
	return checks
}

// findingAt makes a finding of changes that the walk saw at an instant.
func (w *walk) findingAt(at instant, changes []compare.Change) *finding {
	events, written := w.judge.events[:at.events:at.events], *w.recorder
	found := &finding{
		checks: checksOf(changes), changes: changes, late: at.isLate, raw: w.plan.purpose.isRaw(), events: events, start: w.judge.blindStart(), after: w.v.result.Steps,
	}
	var last spec.Event
	if at.events > 0 {
		last = events[at.events-1]
	}
	written.steps = slices.Clone(written.steps[:at.events+1])
	written.blameLast(found, last)
	found.action, found.steps = last.Action, written.steps
	return found
}

// group is the changes that one edit explains. Each is the first of its cause, with how many like it there are.
type group struct {
	changes, all []compare.Change
	counts       []int
}

// groupsOf keeps together what one event did to the app's data and widgets. Words and looks go by their own causes, and so does all at the launch.
func groupsOf(seen moment) (groups []*group) {
	var content *group
next:
	for _, change := range seen.changes {
		for _, own := range groups {
			if index := slices.IndexFunc(own.changes, func(first compare.Change) bool { return sharesAny(first.Causes(seen.typed), change.Causes(seen.typed)) }); index >= 0 {
				own.counts[index]++
				own.all = append(own.all, change)
				continue next
			}
		}
		own := content
		if index := slices.IndexFunc(groups, func(other *group) bool { return change.IsLook && change.IsOfWidget(other.changes[0]) }); index >= 0 {
			own = groups[index]
		} else if isShared := seen.instant != (instant{}) && change.MayFollow(seen.typed); own == nil || !isShared {
			own = &group{}
			groups = append(groups, own)
			content = map[bool]*group{true: own, false: content}[isShared]
		}
		own.changes, own.counts, own.all = append(own.changes, change), append(own.counts, 1), append(own.all, change)
	}
	return groups
}

// report makes failures of the changes that stand, on a walk that is at the string's end.
func (c *confirmation) report(ctx context.Context, last *walk) error {
	c.moments = slices.Clone(c.moments)
	index := slices.IndexFunc(c.moments, func(seen moment) bool { return seen.instant == c.at })
	fresh, after := c.ledger.freshAt(c.moments)
	seen := c.moments[index]
	seen.changes = slices.DeleteFunc(changesAt(fresh, c.at), func(change compare.Change) bool { return atSpotOf(change, c.standing) == nil })
	if len(seen.changes) == 0 {
		return nil
	}
	// Each widget that is brought into view scrolls the page, so it is first pictured as the string left it.
	asLeft, err := last.twin.portray(ctx, nil, nil)
	if err != nil {
		return err
	}
	for _, own := range groupsOf(seen) {
		if len(c.result.Failures) >= mostDifferences {
			break
		}
		shown, change, err := c.evidence(ctx, last.twin, own, asLeft)
		if err != nil {
			return err
		}
		if change == nil {
			for _, unseen := range own.all {
				c.ledger.noise.Dismiss(unseen)
			}
			continue
		}
		cause := after.cause
		if !own.changes[0].MayFollow(seen.typed) || own.changes[0].Property == compare.Crash {
			cause = nil
		}
		failure, err := c.add(last, own, cause, shown, *change)
		for _, change := range own.all {
			for _, cause := range change.Causes(seen.typed) {
				c.ledger.reported[cause] = failure
			}
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// add reports a group: as a failure, or as more of the one that has already left the builds with different data.
func (c *confirmation) add(last *walk, own *group, cause *Failure, shown *portrait, change compare.Change) (*Failure, error) {
	found := last.findingAt(c.at, own.changes)
	failure := c.model
	failure.adopt(found)
	difference := &Difference{Viewport: c.options.Diff.Viewport, IsLate: c.at.isLate, Cause: c.masker.Text(own.changes[0].Brief())}
	for index, one := range own.changes {
		told := Change{Message: c.masker.Text(one.Message()), Brief: c.masker.Text(one.Brief()), Count: own.counts[index], Follows: cause != nil}
		for _, entry := range failure.Case.Entries {
			told.Events = append(told.Events, c.spec.EventsMask()(entry.String()))
		}
		if index < len(failure.Checks) && told.Count > 1 {
			failure.Checks[index].Cause = fmt.Sprintf("and %d more like it", told.Count-1)
		}
		difference.Changes = append(difference.Changes, told)
	}
	if cause != nil {
		cause.Difference.Changes = append(cause.Difference.Changes, difference.Changes...)
		return cause, nil
	}
	if shown != nil {
		inOld, inNew := change.Boxes(shown.old, shown.new)
		isSmall := len(c.result.Failures) >= mostScreenshots/2
		difference.Old, failure.Screenshot = cropped(shown.shots[0], inOld, inNew, isSmall), cropped(shown.shots[1], inNew, inOld, isSmall)
	}
	failure.Difference, failure.Repeated, failure.Replays, failure.ShrinkSeconds = difference, c.replays, c.replays, time.Since(c.started).Seconds()
	c.result.Failures = append(c.result.Failures, &failure)
	if c.options.Store == nil {
		return &failure, nil
	}
	return &failure, c.options.Store.Save(&failure)
}
