package browser

import (
	"context"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Point is a place in a viewport, or a distance, in CSS pixels.
type Point struct{ X, Y float64 }

// toward returns the point at a share of the way to another.
func (p Point) toward(other Point, share float64) Point {
	return Point{p.X + (other.X-p.X)*share, p.Y + (other.Y-p.Y)*share}
}

func (p Point) plus(distance Point) Point { return Point{p.X + distance.X, p.Y + distance.Y} }

// place is a point in the viewport of the frame that takes input for it.
type place struct {
	Receiver *Frame
	Point
}

// Target is where a widget can be reached.
type Target struct {
	place
	// Frame is the widget's own, ID what the agent there knows it by, and Inner the point in that frame's viewport.
	Frame *Frame
	ID    int32
	Inner Point
	// shown is how much of it is in view.
	shown Point
	// entersPopup says that it is in a popup that the pointer is not in yet.
	entersPopup bool
	// onNotice says that the pointer rests on the toast that covers it.
	onNotice bool
}

// aiming are the options of the agent's aim.
type aiming struct{ guard, anywhere, byKeys bool }

// locate returns the frame that a node came from, or nil, and the id that its agent knows it by.
func (g *gesture) locate(node *snapshot.Node) (*Frame, int32) {
	number, id := web.SplitHandle(node)
	return first(g.tab.Frames, func(f *Frame) bool { return f.Document != nil && f.Number == number }), id
}

// ask calls a method of the agent in the node's document, with the node's id among the options.
func (g *gesture) ask(ctx context.Context, node *snapshot.Node, method string, options Fields, result any) error {
	f, id := g.locate(node)
	if f == nil {
		return ErrInterrupted
	}
	options["id"] = id
	return g.protocol.Ask(ctx, f, method, options, result)
}

// Receiver returns the frame through which input reaches a frame.
func (s *State) Receiver(f *Frame) *Frame {
	if s.FramesTakeInput {
		return f
	}
	return f.Tab.Main()
}

// aimNow scrolls the widget into view and hit-tests it, through every frame around it.
func (g *gesture) aimNow(ctx context.Context, node *snapshot.Node, how aiming) (Target, error) {
	inner, id := g.locate(node)
	if inner == nil {
		return Target{}, mapper.Obstaclef("it left the page")
	}
	found := Target{place: place{Receiver: g.state.Receiver(inner)}, Frame: inner, ID: id}
	// A widget that is in reach inside its frame may need the pages around it scrolled.
	for scroll := false; ; scroll = true {
		var aimed struct {
			Point
			Width, Height float64
			Obstacle      string
			EntersPopup   bool
			Notice        *struct{ Hovered bool }
		}
		err := g.protocol.Ask(ctx, inner, "aim", Fields{"id": id, "guard": how.guard, "anywhere": how.anywhere, "byKeys": how.byKeys, "scroll": scroll}, &aimed)
		found.Point, found.Inner, found.shown = aimed.Point, aimed.Point, Point{aimed.Width, aimed.Height}
		found.entersPopup = aimed.EntersPopup
		for f := inner; f.Parent != nil && err == nil && aimed.Obstacle == ""; f = f.Parent {
			err = g.protocol.Ask(ctx, f.Parent, "through", Fields{"id": f.Owner, "x": aimed.X, "y": aimed.Y, "anywhere": how.anywhere && scroll}, &aimed)
		}
		if found.Receiver != inner {
			found.Point = aimed.Point
		}
		switch {
		case err != nil || aimed.Obstacle == "":
			return found, err
		case (scroll || inner.Parent == nil) && aimed.Notice != nil:
			found.onNotice = aimed.Notice.Hovered
			return found, underNotice{mapper.Obstaclef("%s", aimed.Obstacle)}
		case scroll || inner.Parent == nil:
			return found, mapper.Obstaclef("%s", aimed.Obstacle)
		}
	}
}

// aimUsable is aim for a press, which a disabled widget does not take.
func (g *gesture) aimUsable(ctx context.Context, node *snapshot.Node, how aiming) (Target, error) {
	if node.States.Has(snapshot.Disabled) {
		return Target{}, mapper.Obstaclef("it is disabled")
	}
	return g.aim(ctx, node, how)
}
