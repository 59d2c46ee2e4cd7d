package chromium

import (
	"bytes"
	"context"
	"errors"
	"image"
	"image/png"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Screenshot implements mapper.Device. A page that hangs, has crashed or shows a dialog cannot be pictured.
func (d *Device) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	defer d.lock()()
	page := d.page()
	if page == nil || page.isHalted() || page.stuck {
		return mapper.Screenshot{}, errors.New("the page cannot be pictured now")
	}
	d.timeout = time.Second
	if widget != nil {
		// A widget that has gone is simply not outlined.
		_, _ = (&gesture{Device: d, tab: page}).aim(ctx, widget, aiming{anywhere: true})
	}
	seen, err := d.observe(ctx, web.Look{Boxes: true, Hurry: true})
	d.giveBack(seen)
	if err != nil {
		return mapper.Screenshot{}, err
	}
	var captured struct{ Data []byte }
	sent := d.connection.send(page.session, "Page.captureScreenshot", fields{"format": "png", "optimizeForSpeed": true})
	if err := errors.Join(d.awaitPage(ctx, page, d.timeout, sent), sent.decode(&captured)); err != nil {
		return mapper.Screenshot{}, err
	}
	picture, err := png.Decode(bytes.NewReader(captured.Data))
	if err != nil {
		return mapper.Screenshot{}, err
	}
	shot := mapper.Screenshot{Image: picture, Tree: seen.Tree, Scale: 1}
	if root := seen.Tree.Root; d.screen.Mobile && root != nil && root.Bounds.Width > 0 {
		// A phone shrinks a page that has no viewport tag.
		shot.Scale = float64(picture.Bounds().Dx()) / float64(max(root.Bounds.Width, int(d.screen.Width)))
	} else if d.ownPage == "" {
		shot.Scale = d.screen.Scale
	}
	for _, shown := range seen.Tree.Widgets() {
		if widget != nil && shown.Handle == widget.Handle {
			shot.Widget = shot.Place(shown.Node).Intersect(image.Rectangle{Max: picture.Bounds().Max})
		}
	}
	return shot, nil
}
