// Package browser is the one device for web apps: aiming, typing, dragging, dialogs, tabs, settling and the routing of requests.
// It reaches a browser through a Protocol, which mapper/chromium and mapper/webdriver provide.
package browser

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// Device is a mapper.Device and a mapper.Surface, but for Name and Close, which the protocol adds.
type Device struct {
	state    *State
	protocol Protocol
	polls    polls
	// restore, if not nil, gives a clean tab what Keep has kept. Until then give, if not nil, gives it the options' storage state.
	restore, give func(ctx context.Context, page *Tab) error
}

// New returns the device for a protocol and the state that it keeps.
func New(state *State, protocol Protocol) *Device { return &Device{state: state, protocol: protocol} }

// Start implements mapper.Device. No cookie, storage, service worker, history or window name outlives its string.
func (d *Device) Start(ctx context.Context) error {
	defer d.state.Lock()()
	d.state.Timeout = d.state.Options.Startup
	return d.protocol.Explain(ctx, d.start(ctx))
}

func (d *Device) start(ctx context.Context) error {
	if err := d.protocol.Clean(ctx); err != nil {
		return err
	}
	d.state.started = true
	page := d.state.Page()
	if page == nil {
		return fmt.Errorf("%w: the browser closed its tab", mapper.ErrLost)
	}
	fill := d.restore
	if fill == nil {
		fill = d.give
	}
	if fill != nil {
		if err := fill(ctx, page); err != nil {
			return err
		}
	}
	return d.protocol.Load(ctx, page)
}

// call makes one call of the device on an app that has started.
func call[Result any](ctx context.Context, d *Device, timeout time.Duration, work func() (Result, error)) (Result, error) {
	defer d.state.Lock()()
	var none Result
	if !d.state.started {
		return none, fmt.Errorf("%w: no session is open", mapper.ErrLost)
	}
	d.state.Timeout = timeout
	result, err := work()
	if err != nil {
		return none, d.protocol.Explain(ctx, err)
	}
	return result, nil
}

// Verbs implements mapper.Device. A browser has them all.
func (d *Device) Verbs() []string { return snapshot.VerbNames() }

// Area implements mapper.Surface.
func (d *Device) Area() image.Rectangle { return image.Rectangle{Max: d.state.Viewport()} }

// Viewport returns the size of the screen.
func (v *Visit) Viewport() image.Point { return image.Pt(int(v.Screen.Width), int(v.Screen.Height)) }

// Screenshot implements mapper.Device. A page that hangs, has crashed or shows a dialog cannot be pictured.
func (d *Device) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	return call(ctx, d, time.Second, func() (shot mapper.Screenshot, err error) {
		page := d.state.Page()
		if page == nil || page.IsHalted() || page.Stuck {
			return shot, errors.New("the page cannot be pictured now")
		}
		if widget != nil {
			// A widget that has gone is simply not outlined.
			_, _ = (&gesture{Device: d, tab: page}).aim(ctx, widget, aiming{anywhere: true})
		}
		if shot.Tree, err = d.observe(ctx, Look{Boxes: true, Hurry: true}); err != nil {
			return shot, err
		}
		if shot.Image, shot.Scale, err = d.protocol.Picture(ctx, page, shot.Tree); err != nil {
			return shot, err
		}
		for _, shown := range shot.Tree.Widgets() {
			if widget != nil && shown.Handle == widget.Handle {
				shot.Widget = shot.Place(shown.Node).Intersect(image.Rectangle{Max: shot.Image.Bounds().Max})
			}
		}
		return shot, nil
	})
}
