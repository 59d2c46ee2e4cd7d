package chromium

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

type keptStorage struct {
	cookies []fields
	origin  string
	storage json.RawMessage
}

// Keep implements mapper.Keeper. It keeps all cookies, and the storage of the page's origin.
func (d *Device) Keep(ctx context.Context) error {
	defer d.lock()()
	page := d.page()
	if page == nil || page.dialog != nil || page.main().document == nil {
		return errors.New("cannot keep the storage: setup ends with no page to read it from")
	}
	var jar struct{ Cookies []fields }
	if err := d.connection.ask(ctx, "", "Storage.getCookies", d.inContext(fields{}), &jar); err != nil {
		return err
	}
	kept := &keptStorage{cookies: jar.Cookies, origin: mapper.OriginOf(page.main().document.URL)}
	if err := d.askAgent(ctx, page, page.main(), "saveStorage", nil, &kept.storage); err != nil {
		return web.KeepError(err)
	}
	for _, cookie := range kept.cookies {
		if cookie["session"] == true {
			delete(cookie, "expires")
		}
	}
	d.kept = kept
	return nil
}

func (d *Device) inContext(parameters fields) fields {
	if d.ownPage == "" {
		parameters["browserContextId"] = d.context
	}
	return parameters
}

// restore gives a clean tab the cookies of the options, and what Keep kept.
func (d *Device) restore(ctx context.Context, page *tab) error {
	var cookies []fields
	for _, cookie := range d.options.Cookies {
		cookies = append(cookies, fields{"name": cookie.Name, "value": cookie.Value, "url": d.options.App, "path": "/"})
	}
	if d.kept != nil {
		cookies = append(cookies, d.kept.cookies...)
	}
	if cookies != nil {
		if err := d.connection.ask(ctx, "", "Storage.setCookies", d.inContext(fields{"cookies": cookies}), nil); err != nil {
			return fmt.Errorf("cannot set the cookies: %w", err)
		}
	}
	if d.kept == nil {
		return nil
	}
	if _, err := d.visitBlank(ctx, page, d.kept.origin); err != nil {
		return err
	}
	return d.askAgent(ctx, page, page.main(), "restoreStorage", d.kept.storage, &struct{}{})
}
