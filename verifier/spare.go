package verifier

import (
	"context"
	"errors"
)

// spare is a worker outside the crew. The confirming replay mostly waits, so it can run there beside the others.
type spare struct {
	worker
	// isOpening holds while its device is on its way. One that has been asked for and is still nil did not open.
	wasAsked, isOpening bool
	// isUnwanted ends its replay before the next call of the device.
	isUnwanted bool
	// isUnsafe says that some string has sent a server more than a GET, so that two at once might disturb each other.
	isUnsafe bool
}

var errUnwanted = errors.New("the replay is no longer wanted")

// wakeSpare begins to open the spare, and reports whether the run may have one.
func (v *Verifier) wakeSpare(ctx context.Context) bool {
	if v.options.Spare == nil || v.onRealClock || v.spare.isUnsafe || v.spec.HasResets() || v.spec.SetupLength() > 0 || v.options.Sensors != nil {
		return false
	}
	if !v.spare.wasAsked {
		v.spare.wasAsked, v.spare.isOpening, v.spare.Address = true, true, v.options.Address
		v.crew.begin(func() {
			// Without a spare, the first worker confirms.
			v.crew.aside(func() { v.spare.Device, _ = v.options.Spare(ctx) })
			v.spare.isOpening = false
		})
	}
	return true
}

// awaitSpare reports whether the spare has a device.
func (v *Verifier) awaitSpare() bool {
	v.crew.await(func() bool { return !v.spare.isOpening })
	return v.spare.Device != nil
}

// closeSpare ends its page, which would otherwise live on beside later strings.
func (v *Verifier) closeSpare() {
	if v.awaitSpare() {
		v.crew.aside(func() { _ = v.spare.Device.Close() }) // Whoever opened it closes it again, and reports what goes wrong.
	}
	v.spare = spare{isUnsafe: v.spare.isUnsafe}
}
