package webdriver

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"image"
	"image/png"
	"slices"
	"strconv"
	"strings"
	"time"
	"unicode/utf8"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/w3c"
	"github.com/guispec/guispec/mapper/internal/web"
)

const sandboxName = "guispec"

var (
	watchFunction  = "() => {\n" + web.WatchScript(true) + "}"
	remoteFunction = "() => {\n" + web.RemoteScript(true) + "}"
)

// bidi is the protocol of a session with WebDriver BiDi.
type bidi struct {
	*Device
	socket *browser.Connection
	// userContext has the cookies, storage and tabs of the current start.
	userContext string
	// contexts are its tabs and frames.
	contexts map[string]*browsingContext
	// front is the tab that was last brought to the front.
	front *browser.Tab
	// input is a command that a dialog holds up.
	input *browser.Call
	// unanswered are the requests that AwaitReplies waits for.
	unanswered map[string]bool
	// paused are the intercepted requests, where the driver tells of them.
	paused map[string]pausedRequest
	// failure is why the browser last failed to fetch a page.
	failure string
	// died says that the process of some tab or frame has crashed.
	died bool
	// stopped says that the router has failed a request of this start.
	stopped bool
	// replies holds the OnReply of the requests that are with the server.
	replies map[string]func(finish func(fail bool))
	// prelude is the id of the preload script that holds the state's, or "".
	prelude string
}

// browsingContext is a tab or a frame as BiDi knows it.
type browsingContext struct {
	tab *browser.Tab
	// navigation is the id of one that has begun and not brought its document yet.
	navigation string
	// fetching is the id of the last one that made a request.
	fetching string
	// scripts are the scripts and style sheets that are loading, by request.
	scripts map[string]bool
	// documents counts those that it has shown.
	documents int
}

func (b *bidi) send(method string, parameters fields) *browser.Call {
	return b.socket.Send("", method, parameters)
}

// command sends one that no page can hold up, and decodes its result.
func (b *bidi) command(ctx context.Context, method string, parameters fields, result any) error {
	return b.socket.Await(ctx, b.send(method, parameters), result)
}

// awaitPage waits for a command that the page's own thread must handle, or until over holds.
func (b *bidi) awaitPage(ctx context.Context, page *browser.Tab, sent *browser.Call, patience time.Duration, over func() bool) error {
	err := b.AwaitPage(ctx, b.socket, b, page, patience, func() bool { return sent.Done || over != nil && over() })
	switch {
	case errors.Is(err, browser.ErrUnanswered):
		return fmt.Errorf("%w: the page runs, but its driver has stopped answering for it", mapper.ErrLost)
	case errors.Is(err, browser.ErrSilent) && b.died:
		return browser.ErrCrashed
	case err == nil && !sent.Done:
		return browser.ErrInterrupted
	}
	return err
}

func (b *bidi) Ping(page *browser.Tab) *browser.Call {
	return b.send("script.evaluate", fields{"expression": "0", "target": fields{"context": page.ID}, "awaitPromise": false})
}

func (b *bidi) PingBrowser(ctx context.Context) error {
	return b.command(ctx, "browser.getUserContexts", fields{}, nil)
}

func (b *bidi) IsNavigating(page *browser.Tab) bool {
	return b.contexts[page.ID] != nil && b.contexts[page.ID].navigation != ""
}

// interrupted returns browser.ErrInterrupted for the errors that a page causes by going. Browsers report most as unknown.
func interrupted(err error) error {
	if errors.Is(err, w3c.NoSuchFrame) || errors.Is(err, w3c.UnknownError) || errors.Is(err, w3c.UnsupportedOperation) {
		return fmt.Errorf("%w: %w", browser.ErrInterrupted, err)
	}
	return err
}

// evaluate calls a function in the agent's sandbox, and returns its value as BiDi writes it.
func (b *bidi) evaluate(ctx context.Context, f *browser.Frame, function, argument string, patience time.Duration) (json.RawMessage, error) {
	if err := b.findContext(ctx, f); err != nil {
		return nil, err
	}
	sent := b.send("script.callFunction", fields{
		"functionDeclaration": function, "arguments": []fields{text(argument)}, "awaitPromise": true,
		"target": fields{"context": f.ID, "sandbox": sandboxName},
	})
	var replaced func() bool
	if known := b.contexts[f.ID]; known != nil {
		before := known.documents
		replaced = func() bool { return known.documents != before }
	}
	if err := b.awaitPage(ctx, f.Tab, sent, patience, replaced); err != nil {
		return nil, err
	}
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Text string }
	}
	if err := sent.Decode(&answer); err != nil {
		if f.Parent != nil {
			f.ID = ""
		}
		return nil, interrupted(err)
	}
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("%w: %s", browser.ErrInterrupted, answer.ExceptionDetails.Text)
	}
	return answer.Result.Value, nil
}

// text is a string as BiDi writes one, be it an argument, a header or a body.
func text(value string) fields {
	if !utf8.ValidString(value) {
		return fields{"type": "base64", "value": []byte(value)}
	}
	return fields{"type": "string", "value": value}
}

// findContext learns which browsing context is inside a frame's iframe.
func (b *bidi) findContext(ctx context.Context, f *browser.Frame) error {
	if f.ID != "" {
		return nil
	}
	value, err := b.evaluate(ctx, f.Parent, "(id) => window.guispec?.element(Number(id))?.contentWindow", strconv.Itoa(int(f.Owner)), b.Timeout)
	var window struct{ Context string }
	if err == nil && (json.Unmarshal(value, &window) != nil || window.Context == "") {
		err = browser.ErrInterrupted
	}
	f.ID = window.Context
	return err
}

func (b *bidi) call(ctx context.Context, f *browser.Frame, request string, patience time.Duration) (answer string, err error) {
	value, err := b.evaluate(ctx, f, callFunction, request, patience)
	if err == nil && json.Unmarshal(value, &answer) != nil {
		err = browser.ErrInterrupted
	}
	return answer, err
}

// install serves a document that got no preload script, as one that is sandboxed without scripts.
func (b *bidi) install(ctx context.Context, f *browser.Frame) error {
	_, err := b.evaluate(ctx, f, remoteFunction, "", b.Timeout)
	return err
}

func (b *bidi) act(ctx context.Context, f *browser.Frame, source w3c.Source) error {
	if err := b.findContext(ctx, f); err != nil {
		return err
	}
	b.input = b.send("input.performActions", fields{"context": f.ID, "actions": []w3c.Source{source}})
	return b.awaitInput(ctx, f.Tab, b.Timeout+time.Duration(len(source.Actions))*20*time.Millisecond)
}

func (b *bidi) awaitInput(ctx context.Context, page *browser.Tab, patience time.Duration) error {
	sent := b.input
	if err := b.awaitPage(ctx, page, sent, patience, nil); err != nil {
		return err
	}
	b.input = nil
	if sent.Err != nil && !page.Closed {
		// A button or a key that the driver still holds would swallow the next press.
		b.LosePointer()
		b.send("input.releaseActions", fields{"context": page.ID})
	}
	if sent.Err != nil && !page.Closed && b.Departures == 0 && errors.Is(sent.Err, w3c.UnknownError) && !isAbort(sent.Err.Error()) {
		// Nothing shows that the page went, so the input may not have arrived, and the app must not be judged by it.
		return sent.Err
	}
	return interrupted(sent.Err)
}

// isAbort reports whether a browser's message says that something was cut short by a page that went.
func isAbort(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc([]string{"abort", "destroyed", "discarded", "closed", "navigated", "detached", "cancel"}, func(word string) bool { return strings.Contains(message, word) })
}

func (b *bidi) pause(ctx context.Context, duration time.Duration, done func() bool) error {
	return b.socket.Wait(ctx, duration, func() bool { return duration == 0 || done != nil && done() })
}

func (b *bidi) picture(ctx context.Context, page *browser.Tab) (image.Image, error) {
	var captured struct{ Data []byte }
	sent := b.send("browsingContext.captureScreenshot", fields{"context": page.ID})
	if err := b.awaitPage(ctx, page, sent, b.Options.Startup, nil); err != nil {
		return nil, err
	}
	if err := sent.Decode(&captured); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(captured.Data))
}

// leave first ends the app's tabs, which asks nothing. A server's Firefox would ask "Leave site?" as it quits, and wait for ever.
func (b *bidi) leave() {
	if b.socket == nil {
		return
	}
	if b.gecko == nil && b.firefox && b.userContext != "" {
		_ = b.command(context.Background(), "browser.removeUserContext", fields{"userContext": b.userContext}, nil) // The session is closed either way.
	}
	b.socket.Close()
	b.socket = nil
}
