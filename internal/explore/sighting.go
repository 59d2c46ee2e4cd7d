package explore

import (
	"slices"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
)

// Sighting is what the app showed at its launch, or after an event.
type Sighting struct {
	Tree     *snapshot.Tree
	Controls []Control
	// Used is the key of the control that the event used in its usual way, or empty. Text is what it typed, and Fits says that this suits the field.
	Used, Text string
	Fits       bool
	// Verb is that of any event on a control, and Target that control in the tree before.
	Verb   string
	Target snapshot.Widget
	// Strays says that the event left the app, tried to, or ended it or its login.
	Strays bool
	// Exits are the keys of the controls that have turned out to sign out.
	Exits []string
}

// Control is a usable widget.
type Control struct {
	snapshot.Widget
	// Key is the same for the same control in any tree, and for the like controls of a list's rows. Kind is the same for those that are built alike.
	Key, Kind string
	// IsAlone says that no form has another field beside it.
	IsAlone bool
}

// IsGone reports whether a tree shows nothing of the app.
func IsGone(tree *snapshot.Tree) bool {
	return tree.Dialog == "" && (tree.Root == nil || len(tree.Root.Children) == 0)
}

func (e *Exploration) tell(s *scene, made move, text string, exits []string) {
	if e.Watch == nil {
		return
	}
	seen := Sighting{
		Tree: s.tree, Text: text, Fits: made.variant == fitting || made.variant == submitted, Exits: exits,
		Strays: s.isOutside || s.isSignedOut || IsGone(s.tree) || e.session.HasEnded() || e.session.WasFenced(),
	}
	if made.isHit {
		seen.Verb, seen.Target = made.verb, made.Widget
	}
	if made.isHit && (made.verb == "click" || made.verb == "fill" || made.verb == "select") {
		seen.Used = made.key
	}
	for _, own := range s.controls {
		if own.Node != nil && !isScrollable(own.Node) {
			seen.Controls = append(seen.Controls, Control{own.Widget, own.key, own.kind, isField(own.Node) && !hasFieldBeside(s, own)})
		}
	}
	e.Watch(seen)
}

func hasFieldBeside(s *scene, own *control) bool {
	around, inForm := gen.FormOf(own.Widget)
	return inForm && slices.ContainsFunc(s.controls, func(other *control) bool {
		return other != own && other.Node != nil && isField(other.Node) && around.Contains(other.Widget)
	})
}
