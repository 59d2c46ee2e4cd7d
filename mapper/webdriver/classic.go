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
	window  *tab
	entered *frame
	// scriptTime is the session's time limit for a script.
	scriptTime time.Duration
	// interrupted says that a command met a dialog, or may have.
	interrupted bool
}

var errNoTime = errors.New("the command took too long")

// command sends one that a page can hold up, and tells the page's failures from the driver's.
func (c *classic) command(ctx context.Context, method, path string, parameters, result any, patience time.Duration) error {
	limited, cancel := context.WithTimeoutCause(ctx, patience+hangMargin+pingPatience, errNoTime)
	defer cancel()
	err := c.session.Call(limited, method, path, parameters, result)
	is := func(codes ...w3c.Code) bool {
		return slices.ContainsFunc(codes, func(code w3c.Code) bool { return errors.Is(err, code) })
	}
	switch {
	case err == nil:
		return nil
	case strings.Contains(err.Error(), "tab crashed") || strings.Contains(err.Error(), "page crash"):
		return errCrashed
	case errors.Is(err, mapper.ErrLost):
		return err
	case errors.Is(err, errNoTime):
		// The session's commands wait behind the one that hangs, so only the server can show that it runs.
		limited, cancel := context.WithTimeoutCause(ctx, browserPatience, c.silence())
		defer cancel()
		if err := c.server.Call(limited, http.MethodGet, "status", nil, nil); err != nil {
			return cmp.Or(context.Cause(ctx), c.silence())
		}
		return errSilent
	case is(w3c.ScriptTimeout):
		return errSilent
	case is(w3c.Timeout):
		return c.notLoaded()
	case is(w3c.UnexpectedAlertOpen, w3c.NoSuchWindow, w3c.NoSuchFrame, w3c.NoSuchElement, w3c.StaleElement, w3c.JavaScriptError) ||
		is(w3c.UnknownError, "aborted by navigation") && isAbort(err.Error()):
		c.entered, c.interrupted = nil, true
		return fmt.Errorf("%w: %w", web.ErrInterrupted, err)
	}
	return err
}

func (c *classic) post(ctx context.Context, path string, parameters, result any) error {
	return c.command(ctx, http.MethodPost, path, parameters, result, max(c.timeout, c.options.Startup))
}

func (c *classic) get(ctx context.Context, path string, result any) error {
	return c.command(ctx, http.MethodGet, path, nil, result, max(c.timeout, c.options.Startup))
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
		{"locale", c.options.Locale != ""}, {"timezone", c.options.Timezone != ""}, {"headers", len(c.options.Headers) > 0},
		{"cookies", len(c.options.Cookies) > 0}, {"origins", len(c.options.Origins) > 0},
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
	if err := c.post(ctx, "timeouts", fields{"pageLoad": c.options.Startup.Milliseconds(), "implicit": 0}, nil); err != nil {
		return err
	}
	err := c.resize(ctx)
	if errors.Is(err, errOtherSize) && c.options.Width == 0 {
		return nil
	} else if errors.Is(err, errOtherSize) {
		return &mapper.OptionError{Option: "viewport", Reason: err.Error()}
	}
	return err
}

var errOtherSize = errors.New("without WebDriver BiDi the viewport follows the window, and this one does not take that size")

func (c *classic) resize(ctx context.Context) error {
	const measure = "return {X: innerWidth, Y: innerHeight}"
	var window struct{ Width, Height int }
	err := cmp.Or(c.enter(ctx, c.page().main), c.get(ctx, "window/rect", &window))
	for try := 0; err == nil; try++ {
		var inner image.Point
		if err = c.post(ctx, "execute/sync", fields{"script": measure, "args": []any{}}, &inner); err != nil || inner == c.viewport {
			break
		}
		if try == 4 {
			return errOtherSize
		}
		size := image.Pt(window.Width, window.Height).Add(c.viewport).Sub(inner)
		if err = c.post(ctx, "window/rect", fields{"width": size.X, "height": size.Y}, &window); err == nil {
			err = c.pause(ctx, 50*time.Millisecond<<try, nil)
		}
	}
	if errors.Is(err, w3c.UnsupportedOperation) || errors.Is(err, w3c.UnknownCommand) {
		return errOtherSize
	}
	return err
}

func (c *classic) load(ctx context.Context) error {
	err := c.post(ctx, "url", fields{"url": c.options.App}, nil)
	if _, slow := errors.AsType[*mapper.Crash](err); slow && !errors.Is(err, errCrashed) {
		c.spent = true
		return c.unreachable(fmt.Sprintf("it did not load within %s", c.options.Startup))
	}
	if _, refused := errors.AsType[*w3c.Error](err); refused && !errors.Is(err, mapper.ErrLost) && !errors.Is(err, web.ErrInterrupted) {
		return cmp.Or(c.alive(ctx), c.unreachable(err.Error()))
	}
	c.warn(classicWarning)
	if errors.Is(err, web.ErrInterrupted) {
		return nil
	}
	return err
}

func (c *classic) follow(ctx context.Context, _ time.Duration) error {
	var handles []string
	if err := c.get(ctx, "window/handles", &handles); err != nil {
		return err
	}
	for _, open := range slices.Clone(c.tabs) {
		if !slices.Contains(handles, open.id) {
			c.dropTab(open.id)
		}
	}
	for _, handle := range handles {
		if c.tab(handle) == nil {
			c.addTab(handle)
		}
	}
	page := c.page()
	if page == nil || !c.interrupted && page.dialog == nil {
		return nil
	}
	if err := c.switchTo(ctx, page); err != nil {
		return err
	}
	var message string
	err := c.get(ctx, "alert/text", &message)
	c.interrupted, page.dialog = false, nil
	if err == nil {
		page.dialog = &dialog{message: message}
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
		if page := c.page(); done != nil && page != nil {
			err := cmp.Or(c.follow(ctx, 0), c.ask(ctx, page.main, "frame", nil, nil))
			if errors.Is(err, web.ErrInterrupted) {
				c.departures++
			} else if err != nil {
				return err
			}
		}
	}
	return nil
}

func (c *classic) switchTo(ctx context.Context, page *tab) error {
	if c.window == page {
		return nil
	}
	c.window, c.entered = nil, nil
	err := c.post(ctx, "window", fields{"handle": page.id}, nil)
	if err == nil {
		c.window, c.entered, c.pointer = page, page.main, nil
	}
	return err
}

// enter sends the next commands to a frame.
func (c *classic) enter(ctx context.Context, f *frame) error {
	if err := c.switchTo(ctx, f.tab); err != nil || c.entered == f {
		return err
	}
	var element any
	if f.parent != nil {
		if err := c.execute(ctx, f.parent, "return window.guispec?.element(arguments[0])", f.owner, &element, c.timeout); err != nil || element == nil {
			return cmp.Or(err, web.ErrInterrupted)
		}
	}
	err := c.post(ctx, "frame", fields{"id": element}, nil)
	if err == nil {
		c.entered = f
	}
	return err
}

func (c *classic) execute(ctx context.Context, f *frame, script string, argument, result any, patience time.Duration) error {
	if err := c.enter(ctx, f); err != nil {
		return err
	}
	// The agent may wait for parsing, for loading and for settling.
	if limit := 3*patience + hangMargin + pingPatience; limit != c.scriptTime {
		if err := c.post(ctx, "timeouts", fields{"script": limit.Milliseconds()}, nil); err != nil {
			return err
		}
		c.scriptTime = limit
	}
	return c.command(ctx, http.MethodPost, "execute/sync", fields{"script": script, "args": []any{argument}}, result, max(c.scriptTime, c.options.Startup))
}

func (c *classic) call(ctx context.Context, f *frame, request string, patience time.Duration) (string, error) {
	var answer *string
	if err := c.execute(ctx, f, "return ("+callFunction+")(arguments[0])", request, &answer, patience); err != nil {
		return "", err
	}
	if answer == nil {
		// A script that a dialog cuts short has no value.
		c.interrupted = true
		return "", web.ErrInterrupted
	}
	return *answer, nil
}

func (c *classic) install(ctx context.Context, f *frame) error {
	c.departures++
	return c.execute(ctx, f, installScript, nil, nil, c.timeout)
}

func (c *classic) act(ctx context.Context, f *frame, source w3c.Source) error {
	if err := c.enter(ctx, f); err != nil {
		return err
	}
	return c.post(ctx, "actions", fields{"actions": []w3c.Source{source}}, nil)
}

func (c *classic) travel(ctx context.Context, page *tab, verb, address string) error {
	if err := c.enter(ctx, page.main); err != nil {
		return err
	}
	parameters := fields{}
	if verb == "visit" {
		parameters["url"] = address
	}
	err := c.post(ctx, map[string]string{"visit": "url", "back": "back", "reload": "refresh"}[verb], parameters, nil)
	c.pointer = nil
	if errors.Is(err, w3c.UnknownError) {
		// The page could not be fetched, and the browser's error page shows.
		c.suspect = true
		return c.alive(ctx)
	}
	return err
}

func (c *classic) closeTab(ctx context.Context, page *tab) error {
	if err := c.switchTo(ctx, page); err != nil {
		return err
	}
	c.window = nil
	return c.command(ctx, http.MethodDelete, "window", nil, nil, c.options.Startup)
}

func (c *classic) answer(ctx context.Context, page *tab, accept bool, text *string) (err error) {
	if text != nil && accept {
		// Only a prompt takes a text.
		if err = c.post(ctx, "alert/text", fields{"text": *text}, nil); errors.Is(err, w3c.NotInteractable) || errors.Is(err, w3c.UnsupportedOperation) {
			err = nil
		}
	}
	if err == nil {
		err = c.post(ctx, map[bool]string{true: "alert/accept", false: "alert/dismiss"}[accept], nil, nil)
	}
	page.dialog = nil
	if errors.Is(err, w3c.NoSuchAlert) {
		return nil
	}
	return err
}

func (c *classic) picture(ctx context.Context, page *tab) (image.Image, error) {
	if err := c.enter(ctx, page.main); err != nil {
		return nil, err
	}
	ctx, cancel := context.WithTimeout(ctx, browserPatience)
	defer cancel()
	return c.session.Screenshot(ctx)
}

// awaitReplies has nothing to wait for, since a page cannot see a request until it is answered.
func (c *classic) awaitReplies(context.Context) error { return nil }

func (c *classic) close() {}
