package verifier

import (
	"cmp"
	"context"
	"image"
	"slices"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier/compare"
)

// portrait is a picture of each build, with the comparison of what they show.
type portrait struct {
	*compare.Comparison
	changes  []compare.Change
	shots    [2]mapper.Screenshot
	old, new compare.Picture
}

// portray pictures both builds, each with its widget in view if that is not nil. It returns nil if one cannot be pictured.
func (t *twin) portray(ctx context.Context, inOld, inNew *snapshot.Node) (*portrait, error) {
	p := &portrait{}
	oldErr, newErr := t.both(func() (err error) {
		p.shots[0], err = t.old.shoot(ctx, inOld)
		return err
	}, func() (err error) {
		p.shots[1], err = t.new.shoot(ctx, inNew)
		return err
	})
	if IsInputError(oldErr) {
		return nil, oldErr
	} else if oldErr != nil || newErr != nil {
		return nil, context.Cause(ctx)
	}
	p.Comparison = compare.Pair(t.old.read(p.shots[0].Tree), t.new.read(p.shots[1].Tree))
	p.old, p.new = compare.NewPicture(p.shots[0].Image, p.shots[0].Scale), compare.NewPicture(p.shots[1].Image, p.shots[1].Scale)
	p.changes = slices.Concat(p.Changes(t.old.happenings(), t.new.happenings()), p.Pixels(p.old, p.new))
	return p, nil
}

// addPixels compares them on a new screen. It also does where boxes or styles have newly come to differ, and dismisses those that nobody could see.
func (t *twin) addPixels(ctx context.Context, at instant, event spec.Event, changes []compare.Change) ([]compare.Change, error) {
	if !t.v.options.Diff.Looks {
		return changes, nil
	}
	looks := slices.DeleteFunc(t.unsuspected(at, changes), func(change compare.Change) bool { return !change.IsLook })
	isDue := t.plan.pictures != nil && t.plan.pictures(at.events) && !at.isLate
	if t.plan.counted && !at.isLate {
		isDue = t.v.ledger.screens.IsNew(t.new.view(), event.String(), t.driver.area().Dy()) || isDue
	}
	if !isDue && (len(looks) == 0 || !t.plan.counted) {
		return changes, nil
	}
	shown, err := t.portray(ctx, nil, nil)
	if shown == nil {
		return changes, err
	}
	for _, change := range looks {
		if again := atSpotOf(change, shown.changes); again != nil {
			if shows, isKnown := shown.Shows(*again, shown.old, shown.new); isKnown && !shows {
				t.v.ledger.noise.Dismiss(change)
			}
		}
	}
	if !isDue {
		return changes, nil
	}
	if t.plan.counted {
		t.v.result.Comparison.Pictured++
	}
	return append(slices.Clip(changes), slices.DeleteFunc(shown.changes, func(change compare.Change) bool { return change.Property != compare.Pixels })...), nil
}

// evidence finds a portrait that shows one of a group's changes, and returns that change as the portrait has it.
// The change is nil if the group is only one of looks, and no pixel differs. The portrait is nil if there can be none.
func (c *confirmation) evidence(ctx context.Context, t *twin, own *group, asLeft *portrait) (*portrait, *compare.Change, error) {
	const mostScrolls = 3
	var outside []compare.Change
	inView := func(shown *portrait, change compare.Change) (again *compare.Change, isKnown bool) {
		if again = atSpotOf(change, shown.changes); again == nil {
			return nil, change.IsLook
		}
		if !change.IsLook {
			inOld, inNew := again.Boxes(shown.old, shown.new)
			return again, !inOld.Empty() || !inNew.Empty() || again.OldNode == nil && again.NewNode == nil
		}
		shows, isKnown := shown.Shows(*again, shown.old, shown.new)
		return map[bool]*compare.Change{true: again}[shows], isKnown
	}
	if asLeft == nil {
		return nil, &own.changes[0], nil
	}
	for _, change := range own.all {
		again, isKnown := inView(asLeft, change)
		if isKnown && again != nil {
			return asLeft, again, nil
		} else if !isKnown {
			outside = append(outside, change)
		}
		if !change.IsLook {
			break
		}
	}
	for _, change := range outside[:min(len(outside), mostScrolls)] {
		live := cmp.Or(atSpotOf(change, changesAt(t.moments, c.at)), &change)
		shown, err := t.portray(ctx, live.OldNode, live.NewNode)
		if shown == nil {
			return asLeft, &compare.Change{}, err
		}
		// A recording cannot be scrolled, so there the boxes and styles must do.
		if again, isKnown := inView(shown, change); again != nil && (isKnown || !change.IsLook) || !change.IsLook || c.takes != nil {
			return shown, cmp.Or(atSpotOf(change, shown.changes), &compare.Change{}), nil
		}
	}
	return nil, nil, nil
}

// cropped encodes a screenshot with its widget. A small one has only the part around that and the other build's.
func cropped(shot mapper.Screenshot, widget, other image.Rectangle, isSmall bool) *Screenshot {
	const width, height = 640, 400
	picture, canCrop := shot.Image.(interface {
		SubImage(image.Rectangle) image.Image
	})
	if both, whole := widget.Union(other), shot.Image.Bounds(); isSmall && canCrop && !both.Empty() {
		corner := both.Min.Sub(image.Pt(max(width-both.Dx(), 40), max(height-both.Dy(), 40)).Div(2))
		corner = image.Pt(max(min(corner.X, whole.Max.X-width), 0), max(min(corner.Y, whole.Max.Y-height), 0))
		part := image.Rectangle{Min: corner, Max: corner.Add(image.Pt(width, height))}.Union(both)
		shot.Image, widget = picture.SubImage(part), widget.Sub(part.Min)
	}
	shot.Widget = widget
	return encode(shot)
}
