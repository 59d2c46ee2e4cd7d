package desktop

import (
	"context"
	"errors"
	"image"
	"image/color"
	"time"

	"github.com/jezek/xgb/xproto"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// Screenshot implements mapper.Device. It pictures the program's windows alone, and a frozen program as it last was.
func (d *Device) Screenshot(ctx context.Context, widget *snapshot.Node) (mapper.Screenshot, error) {
	s := d.session
	if s == nil || s.tree == nil {
		return mapper.Screenshot{}, errors.New("the program has not been started")
	}
	var target *object
	if widget != nil {
		target = s.places[widget.Handle]
	}
	if s.fatal == nil {
		seen, err := d.use(ctx, mapper.Look{Timeout: time.Second, Bounds: true}, func(s *session) error {
			if target != nil {
				if err := s.reveal(ctx, target); err != nil {
					return err
				}
			}
			return s.awaitFrame(ctx)
		})
		s.warnings = seen.Warnings
		if err != nil {
			return mapper.Screenshot{}, err
		}
	}
	defer d.watch(ctx)()
	picture, err := d.display.capture(s.processes())
	if err != nil {
		return mapper.Screenshot{}, err
	}
	// The picture starts at the corner of the windows, and the tree's bounds with it.
	corner := picture.Rect.Min
	picture.Rect = picture.Rect.Sub(corner)
	shot := mapper.Screenshot{Image: picture, Scale: 1, Tree: &snapshot.Tree{Title: s.tree.Title, Root: moved(s.tree.Root, corner)}}
	if target != nil && target.visible {
		shot.Widget = target.inView().Sub(corner).Intersect(picture.Rect)
	}
	return shot, nil
}

func moved(node *snapshot.Node, origin image.Point) *snapshot.Node {
	copied := *node
	copied.Children = nil
	if node.Bounds.Width > 0 {
		copied.Bounds.X, copied.Bounds.Y = node.Bounds.X-origin.X, node.Bounds.Y-origin.Y
	}
	for _, child := range node.Children {
		copied.Children = append(copied.Children, moved(child, origin))
	}
	return &copied
}

// capture pictures the processes' windows, and leaves what lies between them blank.
func (d *display) capture(processes []int) (*image.RGBA, error) {
	windows, err := d.windows(processes)
	if err != nil {
		return nil, err
	}
	var area image.Rectangle
	for _, w := range windows {
		area = area.Union(w.box.Intersect(d.area))
	}
	if area.Empty() {
		return nil, errors.New("the program has no window to picture")
	}
	picture := image.NewRGBA(area)
	for index := range picture.Pix {
		picture.Pix[index] = 0xff
	}
	for _, w := range windows {
		box := w.box.Intersect(d.area)
		reply, _ := xproto.GetImage(d.x, xproto.ImageFormatZPixmap, xproto.Drawable(d.root),
			int16(box.Min.X), int16(box.Min.Y), uint16(box.Dx()), uint16(box.Dy()), ^uint32(0)).Reply()
		if reply == nil || len(reply.Data) != 4*box.Dx()*box.Dy() {
			return nil, errors.New("the display does not give a picture in 24-bit colour")
		}
		for index := range box.Dx() * box.Dy() {
			pixel := reply.Data[4*index:]
			picture.SetRGBA(box.Min.X+index%box.Dx(), box.Min.Y+index/box.Dx(), color.RGBA{R: pixel[2], G: pixel[1], B: pixel[0], A: 0xff})
		}
	}
	return picture, nil
}
