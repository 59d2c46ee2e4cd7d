package chromium

import (
	"cmp"
	"context"
	"errors"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"

	"github.com/guispec/guispec/mapper/browser"
)

// spare is the next context, with a blank tab. It can be made while another is in use, since no app runs in it.
type spare struct {
	context cdp.BrowserContextID
	// info is nil until the tab is attached, at that endpoint.
	info *target.Info
	at   endpoint
	err  error
}

var untilDetached = target.CreateBrowserContextParams{DisposeOnDetach: new(true)}

// makeSpare begins one unless there is one, and does not wait.
func (d *Device) makeSpare() {
	if d.spare != nil {
		return
	}
	next, made := &spare{}, send(d.root, target.CreateBrowserContext, untilDetached)
	d.spare = next
	made.OnDone = func() {
		var result target.CreateBrowserContextResult
		next.err = made.Decode(&result)
		next.context = result.BrowserContextID
		if next.err != nil || d.spare != next {
			d.dispose(next.context)
			return
		}
		opened := send(d.root, target.CreateTarget, target.CreateTargetParams{URL: "about:blank", BrowserContextID: next.context})
		opened.OnDone = func() { next.err = opened.Err }
	}
}

// anticipate has the next start's context made ahead of time, except where a person would see its window.
func (d *Device) anticipate() {
	if d.process != nil && !d.Options.Headed {
		d.makeSpare()
	}
}

// openContext puts the spare context in the place of the current one.
func (d *Device) openContext(ctx context.Context) error {
	d.dispose(d.context)
	d.Reset()
	d.context, d.sessions, d.tabsAwaited, d.reuses, d.unclean = "", map[string]*tab{}, nil, 0, false
	d.makeSpare()
	next := d.spare
	opened, err := d.root.Until(ctx, browser.BrowserPatience, func() bool { return next.info != nil || next.err != nil })
	d.context, d.spare = next.context, nil
	if !opened || next.err != nil {
		return cmp.Or(err, next.err, errors.New("the browser did not open a tab"))
	}
	d.contexts++
	if err := d.directDownloads(); err != nil {
		return err
	}
	d.openTab(next.at, next.info)
	return nil
}

// dropContexts ends the device's own.
func (d *Device) dropContexts() {
	d.dispose(d.context)
	if d.spare != nil {
		d.dispose(d.spare.context)
	}
	d.context, d.spare = "", nil
}

func (d *Device) dispose(context cdp.BrowserContextID) {
	if context != "" {
		send(d.root, target.DisposeBrowserContext, target.DisposeBrowserContextParams{BrowserContextID: context})
	}
}
