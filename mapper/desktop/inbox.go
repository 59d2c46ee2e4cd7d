package desktop

import (
	"sync"

	"github.com/godbus/dbus/v5"
)

// changes is what a program has announced since its tree was last read.
type changes struct {
	// touched has the objects whose own facts changed, and for each whether its identity may have too.
	touched map[reference]bool
	// reshaped says that the change may reach further than those.
	reshaped bool
}

// inbox collects events. The connection hands it each one before it reads on, so
// an answer from a program proves that all its earlier events are here.
type inbox struct {
	mutex   sync.Mutex
	changes changes
	count   int
	// joined says that a program may have come or gone.
	joined  bool
	arrived chan struct{}
}

func newInbox() *inbox {
	return &inbox{changes: changes{touched: map[reference]bool{}}, arrived: make(chan struct{}, 1)}
}

// DeliverSignal implements dbus.SignalHandler.
func (i *inbox) DeliverSignal(_, member string, signal *dbus.Signal) {
	var detail string
	if len(signal.Body) > 0 {
		detail, _ = signal.Body[0].(string)
	}
	i.mutex.Lock()
	defer i.mutex.Unlock()
	switch member {
	case "TextCaretMoved", "TextSelectionChanged", "TextAttributesChanged":
		return
	case "TextChanged", "PropertyChange", "BoundsChanged":
	case "StateChanged":
		switch detail {
		case "focused", "checked", "pressed", "armed", "selected", "indeterminate":
		default:
			i.changes.reshaped = true
		}
	default:
		i.changes.reshaped = true
	}
	i.joined = i.joined || member == "NameOwnerChanged" || signal.Path == rootPath
	sender := reference{signal.Sender, signal.Path}
	i.changes.touched[sender] = i.changes.touched[sender] || member == "PropertyChange" || member == "AttributesChanged"
	i.count++
	select {
	case i.arrived <- struct{}{}:
	default:
	}
}

func (i *inbox) received() int {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.count
}

func (i *inbox) take() changes {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	taken := i.changes
	i.changes = changes{touched: map[reference]bool{}}
	select {
	case <-i.arrived:
	default:
	}
	return taken
}

func (i *inbox) takeJoined() bool {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	joined := i.joined
	i.joined = false
	return joined
}

func (i *inbox) isReshaped() bool {
	i.mutex.Lock()
	defer i.mutex.Unlock()
	return i.changes.reshaped
}
