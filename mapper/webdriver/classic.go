package webdriver

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"image"
	"net/http"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
)

const classicWarning = "the WebDriver server offers no BiDi: the clock is not skipped, and errors and requests " +
	"while a page loads, changes just before a dialog and questions before leaving a page cannot be seen"

// The agent comes first, so that it keeps the page's real timers.
var installScript = web.RemoteScript(false) + web.WatchScript(false) + web.ReplyScript() + "return '';"

// classic is the protocol of a session with no BiDi. It is told nothing, so it asks, and it serves one start.
type classic struct {
	*Device
	used bool
	// window and entered are the tab and the frame that commands go to. entered is nil if that is not known.
	window  *browser.Tab
	entered *browser.Frame
	// scriptTime is the session's time limit for a script.
	scriptTime time.Duration
	// interrupted says that a command met a dialog, or may have.
	interrupted bool
}

var errNoTime = errors.New("the command took too long")

// command sends one that a page can hold up, and tells the page's failures from the driver's.
func (c *classic) command(ctx context.Context, method, path string, parameters, result any, patience time.Duration) error {
	limited, cancel := context.WithTimeoutCause(ctx, patience+browser.SilencePatience, errNoTime)
	defer cancel()
	err := c.session.Call(limited, method, path, parameters, result)
	is := func(codes ...w3c.Code) bool {
		return slices.ContainsFunc(codes, func(code w3c.Code) bool { return errors.Is(err, code) })
	}
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "tab crashed") || strings.Contains(err.Error(), "page crash"):
		return browser.ErrCrashed
	case errors.Is(err, mapper.ErrLost):
		return err
	case errors.Is(err, errNoTime):
		// The session's commands wait behind the one that hangs, so only the server can show that it runs.
		limited, cancel := context.WithTimeoutCause(ctx, browser.BrowserPatience, silence(c.server))
		defer cancel()
		if err := c.server.Call(limited, http.MethodGet, "status", nil, nil); err != nil {
			return cmp.Or(context.Cause(ctx), silence(c.server))
		}
		return browser.ErrSilent
	case is(w3c.ScriptTimeout):
		return browser.ErrSilent
	case is(w3c.Timeout):
		return c.NotLoaded()
	case is(w3c.UnexpectedAlertOpen, w3c.NoSuchWindow, w3c.NoSuchFrame, w3c.NoSuchElement, w3c.StaleElement, w3c.JavaScriptError) ||
		is(w3c.UnknownError, "aborted by navigation") && isAbort(err.Error()):
		c.entered, c.interrupted = nil, true
		return fmt.Errorf("%w: %w", browser.ErrInterrupted, err)
	}
	return err
}

func (c *classic) post(ctx context.Context, path string, parameters, result any) error {
	return c.command(ctx, http.MethodPost, path, parameters, result, max(c.Timeout, c.Options.Startup))
}

func (c *classic) get(ctx context.Context, path string, result any) error {
	return c.command(ctx, http.MethodGet, path, nil, result, max(c.Timeout, c.Options.Startup))
}

var errUsed = errors.New("only a new session has nothing stored")

func (c *classic) clean(ctx context.Context) error {
	if c.used {
		return errUsed
	}
	for _, option := range []struct {
		name  string
		given bool
	}{
		{"locale", c.Options.Locale != ""}, {"timezone", c.Options.Timezone != ""}, {"headers", len(c.Options.Headers) > 0},
		{"cookies", len(c.Options.Cookies) > 0}, {"storage-state", c.Options.StorageState != ""}, {"origins", len(c.Options.Origins) > 0},
	} {
		if option.given {
			return &mapper.OptionError{Option: option.name, Reason: fmt.Sprintf("it needs WebDriver BiDi, which the session at %s lacks", c.server)}
		}
	}
	var handle string
	if err := c.get(ctx, "window", &handle); err != nil {
		return err
	}
	c.used, c.window = true, c.addTab(handle)
	if err := c.post(ctx, "timeouts", fields{"pageLoad": c.Options.Startup.Milliseconds(), "implicit": 0}, nil); err != nil {
		return err
	}
	err := c.Resize(ctx)
	if errors.Is(err, errOtherSize) && c.Options.Width == 0 {
		return nil
	} else if errors.Is(err, errOtherSize) {
		return &mapper.OptionError{Option: "viewport", Reason: err.Error()}
	}
	return err
}

var errOtherSize = errors.New("without WebDriver BiDi the viewport follows the window, and this one does not take that size")

func (c *classic) Resize(ctx context.Context) error {
	const measure = "return {X: innerWidth, Y: innerHeight}"
	var window struct{ Width, Height int }
	var inner image.Point
	err := cmp.Or(c.enter(ctx, c.Page().Main()), c.get(ctx, "window/rect", &window))
	for try := 0; err == nil; try++ {
		if err = c.post(ctx, "execute/sync", fields{"script": measure, "args": []any{}}, &inner); err != nil || inner == c.Viewport() {
			break
		}
		if try == 4 {
			err = errOtherSize
			break
		}
		size := image.Pt(window.Width, window.Height).Add(c.Viewport()).Sub(inner)
		if err = c.post(ctx, "window/rect", fields{"width": size.X, "height": size.Y}, &window); err == nil {
			err = c.pause(ctx, 50*time.Millisecond<<try, nil)
		}
	}
	if errors.Is(err, errOtherSize) || errors.Is(err, w3c.UnsupportedOperation) || errors.Is(err, w3c.UnknownCommand) {
		if inner != (image.Point{}) {
			c.Screen.Width, c.Screen.Height = int64(inner.X), int64(inner.Y)
		}
		return errOtherSize
	}
	return err
}

func (c *classic) load(ctx context.Context, _ *browser.Tab) error {
	err := c.post(ctx, "url", fields{"url": c.Options.App}, nil)
	if browser.IsCrash(err) && !errors.Is(err, browser.ErrCrashed) {
		c.spent = true
		return c.unreachable(fmt.Sprintf("it did not load within %s", c.Options.Startup))
	}
	if _, refused := errors.AsType[*w3c.Error](err); refused && !errors.Is(err, mapper.ErrLost) && !errors.Is(err, browser.ErrInterrupted) {
		return cmp.Or(c.Alive(ctx), c.unreachable(err.Error()))
	}
	c.Warn(classicWarning)
	if errors.Is(err, browser.ErrInterrupted) {
		return nil
	}
	return err
}

func (c *classic) Follow(ctx context.Context, _ time.Duration) error {
	var handles []string
	if err := c.get(ctx, "window/handles", &handles); err != nil {
		return err
	}
	for _, open := range slices.Clone(c.Tabs) {
		if !slices.Contains(handles, open.ID) {
			c.DropTab(open.ID)
		}
	}
	for _, handle := range handles {
		if c.Tab(handle) == nil {
			c.addTab(handle)
		}
	}
	page := c.Page()
	if page == nil || !c.interrupted && page.Dialog == nil {
		return nil
	}
	if err := c.switchTo(ctx, page); err != nil {
		return err
	}
	var message string
	err := c.get(ctx, "alert/text", &message)
	c.interrupted, page.Dialog = false, nil
	if err == nil {
		page.Dialog = &browser.Dialog{Message: message}
	} else if !errors.Is(err, w3c.NoSuchAlert) {
		return err
	}
	return nil
}

// pause looks for what done waits for: a new tab, or another document in the page.
func (c *classic) pause(ctx context.Context, duration time.Duration, done func() bool) error {
	for end := time.Now().Add(duration); time.Now().Before(end) && (done == nil || !done()); {
		stride := time.Until(end)
		if done != nil {
			stride = min(stride, 20*time.Millisecond)
		}
		select {
		case <-ctx.Done():
			return context.Cause(ctx)
		case <-time.After(stride):
		}
		if page := c.Page(); done != nil && page != nil {
			err := cmp.Or(c.Follow(ctx, 0), c.Ask(ctx, page.Main(), "frame", nil, nil))
			if errors.Is(err, browser.ErrInterrupted) {
				c.Departures++
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *classic) switchTo(ctx context.Context, page *browser.Tab) error {
	if c.window == page {
		return nil
	}
	c.window, c.entered = nil, nil
	err := c.post(ctx, "window", fields{"handle": page.ID}, nil)
	if err == nil {
		c.window, c.entered = page, page.Main()
		c.LosePointer()
	}
	return err
}

// enter sends the next commands to a frame.
func (c *classic) enter(ctx context.Context, f *browser.Frame) error {
	if err := c.switchTo(ctx, f.Tab); err != nil || c.entered == f {
		return err
	}
	var element any
	if f.Parent != nil {
		if err := c.execute(ctx, f.Parent, "return window.guispec?.element(arguments[0])", f.Owner, &element, c.Timeout); err != nil || element == nil {
			return cmp.Or(err, browser.ErrInterrupted)
		}
	}
	err := c.post(ctx, "frame", fields{"id": element}, nil)
	if err == nil {
		c.entered = f
	}
	return err
}

func (c *classic) execute(ctx context.Context, f *browser.Frame, script string, argument, result any, patience time.Duration) error {
	if err := c.enter(ctx, f); err != nil {
		return err
	}
	// The agent may wait for parsing, for loading and for settling.
	if limit := 3*patience + browser.SilencePatience; limit != c.scriptTime {
		if err := c.post(ctx, "timeouts", fields{"script": limit.Milliseconds()}, nil); err != nil {
			return err
		}
		c.scriptTime = limit
	}
	return c.command(ctx, http.MethodPost, "execute/sync", fields{"script": script, "args": []any{argument}}, result, max(c.scriptTime, c.Options.Startup))
}

func (c *classic) call(ctx context.Context, f *browser.Frame, request string, patience time.Duration) (string, error) {
	var answer *string
	if err := c.execute(ctx, f, "return ("+callFunction+")(arguments[0])", request, &answer, patience); err != nil {
		return "", err
	}
	if answer == nil {
		// A script that a dialog cuts short has no value.
		c.interrupted = true
		return "", browser.ErrInterrupted
	}
	return *answer, nil
}

func (c *classic) install(ctx context.Context, f *browser.Frame) error {
	c.Departures++
	return c.execute(ctx, f, installScript, nil, nil, c.Timeout)
}

// RenewPrelude implements browser.Protocol. No script can run before a page's own.
func (c *classic) RenewPrelude(context.Context) {}

func (c *classic) act(ctx context.Context, f *browser.Frame, source w3c.Source) error {
	if err := c.enter(ctx, f); err != nil {
		return err
	}
	return c.post(ctx, "actions", fields{"actions": []w3c.Source{source}}, nil)
}

func (c *classic) Travel(ctx context.Context, page *browser.Tab, verb, address string) error {
	if verb == "back" {
		if first, err := c.isAtFirstEntry(ctx, page); first || err != nil {
			return err
		}
	}
	if err := c.enter(ctx, page.Main()); err != nil {
		return err
	}
	parameters := fields{}
	if verb == "visit" {
		parameters["url"] = address
	}
	err := c.post(ctx, map[string]string{"visit": "url", "back": "back", "reload": "refresh"}[verb], parameters, nil)
	c.LosePointer()
	if errors.Is(err, w3c.UnknownError) {
		// The page could not be fetched, and the browser's error page shows.
		c.Suspect = true
		return c.Alive(ctx)
	}
	return err
}

func (c *classic) CloseTab(ctx context.Context, page *browser.Tab) error {
	if err := c.switchTo(ctx, page); err != nil {
		return err
	}
	c.window = nil
	return c.command(ctx, http.MethodDelete, "window", nil, nil, c.Options.Startup)
}

func (c *classic) Answer(ctx context.Context, page *browser.Tab, accept bool, text *string) (err error) {
	if text != nil && accept {
		// Only a prompt takes a text.
		if err = c.post(ctx, "alert/text", fields{"text": *text}, nil); errors.Is(err, w3c.NotInteractable) || errors.Is(err, w3c.UnsupportedOperation) {
			err = nil
		}
	}
	if err == nil {
		err = c.post(ctx, map[bool]string{true: "alert/accept", false: "alert/dismiss"}[accept], nil, nil)
	}
	page.Dialog = nil
	if errors.Is(err, w3c.NoSuchAlert) {
		return nil
	}
	return err
}

func (c *classic) picture(ctx context.Context, page *browser.Tab) (image.Image, error) {
	if err := c.enter(ctx, page.Main()); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, browser.BrowserPatience)
	defer cancel()
	return c.session.Screenshot(ctx)
}

// AwaitReplies has nothing to wait for, since a page cannot see a request until it is answered.
func (c *classic) AwaitReplies(context.Context, time.Duration) error { return nil }

func (c *classic) join(context.Context) error {
	*c = classic{Device: c.Device}
	return nil
}

func (c *classic) leave() {}
