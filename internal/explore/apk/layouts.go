package apk

import (
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/internal/explore/apk/resource"
)

// resources reads layouts and menus as they are asked for, so those that only libraries use are never read.
type resources struct {
	*budget
	entries *archive
	table   resource.Table
	// byName is by the type and the name as the class R spells it.
	byName map[[2]string]uint32
	files  map[string][]resource.Element
}

// view is an element of a layout or of a menu.
type view struct {
	// name is that of its vertex.
	name, onClick string
	// usable says that it takes input even if no listener is found.
	usable, inMenu bool
}

// androidIDs are those of android.R.id that apps give their own controls. The APK does not hold their names.
var androidIDs = map[uint32]string{
	0x01020001: "checkbox", 0x01020002: "content", 0x01020003: "edit", 0x01020004: "empty", 0x01020006: "icon", 0x01020009: "input",
	0x0102000a: "list", 0x01020014: "text1", 0x01020015: "text2", 0x01020016: "title", 0x01020017: "toggle",
	0x01020019: "button1", 0x0102001a: "button2", 0x0102001b: "button3", 0x0102002c: "home",
}

var usableEndings = strings.Fields(`Button EditText AutoCompleteTextView CheckBox CheckedTextView Switch SwitchCompat SwitchMaterial Chip
	Spinner SeekBar RatingBar Slider Picker SearchView ListView GridView RecyclerView`)

func readResources(entries *archive, work *budget) (*resources, error) {
	r := &resources{budget: work, entries: entries, byName: map[[2]string]uint32{}, files: map[string][]resource.Element{}}
	if !entries.has("resources.arsc") {
		return r, nil
	}
	var err error
	r.table, err = parseEntry(entries, "resources.arsc", resource.ParseTable)
	for id, entry := range r.table {
		if work.spend(len(entry.Name)) {
			key := [2]string{entry.Type, strings.ReplaceAll(entry.Name, ".", "_")}
			r.byName[key] = max(r.byName[key], id)
		}
	}
	return r, err
}

func (r *resources) typeOf(id uint32) string {
	if entry := r.table[id]; entry != nil {
		return entry.Type
	}
	if androidIDs[id] != "" {
		return "id"
	}
	return ""
}

// controlName returns the name of the vertex for the view with an id.
func (r *resources) controlName(id uint32) string {
	if entry := r.table[id]; entry != nil {
		return "id/" + entry.Name
	}
	if name, known := androidIDs[id]; known {
		return "id/" + name
	}
	return fmt.Sprintf("id/%#08x", id)
}

// text returns an attribute's string, which may be a resource.
func (r *resources) text(attribute resource.Value) string {
	if entry := r.table[attribute.Reference]; entry != nil && len(entry.Values) > 0 {
		return entry.Values[0].Text
	}
	return attribute.Text
}

// inclusion is a layout, and the id that an <include> gives its root.
type inclusion struct{ layout, rootID uint32 }

// views returns those of a layout or a menu in all its configurations, with those of the layouts that it includes.
func (r *resources) views(id uint32) (found []view, err error) {
	met := map[inclusion]bool{}
	for queue := []inclusion{{layout: id}}; len(queue) > 0; queue = queue[1:] {
		next, entry := queue[0], r.table[queue[0].layout]
		if entry == nil || met[next] || entry.Type != "layout" && entry.Type != "menu" || !r.spend(8*len(entry.Values)) {
			continue
		}
		met[next] = true
		for _, file := range entry.Values {
			if file.Text == "" {
				queue = append(queue, inclusion{file.Reference, next.rootID})
				continue
			}
			elements, err := r.parse(file.Text)
			if err != nil {
				return nil, err
			}
			for i := 0; i < len(elements) && r.spend(100+len(entry.Name)); i++ {
				element, viewID := elements[i], elements[i].Android[idAttribute].Reference
				if i == 0 && next.rootID != 0 {
					viewID = next.rootID
				}
				switch element.Name {
				case "include":
					queue = append(queue, inclusion{element.Plain["layout"].Reference, viewID})
				case "ViewStub":
					queue = append(queue, inclusion{layout: element.Android[layoutAttribute].Reference})
				default:
					found = append(found, r.newView(entry, i, element, viewID))
				}
			}
		}
	}
	return found, nil
}

func (r *resources) parse(path string) (elements []resource.Element, err error) {
	if r.files[path] == nil {
		r.files[path], err = parseEntry(r.entries, path, resource.ParseXML)
	}
	return r.files[path], err
}

func (r *resources) newView(in *resource.Entry, index int, element resource.Element, id uint32) view {
	v := view{onClick: r.text(element.Android[onClickAttribute]), inMenu: in.Type == "menu" && element.Name == "item"}
	if id == 0 {
		v.name, v.usable = fmt.Sprintf("%s/%s#%d", in.Type, in.Name, index), v.onClick != ""
		return v
	}
	v.name = r.controlName(id)
	r.spend(len(v.name))
	v.usable = v.inMenu || v.onClick != "" || element.Android[clickableAttribute].Number != 0 ||
		slices.ContainsFunc(usableEndings, func(ending string) bool { return strings.HasSuffix(element.Name, ending) })
	return v
}
