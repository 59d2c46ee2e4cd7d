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

	"github.com/guispec/guispec/mapper"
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
	socket *socket
	// userContext has the cookies, storage and tabs of the current start.
	userContext string
	// contexts are its tabs and frames.
	contexts map[string]*browsingContext
	// front is the tab that was last brought to the front.
	front *tab
	// input is a command that a dialog holds up.
	input *command
	// unanswered are the requests that awaitReplies waits for.
	unanswered map[string]bool
	// paused are the intercepted requests, where the driver tells of them.
	paused map[string]pausedRequest
	// failure is why the browser last failed to fetch a page.
	failure string
	// died says that the process of some tab or frame has crashed.
	died bool
}

// browsingContext is a tab or a frame as BiDi knows it.
type browsingContext struct {
	tab *tab
	// navigation is the id of one that has begun and not brought its document yet.
	navigation string
	// fetching is the id of the last one that made a request.
	fetching string
	// scripts are the scripts and style sheets that are loading, by request.
	scripts map[string]bool
	// documents counts those that it has shown.
	documents int
}

// awaitPage waits for a command that the page's own thread must handle, or until over holds.
func (b *bidi) awaitPage(ctx context.Context, page *tab, sent *command, patience time.Duration, over func() bool) error {
	ended := func() bool { return sent.done || page.isHalted() || over != nil && over() }
	longest := 3*patience + slowMargin
	for started := time.Now(); !ended(); patience = 0 {
		if done, err := b.socket.until(ctx, patience+hangMargin, ended); err != nil {
			return err
		} else if done {
			break
		}
		// A page that answers something else is slow to settle, and not hung.
		ping := b.socket.send("script.evaluate", fields{"expression": "0", "target": fields{"context": page.id}, "awaitPromise": false})
		// Only a browser that still answers, and so has passed the question on, shows that a silence is the page's.
		if err := b.socket.ask(ctx, "browser.getUserContexts", fields{}, nil); err != nil {
			return err
		}
		alive, err := b.socket.until(ctx, pingPatience, func() bool { return ping.done || ended() })
		if err != nil {
			return err
		}
		// A browser may hold commands back while a navigation waits for its server.
		waiting := b.isNavigating(page) && time.Since(started) < b.options.Startup
		if ended() || waiting || alive && time.Since(started) < longest {
			continue
		}
		if alive {
			return fmt.Errorf("%w: the page runs, but its driver has stopped answering for it", mapper.ErrLost)
		}
		if b.died {
			return errCrashed
		}
		return errSilent
	}
	switch {
	case page.crashed:
		return errCrashed
	case !sent.done:
		return web.ErrInterrupted
	}
	return nil
}

func (b *bidi) isNavigating(page *tab) bool {
	return b.contexts[page.id] != nil && b.contexts[page.id].navigation != ""
}

// interrupted returns web.ErrInterrupted for the errors that a page causes by going. Browsers report most as unknown.
func interrupted(err error) error {
	if errors.Is(err, w3c.NoSuchFrame) || errors.Is(err, w3c.UnknownError) || errors.Is(err, w3c.UnsupportedOperation) {
		return fmt.Errorf("%w: %w", web.ErrInterrupted, err)
	}
	return err
}

// evaluate calls a function in the agent's sandbox, and returns its value as BiDi writes it.
func (b *bidi) evaluate(ctx context.Context, f *frame, function, argument string, patience time.Duration) (json.RawMessage, error) {
	if err := b.findContext(ctx, f); err != nil {
		return nil, err
	}
	sent := b.socket.send("script.callFunction", fields{
		"functionDeclaration": function, "arguments": []fields{text(argument)}, "awaitPromise": true,
		"target": fields{"context": f.context, "sandbox": sandboxName},
	})
	var replaced func() bool
	if known := b.contexts[f.context]; known != nil {
		before := known.documents
		replaced = func() bool { return known.documents != before }
	}
	if err := b.awaitPage(ctx, f.tab, sent, patience, replaced); err != nil {
		return nil, err
	}
	var answer struct {
		Result           struct{ Value json.RawMessage }
		ExceptionDetails *struct{ Text string }
	}
	if err := sent.decode(&answer); err != nil {
		if f.parent != nil {
			f.context = ""
		}
		return nil, interrupted(err)
	}
	if answer.ExceptionDetails != nil {
		return nil, fmt.Errorf("%w: %s", web.ErrInterrupted, answer.ExceptionDetails.Text)
	}
	return answer.Result.Value, nil
}

// text is a string as BiDi writes one, be it an argument, a header or a body.
func text(value string) fields { return fields{"type": "string", "value": value} }

// findContext learns which browsing context is inside a frame's iframe.
func (b *bidi) findContext(ctx context.Context, f *frame) error {
	if f.context != "" {
		return nil
	}
	value, err := b.evaluate(ctx, f.parent, "(id) => window.guispec?.element(Number(id))?.contentWindow", strconv.Itoa(int(f.owner)), b.timeout)
	var window struct{ Context string }
	if err == nil && (json.Unmarshal(value, &window) != nil || window.Context == "") {
		err = web.ErrInterrupted
	}
	f.context = window.Context
	return err
}

func (b *bidi) call(ctx context.Context, f *frame, request string, patience time.Duration) (answer string, err error) {
	value, err := b.evaluate(ctx, f, callFunction, request, patience)
	if err == nil && json.Unmarshal(value, &answer) != nil {
		err = web.ErrInterrupted
	}
	return answer, err
}

// install serves a document that got no preload script, as one that is sandboxed without scripts.
func (b *bidi) install(ctx context.Context, f *frame) error {
	_, err := b.evaluate(ctx, f, remoteFunction, "", b.timeout)
	return err
}

func (b *bidi) act(ctx context.Context, f *frame, source w3c.Source) error {
	if err := b.findContext(ctx, f); err != nil {
		return err
	}
	b.input = b.socket.send("input.performActions", fields{"context": f.context, "actions": []w3c.Source{source}})
	return b.awaitInput(ctx, f.tab, b.timeout+time.Duration(len(source.Actions))*20*time.Millisecond)
}

func (b *bidi) awaitInput(ctx context.Context, page *tab, patience time.Duration) error {
	sent := b.input
	if err := b.awaitPage(ctx, page, sent, patience, nil); err != nil {
		return err
	}
	b.input = nil
	if sent.err != nil && !page.closed {
		// A button or a key that the driver still holds would swallow the next press.
		b.pointer = nil
		b.socket.send("input.releaseActions", fields{"context": page.id})
	}
	if sent.err != nil && !page.closed && b.departures == 0 && errors.Is(sent.err, w3c.UnknownError) && !isAbort(sent.err.Error()) {
		// Nothing shows that the page went, so the input may not have arrived, and the app must not be judged by it.
		return sent.err
	}
	return interrupted(sent.err)
}

// isAbort reports whether a browser's message says that something was cut short by a page that went.
func isAbort(message string) bool {
	message = strings.ToLower(message)
	return slices.ContainsFunc([]string{"abort", "destroyed", "discarded", "closed", "navigated", "detached", "cancel"}, func(word string) bool { return strings.Contains(message, word) })
}

func (b *bidi) pause(ctx context.Context, duration time.Duration, done func() bool) error {
	_, err := b.socket.until(ctx, duration, func() bool { return duration == 0 || done != nil && done() })
	return err
}

func (b *bidi) picture(ctx context.Context, page *tab) (image.Image, error) {
	var captured struct{ Data []byte }
	sent := b.socket.send("browsingContext.captureScreenshot", fields{"context": page.id})
	if err := b.awaitPage(ctx, page, sent, b.options.Startup, nil); err != nil {
		return nil, err
	}
	if err := sent.decode(&captured); err != nil {
		return nil, err
	}
	return png.Decode(bytes.NewReader(captured.Data))
}

// close first ends the app's tabs, which asks nothing. A server's Firefox would ask "Leave site?" as it quits, and wait for ever.
func (b *bidi) close() {
	if b.gecko == nil && b.firefox && b.userContext != "" {
		sent := b.socket.send("browser.removeUserContext", fields{"userContext": b.userContext})
		_, _ = b.socket.until(context.Background(), slowMargin, func() bool { return sent.done }) // The session is closed either way.
	}
	b.socket.close()
}
