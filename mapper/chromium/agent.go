package chromium

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	cdpbrowser "github.com/chromedp/cdproto/browser"
	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	cdppage "github.com/chromedp/cdproto/page"
	"github.com/chromedp/cdproto/runtime"

	"github.com/guispec/guispec/mapper/browser"
)

// await waits for commands that the page's own thread must handle.
func (d *Device) await(ctx context.Context, page *browser.Tab, patience time.Duration, calls ...*browser.Call) error {
	return d.AwaitPage(ctx, d.root.Connection, d, page, patience, func() bool {
		return !slices.ContainsFunc(calls, func(sent *browser.Call) bool { return !sent.Done })
	})
}

func evaluate(in endpoint, expression string) *browser.Call {
	return send(in, runtime.Evaluate, runtime.EvaluateParams{Expression: expression})
}

// Ping implements browser.Prober.
func (d *Device) Ping(page *browser.Tab) *browser.Call { return evaluate(tabOf(page).endpoint, "0") }

// PingBrowser implements browser.Prober.
func (d *Device) PingBrowser(ctx context.Context) error {
	_, err := ask(ctx, d.root, cdpbrowser.GetVersion, cdp.Empty{})
	return err
}

// IsNavigating implements browser.Prober.
func (d *Device) IsNavigating(page *browser.Tab) bool { return page.Main().Parsing }

// agentCall is a call to the agent in one document of a frame.
type agentCall struct {
	*browser.Call
	frame *frame
	world runtime.ExecutionContextID
}

// enter makes sure that the agent runs in the frame, and that the frame has a mirror.
func (d *Device) enter(ctx context.Context, f *frame) error {
	if f.world == 0 {
		made, err := query(ctx, d, f, cdppage.CreateIsolatedWorld, cdppage.CreateIsolatedWorldParams{FrameID: cdp.FrameID(f.ID), WorldName: worldName})
		if made.ExecutionContextID == 0 {
			return cmp.Or(err, browser.ErrInterrupted)
		}
		f.world, f.Document = made.ExecutionContextID, nil
	}
	d.Mirror(f.Frame)
	return nil
}

func (f *frame) call(method string, argument any) agentCall {
	encoded, _ := json.Marshal(argument) // The arguments are plain data.
	asked := runtime.EvaluateParams{Expression: fmt.Sprintf("guispec.call(%q,%s)", method, encoded), ContextID: f.world, AwaitPromise: new(true)}
	return agentCall{send(f.endpoint, runtime.Evaluate, asked), f, f.world}
}

// read decodes the agent's answer into a value that may be nil.
func (sent agentCall) read(result any) error {
	f := sent.frame
	if f.world != sent.world || f.Document == nil {
		return browser.ErrInterrupted
	}
	var answer struct {
		Result           struct{ Value string }
		ExceptionDetails *runtime.ExceptionDetails
	}
	err := sent.Decode(&answer)
	switch {
	case err != nil && strings.Contains(err.Error(), "Cannot find context"):
		f.world = 0
		return browser.ErrInterrupted
	case err != nil:
		return browser.ErrInterrupted
	case answer.ExceptionDetails == nil && result == nil:
		return nil
	case answer.ExceptionDetails == nil:
		return json.Unmarshal([]byte(answer.Result.Value), result)
	}
	message, _ := describe(answer.ExceptionDetails)
	if strings.Contains(message, "guispec is not defined") {
		// The document was there before the scripts were installed.
		send(f.endpoint, runtime.Evaluate, runtime.EvaluateParams{Expression: agentScript, ContextID: f.world})
		return browser.ErrInterrupted
	}
	return fmt.Errorf("cannot read the page: %s", strings.TrimPrefix(message, "RangeError: "))
}

// Ask implements browser.Protocol.
func (d *Device) Ask(ctx context.Context, f *browser.Frame, method string, options, result any) error {
	if err := d.enter(ctx, frameOf(f)); err != nil {
		return err
	}
	sent := frameOf(f).call(method, options)
	if err := d.await(ctx, f.Tab, d.Timeout, sent.Call); err != nil {
		return err
	}
	return sent.read(result)
}

// Read implements browser.Protocol. The frames settle side by side.
func (d *Device) Read(ctx context.Context, frames []*browser.Frame, look browser.Look, patience time.Duration) ([]browser.Sight, error) {
	asked, calls := make([]agentCall, len(frames)), make([]*browser.Call, len(frames))
	for index, f := range frames {
		if err := d.enter(ctx, frameOf(f)); err != nil {
			return nil, err
		}
		asked[index] = frameOf(f).call("observe", f.Next(look))
		calls[index] = asked[index].Call
	}
	if err := d.await(ctx, frames[0].Tab, patience, calls...); err != nil {
		return nil, err
	}
	sights := make([]browser.Sight, len(frames))
	for index, sent := range asked {
		if err := sent.read(&sights[index]); err != nil {
			return sights, err
		}
		if err := sent.frame.Take(&sights[index]); err != nil {
			return sights, err
		}
	}
	return sights, nil
}

// idOf returns the id by which a frame's agent knows a node of DevTools, or 0 if it does not.
func (d *Device) idOf(ctx context.Context, f *frame, node cdp.BackendNodeID) (id int32, err error) {
	resolved, err := query(ctx, d, f, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: f.world})
	if resolved.Object == nil {
		return 0, err
	}
	const idOfThis = "function () { return guispec.idOf(this) }"
	called, err := query(ctx, d, f, runtime.CallFunctionOn, runtime.CallFunctionOnParams{ObjectID: resolved.Object.ObjectID, FunctionDeclaration: idOfThis})
	if called.Result != nil {
		_ = json.Unmarshal(called.Result.Value, &id) // An exception has no value.
	}
	return id, err
}

// FindFrames implements browser.Protocol. DevTools tells of every frame, so only their owners are asked for.
func (d *Device) FindFrames(ctx context.Context, outer *browser.Frame) error {
	for _, inner := range outer.Inside() {
		if outer.Document == nil || outer.Document.Has(inner.Owner) {
			continue
		}
		owner, err := query(ctx, d, frameOf(outer), dom.GetFrameOwner, dom.GetFrameOwnerParams{FrameID: cdp.FrameID(inner.ID)})
		if err == nil {
			inner.Owner, err = d.idOf(ctx, frameOf(outer), owner.BackendNodeID)
		}
		if err != nil {
			return err
		}
	}
	return nil
}
