package locate

import (
	"fmt"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

func TestSelectorsAreSturdyAndNamesReadable(t *testing.T) {
	tree, err := snapshot.Read("page", strings.NewReader(`<snapshot format="1"><document tag="html">
		<button name="Save &quot;all&quot;" tag="button" id="save"/> <textbox name="What needs to be done?" tag="input" id="new-todo"/>
		<button name="+" tag="button" attr.class="active key"/> <button name="+" tag="button" id="ember12" attr.class="css-1x2y3z"/>
		<generic tag="div" id="cart"><generic tag="span"/></generic> <generic tag="span"/> <link name="New" tag="a"/>
	</document></snapshot>`))
	if err != nil {
		t.Fatal(err)
	}
	want := []string{
		`saveAll button "Save \"all\"" -1`, `newTodo textbox "What needs to be done?" -1`, `plus css "button.key" -1`, `plus button "+" 1`,
		`cart id "cart" -1`, `span css "#cart > span" -1`, `span css "span" 1`, `newLink link "New" -1`,
	}
	for index, widget := range tree.Widgets()[1:] {
		selector, place := Selector(widget, tree)
		if got := fmt.Sprint(Name(widget), " ", selector, " ", place); got != want[index] {
			t.Errorf("got %s, want %s", got, want[index])
		}
	}
}

func TestAnIDOfRandomLettersIsNone(t *testing.T) {
	for id, isKept := range map[string]bool{
		"field_HBKVkgt": false, "field_gyGaxVK": false, "field_AolzJzF": false, "record_LUkVz": false, "checkbox_cmzeqfhhzfqlsxb": false,
		"user_name": true, "issue-title-length": true, "nav-myAccount": true, "goToTop": true, "export-asHTML": true, "form_firstName": true,
	} {
		node := &snapshot.Node{Attributes: []snapshot.Attribute{{Name: "id", Value: id}}}
		if kept := ID(node) == id; kept != isKept {
			t.Errorf("%s is kept: %t", id, kept)
		}
	}
}
