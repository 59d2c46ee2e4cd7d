package desktop

import (
	"slices"
	"strconv"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
	"github.com/guispec/guispec/snapshot"
)

func TestConformance(t *testing.T) {
	t.Parallel()
	devicetest.Run(t, open(t, program("fixture", "3")).device)
}

func TestGallery(t *testing.T) {
	t.Parallel()
	tour(t, "3")
}

// tour uses every verb on the gallery.
func tour(t *testing.T, gtk string) {
	d := open(t, program("gallery", gtk)).start()
	for _, test := range []struct {
		name string
		run  func(*driver)
	}{
		{"pointer", pointer}, {"menus", menus}, {"dialogs", dialogs}, {"windows", windows}, {"text", text},
		{"choices", choices}, {"scrolling", scrolling}, {"changes", changing},
	} {
		t.Run(test.name, func(t *testing.T) {
			d.TB = t
			defer func() {
				if t.Failed() {
					d.start()
				}
			}()
			test.run(d)
			d.wantCurrent()
		})
	}
	d.TB = t
}

func pointer(d *driver) {
	d.logs("button 1 x1", "click", `id "pad"`)
	d.logs("button 1 x1", "click", `id "pad"`)
	d.logs("button 1 x2", "doubleclick", `id "pad"`)
	d.logs("dropped parcel", "drag", `button "Source"`, `button "Target"`)
	d.logs("button 3 x1", "rightclick", `id "pad"`)
	d.logs("swiped left", "swipe", `id "pad"`, "left")
	for count := 1; count <= 3; count++ {
		d.logs("sprung "+strconv.Itoa(count), "click", `button "Spring"`)
	}
	d.refuses(`covered by button "Over"`, "click", `button "Under"`)
	d.logs("over", "click", `button "Over"`)
	d.logs("long", "longpress", `id "pad"`)
}

func menus(d *driver) {
	if len(d.all(`menuitem "New"`)) > 0 {
		d.Fatal("a closed menu shows its items")
	}
	d.do("click", `menuitem "File"`)
	d.wantCurrent()
	d.refuses("covered by an open menu", "click", `button "Source"`)
	d.logs("New", "click", `menuitem "New"`)
	d.do("click", `menuitem "File"`)
	d.do("click", `menuitem "Recent"`)
	d.logs("Notes", "click", `menuitem "Notes"`)
	d.do("click", `menuitem "File"`)
	d.do("press", "Escape")
	if len(d.all(`menuitem "New"`)) > 0 {
		d.Fatal("Escape left the menu open")
	}
	d.logs("New", "select", `menuitem "File"`, "New")
}

func dialogs(d *driver) {
	d.do("click", `button "Ask"`)
	if !d.find(`dialog "Question"`).States.Has(snapshot.Modal) || d.tree.Title != "Question" {
		d.Fatalf("no modal dialog is in front:\n%s", d.xml())
	}
	d.refuses(`behind dialog "Question"`, "click", `button "Work"`)
	d.logs("answered yes", "type", `textbox "Answer"`, "yes\n")
	if d.tree.Title != "Gallery" || len(d.all("dialog")) > 0 {
		d.Fatalf("the dialog has not gone:\n%s", d.xml())
	}
	d.logs("key F5", "press", "F5")
}

func windows(d *driver) {
	d.do("click", `button "Open"`)
	d.logs("over", "click", `button "Over"`)
	if d.tree.Title != "Gallery" {
		d.Fatalf("the title is %q after a click in the first window", d.tree.Title)
	}
	d.logs("answered no", "fill", `textbox "Answer"`, "no\n")
}

func text(d *driver) {
	const many = "αβγδεζηθικλμνξοπρστυφχψω ÄÖÜ€😀 e\u0301"
	for _, step := range []struct{ verb, text, want string }{
		{"type", "one\ntwo", "one\ntwo"}, {"type", "\tthree", "one\ntwo\tthree"}, {"fill", many, many}, {"fill", "\t<", "\t<"},
	} {
		d.do(step.verb, `textbox "Notes"`, step.text)
		if d.find(`textbox "Notes"`).Value != step.want {
			d.Fatalf("after %s %q the value is %q", step.verb, step.text, d.find(`textbox "Notes"`).Value)
		}
	}
	d.do("fill", `spinbutton "Amount"`, "42")
	if d.find(`spinbutton "Amount"`).Value != "42" {
		d.Fatalf("the amount is %q", d.find(`spinbutton "Amount"`).Value)
	}
	d.refuses("read-only", "type", `textbox "Fixed"`, "x")
	d.refuses("takes no text", "type", `button "Over"`, "x")
	d.logs("key k", "press", "Control+K")
	d.logs("key K", "press", "Control+Shift+K")
}

func choices(d *driver) {
	for _, colour := range []string{"Blue", "Green"} {
		d.logs(colour, "select", `combobox "Colour"`, colour)
		if d.find(`combobox "Colour"`).Value != colour {
			d.Fatalf("the value is not %s:\n%s", colour, d.xml())
		}
	}
	// The first click after a popup has closed is the one that GTK 4 is apt to lose.
	d.do("click", `tab "Two"`)
	if !d.find(`tab "Two"`).States.Has(snapshot.Selected) || len(d.all(`text "Page Two"`)) != 1 || len(d.all(`text "Page One"`)) > 0 {
		d.Fatalf("the second tab is not alone in front:\n%s", d.xml())
	}
	for _, want := range []bool{true, false} {
		d.do("click", `button "Bold"`)
		if d.find(`button "Bold"`).States.Has(snapshot.Checked) != want {
			d.Fatalf("want the toggle button's checked to be %t:\n%s", want, d.xml())
		}
	}
}

func scrolling(d *driver) {
	d.logs("item 11", "click", `button "Item 11"`)
	d.logs("item 0", "click", `button "Item 0"`)
	before := d.find(`button "Item 0"`).Bounds
	d.do("scroll", `button "Item 0"`, "down")
	if d.find(`button "Item 0"`).Bounds == before {
		d.Fatal("the wheel moved nothing")
	}
	if d.device.session.applications[0].isGTK("4.") {
		return // GTK 4 gives no rows for a GtkTreeView.
	}
	d.do("click", `button "Rename"`)
	d.logs("Row 13", "click", `cell "Row 13"`)
	d.logs("Renamed", "click", `cell "Renamed"`)
}

func changing(d *driver) {
	d.logs("worked", "click", `button "Work"`)
	d.do("click", `button "Grow"`)
	d.logs("member", "click", `button "Member"`)
	d.logs("grown", "click", `button "Grown"`)
	d.do("click", `button "Disable"`)
	d.refuses("disabled", "click", `button "Member"`)
	d.logs("hovered", "hover", `button "Hover"`)
	eventually(d, "a tooltip showed", func() bool {
		d.observe(mapper.Look{Again: true})
		return slices.ContainsFunc(d.device.session.windows, func(w window) bool { return w.popup })
	})
	d.logs("over", "click", `button "Over"`)
}

func TestSurroundings(t *testing.T) {
	t.Parallel()
	options := program("gallery", `3 'two words' $HOME`)
	options.Locale, options.Timezone, options.Width, options.Height = "de-DE", "Asia/Tokyo", 300, 200
	d := open(t, options).start()
	if bounds := d.tree.Root.Bounds; bounds.Width != 300 || bounds.Height != 200 {
		t.Errorf("the screen is %v", bounds)
	}
	// The button is off this small screen until the window is moved.
	d.logs("1,5 +0900 testdata ['two words', '$HOME']", "click", `button "Surroundings"`)
}
