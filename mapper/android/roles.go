package android

import (
	"slices"
	"strings"
)

// classRoles gives a role by the end of a class's name, which subclasses such as
// AppCompatButton and MaterialSwitch keep. The first that fits counts.
var classRoles = []struct{ role, suffixes string }{
	{"searchbox", "SearchAutoComplete"},
	{"textbox", "EditText AutoCompleteTextView"},
	{"radio", "RadioButton"},
	{"switch", "Switch SwitchCompat SwitchMaterial ToggleButton"},
	{"checkbox", "CheckBox CompoundButton"},
	{"button", "Button Chip"},
	{"combobox", "Spinner"},
	{"slider", "SeekBar RatingBar Slider"},
	{"progressbar", "ProgressBar ProgressIndicator"},
	{"spinbutton", "NumberPicker"},
	{"radiogroup", "RadioGroup"},
	{"tablist", "TabLayout TabWidget"},
	{"tab", "$Tab TabView"},
	{"toolbar", "Toolbar"},
	{"navigation", "NavigationView NavigationRailView"},
	{"list", "ListView RecyclerView GridView"},
	{"menuitem", ".MenuItem"},
	{"dialog", ".Dialog .AlertDialog"},
	{"document", "WebView"},
	{"alert", ".Toast"},
	{"img", "ImageView .Image"},
}

func classRole(class string) string {
	for _, entry := range classRoles {
		for suffix := range strings.FieldsSeq(entry.suffixes) {
			if strings.HasSuffix(class, suffix) {
				return entry.role
			}
		}
	}
	return ""
}

// markedRole finds the role of a Compose control, which an empty child carries as its class.
func (v *view) markedRole() string {
	for _, child := range v.children {
		if child.isMarker() {
			return classRole(child.class)
		}
	}
	return ""
}

func (v *view) isMarker() bool {
	return v.parent != nil && v.parent.acts() && v.parent.class == "android.view.View" &&
		len(v.children) == 0 && !v.acts() && v.text() == "" && v.attributes["content-desc"] == "" && v.id() == "" &&
		slices.Contains([]string{"button", "checkbox", "radio", "switch", "combobox"}, classRole(v.class))
}

// acts reports whether the view takes taps itself.
func (v *view) acts() bool { return v.is("clickable") || v.is("checkable") }

// holds reports whether a view under v passes the test.
func (v *view) holds(test func(*view) bool) bool {
	return slices.ContainsFunc(v.children, func(child *view) bool { return test(child) || child.holds(test) })
}

// itemRoles gives the role of a container's children.
var itemRoles = map[string]string{"list": "listitem", "listbox": "option", "menu": "menuitem", "tablist": "tab"}

// role needs the parent's role.
func (v *view) role() string {
	role, item := classRole(v.class), ""
	if v.parent != nil {
		item = itemRoles[v.parent.node.Role]
	}
	switch {
	case v.isMarker():
		return "generic"
	case role == "textbox" && v.id() == "search_src_text":
		return "searchbox"
	case role == "list":
		return v.listRole()
	case role == "img" && v.acts():
	case role == "button" && v.is("checkable") && strings.HasSuffix(v.class, "Chip"):
		return "checkbox"
	case role != "":
		return role
	}
	switch marked := v.markedRole(); {
	case marked != "":
		return marked
	case v.attributes["input-type"] != "" && v.attributes["input-type"] != "0" && v.is("focusable") && len(v.children) == 0:
		return "textbox"
	case item == "tab" && strings.HasSuffix(v.parent.class, "TabLayout") && len(v.parent.children) == 1 && len(v.children) > 1:
		return "tablist" // The strip that holds the tabs.
	case item != "":
		return item
	case v.is("checkable"):
		return "checkbox"
	case v.is("clickable") && !v.is("scrollable") && !v.holds((*view).acts):
		return "button"
	case v.is("heading") || v.id() == "alertTitle":
		return "heading"
	case v.attributes["live-region"] == "1":
		return "status"
	case v.attributes["live-region"] == "2":
		return "alert"
	case v.attributes["content-desc"] != "" && len(v.children) > 0:
		return "group"
	}
	return "generic"
}

// listRole tells a list of choices and a pop-up menu from a plain list.
func (v *view) listRole() string {
	switch {
	case slices.ContainsFunc(v.children, func(child *view) bool { return strings.HasSuffix(child.class, "CheckedTextView") }):
		return "listbox"
	case !v.window.isPopup():
		return "list"
	case v.holds(func(inner *view) bool { return inner.id() == "title" }):
		return "menu"
	}
	return "listbox"
}

// floats reports whether a window stands clear of the screen's corner, as an activity does not.
func (v *view) floats() bool { return v.box.Min.X > 0 && v.box.Min.Y > 0 }

// isPopup reports whether a window is a drop-down or a menu: one that floats, and holds a list alone.
func (v *view) isPopup() bool {
	inner := v
	for classRole(inner.class) != "list" && len(inner.children) == 1 && inner.attributes["resource-id"] != "android:id/content" {
		inner = inner.children[0]
	}
	return classRole(inner.class) == "list" && v.box.Min.Y > 0
}

// isDialog reports whether a window is a dialog. Unlike a tooltip, a dialog has a content view.
func (v *view) isDialog() bool {
	return v.holds(func(inner *view) bool {
		id := inner.attributes["resource-id"]
		return id == "android:id/content" && v.floats() || inner.id() == "parentPanel" || inner.id() == "design_bottom_sheet"
	})
}
