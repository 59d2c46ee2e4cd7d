package draft

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/spec"
)

func (s *store) postsOf(a *action) (lines []string) {
	if s == nil {
		return nil
	}
	at, first := "row", "[]"
	if s.hasLens(true) || s.hasLens(false) {
		at = s.shown + "[row]"
	}
	if !s.startsEmpty {
		first = s.first
	}
	for _, line := range cmp.Or(s.effects[a], &effect{}).lines {
		lines = append(lines, "post "+strings.NewReplacer(atMark, at, firstMark, first).Replace(line))
	}
	how := s.switches[a]
	label, name := spec.Format(a.name), s.modes[how.mode()]
	if a.memory != "" {
		label = a.parameters[0].name
	}
	if how == flipsFilter || how == flipsOrder {
		label = fmt.Sprintf("%s == %s ? %s : %[2]s", name, label, spec.Format(a.name+secondUse))
	}
	if how.isLabelled() {
		lines = append(lines, "post "+name+" = "+label)
	}
	for mode, name := range s.modes {
		if how.forgets(mode) && s.uses(mode) {
			lines = append(lines, "post "+name+" = "+spec.Format(s.firstMode(mode)))
		}
	}
	return lines
}

// lines returns the store's declarations, and the expects that hold the list to it.
func (s *store) lines() (variables, expects []string) {
	if s == nil {
		return nil, nil
	}
	var fields, screens []string
	for column, p := range s.columns {
		fields = append(fields, s.fields[column]+": "+strings.TrimPrefix(p.text, s.list.name))
	}
	first := "[]"
	if !s.startsEmpty {
		first = fmt.Sprintf("map(%s, ({%s}))", s.list.name, strings.Join(fields, ", "))
	}
	variables = []string{"state " + s.items + " = " + first}
	for _, change := range s.effects {
		if change != nil && !s.startsEmpty && strings.Contains(change.lines[0], firstMark) {
			variables = []string{"state " + s.first + " = " + first, "state " + s.items + " = " + s.first}
		}
	}
	for mode, name := range s.modes {
		if s.uses(mode) {
			variables = append(variables, "state "+name+" = "+spec.Format(s.firstMode(mode)))
		}
	}
	defines := s.defines()
	for _, marker := range s.screens {
		screens = append(screens, screenName(marker))
	}
	for column, p := range s.columns {
		line := fmt.Sprintf("expect %s = map(%s, .%s)", p.text, s.items, s.fields[column])
		if defines != nil {
			line = fmt.Sprintf("expect %s = map(%s, %s[#].%s)", p.text, s.shown, s.items, s.fields[column])
		}
		if screens != nil {
			line += " on " + strings.Join(screens, " or ")
		}
		expects = append(expects, line)
	}
	return append(variables, defines...), expects
}

func (s *store) defines() (lines []string) {
	var tests []string
	indexes := "indices(" + s.items + ")"
	for _, own := range s.slots {
		switch {
		case own.lens == nil || own.lens.keeps == nil:
		case own.when == "":
			tests = append(tests, own.lens.text)
		case own.lens.text == "false":
			tests = append(tests, own.unless)
		default:
			tests = append(tests, "("+own.unless+" || "+own.lens.text+")")
		}
	}
	if tests != nil {
		indexes = "filter(" + indexes + ", " + strings.Join(tests, " && ") + ")"
	}
	if !s.hasLens(true) && tests == nil {
		return nil
	} else if !s.hasLens(true) {
		return []string{"define " + s.shown + " = " + indexes}
	}
	order := s.matching
	for _, own := range slices.Backward(s.slots) {
		if own.lens != nil && own.lens.sorts != nil && own.when == "" {
			order = fmt.Sprintf(own.lens.text, s.matching)
		} else if own.lens != nil && own.lens.sorts != nil {
			order = own.when + " ? " + fmt.Sprintf(own.lens.text, s.matching) + " : " + order
		}
	}
	return []string{"define " + s.matching + " = " + indexes, "define " + s.shown + " = " + order}
}
