package desktop

import (
	"image"
	"slices"

	"github.com/jezek/xgb"
	"github.com/jezek/xgb/xproto"
)

// window is one that shows on the display.
type window struct {
	// id is the program's own window. frame is the child of the root that holds it, which differs under a window manager.
	id, frame xproto.Window
	box       image.Rectangle
	title     string
	process   int
	// popup marks a menu or the like, which never takes the focus.
	popup, tooltip, answersPing bool
}

// windows lists the windows of the given processes from back to front. On a private display, all are the program's.
func (d *display) windows(processes []int) ([]window, error) {
	tree, _ := xproto.QueryTree(d.x, d.root).Reply()
	if tree == nil {
		return nil, errDisplayLost
	}
	var asked []xproto.GetWindowAttributesCookie
	for _, frame := range tree.Children {
		asked = append(asked, xproto.GetWindowAttributes(d.x, frame))
	}
	var windows []window
	for index, frame := range tree.Children {
		attributes, _ := asked[index].Reply()
		if attributes == nil || attributes.MapState != xproto.MapStateViewable || attributes.Class == xproto.WindowClassInputOnly {
			continue
		}
		found := d.describe(frame)
		if found.process == 0 && d.server == nil {
			found = d.framed(frame, 2)
		}
		found.frame, found.popup = frame, attributes.OverrideRedirect
		if found.box.Overlaps(d.area) && (d.server != nil || slices.Contains(processes, found.process)) {
			windows = append(windows, found)
		}
	}
	return windows, nil
}

// framed finds the program's window inside a window manager's frame.
func (d *display) framed(frame xproto.Window, depth int) window {
	tree, _ := xproto.QueryTree(d.x, frame).Reply()
	if tree == nil || depth == 0 {
		return window{}
	}
	for _, child := range tree.Children {
		if found := d.describe(child); found.process != 0 {
			return found
		}
		if found := d.framed(child, depth-1); found.process != 0 {
			return found
		}
	}
	return window{}
}

func (d *display) property(id xproto.Window, name string) xproto.GetPropertyCookie {
	return xproto.GetProperty(d.x, false, id, d.atom(name), xproto.GetPropertyTypeAny, 0, 1024)
}

func numbers(asked xproto.GetPropertyCookie) []uint32 {
	var values []uint32
	if reply, _ := asked.Reply(); reply != nil && reply.Format == 32 {
		for index := range int(reply.ValueLen) {
			values = append(values, xgb.Get32(reply.Value[4*index:]))
		}
	}
	return values
}

// describe gives an empty box for a window that has just gone.
func (d *display) describe(id xproto.Window) window {
	size, origin := xproto.GetGeometry(d.x, xproto.Drawable(id)), xproto.TranslateCoordinates(d.x, id, d.root, 0, 0)
	title, process := d.property(id, "_NET_WM_NAME"), d.property(id, "_NET_WM_PID")
	types, protocols := d.property(id, "_NET_WM_WINDOW_TYPE"), d.property(id, "WM_PROTOCOLS")
	found := window{
		id:          id,
		tooltip:     slices.Contains(numbers(types), uint32(d.atom("_NET_WM_WINDOW_TYPE_TOOLTIP"))),
		answersPing: slices.Contains(numbers(protocols), uint32(d.atom("_NET_WM_PING"))),
	}
	if ids := numbers(process); len(ids) > 0 {
		found.process = int(ids[0])
	}
	if reply, _ := title.Reply(); reply != nil {
		found.title = string(reply.Value)
	}
	geometry, _ := size.Reply()
	if corner, _ := origin.Reply(); corner != nil && geometry != nil {
		found.box = image.Rect(0, 0, int(geometry.Width), int(geometry.Height)).Add(image.Pt(int(corner.DstX), int(corner.DstY)))
	}
	return found
}

func (d *display) tell(to, about xproto.Window, mask uint32, kind string, data ...uint32) {
	event := xproto.ClientMessageEvent{Format: 32, Window: about, Type: d.atom(kind), Data: xproto.ClientMessageDataUnionData32New(append(data, 0, 0, 0, 0, 0)[:5])}
	xproto.SendEvent(d.x, false, to, mask, string(event.Bytes()))
}

// ping queues a message behind the window's input, and returns the number that the answer will carry.
func (d *display) ping(to window) uint32 {
	for len(d.news) > 0 {
		<-d.news
	}
	d.pings++
	d.tell(to.id, to.id, 0, "WM_PROTOCOLS", uint32(d.atom("_NET_WM_PING")), d.pings, uint32(to.id))
	return d.pings
}

// activate brings a window to the front and gives it the keyboard, as a window manager does on a click.
func (d *display) activate(w window) {
	if w.frame != w.id {
		const fromPager = 2
		d.tell(d.root, w.id, xproto.EventMaskSubstructureRedirect|xproto.EventMaskSubstructureNotify, "_NET_ACTIVE_WINDOW", fromPager)
	}
	xproto.ConfigureWindow(d.x, w.id, xproto.ConfigWindowStackMode, []uint32{xproto.StackModeAbove})
	xproto.SetInputFocus(d.x, xproto.InputFocusPointerRoot, w.id, xproto.TimeCurrentTime)
}

// hasFocus reports whether keys go to the window, or to one inside it.
func (d *display) hasFocus(w window) bool {
	reply, _ := xproto.GetInputFocus(d.x).Reply()
	if reply == nil {
		return false
	}
	for id := reply.Focus; id > xproto.InputFocusPointerRoot && id != d.root; {
		if id == w.id {
			return true
		}
		tree, _ := xproto.QueryTree(d.x, id).Reply()
		if tree == nil {
			break
		}
		id = tree.Parent
	}
	return false
}

// frameAt returns the child of the root that shows at a point.
func (d *display) frameAt(at image.Point) xproto.Window {
	if reply, _ := xproto.TranslateCoordinates(d.x, d.root, d.root, int16(at.X), int16(at.Y)).Reply(); reply != nil {
		return reply.Child
	}
	return xproto.WindowNone
}

// front returns the foremost window that can have the focus.
func front(windows []window) (window, bool) {
	for _, w := range slices.Backward(windows) {
		if !w.popup {
			return w, true
		}
	}
	return window{}, false
}
