package browser

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"sync"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/storagestate"
)

// Scripted is a mapper.Clock, a mapper.Keeper and a mapper.Gate, for a device whose scripts are in place before the page's own.
type Scripted struct {
	device  *Device
	storage Scriptable
	// given returns the options' storage state, which is empty if they name none.
	given func() (*storagestate.State, error)
}

// Scriptable is what those abilities need of a protocol.
type Scriptable interface {
	Importer
	// PauseFetches begins to route every fetch and XMLHttpRequest, and to honour a Request's OnReply.
	PauseFetches(ctx context.Context) error
}

// Script returns those abilities of a device.
func Script(device *Device, storage Scriptable) Scripted {
	path := device.state.Options.StorageState
	s := Scripted{device, storage, sync.OnceValues(func() (*storagestate.State, error) {
		if path == "" {
			return &storagestate.State{}, nil
		}
		return storagestate.Read(path)
	})}
	if path != "" {
		device.give = s.give
	}
	return s
}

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
	var kept struct{ Local, Session, Databases []json.RawMessage }
	isEmpty := json.Unmarshal(stored, &kept) == nil && len(kept.Local)+len(kept.Session)+len(kept.Databases) == 0
	d.restore = func(ctx context.Context, page *Tab) error {
		if err := s.storage.SetCookies(ctx, cookies); err != nil {
			return fmt.Errorf("cannot set the cookies: %w", err)
		}
		if err := s.giveOrigins(ctx, page, origin); err != nil {
			return err
		}
		if isEmpty {
			return nil
		}
		return s.restoreAt(ctx, page, origin, stored)
	}
	return nil
}

func (s Scripted) restoreAt(ctx context.Context, page *Tab, origin string, stored any) error {
	if err := s.storage.VisitBlank(ctx, page, origin); err != nil {
		return err
	}
	if err := s.device.protocol.Ask(ctx, page.Main(), "restoreStorage", stored, nil); err != nil {
		return fmt.Errorf("cannot restore the storage: %w", err)
	}
	return nil
}

// Forget implements mapper.Keeper.
func (s Scripted) Forget() { s.device.restore = nil }
