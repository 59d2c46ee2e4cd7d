package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// Scripted is a mapper.Clock and a mapper.Keeper, for a device whose scripts are in place before the page's own.
type Scripted struct {
	device  *Device
	storage Storage
}

// Script returns those abilities of a device.
func Script(device *Device, storage Storage) Scripted { return Scripted{device, storage} }

// SkipTime implements mapper.Clock.
func (s Scripted) SkipTime(skip bool) { s.device.state.Skips = skip }

// Skipped implements mapper.Clock.
func (s Scripted) Skipped() time.Duration { return s.device.state.skipped }

// Keep implements mapper.Keeper. It keeps all cookies, and the storage of the page's origin.
func (s Scripted) Keep(ctx context.Context) error {
	_, err := call(ctx, s.device, s.device.state.Timeout, func() (any, error) { return nil, s.keep(ctx) })
	return err
}

func (s Scripted) keep(ctx context.Context) error {
	d := s.device
	page := d.state.Page()
	if page == nil || page.Dialog != nil || page.Main().Document == nil {
		return errors.New("cannot keep the storage: setup ends with no page to read it from")
	}
	origin := mapper.OriginOf(page.Main().Document.URL)
	var stored json.RawMessage
	cookies, err := s.storage.Cookies(ctx)
	if err == nil {
		err = d.protocol.Ask(ctx, page.Main(), "saveStorage", nil, &stored)
	}
	switch {
	case err != nil && strings.Contains(err.Error(), "IndexedDB holds what cannot be copied"):
		// With no faithful copy, setup runs again.
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	case err != nil:
		return fmt.Errorf("cannot keep the storage: %w", err)
	}
	d.restore = func(ctx context.Context, page *Tab) error {
		if err := s.storage.SetCookies(ctx, cookies); err != nil {
			return fmt.Errorf("cannot set the cookies: %w", err)
		}
		if err := s.storage.VisitBlank(ctx, page, origin); err != nil {
			return err
		}
		if err := d.protocol.Ask(ctx, page.Main(), "restoreStorage", stored, nil); err != nil {
			return fmt.Errorf("cannot restore the storage: %w", err)
		}
		return nil
	}
	return nil
}
