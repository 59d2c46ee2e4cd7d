package webdriver

import (
	"context"
	"fmt"

	"github.com/guispec/guispec/mapper"
)

// checkNeeds refuses the lines of a spec that the session cannot serve.
func (d *Device) checkNeeds() error {
	if need := d.Options.Named(); need != "" && d.isClassic() {
		return fmt.Errorf("%s %w: it needs WebDriver BiDi, which this session lacks", need, mapper.ErrNeed)
	}
	if d.Options.Downloads && !d.Local {
		return fmt.Errorf("page.download %w: the browser saves its files on another machine", mapper.ErrNeed)
	}
	return nil
}

// directDownloads has them saved if the spec reads them. Otherwise one counts as started, with nothing written to the disk.
func (b *bidi) directDownloads(ctx context.Context) error {
	const method = "browser.setDownloadBehavior"
	own := []string{b.userContext}
	folder, err := b.DownloadFolder()
	if folder == "" {
		b.send(method, fields{"downloadBehavior": fields{"type": "denied"}, "userContexts": own})
		return err
	}
	err = b.command(ctx, method, fields{"downloadBehavior": fields{"type": "allowed", "destinationFolder": folder}, "userContexts": own}, nil)
	if isLacking(err) {
		return fmt.Errorf("page.download %w: %s refuses %w", mapper.ErrNeed, b.name, err)
	}
	return err
}
