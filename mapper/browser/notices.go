package browser

import (
	"context"
	"errors"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// longestNotice is how long a toast may stay in the way of a widget.
const longestNotice = 10 * time.Second

// underNotice is an obstacle that is a toast, which a person would wait out.
type underNotice struct{ error }

func (u underNotice) Unwrap() error { return u.error }

// aim scrolls the widget into view and hit-tests it. A toast that covers it gets the time to leave, but only once.
func (g *gesture) aim(ctx context.Context, node *snapshot.Node, how aiming) (Target, error) {
	const beat = 500 * time.Millisecond
	for waited := time.Duration(0); ; waited += beat {
		found, err := g.aimNow(ctx, node, how)
		if !errors.As(err, new(underNotice)) || g.state.outwaited == node.Handle {
			return found, err
		}
		if waited >= longestNotice {
			g.state.outwaited = node.Handle
			return found, err
		}
		if err := g.standBack(ctx, found, beat); err != nil {
			return found, err
		}
	}
}

// standBack lets time pass. A toast stays for as long as the pointer rests on it, so that moves off first.
func (g *gesture) standBack(ctx context.Context, covered Target, duration time.Duration) (err error) {
	if covered.onNotice {
		corner := place{Receiver: g.tab.Main()}
		if g.isAt(corner) {
			corner.Point = Point{float64(g.state.Screen.Width - 1), float64(g.state.Screen.Height - 1)}
		}
		err = g.protocol.Act(ctx, corner.Receiver, g.moveTo(corner, NoButton))
	}
	look := Look{Wait: duration.Milliseconds()}
	if err == nil && !g.state.Skips {
		look.Wait, err = 0, g.protocol.Pause(ctx, duration)
	}
	if err == nil {
		_, err = g.observe(ctx, look)
	}
	if err == nil && g.tab.IsHalted() {
		return ErrInterrupted
	}
	return err
}
