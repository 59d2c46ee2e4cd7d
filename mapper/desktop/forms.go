package desktop

import (
	"context"
	"slices"
	"strings"
	"time"
	"unicode"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// enterText clicks into a field that lacks the focus, selects its text or goes to its end, and types.
func (g *gesture) enterText(ctx context.Context, replace bool) error {
	o, err := g.findUsable(ctx, g.Targets[0])
	if err != nil {
		return err
	}
	field := o.field()
	switch {
	case field == nil:
		return mapper.Obstaclef("it takes no text")
	case !field.isEditable():
		return mapper.Obstaclef("it is read-only")
	}
	if err := g.focus(ctx, field); err != nil {
		return err
	}
	switch {
	case field.text == "" || field.role == roleTerminal:
	case !replace:
		err = g.stroke(ctx, "Control", "End")
	default:
		if err = g.stroke(ctx, "Control", "a"); err == nil && !startsWithKey(g.Text) {
			err = g.stroke(ctx, "Backspace")
		}
	}
	if err != nil {
		return err
	}
	return g.write(ctx, field, g.Text)
}

// startsWithKey reports whether the first character of a text will replace a selection.
func startsWithKey(text string) bool {
	return text != "" && strings.IndexFunc(text, unicode.IsControl) != 0
}

// field returns the object if it takes text, or else the field of a combo box.
func (o *object) field() *object {
	if o.visible && (o.isField() || o.is(stateEditable)) {
		return o
	}
	for _, child := range o.children {
		if found := child.field(); found != nil && (o.role == roleComboBox || o.inComboBox()) {
			return found
		}
	}
	return nil
}

func (g *gesture) focus(ctx context.Context, field *object) error {
	if _, err := g.aim(ctx, field); err != nil {
		return err
	}
	if !field.hasFocus() {
		if err := g.click(ctx, g.nodes(field, false)[0], leftButton, 1); err != nil {
			return err
		}
		if err := g.refresh(ctx, mapper.Look{}); err != nil {
			return err
		}
		if !field.hasFocus() {
			return mapper.Obstaclef("a click on it does not give it the focus")
		}
	}
	return g.claimKeys(ctx)
}

// write types a text. The program gets to handle each key before the next, as it would with a person.
func (g *gesture) write(ctx context.Context, field *object, text string) (err error) {
	for _, character := range strings.ReplaceAll(text, "\r\n", "\n") {
		switch {
		case character == '\n':
			err = g.stroke(ctx, "Enter")
		case unicode.IsControl(character):
			err = g.insert(ctx, field, string(character))
		default:
			err = g.stroke(ctx, string(character))
		}
		if err == nil {
			err = g.flush(ctx)
		}
		if err == nil && g.display.server == nil {
			err = g.claimKeys(ctx)
		}
		if err != nil {
			return err
		}
	}
	return nil
}

// insert adds a character that no key types, as by pasting. A tab's key would move the focus.
func (g *gesture) insert(ctx context.Context, field *object, text string) error {
	if text == "\x00" {
		return mapper.Obstaclef("a desktop program cannot take the character U+0000")
	}
	var caret int32
	if err := g.flush(ctx); err != nil {
		return err
	}
	calls := g.batch()
	calls.get(field.reference, &caret, "Text", "CaretOffset")
	if err := calls.wait(ctx); err != nil {
		return err
	}
	g.begun = true
	calls.call(field.reference, nil, "EditableText.InsertText", caret, text, int32(len(text)))
	calls.call(field.reference, nil, "Text.SetCaretOffset", caret+1)
	return calls.wait(ctx)
}

// choose clicks an option of a list or a menu, after opening it if need be.
func (g *gesture) choose(ctx context.Context) error {
	node := g.Targets[0]
	o, err := g.findUsable(ctx, node)
	if err != nil {
		return err
	}
	option := g.option(o)
	if option == nil && (o.role == roleComboBox || o.isMenuItem() || node.Role == "button") {
		if option, err = g.open(ctx, o); err != nil {
			return err
		}
	}
	if option == nil {
		return mapper.Obstaclef("it has no option %q", g.Text)
	}
	chosen := g.nodes(option, false)[0]
	if chosen.States.Has(snapshot.Disabled) {
		return mapper.Obstaclef("its option %q is disabled", g.Text)
	}
	return g.click(ctx, chosen, leftButton, 1)
}

// open clicks what drops a list down, and waits for the list.
func (g *gesture) open(ctx context.Context, o *object) (*object, error) {
	opener := o
	if o.field() != nil {
		opener = o.search(func(part *object) bool { return part.commonRole() == "button" })
	}
	if opener == nil {
		return nil, nil
	}
	if err := g.click(ctx, g.nodes(opener, false)[0], leftButton, 1); err != nil {
		return nil, err
	}
	for started := time.Now(); ; {
		if err := g.refresh(ctx, mapper.Look{Bounds: true}); err != nil {
			return nil, err
		}
		option := g.option(o)
		for _, top := range g.locate() {
			if option == nil && top.window.popup {
				option = g.option(top)
			}
		}
		if option != nil || time.Since(started) > g.timeout {
			return option, nil
		}
		if err := g.awaitChange(ctx); err != nil {
			return nil, err
		}
	}
}

// option returns the item inside an object that has the input's text as its name, or nil.
func (g *gesture) option(o *object) *object {
	roles := []string{"option", "menuitem", "menuitemradio", "menuitemcheckbox", "listitem", "treeitem", "cell", "tab", "radio"}
	return o.search(func(item *object) bool {
		if !slices.Contains(roles, item.commonRole()) || item.window == o.window && o.role == roleComboBox {
			return false
		}
		node := g.nodes(item, false)[0]
		return node.Name == snapshot.Collapse(g.Text) || node.Text() == snapshot.Collapse(g.Text)
	})
}

// search returns the first visible object under this one that is wanted, or nil.
func (o *object) search(wanted func(*object) bool) *object {
	for _, child := range o.children {
		if child.buried {
			continue
		}
		if child.visible && wanted(child) {
			return child
		}
		if found := child.search(wanted); found != nil {
			return found
		}
	}
	return nil
}
