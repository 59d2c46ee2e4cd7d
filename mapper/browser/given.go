package browser

import (
	"context"
	"fmt"
	"net/http"
	"net/url"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper/storagestate"
)

// Importer is a Storage that also takes the cookies of a storage state.
type Importer interface {
	Storage
	ImportCookies(ctx context.Context, cookies []storagestate.Cookie) error
}

// give fills a clean tab from the options' storage state. A cookie of the options wins over one of the same name.
func (s Scripted) give(ctx context.Context, page *Tab) error {
	options, now := s.device.state.Options, time.Now()
	given, err := s.given()
	if err != nil {
		return err
	}
	app, err := url.Parse(options.App)
	if err != nil {
		return err
	}
	if lapsed := given.Lapsed(app.Hostname(), now); lapsed != "" {
		s.device.state.Warn(options.StorageState + ": " + lapsed)
	}
	cookies := slices.DeleteFunc(slices.Clone(given.Cookies), func(cookie storagestate.Cookie) bool {
		replaced := slices.ContainsFunc(options.Cookies, func(own *http.Cookie) bool { return own.Name == cookie.Name })
		return cookie.HasExpired(now) || replaced && cookie.IsFor(app.Hostname())
	})
	if err := s.storage.ImportCookies(ctx, cookies); err != nil {
		return fmt.Errorf("cannot set the cookies of %s: %w", options.StorageState, err)
	}
	return s.giveOrigins(ctx, page, "")
}

// giveOrigins restores the storage that the storage state has for every origin but one.
func (s Scripted) giveOrigins(ctx context.Context, page *Tab, except string) error {
	given, err := s.given()
	if err != nil {
		return err
	}
	for _, origin := range given.OriginsFor(s.device.state.Options.App) {
		if origin.IsEmpty() || origin.Origin == except {
			continue
		}
		packed, err := origin.Packed()
		if err == nil {
			err = s.restoreAt(ctx, page, origin.Origin, packed)
		}
		if err != nil {
			return fmt.Errorf("%s of %s: %w", origin.Origin, s.device.state.Options.StorageState, err)
		}
	}
	return nil
}
