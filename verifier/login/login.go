// Package login tells from what an app shows whether its user is still signed in, and which widgets would change that.
package login

import (
	"net/url"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/snapshot/locate"
)

// Door is the page on which a setup typed a password. The zero value stands for none.
type Door struct {
	Tree *snapshot.Tree
	// Typed are the texts that the setup typed, there or elsewhere.
	Typed []string
}

// Login is a user's being signed in. A nil one stands for an app that has none, and is never lost.
type Login struct {
	door Door
	// frame are the controls that a signed-in user is expected to see on each page.
	frame []string
	// doorPath is that of the door, unless the app begins there too.
	doorPath string
}

// Begin returns the login of an app that has started, or nil if it offers to sign in.
func Begin(start *snapshot.Tree, door Door) *Login {
	made := &Login{door: door, frame: frameOf(start)}
	if door.Tree != nil && pathOf(door.Tree.URL) != pathOf(start.URL) {
		made.doorPath = pathOf(door.Tree.URL)
	}
	if IsAsked(start) || slices.ContainsFunc(start.Widgets(), signsIn) && !slices.ContainsFunc(start.Widgets(), SignsOut) {
		return nil
	}
	return made
}

var (
	signInPattern = regexp.MustCompile(`(?i)^\W*((sign|log)[ -]?(in|on)( again| with .*| to .*)?|(sign|log) back in|` +
		`anmelden|einloggen|se connecter|connexion|iniciar sesión|entrar|accedi|inloggen|войти|登录|ログイン)\W*$`)
	signOutPattern = regexp.MustCompile(`(?i)\b(sign|log)[ -]?(me )?(out|off)\b|\bend (all |my )?sessions?\b|` +
		`abmelden|ausloggen|déconne|cerrar sesión|^sair$|^esci$|uitloggen|выйти|выход|退出登录|注销|ログアウト`)
	// exitPattern finds the same in an address or an id.
	exitPattern      = regexp.MustCompile(`(?i)(^|[^a-z])(sign|log)[-_]?(out|off)($|[^a-z])`)
	signedOutPattern = regexp.MustCompile(`(?i)\b(been|are|were|successfully) (now )?(signed|logged) out\b|\bsession (has )?(expired|ended)\b`)

	lockPattern = regexp.MustCompile(`(?i)\b(delete|deactivate|disable|remove) (my |your )?(own )?(account|profile)\b|\bclose (my|your) account\b|` +
		`\b(change|update|reset|set|save) (my |your |new )?password\b`)
	ownPasswordPattern = regexp.MustCompile(`(?i)(\b|_)(new|current|old)`)
)

func isPressed(widget snapshot.Widget) bool {
	return widget.Role == "button" || widget.Role == "link" || widget.Role == "menuitem" || widget.Tag == "a"
}

func signsIn(widget snapshot.Widget) bool {
	around, _ := widget.Parent()
	return isPressed(widget) && signInPattern.MatchString(widget.Name) && (around.Node == nil || around.Role != "columnheader")
}

// IsExit reports whether an address is plainly one that signs out.
func IsExit(address string) bool { return exitPattern.MatchString(pathOf(address)) }

// SignsOut reports whether a widget plainly signs out: by its name, its id or its address.
func SignsOut(widget snapshot.Widget) bool {
	const longest = 40
	name := widget.Name
	if name == "" && len(widget.Children) <= 3 && !slices.ContainsFunc(widget.Children, func(child *snapshot.Node) bool { return len(child.Children) > 1 }) {
		name = widget.Text()
	}
	if len(name) <= longest && signOutPattern.MatchString(name) && widget.Role != "heading" && widget.Role != "paragraph" && widget.Role != "document" {
		return true
	}
	if around, inForm := gen.FormOf(widget); widget.Role == "button" && inForm && IsExit(locate.Attribute(around.Node, "action")) {
		return true
	}
	return isPressed(widget) && slices.ContainsFunc([]string{"id", "href", "formaction", "data-url"}, func(name string) bool { return IsExit(locate.Attribute(widget.Node, name)) })
}

// IsPassword reports whether a widget is a field for one.
func IsPassword(node *snapshot.Node) bool {
	return strings.EqualFold(locate.Attribute(node, "type"), "password") || locate.Attribute(node, "password") == "true"
}

// fieldsAround returns the fields of a widget's form, or of the page if it is in none: those for passwords, and the others.
func fieldsAround(widget snapshot.Widget, widgets []snapshot.Widget) (passwords, others []snapshot.Widget) {
	around, inForm := gen.FormOf(widget)
	for _, field := range widgets {
		switch {
		case inForm && !around.Contains(field):
		case IsPassword(field.Node):
			passwords = append(passwords, field)
		case field.States.Has(snapshot.Field):
			others = append(others, field)
		}
	}
	return passwords, others
}

// hasSignInFields reports whether some form asks for one password and little else.
func hasSignInFields(widgets []snapshot.Widget) bool {
	return slices.ContainsFunc(widgets, func(widget snapshot.Widget) bool {
		if !IsPassword(widget.Node) || locate.Attribute(widget.Node, "autocomplete") == "new-password" {
			return false
		}
		passwords, others := fieldsAround(widget, widgets)
		return len(passwords) == 1 && len(others) <= 2
	})
}

// IsAsked reports whether a page is a form for signing in.
func IsAsked(tree *snapshot.Tree) bool {
	const fewest = 6
	widgets := tree.Widgets()
	return hasSignInFields(widgets) && !slices.ContainsFunc(widgets, SignsOut) && (slices.ContainsFunc(widgets, signsIn) || len(controlsOf(widgets)) <= fewest)
}

// IsShut reports whether a page shows nothing but what the door did.
func (d Door) IsShut(tree *snapshot.Tree) bool {
	if d.Tree == nil || !hasSignInFields(tree.Widgets()) {
		return false
	}
	known := controlsOf(d.Tree.Widgets())
	return !slices.ContainsFunc(controlsOf(tree.Widgets()), func(name string) bool { return !slices.Contains(known, name) })
}

// hasItsFields reports whether the door's fields are among some controls, as they are in a dialog that asks to sign in again.
func (d Door) hasItsFields(shown []string) bool {
	if d.Tree == nil {
		return false
	}
	fields := slices.DeleteFunc(d.Tree.Widgets(), func(widget snapshot.Widget) bool { return widget.Role != "textbox" })
	return len(fields) > 0 && !slices.ContainsFunc(controlsOf(fields), func(name string) bool { return !slices.Contains(shown, name) })
}

func controlsOf(widgets []snapshot.Widget) (names []string) {
	for _, widget := range widgets {
		if widget.IsControl() {
			names = append(names, widget.Role+" "+snapshot.WithoutDigits(widget.Name))
		}
	}
	return names
}

// frameOf returns the controls of a page's first bar, or all if it has none.
func frameOf(tree *snapshot.Tree) []string {
	widgets := tree.Widgets()
	for _, bar := range widgets {
		if bar.Role == "banner" || bar.Role == "navigation" {
			inner := controlsOf(slices.DeleteFunc(slices.Clone(widgets), func(widget snapshot.Widget) bool { return !bar.Contains(widget) }))
			if len(inner) > 0 {
				return inner
			}
		}
	}
	return controlsOf(widgets)
}

// pathOf returns an address's path, with the route in its fragment.
func pathOf(address string) string {
	parsed, err := url.Parse(address)
	if err != nil {
		return ""
	}
	route, _, _ := strings.Cut(parsed.Fragment, "?")
	return strings.TrimSuffix(parsed.Path+"#"+route, "#")
}

// IsLost reports whether a page is one for a user who is signed out: it has no way to sign out, and a way to sign in.
// A mere link that says so counts only once a control of the first page's bar is gone.
func (l *Login) IsLost(tree *snapshot.Tree) bool {
	if l == nil || tree == nil || tree.Root == nil || tree.Dialog != "" {
		return false
	}
	widgets := tree.Widgets()
	shown := controlsOf(widgets)
	gone := len(slices.DeleteFunc(slices.Clone(l.frame), func(name string) bool { return slices.Contains(shown, name) }))
	isBare := 3*gone >= 2*len(l.frame)
	isOffered := slices.ContainsFunc(widgets, func(widget snapshot.Widget) bool {
		return signsIn(widget) || l.doorPath != "" && widget.Role == "link" && pathOf(locate.Attribute(widget.Node, "href")) == l.doorPath
	})
	isAsked := hasSignInFields(widgets) && (l.door.IsShut(tree) || isOffered && l.door.hasItsFields(shown) || isBare && l.door.Tree == nil || l.doorPath != "" && pathOf(tree.URL) == l.doorPath)
	isLost := isAsked || isOffered && gone > 0 || isBare && signedOutPattern.MatchString(tree.Root.Text())
	return isLost && !slices.ContainsFunc(widgets, func(widget snapshot.Widget) bool { return isPressed(widget) && SignsOut(widget) })
}

// Locks reports whether using a widget may keep the user from ever signing in again: it ends the account, or changes its password or its name.
func (l *Login) Locks(widget snapshot.Widget, widgets []snapshot.Widget) bool {
	isOwnName := func(field snapshot.Widget) bool {
		return l.door.Tree != nil && field.Value != "" && field.States.Has(snapshot.Field) && slices.Contains(l.door.Typed, field.Value)
	}
	switch {
	case l == nil:
		return false
	case IsPassword(widget.Node):
		_, others := fieldsAround(widget, widgets)
		return len(others) == 0 || slices.ContainsFunc(others, isOwnName) || ownPasswordPattern.MatchString(widget.Name+" "+locate.Attribute(widget.Node, "name"))
	case widget.Role == "button" || widget.Role == "menuitem":
		return lockPattern.MatchString(widget.Name)
	}
	return isOwnName(widget)
}
