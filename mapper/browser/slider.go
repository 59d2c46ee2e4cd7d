package browser

import (
	"context"
	"math"
	"slices"
	"strconv"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// mostArrows is how many keys go to a slider before it is read again.
const mostArrows = 200

func numberIn(node *snapshot.Node, attribute string) float64 {
	text, _ := node.Attribute(attribute)
	if number, err := strconv.ParseFloat(text, 64); err == nil {
		return number
	}
	return math.NaN()
}

// slide brings a slider that the page draws itself to a value, by the arrow keys. Up and down hold in any direction of writing,
// so right and left are only for one that ignores those.
func (g *gesture) slide(ctx context.Context, slider *snapshot.Node) error {
	goal, err := strconv.ParseFloat(g.Text, 64)
	if err != nil || math.IsNaN(goal-goal) || goal < numberIn(slider, "aria-valuemin") || goal > numberIn(slider, "aria-valuemax") {
		return mapper.Obstaclef("the slider does not take %q", g.Text)
	}
	value := numberIn(slider, "aria-valuenow")
	if math.IsNaN(value) {
		return mapper.Obstaclef("the slider does not tell its value")
	}
	if _, err := g.aimUsable(ctx, slider, aiming{byKeys: true}); err != nil {
		return err
	}
	if err := g.ask(ctx, slider, "focus", Fields{}, nil); err != nil {
		return err
	}
	arrows, spare := map[bool]string{true: "ArrowUp", false: "ArrowDown"}, map[bool]string{true: "ArrowRight", false: "ArrowLeft"}
	// The first key shows how long a step is. Steps may differ, so later rounds go half of the way.
	for presses := 1; math.Abs(goal-value) > 1e-9; {
		key := arrows[goal > value]
		if err := g.keys(ctx, slider, slices.Repeat(strokes(key), presses)); err != nil {
			return err
		}
		tree, err := g.observe(ctx, Look{})
		if err != nil {
			return err
		}
		moved := descendant(tree.Root, func(node *snapshot.Node) bool { return node.Handle == slider.Handle })
		if moved == nil || g.tab.IsHalted() {
			return mapper.Obstaclef("the slider went away at %v", value)
		}
		before := value
		value = numberIn(moved, "aria-valuenow")
		if value == before && spare != nil {
			arrows, spare = spare, nil
			continue
		}
		spare = nil
		if isNearer := math.Abs(goal-value) < math.Abs(goal-before); !isNearer {
			return mapper.Obstaclef("%s takes the slider from %v to %v, and not to %v", key, before, value, goal)
		}
		step := math.Abs(value-before) / float64(presses)
		presses = int(min(max(math.Abs(goal-value)/step/2, 1), mostArrows))
	}
	return nil
}
