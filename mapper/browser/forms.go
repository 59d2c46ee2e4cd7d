package browser

import (
	"context"
	"errors"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// fill replaces the value of whatever takes one from the keyboard.
func (g *gesture) fill(ctx context.Context) error {
	node := g.Targets[0]
	if node.Role == "slider" && node.Tag != "input" {
		return g.slide(ctx, node)
	}
	if parts := segments(g.tab.tree(), node); parts != nil {
		return g.fillSegments(ctx, parts)
	}
	return g.enterText(ctx, node, g.Text, true)
}

// enterText clicks into a field that lacks the focus, selects its text or goes to its end, and types.
func (g *gesture) enterText(ctx context.Context, node *snapshot.Node, text string, replace bool) error {
	if !replace {
		node = nextBox(node)
	}
	if _, err := g.aimUsable(ctx, node, aiming{byKeys: node.Role == "slider"}); err != nil {
		return err
	}
	var field struct {
		Obstacle                string
		NeedsClick, Done, Empty bool
		Chord                   []string
		IsCode, MissesField     bool
	}
	request := Fields{"text": text, "replace": replace, "clicked": false}
	err := g.ask(ctx, node, "typing", request, &field)
	if err == nil && field.NeedsClick {
		if err = g.click(ctx, node, LeftButton, 1); err == nil {
			request["clicked"], request["wasEmpty"], field.Empty = true, field.Empty, false
			err = g.ask(ctx, node, "typing", request, &field)
		}
		if errors.Is(err, ErrInterrupted) {
			return mapper.Obstaclef("the click into it led away before anything was typed")
		}
	}
	switch {
	case err != nil || field.Done:
		return err
	case field.Obstacle == errMissed.Reason:
		return errMissed
	case field.MissesField && onlyField(node) != nil:
		return g.enterText(ctx, onlyField(node), text, replace)
	case field.Obstacle != "":
		return mapper.Obstaclef("%s", field.Obstacle)
	}
	actions := strokes(field.Chord...)
	if len(actions) > 0 {
		// An editor hears of the new selection in a later task, which a key would overtake.
		actions = append(actions, Action{Kind: Draw})
	}
	if replace && text != "" && field.IsCode {
		return g.fillCode(ctx, node, actions, text)
	}
	// Enter replaces nothing in a field of one line.
	if replace && (text == "" || text[0] == '\n') && !field.Empty {
		actions = append(actions, strokes("Backspace")...)
	}
	if actions = append(actions, typing(text, g.state.Skips)...); len(actions) == 0 {
		return nil
	}
	return g.keys(ctx, node, actions)
}

// onlyField returns the one field or editor inside a widget, such as a frame or a box with a toolbar, or nil.
func onlyField(widget *snapshot.Node) *snapshot.Node {
	var fields []*snapshot.Node
	descendant(widget, func(inner *snapshot.Node) bool {
		editable, isEditor := inner.Attribute("contenteditable")
		isField := inner.Tag == "input" && inner.Role == "textbox" || inner.States.Has(snapshot.Field) || isEditor && editable != "false"
		if isField && inner != widget && inner.States.Has(snapshot.Visible) {
			fields = append(fields, inner)
		}
		return false
	})
	if len(fields) != 1 {
		return nil
	}
	return fields[0]
}

// fillCode pastes over what the keys select, since a code editor would close the brackets and indent the lines that are typed.
// One that does not take up the paste gets keys.
func (g *gesture) fillCode(ctx context.Context, node *snapshot.Node, selectAll []Action, text string) error {
	if err := g.keys(ctx, node, selectAll); err != nil {
		return err
	}
	var pasted struct{ Done bool }
	if err := g.ask(ctx, node, "paste", Fields{"text": text}, &pasted); err != nil || pasted.Done {
		return err
	}
	return g.keys(ctx, node, typing(text, g.state.Skips))
}

// choose picks an option: in a native drop-down by keyboard, and elsewhere by clicking it.
func (g *gesture) choose(ctx context.Context) error {
	node, option := g.Targets[0], g.Text
	if value, found := suggestion(g.tab.tree(), node, option); found {
		return g.enterText(ctx, node, value, true)
	}
	if node.Tag != "select" {
		return g.clickOption(ctx)
	}
	if _, err := g.aimUsable(ctx, node, aiming{}); err != nil {
		return err
	}
	var choice struct {
		Obstacle, Key string
		Index         *int
	}
	switch err := g.ask(ctx, node, "choice", Fields{"text": option}, &choice); {
	case err != nil:
		return err
	case choice.Obstacle != "":
		return mapper.Obstaclef("%s", choice.Obstacle)
	case choice.Key != "":
		return g.keys(ctx, node, strokes(choice.Key))
	case choice.Index == nil:
		return nil
	}
	g.begun = true
	return g.ask(ctx, node, "forceChoice", Fields{"index": *choice.Index}, &choice)
}

// suggestion returns the value of an option in a field's datalist, which the browser draws outside the page.
func suggestion(tree *snapshot.Tree, field *snapshot.Node, text string) (value string, found bool) {
	listID, hasList := field.Attribute("list")
	if !hasList {
		return "", false
	}
	list := descendant(tree.Root, func(node *snapshot.Node) bool {
		id, _ := node.Attribute("id")
		return node.Tag == "datalist" && id == listID && inOneDocument(node, field)
	})
	option := descendant(list, func(node *snapshot.Node) bool {
		return node.Tag == "option" && !node.States.Has(snapshot.Disabled) && (node.Value == text || node.Name == text)
	})
	if option == nil {
		return "", false
	}
	return option.Value, true
}

// upload clicks the widget, and answers the page's request for a file.
func (g *gesture) upload(ctx context.Context) error {
	for earlier := g.tab.choosing(); earlier != nil; earlier = g.tab.choosing() {
		earlier.Choosing = false
		if err := g.protocol.Upload(ctx, earlier, ""); err != nil {
			return err
		}
	}
	if err := g.click(ctx, g.Targets[0], LeftButton, 1); err != nil {
		return err
	}
	for started, again := time.Now(), false; !again || g.tab.choosing() == nil; again = true {
		if again && time.Since(started) > g.state.Timeout || g.tab.IsHalted() {
			return mapper.Obstaclef("a click on it opens no file chooser")
		}
		if _, err := g.observe(ctx, Look{Again: again}); err != nil {
			return err
		}
	}
	return g.protocol.Upload(ctx, g.tab.choosing(), g.Text)
}
