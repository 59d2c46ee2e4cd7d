package verifier

import (
	"context"
	"errors"

	"github.com/guispec/guispec/spec"
)

// spare is a worker outside the crew. The confirming replay mostly waits, so it can run there beside the others.
type spare struct {
	worker
	// isOpening holds while its device is on its way. One that has been asked for and is still nil did not open.
	wasAsked, isOpening bool
	// isUnwanted ends its replay before the next call of the device.
	isUnwanted bool
}

var errUnwanted = errors.New("the replay is no longer wanted")

// wakeSpare begins to open the spare, if a string that has only read can be run twice at once without the two disturbing each other. It reports whether that is so.
func (v *Verifier) wakeSpare(ctx context.Context, hasOnlyRead bool) bool {
	resets, _ := v.spec.NewModel(spec.Environment{}).Resets()
	if v.options.Spare == nil || v.onRealClock || !hasOnlyRead || resets != nil || v.spec.SetupLength() > 0 || v.options.Sensors != nil {
		return false
	}
	if !v.spare.wasAsked {
		v.spare.wasAsked, v.spare.isOpening = true, true
		v.crew.begin(func() {
			// Without a spare, the first worker confirms.
			v.crew.aside(func() { v.spare.device, _ = v.options.Spare(ctx) })
			v.spare.isOpening = false
		})
	}
	return true
}

// awaitSpare reports whether the spare has a device.
func (v *Verifier) awaitSpare() bool {
	v.crew.await(func() bool { return !v.spare.isOpening })
	return v.spare.device != nil
}
