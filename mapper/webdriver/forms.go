package webdriver

import (
	"context"
	"mime"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"time"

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
	f, id := g.locate(node)
	if f == nil {
		return web.ErrInterrupted
	}
	options["id"] = id
	return g.ask(ctx, f, method, options, result)
}

// Click implements web.Hands.
func (g *gesture) Click(ctx context.Context, node *snapshot.Node) error {
	return g.click(ctx, node, leftButton, 1)
}

// Glance implements web.Hands.
func (g *gesture) Glance(ctx context.Context) (*snapshot.Tree, error) {
	return g.observe(ctx, web.Look{})
}

// Begin implements web.Hands.
func (g *gesture) Begin() { g.begun = true }

// upload clicks the widget, and answers the page's request for a file. The content
// goes to the page itself, so the browser may be on a machine that lacks the file.
func (g *gesture) upload(ctx context.Context) error {
	const partBytes = 256 << 10
	content, err := os.ReadFile(g.Text)
	if err != nil {
		return err
	}
	isChoosing := func(f *frame) bool { return f.choosing }
	for earlier := g.tab.main.find(isChoosing); earlier != nil; earlier = g.tab.main.find(isChoosing) {
		earlier.choosing = false
		if err := g.ask(ctx, earlier, "upload", fields{"forget": true}, nil); err != nil {
			return err
		}
	}
	if err := g.Click(ctx, g.Targets[0]); err != nil {
		return err
	}
	var asking *frame
	for started, again := time.Now(), false; asking == nil; again = true {
		if again && time.Since(started) > g.timeout || g.tab.isHalted() {
			return web.Obstacle("a click on it opens no file chooser")
		}
		if _, err := g.observe(ctx, web.Look{Again: again}); err != nil {
			return err
		}
		asking = g.tab.main.find(isChoosing)
	}
	for part := range slices.Chunk(content, partBytes) {
		if err := g.ask(ctx, asking, "upload", fields{"part": part}, nil); err != nil {
			return err
		}
	}
	kind, _, _ := strings.Cut(mime.TypeByExtension(filepath.Ext(g.Text)), ";")
	return g.ask(ctx, asking, "upload", fields{"name": filepath.Base(g.Text), "type": kind}, nil)
}
