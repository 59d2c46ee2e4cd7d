package verifier

import (
	"fmt"
	"slices"
	"strings"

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

// recorder writes a string's turns down as the result holds them, with their secrets masked.
type recorder struct {
	masker spec.Masker
	plan   *plan
	title  string
	steps  []Step
	// setters holds the event and the line that last set each variable and predicted property.
	setters map[string]setter
	// phrase is the Gherkin step that the next event comes from.
	phrase string
}

func (v *Verifier) newRecorder(how *plan) *recorder {
	return &recorder{masker: v.masker, plan: how, setters: map[string]setter{}}
}

type setter struct {
	action string
	place  spec.Place
	// order counts the events before it.
	order int
}

// record adds a turn as a step. The commands give its input from a shell, and recurred are the known crashes that it met.
func (r *recorder) record(t *turn, commands []string, recurred []*mapper.Crash) Step {
	step := Step{OK: t.passed(), Phrase: r.brief(r.phrase), Pre: r.passed(t.guards), Post: r.passed(t.checks), Commands: r.withoutTyping(commands)}
	r.phrase = ""
	if t.event.Action != "" {
		step.Event = r.masker.Text(t.event.String())
	}
	for _, input := range t.given {
		step.Do = append(step.Do, Check{Kind: kindDo, OK: true, Message: r.brief(input.String()), Place: input.Place.String()})
	}
	if t.step != nil && !r.plan.purpose.isRaw() {
		r.describe(t, &step)
	}
	r.steps = append(r.steps, step)
	if t.finding != nil {
		r.blameLast(t.finding, t.event)
	}
	r.markLast(recurred)
	if old := len(r.steps) - detailedTail; old > detailedHead && r.steps[old].OK {
		r.steps[old] = r.steps[old].shortened()
	}
	return r.steps[len(r.steps)-1]
}

func (s Step) shortened() Step { return Step{Event: s.Event, OK: s.OK, Commands: s.Commands} }

// withoutTyping leaves no text in the commands under a spec with a secret, since quoting may have changed how that is spelt.
func (r *recorder) withoutTyping(commands []string) []string {
	for index, command := range commands {
		if r.masker != (spec.Masker{}) && (strings.Contains(command, " input text ") || strings.HasPrefix(command, "echo ")) {
			commands[index] = "echo 'type the text of this step by hand, and press Enter here'; read -r _"
		}
	}
	return commands
}

func (r *recorder) describe(t *turn, step *Step) {
	for _, assignment := range t.step.Assignments() {
		if assignment.IsVariable {
			step.Sets = append(step.Sets, r.brief(assignment.What+" = "+spec.Format(assignment.Value)))
		}
		r.setters[assignment.Root] = setter{t.event.Action, assignment.Place, len(r.steps)}
	}
	if next := t.predicted(); next != nil {
		for _, line := range gen.Describe(t.step, t.guards, t.inputs, next) {
			step.expected = append(step.expected, r.masker.Text(line))
		}
	}
}

func (r *recorder) passed(checks []spec.Check) []Check {
	var passed []Check
	for _, check := range checks {
		if check.OK {
			passed = append(passed, Check{Kind: string(check.Kind), OK: true, Message: r.brief(check.Message()), Place: check.Place.String()})
		}
	}
	return passed
}

// brief masks a text before it cuts it, so that no part of a secret is left.
func (r *recorder) brief(text string) string { return clip(r.masker.Text(text), 200) }

func clip(text string, most int) string {
	if len(text) <= most {
		return text
	}
	return strings.ToValidUTF8(text[:most], "") + "…"
}

// blameLast adds a finding's checks to the latest step, ahead of those that passed. The action is "" if the finding came after that step.
func (r *recorder) blameLast(found *finding, event spec.Event) {
	step := &r.steps[len(r.steps)-1]
	var post []Check
	for _, crash := range found.crashes {
		post = append(post, r.crashCheck(crash))
	}
	for _, check := range found.checks {
		switch failed := r.failedCheck(check, event); failed.Kind {
		case string(spec.KindPre):
			step.Pre = append(step.Pre, failed)
		case kindDo:
			step.Do = append(step.Do, failed)
		default:
			post = append(post, failed)
		}
	}
	step.OK, step.Post = false, append(post, step.Post...)
}

// addLog gives the latest step the lines that the server wrote during it.
func (r *recorder) addLog(lines []string) {
	const longest = 500
	step := &r.steps[len(r.steps)-1]
	for _, line := range lines {
		step.Log = append(step.Log, clip(r.masker.Text(line), longest))
	}
}

// markLast makes the latest step red for the known crashes that it met, though the string goes on.
func (r *recorder) markLast(recurred []*mapper.Crash) {
	const most = 3
	step := &r.steps[len(r.steps)-1]
	for _, crash := range recurred[:min(len(recurred), most)] {
		step.OK, step.Post = false, append(step.Post, r.crashCheck(crash))
	}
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
