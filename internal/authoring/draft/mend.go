package draft

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// mend changes the model so that a failure cannot come again.
func (r *rehearsal) mend(outcome verifier.Rehearsal) error {
	failing := r.pending
	if !outcome.IsUnusable || failing != nil && failing.isGiven {
		if isGivens, err := r.mendGiven(failing, outcome.Checks); isGivens {
			return err
		}
	}
	switch {
	case outcome.Crashes == nil && r.noteSignOut(outcome.Tree):
		return nil
	case outcome.Crashes != nil:
		r.mendCrash(outcome.Crashes[0], failing)
	case outcome.IsUnusable && failing != nil:
		// One that has never worked gets a second try, since another may have covered it.
		r.mendRefusal(failing)
		if len(failing.steps) == 0 && len(failing.refusals) == 1 {
			return nil
		}
	default:
		r.take(outcome.Tree)
		if r.store != nil && r.current.held == nil {
			r.storeStrikes++
			r.learnAll()
			break
		}
		for _, p := range r.properties {
			if slices.ContainsFunc(outcome.Checks, func(check spec.Check) bool { return r.isAbout(check, p) }) {
				r.strike(p, failing)
			}
		}
	}
	if r.isStale && r.isSettled {
		r.learnAll()
	}
	if changed, err := r.refresh(); changed || err != nil {
		return err
	}
	// Nothing that was learned explains it.
	for _, blamed := range []*action{failing, r.previous} {
		if blamed != nil && !blamed.isGiven {
			blamed.isDropped, r.isStale = true, true
			return nil
		}
	}
	if outcome.Crashes != nil {
		return errors.New("the app fails as it starts, so there is nothing to draft: " + outcome.Crashes[0].Error())
	}
	return errors.New("the draft fails as the app starts: " + outcome.Checks[0].Message())
}

func (r *rehearsal) isAbout(check spec.Check, p *property) bool {
	if p == r.screen {
		return check.Kind == spec.KindScreen
	}
	if p.isTyped && check.What == p.typedTitle() || check.Kind == spec.KindCheck && slices.Contains(slices.Collect(maps.Values(p.checks)), check.What) {
		return true
	}
	return (p.posts != nil || p.expect != nil) && (check.What == p.text || check.Kind == spec.KindValue && strings.Contains(check.What, p.text))
}

// strike learns a property again until its lines are others. Those that were left as they were could only fail again.
func (r *rehearsal) strike(p *property, failing *action) {
	lines := r.body()
	for tries := 0; tries < 8 && slices.Equal(lines, r.body()); tries++ {
		p.strikes++
		if r.isOvertime() {
			p.strikes += 2
		}
		p.struckBy[failing]++
		if r.isSettled {
			r.learn(p)
		}
	}
}

func (r *rehearsal) isOvertime() bool { return r.isSettled && time.Now().After(r.deadline) }

// mendRefusal finds why an action's widget could not be used: it was absent, under a layer, or in a state that a condition tells.
func (r *rehearsal) mendRefusal(a *action) {
	a.refusals = append(a.refusals, &step{before: r.current, action: a, arguments: r.arguments})
	if a.target == nil {
		return
	}
	if a.usable != "" {
		a.usable, a.isWary, a.mayBeAbsent = "", true, true
		return
	}
	if a.then != nil && a.target.showsIn(r.current) && r.dropSpare(a) {
		return
	}
	if a.hovers {
		a.hovers, a.guards = false, append(a.guards, a.written()+".enabled")
		return
	}
	if !a.target.showsIn(r.current) && !a.mayBeAbsent && a.list() == nil {
		a.mayBeAbsent = true
		return
	}
	for _, over := range slices.Backward(r.layers) {
		// It is the layer's doing if the action has hardly ever worked while that showed.
		worked := len(slices.DeleteFunc(slices.Clone(a.steps), func(s *step) bool { return !over.showsIn(s.before) }))
		if !over.blocks && over.isSound() && over.showsIn(r.current) && !over.showsIn(r.surveyed[0]) && !slices.Contains(a.inside, over) && worked < forRule {
			over.blocks = true
			return
		}
	}
	if guard, found := r.learnGuard(a); found && len(a.guards) < 2 {
		a.guards = append(a.guards, guard)
		return
	}
	// What covers a control that has worked is likely the work of an action that has run no more often.
	if last := r.previous; len(a.steps) > 0 && last != nil && last != a && last.verb != "reload" && !last.isGiven && len(last.steps) <= len(a.steps)+forRule {
		last.isDropped, r.isStale = true, true
	}
}
