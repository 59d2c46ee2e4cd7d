package explore

import (
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// remark is a text on screen, with the widget that holds it.
type remark struct {
	snapshot.Widget
	text string
	// isMarked says that the page shows it as an error.
	isMarked bool
}

var (
	errorClassPattern = regexp.MustCompile(`(?i)(^|[-_ ])(errors?|invalid|negative)($|[-_ ])`)
	complaintPattern  = regexp.MustCompile(`(?i)\b(error|invalid|valid|required|must|should|cannot|can't|too (short|long|small|large|weak)|at (least|most)|` +
		`already|taken|not match|n't match|incorrect|wrong|missing|not allowed|only|please (enter|choose|select|fill|accept)|failed)\b`)
)

// isFlagged reports whether a widget, or one of the nearest around it, is shown as wrong.
func isFlagged(widget snapshot.Widget) bool {
	for depth, found := 0, true; found && depth < 3 && widget.Tag != "form"; depth++ {
		// Angular marks a field that nobody has touched, too.
		if attribute(widget.Node, "aria-invalid") == "true" || errorClassPattern.MatchString(strings.ReplaceAll(attribute(widget.Node, "class"), "ng-invalid", "")) {
			return true
		}
		widget, found = widget.Parent()
	}
	return false
}

func remarksIn(tree *snapshot.Tree) (remarks []remark) {
	for _, widget := range tree.Widgets() {
		if widget.Tag != "label" && !widget.IsControl() && hasOwnText(widget.Node) {
			remarks = append(remarks, remark{widget, widget.Text(), isFlagged(widget)})
		}
	}
	return remarks
}

func hasOwnText(node *snapshot.Node) bool {
	return slices.ContainsFunc(node.Children, func(child *snapshot.Node) bool {
		return child.Role == snapshot.RoleText && strings.TrimSpace(child.Value) != ""
	})
}

// refusedIn returns the fields that the app would not take when their form was sent, each with what it said. It is empty if the form was accepted.
func (f *filling) refusedIn(made outcome, own *form) map[*control]string {
	refused := map[*control]string{}
	for _, field := range own.fields {
		if isFlagged(field.Widget) {
			refused[field] = ""
		}
	}
	flagged := slices.DeleteFunc(slices.Clone(own.fields), func(field *control) bool { return !isFlagged(field.Widget) })
	var general []string
	for _, said := range remarksIn(made.after.tree) {
		if f.said[said.text] || !said.isMarked && !complaintPattern.MatchString(said.text) {
			continue
		}
		meant := own.meantBy(said)
		if meant == nil {
			meant, general = flagged, append(general, said.text)
		}
		for _, field := range meant {
			refused[field] += said.text + "\n"
		}
	}
	if len(refused) > 0 {
		return refused
	}
	isUnmoved := made.verb == "click" && made.after.tree.Root.Text() == made.before.tree.Root.Text()
	for _, field := range own.fields {
		// The browser's own check says nothing that can be read, and puts the focus in the field.
		isStopped := isUnmoved && field.States.Has(snapshot.Focused) && field.Value == f.given[fieldName(field)]
		if isStopped || general != nil && f.given[fieldName(field)] != "" {
			refused[field] = strings.Join(general, "\n")
		}
	}
	return refused
}

// meantBy returns the field that a complaint names first, or else the one that it stands under.
func (f *form) meantBy(said remark) []*control {
	var named, above *control
	text := wordsOf(said.text)
	earliest, longest := len(text), 0
	for _, field := range f.fields {
		for _, name := range []string{field.Name, attribute(field.Node, "name")} {
			name = strings.Trim(wordsOf(name), " *:")
			if at := strings.Index(" "+text, " "+name); len(name) > 2 && at >= 0 && (at < earliest || at == earliest && len(name) > longest) {
				named, earliest, longest = field, at, len(name)
			}
		}
		if f.Contains(said.Widget) && field.Precedes(said.Widget) {
			above = field
		}
	}
	switch {
	case above != nil && (isFlagged(above.Widget) || named == nil && (f.submit == nil || said.Precedes(f.submit.Widget))):
		return []*control{above}
	case named != nil:
		return []*control{named}
	}
	return nil
}
