package chromium

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"image"
	"image/png"

	cdppage "github.com/chromedp/cdproto/page"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/snapshot"
)

// Picture implements browser.Protocol.
func (d *Device) Picture(ctx context.Context, page *browser.Tab, shown *snapshot.Tree) (image.Image, float64, error) {
	asked := cdppage.CaptureScreenshotParams{Format: cdppage.CaptureScreenshotFormatPng, OptimizeForSpeed: new(true)}
	captured, err := query(ctx, d, frameOf(page.Main()), cdppage.CaptureScreenshot, asked)
	if captured.Data == nil {
		return nil, 0, cmp.Or(err, errors.New("the browser gave no picture of the page"))
	}
	picture, err := png.Decode(bytes.NewReader(captured.Data))
	switch root := shown.Root; {
	case err != nil:
		return nil, 0, err
	case d.Screen.Mobile && root != nil && root.Bounds.Width > 0:
		// A phone shrinks a page that has no viewport tag.
		return picture, float64(picture.Bounds().Dx()) / float64(max(root.Bounds.Width, int(d.Screen.Width))), nil
	case d.ownPage != "":
		return picture, 1, nil
	}
	return picture, d.Screen.Scale, nil
}
