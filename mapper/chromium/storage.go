package chromium

import (
	"context"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/fetch"
	"github.com/chromedp/cdproto/storage"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/storagestate"
)

// Cookies implements browser.Storage. They stay as DevTools writes them, so that no field is lost on the way back.
func (d *Device) Cookies(ctx context.Context) ([]browser.Fields, error) {
	var jar struct{ Cookies []browser.Fields }
	err := d.root.Await(ctx, send(d.root, storage.GetCookies, storage.GetCookiesParams{BrowserContextID: d.context}), &jar)
	for _, cookie := range jar.Cookies {
		if cookie["session"] == true {
			delete(cookie, "expires")
		}
	}
	return jar.Cookies, err
}

// SetCookies implements browser.Storage.
func (d *Device) SetCookies(ctx context.Context, cookies []browser.Fields) error {
	if len(cookies) == 0 {
		return nil
	}
	parameters := browser.Fields{"cookies": cookies}
	if d.context != "" {
		parameters["browserContextId"] = d.context
	}
	return d.root.Await(ctx, d.root.Send("", storage.CommandSetCookies, parameters), nil)
}

// ImportCookies implements browser.Importer.
func (d *Device) ImportCookies(ctx context.Context, cookies []storagestate.Cookie) error {
	var all []browser.Fields
	for _, given := range cookies {
		cookie := browser.Fields{"name": given.Name, "value": given.Value, "domain": given.Domain, "path": given.Path, "httpOnly": given.HTTPOnly, "secure": given.Secure}
		if given.Expires >= 0 {
			cookie["expires"] = given.Expires
		}
		if given.SameSite != "" {
			cookie["sameSite"] = given.SameSite
		}
		if given.PartitionKey != "" {
			cookie["partitionKey"] = browser.Fields{"topLevelSite": given.PartitionKey, "hasCrossSiteAncestor": given.CrossSite == nil || *given.CrossSite}
		}
		all = append(all, cookie)
	}
	return d.SetCookies(ctx, all)
}

// VisitBlank implements browser.Storage.
func (d *Device) VisitBlank(ctx context.Context, open *browser.Tab, origin string) error {
	page := tabOf(open)
	if !d.Intercepts() && !d.Gated {
		send(page.endpoint, fetch.Enable, fetch.EnableParams{Patterns: []*fetch.RequestPattern{{URLPattern: "*" + browser.BlankPath}}})
		defer send(page.endpoint, fetch.Disable, cdp.Empty{})
	}
	page.Answered = false
	if err := d.await(ctx, open, 0, page.navigate(origin+browser.BlankPath)); err != nil {
		return err
	}
	return d.awaitParsed(ctx, page)
}
