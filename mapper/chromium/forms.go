package chromium

import (
	"context"
	"errors"
	"path/filepath"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Reach implements web.Hands.
func (g *gesture) Reach(ctx context.Context, node *snapshot.Node) error {
	_, err := g.aimUsable(ctx, node, aiming{})
	return err
}

// Ask implements web.Hands.
func (g *gesture) Ask(ctx context.Context, node *snapshot.Node, method string, options map[string]any, result any) error {
	f, id, err := g.locate(node)
	if err != nil {
		return web.ErrInterrupted
	}
	options["id"] = id
	return g.askAgent(ctx, g.tab, f, method, options, result)
}

// Click implements web.Hands.
func (g *gesture) Click(ctx context.Context, node *snapshot.Node) error {
	return g.click(ctx, node, "left", 1)
}

// Glance implements web.Hands.
func (g *gesture) Glance(ctx context.Context) (*snapshot.Tree, error) {
	seen, err := g.observe(ctx, web.Look{})
	g.giveBack(seen)
	return seen.Tree, err
}

// Begin implements web.Hands.
func (g *gesture) Begin() { g.begun = true }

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
	if _, err := g.Glance(ctx); err != nil {
		return err
	}
	opened, err := g.connection.until(ctx, g.timeout, func() bool { return g.tab.chooserNode != 0 })
	if err != nil {
		return err
	}
	if !opened {
		return web.Obstacle("a click on it opens no file chooser")
	}
	sent := g.connection.send(g.tab.chooserSession, "DOM.setFileInputFiles", fields{"files": []string{path}, "backendNodeId": g.tab.chooserNode})
	return errors.Join(g.awaitPage(ctx, g.tab, g.timeout, sent), sent.err)
}
