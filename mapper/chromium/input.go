package chromium

import (
	"cmp"
	"context"
	"path/filepath"
	"strings"

	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/input"

	"github.com/guispec/guispec/mapper/browser"
)

var (
	buttons = map[browser.Button]input.MouseButton{
		browser.NoButton: input.MouseButtonNone, browser.LeftButton: input.MouseButtonLeft, browser.RightButton: input.MouseButtonRight,
	}
	mouseTypes = map[browser.ActionKind]input.DispatchMouseEventType{
		browser.Move: input.DispatchMouseEventTypeMouseMoved, browser.Wheel: input.DispatchMouseEventTypeMouseWheel,
		browser.Press: input.DispatchMouseEventTypeMousePressed, browser.Release: input.DispatchMouseEventTypeMouseReleased,
	}
	touchTypes = map[browser.ActionKind]input.DispatchTouchEventType{
		browser.TouchStart: input.DispatchTouchEventTypeTouchStart, browser.TouchMove: input.DispatchTouchEventTypeTouchMove,
		browser.TouchEnd: input.DispatchTouchEventTypeTouchEnd,
	}
)

// Act implements browser.Protocol.
func (d *Device) Act(ctx context.Context, f *browser.Frame, actions ...browser.Action) error {
	page := tabOf(f.Tab)
	held := page.modifiers()
	for _, action := range actions {
		var err error
		switch action.Kind {
		case browser.Draw:
			if err = d.flush(ctx, page); err == nil {
				err = d.draw(ctx, f)
			}
		case browser.KeyDown:
			held |= modifierBits[action.Text]
			page.expect(send(page.endpoint, input.DispatchKeyEvent, keyEvent(action, held)))
		case browser.KeyUp:
			held &^= modifierBits[action.Text]
			page.expect(send(page.endpoint, input.DispatchKeyEvent, keyEvent(action, held)))
		case browser.Insert:
			page.expect(send(page.endpoint, input.InsertText, input.InsertTextParams{Text: action.Text}))
		case browser.TouchMove:
			// Moves that wait in a row would be merged.
			if err = d.flush(ctx, page); err == nil {
				page.touch(action)
			}
		case browser.TouchStart, browser.TouchEnd:
			page.touch(action)
		case browser.Release:
			// A link starts its drag only after a longer way than Lift goes. Left open, that would swallow all later input.
			if page.dragged != nil {
				err = d.drop(ctx, f, action.At)
			}
			page.mouse(action)
		case browser.Press:
			page.cancelDrag()
			page.mouse(action)
		default:
			page.mouse(action)
		}
		if err != nil {
			return err
		}
	}
	return d.flush(ctx, page)
}

// draw gives the page the time between two keys. Keys that follow are not meant for another document than this one.
func (d *Device) draw(ctx context.Context, f *browser.Frame) error {
	if f.Document == nil {
		return browser.ErrInterrupted
	}
	return d.Ask(ctx, f, "betweenKeys", nil, nil)
}

func (t *tab) expect(sent *browser.Call) { t.inputs = append(t.inputs, sent) }

func (t *tab) mouse(action browser.Action) {
	event := input.DispatchMouseEventParams{
		Type: mouseTypes[action.Kind], X: action.At.X, Y: action.At.Y, DeltaX: action.By.X, DeltaY: action.By.Y,
		Button: buttons[action.Button], ClickCount: int64(action.Clicks), Modifiers: t.modifiers(),
	}
	if action.Kind != browser.Release {
		event.Buttons = int64(action.Button)
	}
	switch {
	case action.Kind == browser.Move && action.Button != browser.NoButton:
		// A drag that the browser took over would never end.
		t.expect(send(t.endpoint, input.SetInterceptDrags, input.SetInterceptDragsParams{Enabled: true}))
	case action.Kind == browser.Wheel:
		// DevTools wants both distances, and cdproto would leave out one of 0.
		t.expect(t.Send(t.session, input.CommandDispatchMouseEvent, browser.Fields{"type": event.Type, "x": event.X, "y": event.Y, "deltaX": event.DeltaX, "deltaY": event.DeltaY}))
		return
	}
	t.expect(send(t.endpoint, input.DispatchMouseEvent, event))
}

func (t *tab) touch(action browser.Action) {
	fingers := []*input.TouchPoint{}
	if action.Kind != browser.TouchEnd {
		fingers = append(fingers, &input.TouchPoint{X: action.At.X, Y: action.At.Y})
	}
	t.expect(send(t.endpoint, input.DispatchTouchEvent, input.DispatchTouchEventParams{Type: touchTypes[action.Kind], TouchPoints: fingers}))
}

// flush waits until the page has handled all input. Reading sooner would give a stale tree.
func (d *Device) flush(ctx context.Context, page *tab) error {
	if err := d.await(ctx, page.Tab, d.Timeout, page.inputs...); err != nil {
		return err
	}
	inputs := page.inputs
	page.inputs = nil
	for _, sent := range inputs {
		if sent.Err != nil && strings.Contains(sent.Err.Error(), "Invalid") {
			return sent.Err
		}
	}
	return nil
}

// Lift implements browser.Protocol.
func (d *Device) Lift(ctx context.Context, from browser.Target, nudge browser.Action) (bool, error) {
	page := tabOf(from.Frame.Tab)
	var native struct{ Done bool }
	err := d.Act(ctx, from.Receiver, nudge)
	if err == nil {
		err = d.Ask(ctx, from.Frame, "dragging", nil, &native)
	}
	if err == nil && native.Done {
		err = page.Wait(ctx, browser.TakeUpPatience, func() bool { return page.dragged != nil })
	}
	return page.dragged != nil, err
}

// Drop implements browser.Protocol.
func (d *Device) Drop(ctx context.Context, _, to browser.Target) error {
	return d.drop(ctx, to.Frame, to.Point)
}

func (d *Device) drop(ctx context.Context, f *browser.Frame, to browser.Point) error {
	page := tabOf(f.Tab)
	for _, kind := range []input.DispatchDragEventType{input.DispatchDragEventTypeDragEnter, input.DispatchDragEventTypeDragOver, input.DispatchDragEventTypeDrop} {
		page.expect(send(page.endpoint, input.DispatchDragEvent, input.DispatchDragEventParams{Type: kind, X: to.X, Y: to.Y, Data: page.dragged, Modifiers: page.modifiers()}))
		err := d.flush(ctx, page)
		if err == nil && kind == input.DispatchDragEventTypeDragOver {
			err = d.Ask(ctx, f, "carry", nil, nil)
		}
		if err != nil {
			return err
		}
	}
	page.dragged = nil
	return nil
}

// cancelDrag ends one that began too late to be dropped.
func (t *tab) cancelDrag() {
	if t.dragged != nil {
		t.expect(t.Send(t.session, input.CommandDispatchDragEvent, browser.Fields{"type": input.DispatchDragEventTypeDragCancel, "x": 0, "y": 0, "data": t.dragged}))
		t.dragged = nil
	}
}

// Upload implements browser.Protocol. It fills the file input whose chooser last opened in the frame's tab.
func (d *Device) Upload(ctx context.Context, f *browser.Frame, path string) error {
	absolute, err := filepath.Abs(path)
	if path == "" || err != nil {
		return err
	}
	page := tabOf(f.Tab)
	sent := send(page.chooser, dom.SetFileInputFiles, dom.SetFileInputFilesParams{Files: []string{absolute}, BackendNodeID: page.chooserNode})
	err = d.await(ctx, f.Tab, d.Timeout, sent)
	return cmp.Or(err, sent.Err)
}
