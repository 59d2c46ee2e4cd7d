package explore

import (
	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/verifier"
)

// A report must stay small enough to send, so it lists so much code of a file, and of all files.
const (
	mostUnreachedInFile = 300
	mostUnreached       = 5000
)

// unreached lists the app's own code that never ran. Where there is much, each file gets the same room.
func (e *Exploration) unreached() (all []verifier.Unreached) {
	if e.Package != "" {
		return e.unreachedMethods()
	}
	files := e.web.Files()
	for _, file := range files {
		listed, more := e.web.Unreached(file, min(mostUnreachedInFile, max(mostUnreached/len(files), 1)))
		if listed != nil {
			all = append(all, verifier.Unreached{File: file.Name, Code: listed, More: more})
		}
	}
	return all
}

// unreachedMethods lists those of an Android app by class. With no line of AndroLog, nothing is known of what ran.
func (e *Exploration) unreachedMethods() (all []verifier.Unreached) {
	if reached, _ := e.Record.Count(reach.Functions, true); reached == 0 {
		return nil
	}
	indexes, listed := map[string]int{}, 0
	size, _ := e.Graph.Size()
	for id := range flow.ID(size) {
		vertex := e.Graph.Vertex(id)
		if vertex.Kind == flow.Control || vertex.Kind == flow.Statement || e.Graph.Visited(id) {
			continue
		}
		class := reach.ClassOf(vertex.Name)
		if reach.IsLibraryClass(class, e.Package) {
			continue
		}
		if _, found := indexes[class]; !found {
			indexes[class] = len(all)
			all = append(all, verifier.Unreached{File: class})
		}
		own := &all[indexes[class]]
		listed++
		if listed > mostUnreached {
			own.More++
		} else {
			own.Code = append(own.Code, verifier.Code{Function: vertex.Name})
		}
	}
	return all
}
