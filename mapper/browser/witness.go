package browser

import (
	"context"
	"encoding/json"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// testimony is what a person has done since the app started.
type testimony struct {
	deeds []mapper.Deed
	// shown is the tree of the last look, and acted the time of the last deed.
	shown *snapshot.Tree
	acted time.Time
}

// FollowPerson is mapper.Witness for a protocol that reports a person's deeds.
func (d *Device) FollowPerson(ctx context.Context, done <-chan struct{}) (mapper.Testimony, error) {
	const glance, patience = 150 * time.Millisecond, 2 * time.Second
	unlock := d.state.Lock()
	d.state.testimony = testimony{}
	unlock()
	for isDone, tabs := false, 1; ; {
		seen, err := d.Observe(ctx, mapper.Look{Timeout: patience})
		unlock := d.state.Lock()
		own, open := &d.state.testimony, len(d.state.Tabs)
		if open > 0 && open < tabs {
			d.state.Witness(mapper.Input{Verb: "closetab"})
		}
		if tabs = open; err == nil && open > 0 {
			own.shown = seen.Tree
		}
		// A key that changed nothing has begun a fill too.
		deeds := slices.DeleteFunc(slices.Clone(own.deeds), func(deed mapper.Deed) bool { return deed.Verb == "fill" && !deed.HasText })
		told := mapper.Testimony{Deeds: deeds, Last: own.shown}
		unlock()
		// A browser may end with its last window.
		if isDone || open == 0 || err != nil && !IsCrash(err) {
			if open == 0 {
				err = nil
			}
			return told, err
		}
		select {
		case <-ctx.Done():
			return told, context.Cause(ctx)
		case <-done:
			isDone = true
		case <-time.After(glance):
		}
	}
}

// Witness notes what a person did outside the page, such as answering a dialog.
func (s *State) Witness(input mapper.Input) {
	// A script that goes back looks like the browser's button, but follows a deed at once.
	const quickest = 300 * time.Millisecond
	own := &s.testimony
	if !s.Options.Witnessed || own.shown == nil || input.Verb == "back" && time.Since(own.acted) < quickest {
		return
	}
	tree := own.shown
	if page := s.Page(); page != nil && page.Dialog != nil {
		tree = page.tree()
	}
	own.deeds, own.acted = append(own.deeds, mapper.Deed{Input: input, Tree: tree}), time.Now()
}

// hearDeed takes in what witness.js tells, once the frame's mirror has the patch that came with it.
func (s *State) hearDeed(f *Frame, report string) {
	var heard struct {
		Deed *struct {
			Verb   string
			ID     int32
			Text   *string
			Amends bool
		}
	}
	if json.Unmarshal([]byte(report), &heard) != nil || heard.Deed == nil {
		return
	}
	own, told := &s.testimony, heard.Deed
	deed := mapper.Deed{Input: mapper.Input{Verb: told.Verb, HasText: told.Text != nil}}
	if deed.HasText {
		deed.Text = *told.Text
	}
	if told.Amends && len(own.deeds) == 0 {
		return
	} else if told.Amends {
		deed.Tree = own.deeds[len(own.deeds)-1].Tree
	} else {
		deed.Tree = f.Tab.tree()
	}
	if target := nodeIn(deed.Tree.Root, f.Number, told.ID); target != nil {
		deed.Targets = []*snapshot.Node{target}
	}
	if own.acted = time.Now(); told.Amends {
		own.amend(deed)
	} else if deed.Targets != nil || told.ID == 0 {
		own.deeds = append(own.deeds, deed)
	}
}

func (t *testimony) amend(by mapper.Deed) {
	count := len(t.deeds)
	switch last := &t.deeds[count-1]; {
	case by.Verb == "fill" && last.Verb == "fill":
		last.Text, last.HasText = by.Text, true
	case last.Verb != "click":
	case by.Verb == "drag" && by.Targets != nil:
		last.Verb, last.Targets = by.Verb, append(last.Targets, by.Targets...)
	case by.Verb == "doubleclick" && count > 1 && t.deeds[count-2].Verb == "click":
		t.deeds[count-2].Verb, t.deeds = by.Verb, t.deeds[:count-1]
	}
}

func nodeIn(node *snapshot.Node, document, id int32) *snapshot.Node {
	if node == nil {
		return nil
	}
	if ownDocument, own := web.SplitHandle(node); ownDocument == document && own == id {
		return node
	}
	for _, child := range node.Children {
		if found := nodeIn(child, document, id); found != nil {
			return found
		}
	}
	return nil
}
