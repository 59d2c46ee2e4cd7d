package w3c

import (
	"context"
	"image"
	"time"
)

// Action is one step of an input source.
type Action map[string]any

// Source is a pointer, a keyboard or a wheel, with what it does.
type Source struct {
	Type       string            `json:"type"`
	ID         string            `json:"id"`
	Parameters map[string]string `json:"parameters,omitempty"`
	Actions    []Action          `json:"actions"`
}

// Pointer returns the source of a "mouse" or of a "touch".
func Pointer(kind string, actions ...Action) Source {
	return Source{Type: "pointer", ID: kind, Parameters: map[string]string{"pointerType": kind}, Actions: actions}
}

// Keyboard returns the source of key actions.
func Keyboard(actions ...Action) Source { return Source{Type: "key", ID: "keyboard", Actions: actions} }

// Move takes a pointer to a point of the viewport.
func Move(to image.Point, duration time.Duration) Action {
	return Action{"type": "pointerMove", "origin": "viewport", "x": to.X, "y": to.Y, "duration": duration.Milliseconds()}
}

// Down presses a pointer's button: 0 is the left one or a finger, 2 the right one.
func Down(button int) Action { return Action{"type": "pointerDown", "button": button} }

// Up releases a pointer's button.
func Up(button int) Action { return Action{"type": "pointerUp", "button": button} }

// Pause holds a source still.
func Pause(duration time.Duration) Action {
	return Action{"type": "pause", "duration": duration.Milliseconds()}
}

// Act carries out the sources' actions side by side.
func (s *Session) Act(ctx context.Context, sources ...Source) error {
	return s.Post(ctx, "actions", map[string]any{"actions": sources}, nil)
}
