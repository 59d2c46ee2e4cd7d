// Package mapper is the interface between guispec and the things it drives. Each
// sub-package implements it for one kind of device. None of them knows a spec.
package mapper

import (
	"context"
	"errors"
	"fmt"
	"image"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// Device runs one app and gives it real input. One goroutine uses it at a time.
//
// An *Obstacle or a *Crash is the app's failure. Any other error means that the
// device or the app cannot be reached, and ends the run unless it is an ErrLost.
type Device interface {
	// Name says what the device is, for messages and reports.
	Name() string
	// Verbs returns the names of the verbs that Perform takes.
	Verbs() []string
	// Start launches a clean app, with nothing left of any earlier start.
	Start(ctx context.Context) error
	// Perform gives one input, lets the app settle, and observes it.
	Perform(ctx context.Context, input Input, look Look) (Observation, error)
	// Observe lets the app settle, and returns what it shows.
	Observe(ctx context.Context, look Look) (Observation, error)
	// Screenshot pictures the app, with the widget in view if it is not nil.
	Screenshot(ctx context.Context, widget *snapshot.Node) (Screenshot, error)
	// Close ends all that the device started. It may be called more than once.
	Close() error
}

// ErrLost says that the device's session was ended from outside. The next Start opens a new one.
var ErrLost = errors.New("the session was lost")

// Preparer is a device that can end the last app, and wait for a session, apart from Start.
type Preparer interface {
	// Prepare does that part of the next Start. It keeps its own time, so it needs no deadline.
	Prepare(ctx context.Context) error
}

// Clock is a device that can move the app's time forward instead of waiting.
type Clock interface {
	// SkipTime chooses between skipping and the real clock. A device starts on the real clock.
	SkipTime(skip bool)
	// Skipped returns how much time was skipped since the last Start.
	Skipped() time.Duration
}

// Steadier is a device that can decide the app's random numbers, and move its date.
type Steadier interface {
	// Steady holds from the next Start or input on.
	Steady(ctx context.Context, chance Chance)
}

// Chance is what a Steadier gives the app.
type Chance struct {
	// Seed is for the start or the input that comes next. Next is the likely one after that, which a device may put in place early.
	Seed, Next uint32
	// Level, if not 0, is what every random number is close to, so that it does not matter how many are drawn.
	Level float64
	// Shift is added to the date.
	Shift time.Duration
	// IsForStart says that a Start comes next, so the app that shows need not be told.
	IsForStart bool
}

// Keeper is a device that can carry the app's cookies and storage over to later starts.
type Keeper interface {
	// Keep makes every later Start begin with what is stored now. It may return errors.ErrUnsupported.
	Keep(ctx context.Context) error
	// Forget undoes that.
	Forget()
}

// Input is a verb with its operands.
type Input struct {
	Verb string
	// App is the one that it goes to, on a device that stands for several.
	App string
	// Targets are nodes of the latest observation.
	Targets  []*snapshot.Node
	Text     string
	HasText  bool
	Duration time.Duration
	// Points are for the verbs of a Surface.
	Points []image.Point
	// Answered leaves a question before leaving the page open. Otherwise the device says yes.
	Answered bool
}

// Look says how to observe.
type Look struct {
	// Timeout bounds the wait for what the last input started.
	Timeout time.Duration
	// Again asks for a second opinion: the device waits a moment for a change, and trusts no cache.
	Again bool
	// Bounds asks for each widget's place. Without it, bounds may be zero.
	Bounds bool
	// Outlast also waits for the timers of up to OutlastTime that the inputs have set since a Gate's last Watch, as an app does before it tries again.
	Outlast bool
}

// OutlastTime bounds the timers that Look.Outlast waits for.
const OutlastTime = 10 * time.Second

// Observation is what the app shows, and what went wrong since the last one.
type Observation struct {
	Tree    *snapshot.Tree
	Crashes []*Crash
	// Warnings are things that the tester should know and that fail nothing.
	Warnings []string
	// Fenced says that a Fence has stopped the app from leaving.
	Fenced bool
	// Downloads are those that have ended, and Stubbed the numbers of the stubs that have answered.
	Downloads []Download
	Stubbed   []int
	// Passages are the requests that have come to a Gate, in order.
	Passages []Passage
}

// Screenshot is a picture of the app.
type Screenshot struct {
	Image image.Image
	// Widget is where the requested widget is in the picture, or empty.
	Widget image.Rectangle
	// Tree is what the picture shows, with bounds. Scale is the picture's pixels for each unit of them.
	Tree  *snapshot.Tree
	Scale float64
}

// Place returns where a node of the screenshot's tree is in the picture.
func (s Screenshot) Place(node *snapshot.Node) image.Rectangle {
	scaled := func(length int) int { return int(float64(length)*s.Scale + 0.5) }
	box := node.Bounds
	return image.Rect(scaled(box.X), scaled(box.Y), scaled(box.X+box.Width), scaled(box.Y+box.Height))
}

// Obstacle is why an input could not be given, such as "covered by div#veil".
type Obstacle struct {
	Reason string
	// Begun says that the app received a part of the input, which must then not be tried again.
	Begun bool
}

// Obstaclef returns an *Obstacle, whose reason is formatted as by fmt.Sprintf.
func Obstaclef(format string, arguments ...any) error {
	return &Obstacle{Reason: fmt.Sprintf(format, arguments...)}
}

func (o *Obstacle) Error() string { return o.Reason }

// CrashKind tells crashes apart.
type CrashKind string

// The kinds of crash. After Hang and Death, only Start and Close work.
const (
	Exception CrashKind = "uncaught exception"
	Rejection CrashKind = "unhandled rejection"
	Hang      CrashKind = "hang"
	Death     CrashKind = "crash"
	// ServerError is a reply with a status of 500 or more, from any site. The verifier decides whether that site is the app's.
	ServerError CrashKind = "server error"
	// ServerDeath is the end of a server that the spec starts.
	ServerDeath CrashKind = "server crash"
)

// Crash is an error of the app's own.
type Crash struct {
	Kind    CrashKind
	Message string
	Stack   string
	// Fingerprint, if not empty, is how the device tells it from other crashes.
	Fingerprint string
	// Address is what was asked for, in a ServerError.
	Address string
}

func (c *Crash) Error() string { return string(c.Kind) + ": " + c.Message }
