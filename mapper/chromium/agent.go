package chromium

import (
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

// hangMargin is how much longer than its timeout a page may take before it is asked whether
// it still runs, and slowMargin how much longer one may take that does.
const (
	hangMargin = 2 * time.Second
	slowMargin = 10 * time.Second
)

// awaitPage waits for commands that the page's own thread must handle.
func (d *Device) awaitPage(ctx context.Context, page *tab, timeout time.Duration, calls ...*call) error {
	done := func() bool { return !slices.ContainsFunc(calls, func(sent *call) bool { return !sent.done }) }
	for started := time.Now(); ; {
		_, err := d.connection.until(ctx, timeout+hangMargin, func() bool { return done() || page.dialog != nil || page.closed || page.crashed })
		switch {
		case err != nil:
			return err
		case page.crashed:
			return &mapper.Crash{Kind: mapper.Death, Message: "the tab crashed"}
		case done():
			return nil
		case page.dialog != nil || page.closed:
			return web.ErrInterrupted
		case page.main().parsing && time.Since(started) < d.options.Startup:
			// DevTools holds commands back while a navigation waits for its server.
			continue
		}
		// A page that answers something else is slow to settle, and not hung.
		ping := d.connection.send(page.session, "Runtime.evaluate", fields{"expression": "0"})
		if alive, _ := d.connection.until(ctx, time.Second, func() bool { return ping.done }); alive && time.Since(started) < timeout+slowMargin {
			continue
		}
		// Only a browser that still answers shows that the fault is the page's.
		if err := d.connection.ask(ctx, "", "Browser.getVersion", nil, nil); err != nil {
			return err
		}
		page.stuck = true
		return &mapper.Crash{Kind: mapper.Hang, Message: "the page stopped answering"}
	}
}

// enter makes sure that the agent runs in the frame, and that the frame has a mirror.
func (d *Device) enter(ctx context.Context, page *tab, f *frame) error {
	if f.world == 0 {
		made := d.connection.send(f.session, "Page.createIsolatedWorld", fields{"frameId": f.id, "worldName": worldName})
		if err := d.awaitPage(ctx, page, d.timeout, made); err != nil {
			return err
		}
		var world struct{ ExecutionContextID int }
		if made.decode(&world) != nil {
			return web.ErrInterrupted
		}
		f.world, f.document = world.ExecutionContextID, nil
	}
	if f.document == nil {
		d.documents++
		f.number, f.document = d.documents, web.NewDocument(d.documents)
		for _, inner := range page.frames {
			if inner.parent == f {
				inner.owner = 0
			}
		}
	}
	return nil
}

// agentCall is a call to the agent in one document of a frame.
type agentCall struct {
	*call
	frame *frame
	world int
}

func (d *Device) sendAgent(f *frame, method string, argument any) agentCall {
	encoded, _ := json.Marshal(argument) // The arguments are plain data.
	return agentCall{d.connection.send(f.session, "Runtime.evaluate", fields{
		"expression": fmt.Sprintf("guispec.call(%q,%s)", method, encoded), "contextId": f.world, "awaitPromise": true,
	}), f, f.world}
}

// readAgent decodes the answer to sendAgent.
func (d *Device) readAgent(sent agentCall, result any) error {
	f := sent.frame
	if f.world != sent.world || f.document == nil {
		return web.ErrInterrupted
	}
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *exceptionDetails
	}
	if err := sent.decode(&answer); err != nil {
		if strings.Contains(err.Error(), "Cannot find context") {
			f.world = 0
		}
		return web.ErrInterrupted
	}
	if answer.ExceptionDetails == nil {
		return json.Unmarshal([]byte(answer.Result.Value), result)
	}
	message, _ := answer.ExceptionDetails.describe()
	if strings.Contains(message, "guispec is not defined") {
		// The document was there before the scripts were installed.
		d.connection.send(f.session, "Runtime.evaluate", fields{"expression": agentScript, "contextId": f.world})
		return web.ErrInterrupted
	}
	return fmt.Errorf("cannot read the page: %s", strings.TrimPrefix(message, "RangeError: "))
}

// askAgent calls one of the agent's methods in a frame.
func (d *Device) askAgent(ctx context.Context, page *tab, f *frame, method string, argument, result any) error {
	if err := d.enter(ctx, page, f); err != nil {
		return err
	}
	sent := d.sendAgent(f, method, argument)
	if err := d.awaitPage(ctx, page, d.timeout, sent.call); err != nil {
		return err
	}
	return d.readAgent(sent, result)
}

// query sends a command that the page's thread handles. If the page refuses it, result stays as it is.
func (d *Device) query(ctx context.Context, page *tab, f *frame, method string, parameters fields, result any) error {
	sent := d.connection.send(f.session, method, parameters)
	err := d.awaitPage(ctx, page, d.timeout, sent)
	if err == nil {
		_ = sent.decode(result) // What was asked about may have just gone.
	}
	return err
}

// idOf returns the id by which a frame's agent knows a node of DevTools, or 0 if it does not.
func (d *Device) idOf(ctx context.Context, page *tab, f *frame, backendNode int) (int32, error) {
	var resolved struct{ Object struct{ ObjectID string } }
	if err := d.query(ctx, page, f, "DOM.resolveNode", fields{"backendNodeId": backendNode, "executionContextId": f.world}, &resolved); err != nil {
		return 0, err
	}
	var id struct{ Result struct{ Value int32 } }
	asked := fields{"objectId": resolved.Object.ObjectID, "functionDeclaration": "function () { return guispec.idOf(this) }"}
	err := d.query(ctx, page, f, "Runtime.callFunctionOn", asked, &id)
	return id.Result.Value, err
}

// findOwner learns which of the parent's elements is the frame's iframe.
func (d *Device) findOwner(ctx context.Context, page *tab, f *frame) (err error) {
	var owner struct{ BackendNodeID int }
	if err = d.query(ctx, page, f.parent, "DOM.getFrameOwner", fields{"frameId": f.id}, &owner); err == nil {
		f.owner, err = d.idOf(ctx, page, f.parent, owner.BackendNodeID)
	}
	return err
}
