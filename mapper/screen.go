package mapper

import (
	"cmp"
	"fmt"
	"image"
	"strings"

	"github.com/chromedp/chromedp/device"

	"github.com/guispec/guispec/snapshot"
)

// Viewport returns the size of the page or the screen, where no Device is acted.
func (o Options) Viewport() image.Point {
	return image.Pt(cmp.Or(o.Width, 1280), cmp.Or(o.Height, 800))
}

// Screen returns what a browser acts as: Device, at the size that was asked for.
func (o Options) Screen() (device.Info, error) {
	const largest = 10_000
	screen := device.Info{Width: int64(o.Viewport().X), Height: int64(o.Viewport().Y), Scale: 1}
	if o.Device != "" {
		wanted := map[string]string{"phone": "Pixel 5", "tablet": "iPad"}[o.Device]
		var names []string
		for model := device.Reset + 1; model <= device.MotoG4landscape; model++ {
			names = append(names, model.String())
			if model.String() == wanted || strings.EqualFold(model.String(), o.Device) {
				screen = model.Device()
			}
		}
		if screen.Name == "" {
			hint := snapshot.DidYouMean(o.Device, append(names, "phone", "tablet", "desktop"))
			return screen, fmt.Errorf(`%q is not phone, tablet, desktop or a known model such as "Pixel 5"%s`, o.Device, hint)
		}
	}
	if o.Width != 0 || o.Height != 0 {
		screen.Width, screen.Height = int64(o.Width), int64(o.Height)
	}
	if min(screen.Width, screen.Height) < 1 || max(screen.Width, screen.Height) > largest {
		return screen, fmt.Errorf("each side of the viewport must be from 1 to %d pixels", largest)
	}
	return screen, nil
}
