package explore

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// form is fields that are sent off together, whether or not the page marks them so.
type form struct {
	snapshot.Widget
	// key is the same for the same form in any scene.
	key string
	// fields are in the order of the page, with the drop-downs, check boxes and radio buttons.
	fields []*control
	// submit is nil where Enter sends it, and for as long as its button is disabled.
	submit *control
}

var submitPattern = regexp.MustCompile(`(?i)^\W*(submit|save|send|create|add|next|continue|register|sign ?(up|in)|log ?in|ok|apply|update|confirm|execute|` +
	`finish|complete|done|post|publish|comment|order|pay|book|join|subscribe|go)\b`)

func isTickable(node *snapshot.Node) bool { return node.Role == "checkbox" || node.Role == "radio" }

func isChoice(node *snapshot.Node) bool { return node.Tag == "select" || node.Role == "combobox" }

// isDecoy reports whether a field is kept from people, as one is that catches robots or misleads a password manager.
func isDecoy(node *snapshot.Node) bool {
	return isField(node) && (attribute(node, "aria-hidden") == "true" || attribute(node, "tabindex") == "-1")
}

// fieldName tells a form's fields apart, whatever is in them and whatever is said of them.
func fieldName(field *control) string {
	return field.Role + " " + cmp.Or(attribute(field.Node, "name"), locate.ID(field.Node), field.label)
}

func findForms(s *scene, widgets []snapshot.Widget) (forms []*form) {
	var buttons []snapshot.Widget
	for _, widget := range widgets {
		if widget.Role == "button" && !closerPattern.MatchString(widget.Name) {
			buttons = append(buttons, widget)
		}
	}
	named := slices.DeleteFunc(slices.Clone(buttons), func(button snapshot.Widget) bool { return !submitPattern.MatchString(button.Name) })
	for _, own := range s.controls {
		if !isField(own.Node) && !isChoice(own.Node) && !isTickable(own.Node) || isDecoy(own.Node) {
			continue
		}
		around, found := gen.FormOf(own.Widget)
		if hasButton := found && (&form{Widget: around}).hasButton(buttons); !hasButton && !isSearch(own.Node) {
			if group, isInGroup := groupOf(own.Widget, named); isInGroup {
				around, found = group, true
			}
		}
		if index := slices.IndexFunc(forms, func(known *form) bool { return known.Widget == around }); index >= 0 {
			forms[index].fields = append(forms[index].fields, own)
		} else if found {
			forms = append(forms, &form{Widget: around, fields: []*control{own}})
		}
	}
	return slices.DeleteFunc(forms, func(own *form) bool {
		button, hasButton := own.buttonAmong(buttons)
		if index := slices.IndexFunc(s.controls, func(usable *control) bool { return usable.Widget == button }); hasButton && index >= 0 {
			own.submit = s.controls[index]
		}
		typed := slices.DeleteFunc(slices.Clone(own.fields), func(field *control) bool { return !isField(field.Node) })
		if len(typed) == 0 || hasButton && s.shuns(button) {
			return true
		}
		own.key = fieldName(typed[0]) + " " + dataPattern.ReplaceAllString(button.Name, "#")
		return !hasButton && (len(typed) < 2 || own.Tag != "form") || len(typed) == 1 && isSearch(typed[0].Node)
	})
}

// groupOf returns the nearest widget around a field that has one of the buttons after it.
func groupOf(field snapshot.Widget, buttons []snapshot.Widget) (snapshot.Widget, bool) {
	const furthest = 8
	around, found := field.Parent()
	for depth := 0; found && depth < furthest; depth++ {
		if slices.ContainsFunc(buttons, func(button snapshot.Widget) bool { return around.Contains(button) && field.Precedes(button) }) {
			return around, true
		}
		around, found = around.Parent()
	}
	return snapshot.Widget{}, false
}

// buttonAmong returns the button that is likeliest to send the form off: by its type and its name, and then the last.
func (f *form) buttonAmong(buttons []snapshot.Widget) (best snapshot.Widget, found bool) {
	best, highest := f.Widget, 1
	for _, button := range buttons {
		owner, rank := attribute(button.Node, "form"), 0
		if !f.Contains(button) && (owner == "" || owner != attribute(f.Node, "id")) {
			continue
		}
		if kind := inputType(button.Node); kind == "submit" || kind == "" && button.Tag == "button" && f.Tag == "form" {
			rank += 2
		}
		if submitPattern.MatchString(button.Name) {
			rank += 3
		}
		if rank >= highest {
			best, highest, found = button, rank, true
		}
	}
	return best, found
}

func (f *form) hasButton(buttons []snapshot.Widget) bool {
	_, found := f.buttonAmong(buttons)
	return found
}

func (s *scene) formOf(field *control) *form {
	for _, own := range s.forms {
		if slices.Contains(own.fields, field) {
			return own
		}
	}
	return nil
}

func isRequired(field *control) bool {
	_, isMarked := field.Attribute("required")
	return isMarked || attribute(field.Node, "aria-required") == "true" || strings.HasSuffix(field.Name, "*")
}
