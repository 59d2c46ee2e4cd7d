package browser

import (
	"context"
	"encoding/json"
	"fmt"

	"github.com/guispec/guispec/mapper"
)

// Steady implements mapper.Steadier.
func (d *Device) Steady(ctx context.Context, chance mapper.Chance) {
	defer d.state.Lock()()
	order := func(seed uint32) string {
		return fmt.Sprintf(`{"seed":%d,"level":%g,"shift":%d}`, seed, chance.Level, chance.Shift.Milliseconds())
	}
	// A document that the next input loads must not draw the same numbers as the one that it replaces.
	quoted, _ := json.Marshal(order(^chance.Seed)) // Any string can be written.
	d.state.Prelude = fmt.Sprintf(`performance.dispatchEvent(new CustomEvent("guispec:chance", { detail: %s }));`, quoted)
	d.protocol.RenewPrelude(ctx)
	page := d.state.Page()
	if d.state.nextChance = order(chance.Next); !d.state.started || page == nil || page.IsHalted() || page.Stuck || chance.IsForStart || d.state.chance == order(chance.Seed) {
		return
	}
	d.state.chance = order(chance.Seed)
	for _, f := range page.Frames {
		if f.Document != nil && (f.Parent == nil || f.Parent.Document != nil && f.Parent.Document.Shows(f.Owner)) {
			_ = d.protocol.Ask(ctx, f, "chance", Fields{"text": order(chance.Seed)}, nil) // The input that follows meets the same error.
		}
	}
}
