package browser

import (
	"cmp"
	"slices"
	"sync"
	"time"

	"github.com/chromedp/chromedp/device"

	"github.com/guispec/guispec/mapper"
)

// State is what a device and its protocol both know of an app.
type State struct {
	Options mapper.Options
	Origins mapper.Origins
	Traits
	// Mutex guards all the rest. A call of the device holds it except while it waits in Connection.Until, so the state changes only at those waits.
	Mutex *sync.Mutex
	// Timeout is that of the current call, and Skips says that the clock is skipped.
	Timeout time.Duration
	Skips   bool
	// FirstScreen is what each start begins with.
	FirstScreen device.Info
	// Gated says that fetches are paused, from the first order that needs it on.
	Gated bool
	// Prelude, if not empty, is a script that each new document runs after the clock's.
	Prelude string

	// documents counts the mirrors that were made.
	documents int32
	// chance is what the documents were last told of their random numbers. Each observation tells them nextChance, which spares the next input a call.
	chance, nextChance string
	// downloadFolder is empty until DownloadFolder makes it.
	downloadFolder string

	Visit
}

// Visit is the state of one start of the app.
type Visit struct {
	Screen device.Info
	// Tabs are in the order they opened. The last one is the page.
	Tabs []*Tab
	// Acted is when the last input began.
	Acted time.Time
	// Departures and Openings count the signs of navigation and the new tabs since the last observation.
	Departures, Openings int
	// Suspect says that a request to the app's server failed to connect.
	Suspect bool
	// Logged is the last error on the browser's console.
	Logged string
	// Fence, if not empty, is the origin that no page may leave.
	Fence string

	started bool
	// pointer is nil if it is not known where that is. clicked says that the page got a click there.
	pointer *place
	clicked bool
	skipped time.Duration
	// outwaited is the handle of the last widget from which a toast would not go away.
	outwaited int64
	// clipboard is nil until something is copied.
	clipboard *Copied
	// firstBlocked is the warning for the first request that was stopped, and fetchBlocked says that the app may have seen one fail.
	firstBlocked string
	fetchBlocked bool
	// signatures holds the last value of each credential that the page has sent, by origin and header.
	signatures map[[2]string]string
	// downloading holds the names of the downloads that are under way, by their ids.
	downloading map[string]string
	emptyTabs   []string
	gate        gate
	testimony   testimony

	news
}

// news is what has happened since the last observation.
type news struct {
	thrown       []thrown
	serverErrors []*mapper.Crash
	warnings     []string
	fenced       bool
	downloads    []mapper.Download
	// downloadsDue counts the tabs that have gone with no document, less the downloads that have begun.
	downloadsDue int
	stubbed      []int
	passages     []mapper.Passage
}

// NewState returns the state of an app that has not started. The options must have passed their Check.
func NewState(options mapper.Options, mutex *sync.Mutex) *State {
	options.Startup = cmp.Or(options.Startup, mapper.DefaultStartup)
	s := &State{Options: options, Mutex: mutex, Timeout: options.Startup}
	s.Origins, _ = mapper.ParseOrigins(options.App, options.Origins)
	s.FirstScreen, _ = options.Screen()
	s.Reset()
	return s
}

// Lock takes the mutex, and returns the function that lets it go.
func (s *State) Lock() (unlock func()) {
	s.Mutex.Lock()
	return s.Mutex.Unlock
}

// Reset forgets the last start, except for the tabs that serve again.
func (s *State) Reset(kept ...*Tab) { s.Visit = Visit{Screen: s.FirstScreen, Tabs: kept} }

// LosePointer makes the next press move the pointer first.
func (s *State) LosePointer() { s.pointer = nil }

// Warn keeps a warning for the next observation.
func (s *State) Warn(warning string) {
	if !slices.Contains(s.warnings, warning) {
		s.warnings = append(s.warnings, warning)
	}
}
