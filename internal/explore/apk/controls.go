package apk

import (
	"maps"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/explore/reach"
)

// controls are the views that take input, and the methods that it goes to.
type controls struct {
	program *program
	// linked holds the listeners of each control, by the name of its vertex.
	linked map[string][]*method
	// screens holds the activity of each view, or "" if it is on several.
	screens map[string]string
	// listeners are all that are set on something, even if it is not known on what.
	listeners  map[*method]bool
	activities []string
}

func findControls(code *program, views *resources, known *facts) (*controls, error) {
	c := &controls{program: code, linked: map[string][]*method{}, screens: map[string]string{}, listeners: map[*method]bool{}}
	for _, name := range slices.Sorted(maps.Keys(code.components)) {
		if code.components[name] == reach.Screens {
			c.activities = append(c.activities, name)
		}
	}
	met := map[use]bool{}
	for _, used := range known.uses {
		if met[used] {
			continue
		}
		met[used] = true
		found, err := views.views(used.resource)
		if err != nil {
			return nil, err
		}
		hosts := c.hosts(used.class)
		for _, v := range found {
			c.addView(v, used.class, hosts)
		}
	}
	for _, setter := range known.calls {
		listeners := c.listenersSetBy(setter)
		for _, m := range listeners {
			c.listeners[m] = true
		}
		for _, v := range setter.receiver.all() {
			if v.kind == viewValue && len(listeners) > 0 {
				c.link(views.controlName(v.number), listeners)
			}
		}
	}
	return c, nil
}

func (c *controls) link(name string, listeners []*method) {
	if c.program.spend(len(name) + 8*len(listeners)) {
		c.linked[name] = append(c.linked[name], listeners...)
	}
}

// hosts returns the activities that a class is, is a base of, or is nested in.
func (c *controls) hosts(name string) []string {
	for {
		hosts := slices.DeleteFunc(c.program.family(name), func(name string) bool { return c.program.components[name] != reach.Screens })
		outer := strings.LastIndex(name, "$")
		if len(hosts) > 0 || outer < 0 || !c.program.spend(len(name)) {
			return hosts
		}
		name = name[:outer]
	}
}

// addView adds a view of a layout or a menu that a class uses.
func (c *controls) addView(v view, user string, hosts []string) {
	if screen, seen := c.screens[v.name]; len(hosts) != 1 || seen && screen != hosts[0] {
		c.screens[v.name] = ""
	} else {
		c.screens[v.name] = hosts[0]
	}
	if !v.usable {
		return
	}
	parameter := "android.view.View"
	if v.inMenu {
		parameter = "android.view.MenuItem"
	}
	var listeners []*method
	switch {
	case v.onClick != "":
		// Android looks in the activity, which is not known for the layout of a fragment or a binding.
		if len(hosts) == 0 {
			hosts = c.activities
		}
		listeners = c.named(hosts, parameter, v.onClick)
	case v.inMenu:
		listeners = c.named(append([]string{user}, hosts...), parameter, "onOptionsItemSelected", "onContextItemSelected", "onMenuItemClick", "onMenuItemSelected")
	}
	c.link(v.name, listeners)
}

func (c *controls) named(classes []string, parameter string, names ...string) (found []*method) {
	if !c.program.spend(len(classes)) {
		return nil
	}
	for _, name := range classes {
		found = append(found, c.program.offered(name, func(m *method) bool { return m.List == parameter && slices.Contains(names, m.Name) })...)
	}
	return found
}

// listenersSetBy returns the methods that a call such as setOnClickListener or addTextChangedListener registers.
func (c *controls) listenersSetBy(setter *call) (found []*method) {
	name := setter.Method.Name
	sets := strings.HasPrefix(name, "setOn") || strings.HasPrefix(name, "add")
	if !sets || !strings.HasSuffix(name, "Listener") || len(setter.arguments) != 1 {
		return nil
	}
	for _, listener := range setter.arguments[0].all() {
		for _, class := range c.program.classesOf(listener) {
			found = append(found, c.callbacks(class, setter.Method.Parameters[0])...)
		}
	}
	return found
}

// classesOf returns the app's classes that a value may be an object of.
func (p *program) classesOf(v value) []string {
	switch v.kind {
	case objectValue:
		return []string{v.class}
	case thisValue:
		return p.family(v.class)
	}
	return nil
}

// irregularCallbacks are the methods of Android's listeners that do not follow from the name, as onClick does from OnClickListener.
var irregularCallbacks = map[string][]string{
	"TextWatcher":               {"beforeTextChanged", "onTextChanged", "afterTextChanged"},
	"OnItemSelectedListener":    {"onItemSelected", "onNothingSelected"},
	"OnSeekBarChangeListener":   {"onProgressChanged", "onStartTrackingTouch", "onStopTrackingTouch"},
	"OnRatingBarChangeListener": {"onRatingChanged"},
	"OnQueryTextListener":       {"onQueryTextChange", "onQueryTextSubmit"},
	"OnScrollListener":          {"onScroll", "onScrollStateChanged"},
}

// callbacks returns the methods by which a class implements a listener.
func (c *controls) callbacks(name, listener string) []*method {
	p := c.program
	var found []*method
	if declared := p.classes[listener]; declared != nil {
		found = p.offered(name, func(m *method) bool { return p.declares(declared, m.Reference) >= 0 })
	} else {
		// Android's interfaces are not in the APK.
		nested := strings.LastIndexAny(listener, ".$")
		simple := listener[nested+1:]
		stem := "on" + strings.TrimSuffix(strings.TrimPrefix(simple, "On"), "Listener")
		names := append([]string{stem, stem + "d"}, irregularCallbacks[simple]...)
		found = p.offered(name, func(m *method) bool { return slices.Contains(names, m.Name) })
		// The first parameter tells View.OnClickListener's onClick from DialogInterface.OnClickListener's.
		foreign := func(m *method) bool { return len(m.Parameters) == 0 || m.Parameters[0] != listener[:max(nested, 0)] }
		if fitting := slices.DeleteFunc(slices.Clone(found), foreign); len(fitting) > 0 {
			found = fitting
		}
	}
	// An anonymous class may extend a library's listener, which calls it by another name.
	if len(found) == 0 && isAnonymous(name) {
		return p.offered(name, func(*method) bool { return true })
	}
	return found
}

func isAnonymous(name string) bool {
	rest := strings.TrimRight(name, "0123456789")
	return rest != name && strings.HasSuffix(rest, "$")
}
