package chromium

import (
	"context"
	"errors"
	"fmt"

	"github.com/chromedp/cdproto"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/target"
	"github.com/chromedp/chromedp"

	"github.com/guispec/guispec/mapper/browser"
)

// errDetached is the answer to a command whose tab or frame went away.
var errDetached = errors.New("the target closed")

// transport is a browser.Transport over a pipe or a WebSocket.
type transport struct{ wire chromedp.Transport }

func (t transport) Read() (browser.Message, error) {
	var read cdproto.Message
	if t.wire.Read(context.Background(), &read) != nil {
		return browser.Message{}, errors.New("the browser has ended")
	}
	message := browser.Message{ID: read.ID, Session: string(read.SessionID), Method: string(read.Method), Body: read.Result}
	if read.ID == 0 {
		message.Body = read.Params
	}
	if read.Error != nil {
		message.Err = errors.New(read.Error.Message)
	}
	return message, nil
}

func (t transport) Write(command browser.Message) error {
	return t.wire.Write(context.Background(), &cdproto.Message{
		ID: command.ID, SessionID: target.SessionID(command.Session), Method: cdproto.MethodType(command.Method), Params: command.Body,
	})
}

func (t transport) Close() { _ = t.wire.Close() } // The other end may have closed first.

func (transport) Silence(method string) error {
	return fmt.Errorf("the browser did not answer %s within %s", method, browser.BrowserPatience)
}

// endpoint is where commands go: the session of a tab, a frame or a worker, or with no session the browser itself.
type endpoint struct {
	*browser.Connection
	session string
}

// send queues a command.
func send[Parameters, Result any](to endpoint, command cdp.Command[Parameters, Result], parameters Parameters) *browser.Call {
	return to.Send(to.session, command.Method, parameters)
}

// ask sends a command that no page can hold up, and waits for its result.
func ask[Parameters, Result any](ctx context.Context, to endpoint, command cdp.Command[Parameters, Result], parameters Parameters) (result Result, err error) {
	err = to.Await(ctx, send(to, command, parameters), &result)
	return result, err
}

// query sends a command that a frame's thread handles. If the page refuses it, the result is empty.
func query[Parameters, Result any](ctx context.Context, d *Device, f *frame, command cdp.Command[Parameters, Result], parameters Parameters) (result Result, err error) {
	sent := send(f.endpoint, command, parameters)
	if err = d.await(ctx, f.Tab, d.Timeout, sent); err == nil {
		_ = sent.Decode(&result) // What was asked about may have just gone.
	}
	return result, err
}
