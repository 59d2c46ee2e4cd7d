package spec

import (
	"cmp"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// app is an app line. Its name is empty in a spec that does not name its one app.
type app struct {
	named
	value *expression
}

// placement is the app that a widget, a screen or a verb is in.
type placement struct {
	// written is the name after "in", or empty. name is the app's once it is resolved.
	written fragment
	name    string
}

// optionalName splits off the "NAME =" that a line may start with.
func (l *loader) optionalName(rest fragment) (name, value fragment, valid bool) {
	name, right := rest.name()
	if name.text != "" && strings.HasPrefix(right.text, "=") && !strings.HasPrefix(right.text, "==") {
		return name, right.after(1), l.validName(name)
	}
	return rest.slice(0, 0), rest, true
}

func (l *loader) parseApp(rest fragment) {
	name, rest, valid := l.optionalName(rest)
	if !valid {
		return
	}
	index := slices.IndexFunc(l.spec.apps, func(earlier *app) bool { return earlier.name == name.text })
	if index < 0 {
		if len(l.spec.apps) > 0 && (name.text == "" || l.spec.apps[0].name == "") {
			l.fail(name, `where there are several apps, each needs a name, as in: app alice = "chat.html"; there is another at %s`, l.spec.apps[0].at.place())
			return
		}
		index, l.spec.apps = len(l.spec.apps), append(l.spec.apps, &app{named: named{name.text, name}})
	}
	l.spec.notes.mention(name, l.spec.apps[index].at, nil)
	l.override(&l.spec.apps[index].value, l.expression(rest), strings.TrimSpace("app "+name.text))
}

var placementPattern = regexp.MustCompile(`(?:^|\s)in\s+([\pL_][\pL\p{Nd}_]*)$`)

// placed splits off the "in NAME" that a line may end in.
func (l *loader) placed(source fragment) (fragment, *placement) {
	in := &placement{}
	if match := placementPattern.FindStringSubmatchIndex(source.text); match != nil {
		source, in.written = source.slice(0, match[0]), source.after(match[2])
	}
	l.placements = append(l.placements, in)
	return source, in
}

// placeAll resolves every "in". What has none is in the first app, and a part is where its parent is.
func (l *loader) placeAll() {
	names := l.spec.AppNames()
	for _, in := range l.placements {
		in.name = in.written.text
		if index := slices.IndexFunc(l.spec.apps, func(line *app) bool { return line.name == in.name }); index >= 0 {
			l.spec.notes.mention(in.written, l.spec.apps[index].at, nil)
		}
		switch {
		case in.name == "" && names != nil:
			in.name = names[0]
		case in.name != "" && !slices.Contains(names, in.name) && !l.spec.incomplete:
			hint := snapshot.DidYouMean(in.name, names)
			if names == nil {
				hint = `; name one as in: app ` + in.name + ` = "chat.html"`
			}
			l.fail(in.written, "there is no app called %s%s", in.name, hint)
		}
	}
	for _, declared := range l.spec.widgets {
		if declared.parent == nil {
			continue
		}
		if declared.in.written.text != "" && declared.in.name != declared.parent.in.name {
			l.fail(declared.in.written, "a part is in the app of its parent, and %s is in %s", declared.parent.path, declared.parent.in.name)
		}
		declared.in = declared.parent.in
	}
}

// AppNames returns the names of the apps, or nil if the spec does not name them.
func (s *Spec) AppNames() []string {
	var names []string
	for _, declared := range s.apps {
		if declared.name != "" {
			names = append(names, declared.name)
		}
	}
	return names
}

// App is the value of an app line.
type App struct {
	// Name is empty in a spec that does not name its one app.
	Name, Address string
	// Folder is what a path in the address is relative to.
	Folder string
}

// Apps evaluates the app lines.
func (m *Model) Apps() ([]App, error) {
	var apps []App
	for _, declared := range m.spec.apps {
		value, err := m.setting(declared.value)
		if err != nil {
			return nil, err
		}
		apps = append(apps, App{declared.name, toText(value), declared.value.source.resolvePath(".")})
	}
	return apps, nil
}

// appOf returns the app that a do line goes to: the one it names, else that of its widget, else
// that of the line before it, else the first. It is empty where only a run can tell which widget it is.
func appOf(deeds []*deed, index int) string {
	for ; ; index-- {
		switch own := deeds[index]; {
		case own.in.written.text != "":
			return own.in.name
		case len(own.touches) > 0 && own.touches[0] == nil:
			return ""
		case len(own.touches) > 0:
			return own.touches[0].in.name
		case index == 0:
			return own.in.name
		}
	}
}

func (a *analyzer) checkPlacement(deed *deed) {
	for _, touched := range deed.touches {
		switch first := deed.touches[0]; {
		case touched == nil:
		case deed.in.written.text != "" && touched.in.name != deed.in.name && touched != a.spec.names["page"]:
			a.report(deed.in.written, "%s is in %s; only a verb with no widget needs in", touched.path, touched.in.name)
		case first != nil && touched.in.name != first.in.name:
			a.report(deed.at, "%s and %s are in different apps, and one %s cannot reach both", first.path, touched.path, deed.verb.Name)
		}
	}
}

// AppOf returns the app that an input with that App goes to: the first where it names none, and "" in a spec that names no apps.
func (s *Spec) AppOf(name string) string {
	if names := s.AppNames(); names != nil {
		return cmp.Or(name, names[0])
	}
	return ""
}
