package webdriver

import (
	"context"

	"github.com/guispec/guispec/mapper/browser"
)

// tab is what WebDriver adds to a browser.Tab.
type tab struct {
	// fresh lasts from when a page opened the tab until it is first observed, and popup until it has shown its first page.
	fresh, popup bool
	// covered says that a tab has opened in front of it since it was last read.
	covered bool
	// asking says that the page has called for a dialog, of which the browser has not told yet.
	asking bool
}

// frame is what WebDriver adds to a browser.Frame, whose ID is its name in BiDi, or empty until that is known.
type frame struct {
	// token is the agent's name for the document.
	token string
	// failures counts the reads in a row that got no answer.
	failures int
}

func tabOf(page *browser.Tab) *tab { return page.Own.(*tab) }

func frameOf(f *browser.Frame) *frame { return f.Own.(*frame) }

func (d *Device) addTab(id string) *browser.Tab {
	opener := d.Page()
	if opener != nil {
		tabOf(opener).covered = true
	}
	return d.AddTab(id, &tab{fresh: opener != nil, popup: opener != nil}, &frame{})
}

// mirror gives the frame a new mirror if its document is another than before.
func (d *Device) mirror(f *browser.Frame, token string) {
	if frameOf(f).token != token {
		frameOf(f).token = token
		f.Clear()
	}
	d.Mirror(f)
}

// FindFrames implements browser.Protocol. The frames are those that the mirror shows.
func (d *Device) FindFrames(_ context.Context, outer *browser.Frame) error {
	known := map[int32]bool{}
	for _, inner := range outer.Inside() {
		known[inner.Owner] = true
		if !outer.Document.Has(inner.Owner) {
			inner.Drop()
		}
	}
	for _, owner := range outer.Document.Frames() {
		if !known[owner] {
			outer.Tab.AddFrame(&browser.Frame{Own: &frame{}, Parent: outer, Owner: owner})
		}
	}
	return nil
}

// Stirred implements browser.Protocol. It waits for what the page has asked for and the browser has not told of.
func (d *Device) Stirred(ctx context.Context, page *browser.Tab) (bool, error) {
	own, document := tabOf(page), page.Main().Document
	blank := document != nil && document.URL == "about:blank"
	if blank && page.Empty {
		// Its address was a download, or was blocked. A browser with windows closes such a tab.
		return true, d.protocol.CloseTab(ctx, page)
	}
	if d.leaving {
		page.Leave()
	}
	if blank && own.fresh {
		d.leaving, d.Departures = true, 0
	}
	asking, opening := own.asking, d.opening && !own.covered
	own.fresh, own.asking, own.covered = false, false, false
	if !d.leaving && !opening && !asking {
		return false, nil
	}
	patience := browser.TakeUpPatience
	if asking {
		patience += d.Timeout
	}
	return true, d.protocol.pause(ctx, patience, func() bool { return d.Openings > 0 && opening || d.Departures > 0 || page.IsHalted() })
}
