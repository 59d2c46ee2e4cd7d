package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/login"
)

// filling is a form on its way: each field is filled, it is sent, and what the app refuses is mended and sent again.
type filling struct {
	*Exploration
	// key is the form's, and first the name of its first field.
	key, first string
	// lessons hold what the app has said of each field, and last as long as the run.
	lessons map[string]need
	// spoils names the field that gets an odd value, if one does.
	spoils string
	// given holds what each field got, and redo those that must get something else.
	given map[string]string
	redo  map[string]bool
	// said are the texts that were on screen before.
	said map[string]bool
	// sent counts the times that it was sent. isSending and isChoosing say that the last move did so, or opened a list of options.
	sent                  int
	isSending, isChoosing bool
}

var (
	againPattern   = regexp.MustCompile(`confirm|repeat|again|re ?type|re ?enter|verif`)
	consentPattern = regexp.MustCompile(`agree|accept|consent|terms|confirm`)
)

func (e *Exploration) beginFilling(s *scene, own *form, spoils string, lessons map[string]need) *filling {
	f := &filling{
		Exploration: e, key: own.key, first: fieldName(own.fields[0]), lessons: lessons, spoils: spoils,
		given: map[string]string{}, redo: map[string]bool{}, said: map[string]bool{},
	}
	for _, remark := range remarksIn(s.tree) {
		f.said[remark.text] = !remark.isMarked
	}
	return f
}

// formIn finds the form again. Its button may have another name by now.
func (f *filling) formIn(s *scene) *form {
	for _, own := range s.forms {
		if own.key == f.key {
			return own
		}
	}
	for _, own := range s.forms {
		if !f.isSending && fieldName(own.fields[0]) == f.first {
			return own
		}
	}
	return nil
}

// next returns the next move, or false if there is no more to do.
func (f *filling) next(s *scene) (move, bool) {
	if f.isChoosing {
		f.isChoosing = false
		if index := slices.IndexFunc(s.controls, func(own *control) bool { return own.isFresh && own.Node != nil && own.Role == "option" }); index >= 0 {
			return move{control: s.controls[index], verb: "click", isHit: true}, true
		}
	}
	own := f.formIn(s)
	if own == nil || f.isSending {
		return move{}, false
	}
	for index, field := range own.fields {
		name := fieldName(field)
		if _, isDone := f.given[name]; isDone && !f.redo[name] || !slices.Contains(s.controls, field) {
			continue
		}
		made, isNeeded := f.moveFor(s, own, index)
		delete(f.redo, name)
		if isNeeded && !f.banned[made.name()] && slices.Contains(f.verbs, made.verb) {
			f.given[name] = made.text
			return made, true
		}
	}
	f.isSending = true
	if own.submit != nil {
		made := move{control: own.submit, verb: "click", isHit: true}
		return made, !f.banned[made.name()]
	}
	for _, field := range slices.Backward(own.fields) {
		if text := f.given[fieldName(field)]; text != "" && field.Tag == "input" && !isPicked(field.Node) && !s.shunned.TakeEnter(field.Widget) {
			made := move{control: field, verb: "fill", variant: submitted, text: text + "\n", isHit: true}
			return made, !f.banned[made.name()]
		}
	}
	return move{}, false
}

// moveFor returns what to do to one of a form's fields, or false if it can stay as it is.
func (f *filling) moveFor(s *scene, own *form, index int) (move, bool) {
	const mostOptional = 12
	field := own.fields[index]
	name, made := fieldName(field), move{control: field, verb: "click", isHit: true}
	wanted := f.lessons[name]
	isNeeded := isRequired(field) || wanted.refusals > 0
	switch {
	case isTickable(field.Node):
		isSet := slices.ContainsFunc(own.fields, func(other *control) bool { return fieldName(other) == name && other.States.Has(snapshot.Checked) })
		return made, !isSet && (isNeeded || field.Tag == "input" && field.Role == "radio" || consentPattern.MatchString(description(field.Node)))
	case field.Tag == "select":
		options := optionsOf(field.Node)
		if len(options) == 0 || field.Value != "" && wanted.refusals == 0 {
			return made, false
		}
		made.verb, made.variant = "select", pick(f.numbers, options)
		return made, true
	case isChoice(field.Node) && attribute(field.Node, "list") == "":
		f.isChoosing = isNeeded && (field.Value == "" || f.redo[name])
		return made, f.isChoosing
	}
	made.verb, made.variant, wanted.isUnique = "fill", fitting, f.Watch == nil
	original := originalOf(own, index)
	switch {
	case name == f.spoils:
		made.variant, made.text = odd, pick(f.numbers, oddValues)
	case original != nil && f.given[fieldName(original)] != "":
		made.text = f.given[fieldName(original)]
	case field.Value != "" && wanted.refusals == 0 || len(f.given) >= mostOptional && !isNeeded:
		return made, false
	case wanted.refusals > 2 && !isRequired(field) && wanted.refusals%2 == 1:
		made.variant = erased
		return made, field.Value != ""
	default:
		made.text = f.fittingValue(s, field.Widget, wanted)
	}
	return made, true
}

// originalOf returns the earlier field whose value a field must repeat, or nil.
func originalOf(own *form, index int) *control {
	field := own.fields[index]
	described := description(field.Node)
	for _, earlier := range slices.Backward(own.fields[:index]) {
		isAlike := isField(earlier.Node) && inputType(earlier.Node) == inputType(field.Node)
		if isAlike && (login.IsPassword(field.Node) || againPattern.MatchString(described) && slices.Equal(hinted(described), hinted(description(earlier.Node)))) {
			return earlier
		}
	}
	return nil
}

// review takes in what came of a move, and reports whether there is more to do.
func (f *filling) review(made outcome) bool {
	const mostSent = 5
	if !f.isSending {
		return true
	}
	f.sent++
	own := f.formIn(made.after)
	if own == nil || f.spoils != "" {
		return false
	}
	refused := f.refusedIn(made, own)
	for index, field := range own.fields {
		name := fieldName(field)
		if complaint, isRefused := refused[field]; isRefused && !f.redo[name] {
			earlier := f.lessons[name]
			f.lessons[name], f.redo[name] = need{complaint: strings.TrimSpace(complaint + "\n" + earlier.complaint), refusals: earlier.refusals + 1}, true
		}
		// A server sends a form back without its passwords.
		original := originalOf(own, index)
		if f.given[name] != "" && field.Value == "" || original != nil && f.redo[fieldName(original)] {
			f.redo[name] = true
		}
	}
	f.isSending = false
	return len(refused) > 0 && f.sent < mostSent
}
