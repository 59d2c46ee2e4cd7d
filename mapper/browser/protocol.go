package browser

import (
	"context"
	"image"
	"time"

	"github.com/guispec/guispec/snapshot"
)

// Protocol is what DevTools, WebDriver BiDi and classic WebDriver do in different ways. It keeps a State up to date, and is called with its Mutex held.
//
// A call that involves a page returns ErrInterrupted if the page goes or opens a dialog, and a *mapper.Crash if it hangs.
// One that gives input returns a *mapper.Obstacle only if the app has received none of it.
type Protocol interface {
	Navigator
	Reader
	Hand

	// Clean resets the state, and leaves one blank tab with nothing stored but the options' cookies. Load brings the app into it.
	Clean(ctx context.Context) error
	Load(ctx context.Context, page *Tab) error
	// RenewPrelude has the documents that come from now on run the state's Prelude.
	RenewPrelude(ctx context.Context)
	// Alive returns an error if the browser has gone. It is asked before the app is blamed for the end of a page.
	Alive(ctx context.Context) error
	// Explain returns what a call of the device ends with, given the error that stopped it.
	Explain(ctx context.Context, err error) error
}

// Navigator follows and moves the tabs.
type Navigator interface {
	// Follow brings the tabs and their dialogs up to date, and awaits navigations: a frame's for up to the timeout.
	Follow(ctx context.Context, timeout time.Duration) error
	// Stirred reports whether the page has set off a load, a tab or a dialog since Follow, and so must be read again.
	Stirred(ctx context.Context, page *Tab) (bool, error)
	// AwaitReplies gives the requests that settling does not wait for some time to be answered.
	AwaitReplies(ctx context.Context, timeout time.Duration) error
	// Pause lets time pass.
	Pause(ctx context.Context, duration time.Duration) error
	// Travel is the verb visit with an address, back or reload. Like the browser's button, back does nothing on the first page.
	Travel(ctx context.Context, page *Tab, verb, address string) error
	// Resize gives the tabs the state's screen.
	Resize(ctx context.Context) error
	CloseTab(ctx context.Context, page *Tab) error
	// Answer closes the tab's dialog. A prompt gets the text, unless that is nil.
	Answer(ctx context.Context, page *Tab, accept bool, text *string) error
}

// Reader reaches the agent, which runs in every document.
type Reader interface {
	// Ask calls one of its methods. result may be nil.
	Ask(ctx context.Context, f *Frame, method string, options, result any) error
	// Read has the agents of frames settle and observe, and each frame Take what was seen.
	Read(ctx context.Context, frames []*Frame, look Look, patience time.Duration) ([]Sight, error)
	// FindFrames makes sure that the tab lists the frames inside one that was just read, with their owners.
	FindFrames(ctx context.Context, outer *Frame) error
	// Picture returns a screenshot of a page that shows the tree, and its pixels for each CSS pixel.
	Picture(ctx context.Context, page *Tab, shown *snapshot.Tree) (image.Image, float64, error)
}

// Hand gives input. Each method returns when the page has handled it.
type Hand interface {
	// Act carries out a batch, as far as it can without waiting between its actions.
	// Keys are meant for the frame's document, and points are in its viewport.
	Act(ctx context.Context, f *Frame, actions ...Action) error
	// Lift makes the small move that starts the drag of a widget that is pressed, and lets the page draw.
	// It reports whether HTML's drag and drop has taken over. Drop ends such a drag, and lets go.
	Lift(ctx context.Context, from Target, nudge Action) (native bool, err error)
	Drop(ctx context.Context, from, to Target) error
	// Upload answers a frame's request for a file. An empty path drops the request.
	Upload(ctx context.Context, f *Frame, path string) error
}

// Storage is a protocol that can carry what is stored from one start to the next.
type Storage interface {
	// Cookies returns all of this start, in a form that SetCookies takes.
	Cookies(ctx context.Context) ([]Fields, error)
	SetCookies(ctx context.Context, cookies []Fields) error
	// VisitBlank loads BlankPath at an origin, through the router.
	VisitBlank(ctx context.Context, page *Tab, origin string) error
}

// Traits are the ways of a browser that a gesture must allow for.
type Traits struct {
	// FramesTakeInput says that input goes to a frame, and is not passed on to it by the tab.
	FramesTakeInput bool
	// CountsClicks says that a second click is a double click unless the pointer has moved in between.
	CountsClicks bool
	// AlwaysLeaves says that the server itself accepts a question before leaving a page.
	AlwaysLeaves bool
	// Local says that the browser runs on this machine, and so reaches the same servers.
	Local bool
}

// Action is one step of a mouse, a finger or the keyboard.
type Action struct {
	Kind ActionKind
	// At is where the mouse or the finger is, and By how far the wheel turns.
	At, By Point
	// Button is the one that goes down or up, or that is held in a Move. Clicks counts the presses in a row.
	Button Button
	Clicks int
	// Text is a key's name or character, or what is inserted.
	Text string
}

// ActionKind tells actions apart.
type ActionKind int

// The kinds of action. Insert adds text as pasting does, and Draw gives the page the time between two keys.
const (
	Move ActionKind = iota
	Press
	Release
	Wheel
	TouchStart
	TouchMove
	TouchEnd
	KeyDown
	KeyUp
	Insert
	Draw
)

// Button is one of the mouse's, with the number that it has in MouseEvent.buttons.
type Button int

// The buttons.
const (
	NoButton Button = iota
	LeftButton
	RightButton
)
