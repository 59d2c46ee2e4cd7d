package explore

import (
	"hash/fnv"
	"net/url"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// scene is what the app shows, as a strategy sees it.
type scene struct {
	tree *snapshot.Tree
	// screen names the page, the dialog or the activity.
	screen string
	// controls are the usable ones. Those that turn out to be covered are dropped.
	controls []*control
	// veiled are those under a backdrop, and front is that backdrop.
	veiled []*control
	front  snapshot.Widget
	// signature is the same for scenes with the same screen and controls.
	signature uint64
	// shunned are the widgets that must not be touched: the avoided ones, and the ways out of the app.
	shunned gen.Shunned
	// listeners holds the page's by the handle of their widget, with those of the whole page under 0. It is nil where the device cannot tell.
	listeners map[int64][]mapper.Listener
	// isSignedOut says that the login is lost. Nothing of such a scene is used.
	isOutside, isSignedOut bool
	forms                  []*form
}

// control is something that a user can operate. One with no widget is the device's own, such as Back.
type control struct {
	snapshot.Widget
	// key is the same for the same control in any run, and for the like controls of a list's rows.
	// kind is the same for controls that are built alike, whatever they are called.
	key, kind, label string
	// identity is the key without the page, and so is the same for a control that many pages have.
	identity string
	// isShared says that it does the same on any page, as a link or a part of the navigation does.
	isShared bool
	// verb is set for a control with no widget.
	verb string
	// isFresh says that the last event that changed the controls brought it.
	isFresh bool
	// since is the event from which on it has been on screen.
	since int
}

var pointerEvents = []string{"click", "dblclick", "mousedown", "mouseup", "pointerdown", "pointerup", "contextmenu"}

func (e *Exploration) read(tree *snapshot.Tree, listeners []mapper.Listener) *scene {
	s := &scene{tree: tree, isOutside: tree.URL != "" && tree.URL != "about:blank" && !e.session.Inside(tree.URL)}
	if e.hasListeners {
		s.listeners = map[int64][]mapper.Listener{}
	}
	for _, listener := range listeners {
		s.listeners[listener.Handle] = append(s.listeners[listener.Handle], listener)
	}
	widgets := tree.Widgets()
	s.screen, s.shunned = e.namer.screen(tree, widgets), e.Spec.Avoided(tree)
	s.isSignedOut = e.Verifier.Login().IsLost(tree)
	if tree.Dialog != "" {
		label := e.namer.steady(tree.Dialog)
		for _, verb := range []string{"accept", "dismiss"} {
			key := verb + " " + label
			s.controls = append(s.controls, &control{key: key, identity: key, kind: verb, label: verb, verb: verb})
		}
	} else if !s.isOutside && !s.isSignedOut {
		e.findControls(s, widgets)
		s.forms = findForms(s, widgets)
	}
	hash := fnv.New64a()
	for _, key := range append(s.keys(), s.screen) {
		hash.Write([]byte(key + "\x00"))
	}
	s.signature = hash.Sum64()
	return s
}

func (s *scene) keys() []string {
	keys := make([]string, len(s.controls))
	for index, own := range s.controls {
		keys[index] = own.key
	}
	slices.Sort(keys)
	return slices.Compact(keys)
}

func (e *Exploration) findControls(s *scene, widgets []snapshot.Widget) {
	var found []snapshot.Widget
	for _, widget := range widgets {
		switch {
		case e.leadsOut(widget, s.tree.URL):
			s.shunned = append(s.shunned, widget)
		case !s.isControl(widget) || widget.States.Has(snapshot.Disabled):
		case e.spares(widget, widgets) || len(e.exits) > 0 && e.exits[e.namer.control(widget, s.tree).identity]:
			s.shunned = append(s.shunned, widget)
		default:
			found = append(found, widget)
		}
	}
	// A second copy of the list keeps a lone control from counting as in front.
	front := snapshot.InFront(slices.Concat(found, found))
	front = front[:len(front)/2]
	for index, widget := range front {
		// A widget that has no role and holds controls only listens for them.
		delegates := !hasControlRole(widget.Node) && !isScrollable(widget.Node) && index+1 < len(front) && widget.Contains(front[index+1])
		if !delegates && !s.shuns(widget) {
			s.controls = append(s.controls, e.namer.control(widget, s.tree))
		}
	}
}

func hasControlRole(node *snapshot.Node) bool {
	return node.IsControl() || node.Role == "option" && node.Tag != "option" || isEditable(node)
}

func isEditable(node *snapshot.Node) bool {
	value, has := node.Attribute("contenteditable")
	return has && value != "false"
}

func isScrollable(node *snapshot.Node) bool { return attribute(node, "scrollable") == "true" }

var attribute = locate.Attribute

func (s *scene) isControl(widget snapshot.Widget) bool {
	switch {
	case hasControlRole(widget.Node):
		return true
	case widget.Tag == "html" || widget.Tag == "body" || widget.Tag == "option":
		return false
	}
	_, hasHandler := widget.Attribute("onclick")
	return hasHandler || s.hears(widget.Handle, pointerEvents...) && widget.Handle != 0 || isScrollable(widget.Node) ||
		attribute(widget.Node, "clickable") == "true" || attribute(widget.Node, "draggable") == "true" || attribute(widget.Node, "tabindex") == "0" ||
		s.listeners == nil && !strings.HasPrefix(s.tree.URL, "http") && (widget.Role == "listitem" || widget.Role == "cell" || widget.Role == "columnheader")
}

// hears reports whether a widget itself has a listener for one of the events.
func (s *scene) hears(handle int64, events ...string) bool {
	return slices.ContainsFunc(s.listeners[handle], func(listener mapper.Listener) bool { return slices.Contains(events, listener.Event) })
}

var addressAttributes = map[string]string{"a": "href", "area": "href", "form": "action", "iframe": "src", "button": "formaction", "input": "formaction"}

// leadsOut reports whether a widget is a link, a form or a frame of another site, or starts another program.
func (e *Exploration) leadsOut(widget snapshot.Widget, page string) bool {
	address := attribute(widget.Node, addressAttributes[widget.Tag])
	if address == "" || address[0] == '#' {
		return false
	}
	base, err := url.Parse(page)
	if err != nil {
		return false
	}
	there, err := base.Parse(strings.TrimSpace(address))
	return err == nil && !slices.Contains([]string{"javascript", "about", "blob", "data"}, there.Scheme) && !e.session.Inside(there.String())
}

// shuns reports whether using a widget might touch one that must be left alone. Scrolling past one does not.
func (s *scene) shuns(widget snapshot.Widget) bool {
	return s.shunned.Cover(widget) || s.shunned.Near(widget) && !isScrollable(widget.Node)
}

// controlAround returns the innermost control that a widget is, lies in, or is the label of.
func (s *scene) controlAround(widget snapshot.Widget) (around *control) {
	for _, own := range s.controls {
		if own.Node != nil && (own.Contains(widget) || gen.Labels(widget, own.Widget)) {
			around = own
		}
	}
	return around
}

// language is the one that the page says it is in, or "".
func (s *scene) language() string {
	if s.tree.Root == nil {
		return ""
	}
	return attribute(s.tree.Root, "lang")
}
