package chromium

import (
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"strconv"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// enterText clicks into a field that lacks the focus, selects its text or goes to its end, and types.
func (g *gesture) enterText(ctx context.Context, replace bool) error {
	node := g.Targets[0]
	if _, err := g.aimUsable(ctx, node, aiming{}); err != nil {
		return err
	}
	f, id, err := g.locate(node)
	if err != nil {
		return err
	}
	var field struct {
		Obstacle                          string
		NeedsClick, Done, Empty, NeedsEnd bool
	}
	request := fields{"id": id, "text": g.Text, "replace": replace, "clicked": false}
	if err = g.askAgent(ctx, g.tab, f, "typing", request, &field); err == nil && field.NeedsClick {
		if err = g.click(ctx, node, "left", 1); err == nil {
			request["clicked"] = true
			err = g.askAgent(ctx, g.tab, f, "typing", request, &field)
		}
	}
	switch {
	case errors.Is(err, errInterrupted) && g.begun:
		return obstacle("the click into it led away before anything was typed")
	case err != nil || field.Done:
		return err
	case field.Obstacle == errMissed.Reason:
		return errMissed
	case field.Obstacle != "":
		return obstacle("%s", field.Obstacle)
	case field.NeedsEnd:
		g.stroke("End", 0)
	case replace && g.Text == "" && !field.Empty:
		g.stroke("Backspace", 0)
	}
	return g.write(ctx, f, g.Text)
}

// choose picks an option: in a native drop-down by keyboard, and elsewhere by clicking it.
func (g *gesture) choose(ctx context.Context) error {
	node := g.Targets[0]
	if node.Tag != "select" {
		return g.clickOption(ctx, node)
	}
	if _, err := g.aimUsable(ctx, node, aiming{}); err != nil {
		return err
	}
	f, id, err := g.locate(node)
	if err != nil {
		return err
	}
	var choice struct {
		Obstacle, Key string
		Index         *int
	}
	switch err := g.askAgent(ctx, g.tab, f, "choice", fields{"id": id, "text": g.Text}, &choice); {
	case err != nil:
		return err
	case choice.Obstacle != "":
		return obstacle("%s", choice.Obstacle)
	case choice.Key != "":
		g.stroke(choice.Key, 0)
		return g.flush(ctx)
	case choice.Index == nil:
		return nil
	}
	g.begun = true
	return g.askAgent(ctx, g.tab, f, "forceChoice", fields{"id": id, "index": *choice.Index}, &choice)
}

// clickOption serves a combobox or a list box that the page draws itself.
func (g *gesture) clickOption(ctx context.Context, node *snapshot.Node) error {
	name := strconv.Quote(g.Text)
	selector, err := snapshot.ParseSelector(fmt.Sprintf("option %s or menuitem %s or menuitemradio %s", name, name, name))
	if err != nil {
		return err
	}
	options := (&snapshot.Tree{Root: node}).Select(selector)
	if len(options) == 0 && node.Role != "listbox" && !node.States.Has(snapshot.Expanded) {
		if err := g.click(ctx, node, "left", 1); err != nil {
			return err
		}
	}
	if len(options) == 0 {
		seen, err := g.observe(ctx, look{})
		g.giveBack(seen)
		if err != nil {
			return err
		}
		options = seen.Tree.Select(selector)
	}
	if len(options) == 0 {
		return obstacle("it has no option %s", name)
	}
	return g.click(ctx, options[len(options)-1].Node, "left", 1)
}

// giveBack keeps the news of an observation that the caller will not see for the next one.
func (d *Device) giveBack(seen mapper.Observation) {
	for _, thrown := range seen.Crashes {
		d.crashes = append(d.crashes, &crash{Crash: *thrown})
	}
	d.warnings = append(seen.Warnings, d.warnings...)
}

// upload clicks the widget, and answers the file chooser that opens.
func (g *gesture) upload(ctx context.Context) error {
	path, err := filepath.Abs(g.Text)
	if err != nil {
		return err
	}
	g.tab.chooserNode = 0
	if err := g.click(ctx, g.Targets[0], "left", 1); err != nil {
		return err
	}
	seen, err := g.observe(ctx, look{})
	if g.giveBack(seen); err != nil {
		return err
	}
	opened, err := g.connection.until(ctx, g.timeout, func() bool { return g.tab.chooserNode != 0 })
	if err != nil {
		return err
	}
	if !opened {
		return obstacle("a click on it opens no file chooser")
	}
	sent := g.connection.send(g.tab.chooserSession, "DOM.setFileInputFiles", fields{"files": []string{path}, "backendNodeId": g.tab.chooserNode})
	return errors.Join(g.awaitPage(ctx, g.tab, g.timeout, sent), sent.err)
}
