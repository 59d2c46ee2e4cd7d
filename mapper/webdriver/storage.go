package webdriver

import (
	"context"
	"fmt"
	"strings"

	"github.com/guispec/guispec/mapper/storagestate"
)

// ImportCookies implements browser.Importer.
func (b *bidi) ImportCookies(ctx context.Context, cookies []storagestate.Cookie) error {
	for _, given := range cookies {
		cookie := fields{"name": given.Name, "value": text(given.Value), "domain": given.Domain, "path": given.Path, "httpOnly": given.HTTPOnly, "secure": given.Secure}
		if given.Expires >= 0 {
			cookie["expiry"] = int64(given.Expires)
		}
		if given.SameSite != "" {
			cookie["sameSite"] = strings.ToLower(given.SameSite)
		}
		partition := b.partition()
		if given.PartitionKey != "" {
			partition["sourceOrigin"] = given.PartitionKey
		}
		if err := b.command(ctx, "storage.setCookie", fields{"cookie": cookie, "partition": partition}, nil); err != nil {
			return fmt.Errorf("%q: %w", given.Name, err)
		}
	}
	return nil
}
