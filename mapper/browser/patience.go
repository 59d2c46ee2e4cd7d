package browser

import (
	"context"
	"time"
)

// These are the time-outs of every protocol.
const (
	// BrowserPatience bounds a command that no page can hold up.
	BrowserPatience = 30 * time.Second
	// DialPatience bounds the opening of a connection to a browser.
	DialPatience = 10 * time.Second
	// TakeUpPatience is how long the browser gets to act on a page's request to navigate or to open a window.
	TakeUpPatience = time.Second
	// SilencePatience is how much longer than its timeout a page may be silent before it counts as hung.
	SilencePatience = hangMargin + pingPatience

	// hangMargin is how much longer than its timeout a page may take before it is asked whether it still
	// runs, pingPatience how long it has to say so, and slowMargin how much longer one may take that does.
	hangMargin   = time.Second
	pingPatience = 3 * time.Second
	slowMargin   = 15 * time.Second
)

// LoadPatience bounds a navigation.
func (s *State) LoadPatience() time.Duration { return max(s.Options.Startup, s.Timeout) }

// Prober is how a protocol tells a page that hangs from one that is slow.
type Prober interface {
	// Ping sends a command that any running page answers at once.
	Ping(page *Tab) *Call
	// PingBrowser waits for one that the browser answers by itself.
	PingBrowser(ctx context.Context) error
	// IsNavigating reports whether the page waits for its server, during which a browser may hold commands back.
	IsNavigating(page *Tab) bool
}

// AwaitPage waits until done holds, which takes the page's own thread.
func (s *State) AwaitPage(ctx context.Context, connection *Connection, prober Prober, page *Tab, patience time.Duration, done func() bool) error {
	ended := func() bool { return done() || page.IsHalted() }
	// The agent may wait for parsing, for loading and for settling.
	longest := 3*patience + slowMargin
	for started := time.Now(); ; patience = 0 {
		_, err := connection.Until(ctx, patience+hangMargin, ended)
		switch {
		case page.Crashed:
			return ErrCrashed
		case err != nil || done():
			return err
		case page.IsHalted():
			return ErrInterrupted
		}
		ping := prober.Ping(page)
		// Only a browser that still answers, and so has passed the question on, shows that a silence is the page's.
		if err := prober.PingBrowser(ctx); err != nil {
			return err
		}
		runs, err := connection.Until(ctx, pingPatience, func() bool { return ping.Done || ended() })
		if err != nil {
			return err
		}
		waiting := prober.IsNavigating(page) && time.Since(started) < s.Options.Startup
		if ended() || waiting || runs && time.Since(started) < longest {
			continue
		}
		page.Stuck = true
		if runs {
			return ErrUnanswered
		}
		return ErrSilent
	}
}
