package chromium

import (
	"context"
	"slices"

	"github.com/guispec/guispec/mapper"
)

const listenerGroup = "guispec-listeners"

// listener is one of the page's, as DevTools lists it.
type listener struct {
	Type, ScriptID                          string
	LineNumber, ColumnNumber, BackendNodeID int

	id     scriptID
	handle int64
}

func (l listener) public(script *mapper.Script) mapper.Listener {
	return mapper.Listener{Handle: l.handle, Event: l.Type, Script: script, Line: l.LineNumber, Column: l.ColumnNumber}
}

// listeners returns those of the main document, its shadow trees and its window. A node in a frame counts as unknown, and is left out.
func (d *Device) listeners(ctx context.Context, page *tab) ([]listener, error) {
	main := page.main()
	if main.document == nil || main.world == 0 {
		return nil, nil
	}
	if main.listened.document != main.document {
		var document, window struct{ Result struct{ ObjectID string } }
		if err := d.query(ctx, page, main, "Runtime.evaluate", fields{"expression": "document"}, &document); err != nil {
			return nil, err
		}
		if err := d.query(ctx, page, main, "Runtime.evaluate", fields{"expression": "window"}, &window); err != nil {
			return nil, err
		}
		main.listened = listened{main.document, [2]string{document.Result.ObjectID, window.Result.ObjectID}, map[int]int32{}}
	}
	var asked []*call
	for _, object := range main.listened.objects {
		asked = append(asked, d.connection.send(main.session, "DOMDebugger.getEventListeners", fields{"objectId": object, "depth": -1, "pierce": true}))
	}
	if err := d.awaitPage(ctx, page, d.timeout, asked...); err != nil {
		return nil, err
	}
	var all []listener
	for _, sent := range asked {
		var answer struct{ Listeners []listener }
		_ = sent.decode(&answer) // The document may have just gone.
		for _, found := range answer.Listeners {
			found.id = (scriptID{main.session, found.ScriptID})
			if !d.profiling.own[found.id] {
				all = append(all, found)
			}
		}
	}
	if err := d.learnNodes(ctx, page, all); err != nil {
		return nil, err
	}
	for index, found := range all {
		if id := main.listened.nodes[found.BackendNodeID]; id > 0 {
			all[index].handle = int64(main.number)<<32 | int64(id)
		}
	}
	return slices.DeleteFunc(all, func(found listener) bool {
		return found.BackendNodeID != 0 && found.handle == 0 && main.listened.nodes[found.BackendNodeID] != theDocument
	}), nil
}

// theDocument stands for the document where the agent's id of an element would.
const theDocument = -1

// learnNodes asks the agent for its ids of the listeners' nodes that are new, or that it has read anew since.
func (d *Device) learnNodes(ctx context.Context, page *tab, listeners []listener) error {
	main := page.main()
	known, document := main.listened.nodes, main.listened.document
	var wanted []int
	var resolving []*call
	for _, found := range listeners {
		node := found.BackendNodeID
		if id, asked := known[node]; node != 0 && (!asked || id > 0 && !document.Has(id)) {
			known[node], wanted = 0, append(wanted, node)
			resolving = append(resolving, d.connection.send(main.session, "DOM.resolveNode", fields{"backendNodeId": node, "executionContextId": main.world, "objectGroup": listenerGroup}))
		}
	}
	if wanted == nil {
		return nil
	}
	defer d.connection.send(main.session, "Runtime.releaseObjectGroup", fields{"objectGroup": listenerGroup})
	if err := d.awaitPage(ctx, page, d.timeout, resolving...); err != nil {
		return err
	}
	arguments := make([]fields, len(wanted))
	for index, sent := range resolving {
		var resolved struct{ Object struct{ ObjectID string } }
		arguments[index] = (fields{"value": nil})
		if sent.decode(&resolved) == nil {
			arguments[index] = fields{"objectId": resolved.Object.ObjectID}
		}
	}
	var ids struct{ Result struct{ Value []int32 } }
	const idsOf = "(...nodes) => nodes.map((node) => (node === document ? -1 : node ? guispec.idOf(node) : 0))"
	err := d.query(ctx, page, main, "Runtime.callFunctionOn", fields{"functionDeclaration": idsOf, "executionContextId": main.world, "arguments": arguments, "returnByValue": true}, &ids)
	for index, id := range ids.Result.Value {
		known[wanted[index]] = id
	}
	return err
}
