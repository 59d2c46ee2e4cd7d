package chromium

import (
	"context"
	"encoding/json"
	"slices"

	"github.com/chromedp/cdproto/cdp"
	"github.com/chromedp/cdproto/dom"
	"github.com/chromedp/cdproto/domdebugger"
	"github.com/chromedp/cdproto/runtime"

	"github.com/guispec/guispec/mapper/browser"
	"github.com/guispec/guispec/mapper/internal/web"
)

const listenerGroup = "guispec-listeners"

// listener is one of the page's, with the handle of its node.
type listener struct {
	*domdebugger.EventListener
	script scriptID
	handle int64
}

// listened is how a document's listeners are reached: through it and its window, and by the agent's id of each of DevTools' nodes.
type listened struct {
	document *web.Document
	objects  []runtime.RemoteObjectID
	nodes    map[cdp.BackendNodeID]int32
}

// listeners returns those of the main document, its shadow trees and its window. A node in a frame counts as unknown, and is left out.
func (d *Device) listeners(ctx context.Context, main *frame) ([]listener, error) {
	if main.Document == nil || main.world == 0 {
		return nil, nil
	}
	if main.listened.document != main.Document {
		fresh := listened{document: main.Document, nodes: map[cdp.BackendNodeID]int32{}}
		for _, name := range []string{"document", "window"} {
			found, err := query(ctx, d, main, runtime.Evaluate, runtime.EvaluateParams{Expression: name})
			if found.Result == nil {
				return nil, err
			}
			fresh.objects = append(fresh.objects, found.Result.ObjectID)
		}
		main.listened = fresh
	}
	var asked []*browser.Call
	for _, object := range main.listened.objects {
		asked = append(asked, send(main.endpoint, domdebugger.GetEventListeners, domdebugger.GetEventListenersParams{ObjectID: object, Depth: new(int64(-1)), Pierce: new(true)}))
	}
	if err := d.await(ctx, main.Tab, d.Timeout, asked...); err != nil {
		return nil, err
	}
	var all []listener
	for _, sent := range asked {
		var answer domdebugger.GetEventListenersResult
		_ = sent.Decode(&answer) // The document may have just gone.
		for _, found := range answer.Listeners {
			if script := (scriptID{main.session, found.ScriptID}); !d.profiling.own[script] {
				all = append(all, listener{EventListener: found, script: script})
			}
		}
	}
	if err := d.learnNodes(ctx, main, all); err != nil {
		return nil, err
	}
	for index, found := range all {
		if id := main.listened.nodes[found.BackendNodeID]; id > 0 {
			all[index].handle = int64(main.Number)<<32 | int64(id)
		}
	}
	return slices.DeleteFunc(all, func(found listener) bool {
		return found.BackendNodeID != 0 && found.handle == 0 && main.listened.nodes[found.BackendNodeID] != theDocument
	}), nil
}

// theDocument stands for the document where the agent's id of an element would.
const theDocument = -1

// learnNodes asks the agent for its ids of the listeners' nodes that are new, or that it has read anew since.
func (d *Device) learnNodes(ctx context.Context, main *frame, listeners []listener) error {
	known, document := main.listened.nodes, main.listened.document
	var wanted []cdp.BackendNodeID
	var resolving []*browser.Call
	for _, found := range listeners {
		node := found.BackendNodeID
		if id, asked := known[node]; node != 0 && (!asked || id > 0 && !document.Has(id)) {
			known[node], wanted = 0, append(wanted, node)
			resolving = append(resolving, send(main.endpoint, dom.ResolveNode, dom.ResolveNodeParams{BackendNodeID: node, ExecutionContextID: main.world, ObjectGroup: listenerGroup}))
		}
	}
	if wanted == nil {
		return nil
	}
	defer send(main.endpoint, runtime.ReleaseObjectGroup, runtime.ReleaseObjectGroupParams{ObjectGroup: listenerGroup})
	if err := d.await(ctx, main.Tab, d.Timeout, resolving...); err != nil {
		return err
	}
	const idsOf = "(...nodes) => nodes.map((node) => (node === document ? -1 : node ? guispec.idOf(node) : 0))"
	asked := runtime.CallFunctionOnParams{FunctionDeclaration: idsOf, ExecutionContextID: main.world, ReturnByValue: new(true)}
	for _, sent := range resolving {
		resolved := dom.ResolveNodeResult{Object: &runtime.RemoteObject{}}
		_ = sent.Decode(&resolved) // A node that has gone is passed as undefined.
		asked.Arguments = append(asked.Arguments, &runtime.CallArgument{ObjectID: resolved.Object.ObjectID})
	}
	called, err := query(ctx, d, main, runtime.CallFunctionOn, asked)
	var ids []int32
	if called.Result != nil && json.Unmarshal(called.Result.Value, &ids) == nil {
		for index, id := range ids {
			known[wanted[index]] = id
		}
	}
	return err
}
