package desktop

import (
	"context"
	"errors"
	"fmt"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// gesture is one input on its way to the program.
type gesture struct {
	*session
	mapper.Input
	// begun is set once the program has received something, after which an obstacle may not lead to a second try.
	begun bool
}

var performers = map[string]func(*gesture, context.Context) error{
	"click":       func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], leftButton, 1) },
	"doubleclick": func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], leftButton, 2) },
	"rightclick":  func(g *gesture, ctx context.Context) error { return g.click(ctx, g.Targets[0], rightButton, 1) },
	"longpress":   (*gesture).longPress,
	"hover":       (*gesture).hover,
	"drag":        (*gesture).drag,
	"scroll":      (*gesture).scroll,
	"swipe":       (*gesture).swipe,
	"type":        func(g *gesture, ctx context.Context) error { return g.enterText(ctx, false) },
	"fill":        func(g *gesture, ctx context.Context) error { return g.enterText(ctx, true) },
	"press":       (*gesture).press,
	"select":      (*gesture).choose,
	"wait":        func(g *gesture, ctx context.Context) error { return g.sleep(ctx, g.Duration) },
}

// Perform implements mapper.Device.
func (d *Device) Perform(ctx context.Context, input mapper.Input, look mapper.Look) (mapper.Observation, error) {
	perform := performers[input.Verb]
	if input.Points != nil {
		perform = (*gesture).blind
	}
	if perform == nil {
		return mapper.Observation{}, fmt.Errorf("%s cannot %s", d.Name(), input.Verb)
	}
	if snapshot.HoldsKeys(input.Verb) && input.Text != "" {
		return mapper.Observation{}, fmt.Errorf("%s cannot %s with %s held", d.Name(), input.Verb, input.Text)
	}
	return d.use(ctx, look, func(s *session) error {
		s.hovering = input.Verb == "hover" || input.Verb == "wait" && s.hovering
		g := &gesture{session: s, Input: input}
		err := perform(g, ctx)
		if blocked, isObstacle := errors.AsType[*mapper.Obstacle](err); isObstacle {
			blocked.Begun = g.begun
		}
		if err == nil && !s.tellsAll() {
			// Such a toolkit may show nothing of a change before its next layout.
			if err = s.settle(ctx); err == nil {
				err = s.sleep(ctx, frameTime)
			}
		}
		return err
	})
}

func (s *session) findUsable(ctx context.Context, node *snapshot.Node) (*object, error) {
	if node.States.Has(snapshot.Disabled) {
		return nil, mapper.Obstaclef("it is disabled")
	}
	return s.find(ctx, node)
}
