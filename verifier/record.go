package verifier

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// A long string keeps the details of its first and last steps, and a long run those of its first strings.
const (
	detailedHead = 300
	detailedTail = 100
	detailBytes  = 2 << 20
	// briefBytes is how far past detailBytes passing strings are still listed by their events.
	briefBytes = 3 << 20
)

// stepRecord gathers what one step did, as far as it got.
type stepRecord struct {
	event spec.Event
	// from is nil for the launch.
	from    *spec.State
	started time.Time
	guards  []spec.Check
	step    *spec.Step
	inputs  []spec.Input
	// done counts the inputs that were given.
	done   int
	checks []spec.Check
	next   *spec.State
}

type setter struct {
	action string
	place  spec.Place
	// order counts the events before it.
	order int
}

// record judges the properties on a step, turns it into its masked form for the result, and completes the
// walk's finding if it has one. It returns what cut the step short, which is given, or what kept it from being judged.
func (w *walk) record(ctx context.Context, r *stepRecord, cause error) error {
	verified := cause == nil && w.finding == nil
	cause = cmp.Or(cause, w.clock(ctx, r, verified))
	step := Step{OK: cause == nil && w.finding == nil, Phrase: w.brief(w.phrase)}
	step.Commands, w.phrase = w.commands(), ""
	if r.event.Action != "" {
		step.Event = w.masker.Text(r.event.String())
	}
	step.Pre, step.Post = w.passed(r.guards), w.passed(r.checks)
	for _, input := range r.inputs[:r.done] {
		step.Do = append(step.Do, Check{Kind: kindDo, OK: true, Message: w.brief(input.String()), Place: input.Place.String()})
	}
	if r.step != nil && !w.raw {
		w.describe(r, &step)
	}
	if w.counted && !w.raw {
		w.coverage.count(r)
	}
	if w.counted && cause == nil && !w.raw {
		w.travel(r, verified)
	}
	w.steps = append(w.steps, step)
	if w.finding != nil {
		w.blame(&w.steps[len(w.steps)-1], r)
	}
	w.markRecurred(&w.steps[len(w.steps)-1])
	if old := len(w.steps) - detailedTail; old > detailedHead && w.steps[old].OK {
		w.steps[old] = w.steps[old].shortened()
	}
	if w.counted && cause == nil && step.Event != "" && w.options.Stepped != nil {
		w.options.Stepped(w.title, w.steps[len(w.steps)-1])
	}
	w.witness()
	return cause
}

func (s Step) shortened() Step { return Step{Event: s.Event, OK: s.OK, Commands: s.Commands} }

// commands returns the step's input as a shell would give it. Quoting may have changed how a secret is spelt, so under a spec with one, no text is typed.
func (w *walk) commands() []string {
	if w.worker == nil {
		return nil
	}
	scribe, writes := w.device.(mapper.Scribe)
	if !writes {
		return nil
	}
	commands := scribe.Commands()
	for index, command := range commands {
		if w.masker != (spec.Masker{}) && (strings.Contains(command, " input text ") || strings.HasPrefix(command, "echo ")) {
			commands[index] = "echo 'type the text of this step by hand, and press Enter here'; read -r _"
		}
	}
	return commands
}

func (w *walk) describe(r *stepRecord, step *Step) {
	for _, assignment := range r.step.Assignments() {
		if assignment.IsVariable {
			step.Sets = append(step.Sets, w.brief(assignment.What+" = "+spec.Format(assignment.Value)))
		}
		w.setters[assignment.Root] = setter{r.event.Action, assignment.Place, len(w.events)}
	}
	next := r.next
	if next == nil {
		next, _ = r.step.Predict()
	}
	if next != nil {
		for _, line := range gen.Describe(r.step, r.guards, r.inputs, next) {
			step.expected = append(step.expected, w.masker.Text(line))
		}
	}
}

func (w *walk) passed(checks []spec.Check) []Check {
	var passed []Check
	for _, check := range checks {
		if check.OK {
			passed = append(passed, Check{Kind: string(check.Kind), OK: true, Message: w.brief(check.Message()), Place: check.Place.String()})
		}
	}
	return passed
}

// brief masks a text before it cuts it, so that no part of a secret is left.
func (w *walk) brief(text string) string { return clip(w.masker.Text(text), 200) }

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// blame adds the finding's checks to the step that failed, ahead of those that passed.
func (w *walk) blame(step *Step, r *stepRecord) {
	found := w.finding
	step.OK = false
	var post []Check
	for _, crash := range found.crashes {
		post = append(post, w.crashCheck(crash))
	}
	for _, check := range found.checks {
		switch failed := w.failedCheck(check, r); failed.Kind {
		case string(spec.KindPre):
			step.Pre = append(step.Pre, failed)
		case kindDo:
			step.Do = append(step.Do, failed)
		default:
			post = append(post, failed)
		}
	}
	step.Post = append(post, step.Post...)
	found.events, found.steps, found.after, found.hurried = w.events, w.steps, w.result.Steps, w.hurried
	found.raw = w.raw
	if w.first != nil {
		found.start = w.first.Blind()
	}
	if clock, hasClock := w.device.(mapper.Clock); hasClock {
		found.skipped = clock.Skipped() > 0
	}
}

func (w *walk) crashCheck(crash *mapper.Crash) Check {
	const most = 2000
	return Check{
		Kind: kindCrash, What: string(crash.Kind), Expected: "none", Actual: clip(w.masker.Text(crash.Message), most),
		Message: clip(w.masker.Text(crash.Error()), most), Stack: clip(w.masker.Text(crash.Stack), most),
	}
}

// cause names the line that made an expectation, and the event that last set what it follows from.
func (w *walk) cause(check spec.Check, action string) string {
	var cause string
	if w.raw {
		return ""
	}
	if _, isClaim := (spec.Event{Action: action}).Condition(); isClaim && check.Kind == spec.KindUnchanged {
		return "it changed with no event"
	} else if isClaim && check.Place.File == "" {
		return ""
	}
	switch check.Kind {
	case spec.KindUnchanged:
		cause = fmt.Sprintf("%s does not change it (%s)", action, check.Place)
		if last, found := w.setters[check.What]; found {
			return fmt.Sprintf("%s; last set by %s (%s)", cause, last.action, last.place)
		}
		return cause + "; no event has set it"
	case spec.KindProperty:
		return fmt.Sprintf("%s (%s)", check.Span, check.Place)
	case spec.KindScreen:
		if own := w.spec.Action(action); own != nil && own.Place == check.Place {
			return fmt.Sprintf("%s stays on the screen (%s)", action, check.Place)
		}
		return fmt.Sprintf("%s leads there (%s)", action, check.Place)
	case spec.KindPost:
		return fmt.Sprintf("%s sets it (%s)", action, check.Place)
	case spec.KindExpect:
		cause = fmt.Sprintf("expected by %s", check.Place)
	case spec.KindInvariant:
		cause = fmt.Sprintf("invariant at %s", check.Place)
	case spec.KindCheck, spec.KindPre, kindDo:
		cause = fmt.Sprintf("%s of %s (%s)", check.Kind, action, check.Place)
	default:
		return "at " + check.Place.String()
	}
	sources := slices.Clone(check.Sources)
	for _, reading := range check.Readings {
		sources = append(sources, reading.What)
	}
	latest := ""
	for _, source := range sources {
		if last, found := w.setters[source]; found && (latest == "" || last.order > w.setters[latest].order) {
			latest = source
		}
	}
	if last, found := w.setters[latest]; found {
		cause += fmt.Sprintf("; %s last set by %s (%s)", latest, last.action, last.place)
	}
	return cause
}

// keep adds a string to the result, with as much detail as the result still has room for.
func (v *Verifier) keep(record *String) {
	const mostPassing, mostFailing = 5, 50
	if v.options.Ended != nil {
		v.options.Ended(record)
	}
	if passed := record.Verdict == Pass; record.Timeline != nil {
		v.timelines[passed]++
		if v.timelines[passed] > mostFailing || passed && v.timelines[passed] > mostPassing {
			record.Timeline = nil
		}
	}
	size := 200
	for index, step := range record.Steps {
		if step.OK && v.detail <= 0 {
			step = step.shortened()
			record.Steps[index] = step
		}
		size += 40 + len(step.Event)
		for _, check := range slices.Concat(step.Pre, step.Do, step.Post) {
			size += 60 + len(check.Message)
		}
	}
	if v.detail-size < -briefBytes {
		if record.Verdict == Pass && len(v.result.Strings) > 0 {
			return
		}
		const shown = 1000
		if len(record.Steps) > shown {
			record.Note = strings.TrimSpace(fmt.Sprintf("%s Only the last %d steps are listed.", record.Note, shown))
			record.Steps = slices.Clone(record.Steps[len(record.Steps)-shown:])
		}
	}
	v.detail -= size
	v.result.Strings = append(v.result.Strings, record)
}
