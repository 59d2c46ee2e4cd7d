package verifier

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// recovery is the judging of a turn one of whose requests has failed.
type recovery struct {
	*disturber
	conduct
	turn    *turn
	outlook *spec.Outlook
	mishap  spec.Mishap
	// hasOtherWrite says that the server got a write besides that request and its repetitions.
	hasOtherWrite bool
}

func (d *disturber) recover(ctx context.Context, t *turn, seen conduct, outlook *spec.Outlook) error {
	r := &recovery{disturber: d, conduct: seen, turn: t, outlook: outlook}
	r.review()
	if t.event.IsRaw() {
		return r.recoverRaw(ctx)
	}
	first, err := outlook.AfterMishap(r.mishap, d.driver.tree)
	if err != nil {
		return err
	}
	required, err := t.from.AfterFailure(d.driver.tree)
	if err != nil {
		return err
	}
	r.mishap.WasShownDone = first.IsDone && !first.IsUndone
	if !first.IsDone || !r.mishap.IsRetried {
		if err := r.letRecover(ctx); err != nil {
			return err
		}
	}
	after, err := r.judgeOutcome(ctx, first)
	if err == nil && (!after.IsDone || after.IsUndone) && !r.mishap.IsRetried {
		err = r.demand(ctx, required, after)
	}
	if err != nil {
		return err
	}
	return r.conclude(ctx, after)
}

// review brings what is known of the event's requests up to date.
func (r *recovery) review() {
	later := r.hear()
	r.requests = append(r.requests, later...)
	failed := *r.struck
	r.mishap.Given, r.mishap.Writes, r.mishap.IsStored = r.turn.given, failed.Writes, slices.ContainsFunc(r.requests, isStored)
	r.mishap.Loads = failed.Loads
	isPast := false
	for _, request := range r.requests {
		isSame := request.Method == failed.Method && request.URL == failed.URL
		r.mishap.IsRetried = r.mishap.IsRetried || isPast && isSame
		r.hasOtherWrite = r.hasOtherWrite || request.Writes && request != failed && (!isPast || !isSame)
		isPast = isPast || request == failed
	}
}

// letRecover closes a dialog that tells of the failure, and gives the app the time to try again by itself.
func (r *recovery) letRecover(ctx context.Context) error {
	err := r.dismiss(ctx)
	if err == nil {
		err = r.driver.once(ctx, func() error { return r.driver.look(ctx, true) })
	}
	if err == nil {
		err = r.dismiss(ctx)
	}
	r.review()
	return err
}

var closerPattern = regexp.MustCompile(`(?i)^(ok(ay)?|close|dismiss|cancel|got it|×|✕)$`)

// dismiss leaves a dialog open only where it may belong to an event that shows as done.
func (r *recovery) dismiss(ctx context.Context) error {
	app := r.trigger.App
	input, dialog := mapper.Input{Verb: "dismiss", App: app}, r.newDialog()
	switch isNative := r.driver.tree.App(app).Dialog != ""; {
	case isNative && r.mishap.WasShownDone && r.turn.step.Action.ReadsDialog(), !isNative && dialog.Node == nil:
		return nil
	case !isNative:
		if r.stray = dialog.Handle; r.mishap.WasShownDone {
			return nil
		}
		buttons := slices.DeleteFunc(r.driver.tree.App(app).Widgets(), func(widget snapshot.Widget) bool { return widget.Role != "button" || !dialog.Contains(widget) })
		input = mapper.Input{Verb: "press", App: app, Text: "Escape", HasText: true}
		if index := slices.IndexFunc(buttons, func(button snapshot.Widget) bool { return closerPattern.MatchString(button.Name) }); index >= 0 {
			input = mapper.Input{Verb: "click", App: app, Targets: []*snapshot.Node{buttons[index].Node}}
		}
	}
	r.story.tell(incidentDismissal, app, "")
	return r.driver.once(ctx, func() error { return r.driver.offer(ctx, input) })
}

// newDialog returns a modal dialog that has come since the input.
func (r *recovery) newDialog() snapshot.Widget {
	for _, widget := range r.driver.tree.App(r.trigger.App).Widgets() {
		if (widget.States.Has(snapshot.Modal) || widget.Role == "alertdialog") && widgetWith(r.trigger.before, widget.Handle).Node == nil {
			return widget
		}
	}
	return snapshot.Widget{}
}

// judgeOutcome fails an app that shows what belongs neither to the event done nor to it not done, where all depended on that one request.
func (r *recovery) judgeOutcome(ctx context.Context, first spec.Aftermath) (after spec.Aftermath, err error) {
	isPlain := r.mishap.IsRetried || r.struck.Fate != mapper.LoseReply && !r.mishap.IsHalfway()
	isStrict := isPlain && !r.mishap.Loads && !r.hasOtherWrite && (len(first.Garbled) > 0 || r.mishap.IsRetried)
	err = r.driver.persist(ctx, func() (failed []spec.Check, _ bool, err error) {
		if after, err = r.outlook.AfterMishap(r.mishap, r.driver.tree); isStrict && len(after.Garbled) > 0 {
			failed = after.Garbled
		}
		return failed, false, err
	})
	r.story.outcome(after, r.mishap.IsRetried)
	return after, err
}

// demand checks what the spec wants after a failure, and that the input's widget has come back to life.
func (r *recovery) demand(ctx context.Context, required []spec.Check, after spec.Aftermath) error {
	mayHaveWorked := r.hasOtherWrite || after.IsDone && !r.mishap.Writes
	err := r.driver.persist(ctx, func() (failed []spec.Check, _ bool, err error) {
		if failures(required) != nil {
			required, err = r.turn.from.AfterFailure(r.driver.tree)
		}
		if failed = failures(required); failed == nil && !mayHaveWorked && r.retryControl() == nil {
			failed = r.stuck()
		}
		return failed, false, err
	})
	return decisive(err)
}

// stuck returns a failed check if the input's widget is still disabled or busy, though each field holds what it did.
func (r *recovery) stuck() []spec.Check {
	if !isReady(r.trigger.widget) || !r.keepsFields() {
		return nil
	}
	now := widgetWith(r.driver.tree, r.trigger.widget.Handle)
	if now.Node == nil && len(r.trigger.Targets) > 0 {
		now, _ = r.trigger.Targets[0].Find(r.driver.tree)
	}
	if now.Node == nil || isReady(now) {
		return nil
	}
	return unusable(r.trigger.Input, "it stays disabled or busy after the failure", now.Node)
}

var retryPattern = regexp.MustCompile(`(?i)\b(retry|resend|again)\b`)

// retryControl returns one that has come with the failure and offers to try again, or nil.
func (r *recovery) retryControl() *snapshot.Node {
	for _, widget := range r.driver.tree.App(r.trigger.App).Widgets() {
		if widget.IsControl() && isReady(widget) && retryPattern.MatchString(widget.Name) && widgetWith(r.trigger.before, widget.Handle).Node == nil {
			return widget.Node
		}
	}
	return nil
}

// retry goes on with an event that has stopped on its way, as its user would. It reports whether it has, and if so whether the event must now be done.
func (r *recovery) retry(ctx context.Context, after spec.Aftermath) (isGiven, isStrict bool, err error) {
	hasStopped := after.IsEmpty() && !r.mishap.WasShownDone || after.IsUndone && r.mishap.IsHalfway()
	if control := r.retryControl(); control != nil && (hasStopped || r.stuck() != nil) {
		r.story.tell(incidentRetry, r.trigger.App, "click "+control.String())
		return true, false, r.driver.once(ctx, func() error {
			return r.driver.offer(ctx, mapper.Input{Verb: "click", App: r.trigger.App, Targets: []*snapshot.Node{control}})
		})
	}
	if !hasStopped || r.mishap.IsStored || !r.trigger.isLast || r.trigger.Verb == "type" || !r.keepsFields() {
		return false, false, nil
	}
	before := r.driver.tree.App(r.trigger.App).Root
	if isGiven, err = r.giveAgain(ctx, r.trigger, incidentRetry); isGiven {
		r.turn.given = append(r.turn.given, r.trigger.Input)
	}
	// Anything but a button that sends, or that now does nothing at all, may be a toggle which the second input turns back.
	isIgnored := len(r.driver.passages) == 0 && r.driver.tree.App(r.trigger.App).Root == before && r.mayComeTwice()
	return isGiven, (r.mishap.Writes || isIgnored) && r.trigger.widget.Node != nil && (r.trigger.widget.Role == "button" || r.trigger.Verb == "press"), err
}

// mayComeTwice reports whether the spec allows the event right after itself. If not, an app may take the same input for nothing new.
func (r *recovery) mayComeTwice() bool {
	next := r.turn.predicted()
	if next == nil {
		return false
	}
	allowed, _ := next.Allows(r.turn.event)
	return allowed
}

func (r *recovery) keepsFields() bool {
	texts := func(tree *snapshot.Tree) (values []string) {
		for _, widget := range tree.App(r.trigger.App).Widgets() {
			if widget.States.Has(snapshot.Field) {
				values = append(values, widget.Value)
			}
		}
		return values
	}
	return r.trigger.Verb == "fill" || slices.Equal(texts(r.trigger.before), texts(r.driver.tree))
}

// conclude takes the set that the snapshot leaves, unless the event is tried again.
func (r *recovery) conclude(ctx context.Context, after spec.Aftermath) error {
	t := r.turn
	isGiven, isStrict, err := r.retry(ctx, after)
	if err != nil {
		return err
	}
	if isGiven {
		if err = r.judge.narrow(ctx, t, r.outlook, !isStrict); err == nil && !isStrict && r.trigger.Verb == "click" {
			// A toggle that was turned back may look the same for now.
			r.judge.possible = r.judge.possible.Adrift()
		}
		if r.story.latest.isTriedAgain = err != nil; isStrict || !isMismatch(err) {
			return err
		}
		return &undecided{"an event that had failed did something else when it was tried again"}
	}
	if after.IsEmpty() {
		return &undecided{"the app shows a part of an event that has failed"}
	}
	t.checks, t.next = after.Checks, after.Possible.State()
	r.judge.possible, r.judge.state = after.Possible, t.next
	if after.IsUndone && (!after.IsDone || r.mishap.Writes && !r.mishap.IsStored) {
		t.event.Disturbance.Undone, t.step = true, nil
	}
	return nil
}

// decisive keeps a finding from being excused by an earlier disturbance.
func decisive(err error) error {
	if found, _ := sortOut(err); found != nil {
		found.isDecisive = true
	}
	return err
}

func isMismatch(err error) bool {
	found, _ := sortOut(err)
	return found != nil && found.crashes == nil
}

// recoverRaw fails an app that offers no way on, once the only request of an input has failed unsent.
func (r *recovery) recoverRaw(ctx context.Context) error {
	if err := r.letRecover(ctx); err != nil || len(r.requests) > 1 || r.struck.Fate == mapper.LoseReply {
		return err
	}
	r.stray = 0
	err := r.driver.persist(ctx, func() ([]spec.Check, bool, error) {
		before, now := readyControls(r.trigger.before), readyControls(r.driver.tree)
		if len(now) == 0 && len(before) > 0 {
			return unusable(r.trigger.Input, "no control can be used after the failure", nil), false, nil
		}
		if slices.ContainsFunc(now, func(control string) bool { return !slices.Contains(before, control) }) {
			return nil, true, nil // It may be the way to try again.
		}
		if failed := r.stuck(); failed != nil || r.trigger.widget.Node == nil {
			return failed, false, nil
		}
		return r.covered(ctx)
	})
	return decisive(err)
}

func readyControls(tree *snapshot.Tree) (names []string) {
	for _, widget := range tree.Widgets() {
		if widget.IsControl() && isReady(widget) {
			names = append(names, widget.Role+" "+widget.Name)
		}
	}
	return names
}

// covered is an attempt that fails while the pointer cannot get to the input's widget.
func (r *recovery) covered(ctx context.Context) ([]spec.Check, bool, error) {
	widget := widgetWith(r.driver.tree, r.trigger.widget.Handle)
	if widget.Node == nil || r.trigger.Verb != "click" {
		return nil, true, nil
	}
	err := r.driver.input(ctx, mapper.Input{Verb: "hover", Targets: []*snapshot.Node{widget.Node}})
	obstacle, isObstacle := errors.AsType[*mapper.Obstacle](err)
	switch {
	case !isObstacle:
		return nil, true, err
	case strings.Contains(obstacle.Reason, "covered"):
		return unusable(r.trigger.Input, obstacle.Reason+" after the failure", widget.Node), false, nil
	}
	return nil, true, nil
}
