package web

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/snapshot"
)

// Hands are the steps of a device from which typing and choosing are made.
type Hands interface {
	// Reach scrolls a widget into view, and returns an obstacle if it cannot be used.
	Reach(ctx context.Context, node *snapshot.Node) error
	// Ask calls a method of the agent in the node's document, with the node's id among the options.
	Ask(ctx context.Context, node *snapshot.Node, method string, options map[string]any, result any) error
	Click(ctx context.Context, node *snapshot.Node) error
	// Stroke presses a named key, and Write types a text, in the node's document.
	Stroke(ctx context.Context, node *snapshot.Node, key string) error
	Write(ctx context.Context, node *snapshot.Node, text string) error
	// Glance observes the page, and keeps crashes and warnings for the next observation.
	Glance(ctx context.Context) (*snapshot.Tree, error)
	// Begin notes that the app receives something that is not a key or a click.
	Begin()
}

// EnterText clicks into a field that lacks the focus, selects its text or goes to its end, and types.
func EnterText(ctx context.Context, hands Hands, node *snapshot.Node, text string, replace bool) error {
	if err := hands.Reach(ctx, node); err != nil {
		return err
	}
	var field struct {
		Obstacle                          string
		NeedsClick, Done, Empty, NeedsEnd bool
	}
	request := map[string]any{"text": text, "replace": replace, "clicked": false}
	err := hands.Ask(ctx, node, "typing", request, &field)
	if err == nil && field.NeedsClick {
		if err = hands.Click(ctx, node); err == nil {
			request["clicked"] = true
			err = hands.Ask(ctx, node, "typing", request, &field)
		}
		if errors.Is(err, ErrInterrupted) {
			return Obstacle("the click into it led away before anything was typed")
		}
	}
	switch {
	case err != nil || field.Done:
		return err
	case field.Obstacle == ErrMissed.Reason:
		return ErrMissed
	case field.Obstacle != "":
		return Obstacle("%s", field.Obstacle)
	case field.NeedsEnd:
		err = hands.Stroke(ctx, node, "End")
	case replace && text == "" && !field.Empty:
		err = hands.Stroke(ctx, node, "Backspace")
	}
	if err != nil || text == "" {
		return err
	}
	return hands.Write(ctx, node, text)
}

// Choose picks an option: in a native drop-down by keyboard, and elsewhere by clicking it.
func Choose(ctx context.Context, hands Hands, node *snapshot.Node, option string) error {
	if node.Tag != "select" {
		return clickOption(ctx, hands, node, strconv.Quote(option))
	}
	if err := hands.Reach(ctx, node); err != nil {
		return err
	}
	var choice struct {
		Obstacle, Key string
		Index         *int
	}
	switch err := hands.Ask(ctx, node, "choice", map[string]any{"text": option}, &choice); {
	case err != nil:
		return err
	case choice.Obstacle != "":
		return Obstacle("%s", choice.Obstacle)
	case choice.Key != "":
		return hands.Stroke(ctx, node, choice.Key)
	case choice.Index == nil:
		return nil
	}
	hands.Begin()
	return hands.Ask(ctx, node, "forceChoice", map[string]any{"index": *choice.Index}, &choice)
}

// clickOption serves a combobox or a list box that the page draws itself.
func clickOption(ctx context.Context, hands Hands, node *snapshot.Node, name string) error {
	selector, err := snapshot.ParseSelector(fmt.Sprintf("option %s or menuitem %s or menuitemradio %s", name, name, name))
	if err != nil {
		return err
	}
	options := (&snapshot.Tree{Root: node}).Select(selector)
	if len(options) == 0 && node.Role != "listbox" && !node.States.Has(snapshot.Expanded) {
		if err := hands.Click(ctx, node); err != nil {
			return err
		}
	}
	if len(options) == 0 {
		tree, err := hands.Glance(ctx)
		if err != nil {
			return err
		}
		options = tree.Select(selector)
	}
	if len(options) == 0 {
		return Obstacle("it has no option %s", name)
	}
	return hands.Click(ctx, options[len(options)-1].Node)
}

// SplitText parts a text into what is inserted at once, as by pasting, and the keystrokes that follow.
func SplitText(text string) (pasted string, typed []rune) {
	const mostStrokes = 64
	characters := []rune(strings.ReplaceAll(text, "\r\n", "\n"))
	head := max(len(characters)-mostStrokes, 0)
	return string(characters[:head]), characters[head:]
}

// ParseChord reads a chord as a browser takes it. In "Control+A" the capital names the key, and only Shift makes it one.
func ParseChord(text string) (snapshot.Chord, error) {
	chord, err := snapshot.ParseChord(text)
	if len(chord.Key) == 1 && slices.Contains(chord.Modifiers, "Shift") {
		chord.Key = strings.ToUpper(chord.Key)
	} else if len(chord.Key) == 1 && len(chord.Modifiers) > 0 {
		chord.Key = strings.ToLower(chord.Key)
	}
	return chord, err
}
