package chromium

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// Start implements mapper.Device. No cookie, storage, service worker, history or window name outlives its string.
func (d *Device) Start(ctx context.Context) error {
	defer d.lock()()
	d.timeout = d.options.Startup
	open := d.openContext
	if d.ownPage != "" {
		open = d.clearOwnPage
	}
	if err := open(ctx); err != nil {
		return err
	}
	opened, err := d.connection.until(ctx, browserPatience, func() bool { return len(d.tabs) > 0 })
	if !opened {
		return cmp.Or(err, errors.New("the browser did not open a tab"))
	}
	page := d.page()
	for _, sent := range page.setup {
		if err := d.connection.await(ctx, sent, nil); err != nil {
			return err
		}
	}
	if err := d.restore(ctx, page); err != nil {
		return err
	}
	d.traffic = traffic{}
	d.forgetRuns(page)
	return d.load(ctx, page)
}

func (d *Device) openContext(ctx context.Context) error {
	if d.reuseTab(ctx) {
		return nil
	}
	if d.context != "" {
		d.connection.send("", "Target.disposeBrowserContext", fields{"browserContextId": d.context})
	}
	d.visit = visit{screen: d.firstScreen, sessions: map[string]*tab{}}
	var made struct{ BrowserContextID string }
	if err := d.connection.ask(ctx, "", "Target.createBrowserContext", fields{"disposeOnDetach": true}, &made); err != nil {
		return err
	}
	d.context = made.BrowserContextID
	d.denyDownloads()
	return d.connection.ask(ctx, "", "Target.createTarget", fields{"url": "about:blank", "browserContextId": d.context}, nil)
}

// denyDownloads lets a download count as started, with nothing written to the disk.
func (d *Device) denyDownloads() {
	d.connection.send("", "Browser.setDownloadBehavior", d.inContext(fields{"behavior": "deny", "eventsEnabled": true}))
}

// clearOwnPage is the nearest to a new context that an Electron window allows.
func (d *Device) clearOwnPage(ctx context.Context) error {
	for _, open := range d.tabs {
		if open.dialog != nil {
			d.connection.send(open.session, "Page.handleJavaScriptDialog", fields{"accept": true})
		}
		if open.id != d.ownPage {
			d.connection.send("", "Target.closeTarget", fields{"targetId": open.id})
		} else if open.stuck {
			d.connection.send(open.session, "Runtime.terminateExecution", nil)
		}
	}
	if len(d.tabs) == 0 || d.tabs[0].id != d.ownPage {
		return errors.New("the app's window has closed")
	}
	page := d.tabs[0]
	page.stuck, page.crashed, page.inputs = false, false, nil
	d.visit = visit{context: d.context, screen: d.firstScreen, tabs: d.tabs[:1], sessions: d.sessions, documents: d.documents}
	d.denyDownloads()
	// Leaving the page first lets it save what it saves on leaving, and only then is that cleared.
	const forgetTab = `addEventListener("pagehide", () => { sessionStorage.clear(); window.name = "" })`
	d.connection.send(page.session, "Runtime.evaluate", fields{"expression": forgetTab})
	if err := d.connection.ask(ctx, page.session, "Page.navigate", fields{"url": "about:blank"}, nil); err != nil {
		return err
	}
	if err := d.awaitLoads(ctx, page, d.options.Startup); err != nil {
		return err
	}
	d.crashes = nil
	return d.connection.ask(ctx, page.session, "Storage.clearDataForOrigin", fields{"origin": mapper.OriginOf(d.options.App), "storageTypes": "all"}, nil)
}

func (d *Device) load(ctx context.Context, page *tab) error {
	address := web.Redacted(d.options.App)
	page.status = 0
	sent := d.connection.send(page.session, "Page.navigate", fields{"url": d.options.App})
	answered, err := d.connection.until(ctx, d.options.Startup, func() bool { return sent.done })
	if err != nil {
		return err
	}
	var navigated struct{ ErrorText string }
	if !answered {
		return fmt.Errorf("cannot reach the app: %s did not answer within %s", address, d.options.Startup)
	}
	if err := sent.decode(&navigated); err != nil {
		return fmt.Errorf("cannot load %s: %w", address, err)
	}
	switch reason := navigated.ErrorText; {
	case page.status >= 400 && page.status != http.StatusUnauthorized && page.status != http.StatusForbidden:
		return fmt.Errorf("cannot reach the app: %s answers %d %s", address, page.status, http.StatusText(page.status))
	case strings.Contains(reason, "ERR_CERT"):
		return fmt.Errorf("cannot reach the app at %s: %s; --insecure accepts a self-signed certificate", address, reason)
	case reason != "" && len(d.warnings) > 0:
		return fmt.Errorf("cannot reach the app at %s: %s", address, d.warnings[0])
	case reason != "":
		return fmt.Errorf("cannot reach the app at %s: %s", address, reason)
	}
	if err := d.awaitParsed(ctx, page); err != nil {
		if hang := (*mapper.Crash)(nil); errors.As(err, &hang) && !page.stuck && !page.crashed {
			return fmt.Errorf("cannot reach the app at %s: %s", address, hang.Message)
		}
		return err
	}
	// Back must not lead out of the app, to the blank page that the tab began with.
	d.connection.send(page.session, "Page.resetNavigationHistory", nil)
	return nil
}
