package android

import (
	"context"
	"net/http"
)

// rotation is how the phone is held. The driver holds the phone as it is asked to even where the screen
// in front refuses to follow, and does nothing when asked for what the screen already shows. So a turn can be
// undone only while it shows, which may be first on some screen of a later string.
type rotation struct {
	// upright is the orientation that the phone had without the app.
	upright string
	// turned says that the phone may be held otherwise, and inherited that an earlier string left it so.
	turned, inherited bool
}

var orientationRoute = route{"appium/device/orientation", "orientation"}

func (d *Device) orientation(ctx context.Context) (now string, err error) {
	err = d.callRoute(ctx, http.MethodGet, orientationRoute, nil, &now)
	return now, err
}

// noteUpright is called between two strings.
func (d *Device) noteUpright(ctx context.Context) (err error) {
	d.rotation.inherited = d.rotation.turned
	if d.rotation.upright == "" {
		d.rotation.upright, err = d.orientation(ctx)
	}
	return err
}

func (g *gesture) rotate(ctx context.Context) error {
	now, err := g.orientation(ctx)
	if err != nil {
		return err
	}
	g.rotation.turned, g.rotation.inherited = true, false
	g.noteShell("settings", "put", "system", "accelerometer_rotation", 0)
	if now == "PORTRAIT" {
		g.noteShell("settings", "put", "system", "user_rotation", 1)
		return g.turn(ctx, "LANDSCAPE")
	}
	g.noteShell("settings", "put", "system", "user_rotation", 0)
	return g.turn(ctx, "PORTRAIT")
}

// turn does nothing to a screen that locks its orientation, as turning a phone would not.
func (d *Device) turn(ctx context.Context, orientation string) error {
	err := d.callRoute(ctx, http.MethodPost, orientationRoute, fields{"orientation": orientation}, nil)
	if says(err, "locked programmatically") {
		return nil
	}
	if err == nil && orientation == d.rotation.upright {
		d.rotation.turned = false
	}
	return err
}

// turnBack undoes a turn if it shows, and reports whether it did.
func (d *Device) turnBack(ctx context.Context) (bool, error) {
	if !d.rotation.turned {
		return false, nil
	}
	if now, err := d.orientation(ctx); err != nil || now == d.rotation.upright {
		return false, err
	}
	if err := d.turn(ctx, d.rotation.upright); err != nil {
		return false, err
	}
	d.rotation.turned, d.rotation.inherited = false, false
	return true, nil
}
