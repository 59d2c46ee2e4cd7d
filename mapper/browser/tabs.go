package browser

import (
	"cmp"
	"encoding/json"
	"slices"

	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// Tab is a page or a pop-up.
type Tab struct {
	ID string
	// Own is what the protocol keeps about it besides.
	Own any
	// Frames start with the main one, and a frame comes after its parent. Focus is the innermost that has the focus, if that is known.
	Frames []*Frame
	Focus  *Frame
	Dialog *Dialog
	// Empty says that it was opened for an address, and has not shown it yet.
	Empty bool
	// Answered says that the spec deals with a question before leaving the page.
	Answered               bool
	Closed, Crashed, Stuck bool

	// left says that the last input led away from a page.
	left bool
	// held are the modifier keys that are down, which a dialog may keep so beyond their gesture.
	held []string
}

// Dialog is an alert, a confirm, a prompt, or the question before leaving a page.
type Dialog struct {
	Message, DefaultText string
	// Opener is the protocol's name for what opened it.
	Opener     string
	LeavesPage bool
}

// Frame is one place for a document, with the mirror of the document that was last seen in it.
type Frame struct {
	// ID is the protocol's name for it, and Own what the protocol keeps about it besides.
	ID     string
	Own    any
	Tab    *Tab
	Parent *Frame
	// Owner is the id of its iframe in the parent's document, or 0 until that is known.
	Owner int32
	// Document is nil until the frame's current one has been seen. Number is that in its nodes' handles.
	Document *web.Document
	Number   int32
	// Parsing says that a navigation has begun whose document is not parsed yet, and Choosing that the page has asked for a file.
	Parsing, Choosing bool
}

// AddTab takes up a tab, which becomes the page. own and ownFrame are the protocol's for it and its main frame.
func (s *State) AddTab(id string, own, ownFrame any) *Tab {
	opened := &Tab{ID: id, Own: own}
	opened.AddFrame(&Frame{ID: id, Own: ownFrame})
	s.Tabs = append(s.Tabs, opened)
	s.Openings++
	return opened
}

// DropTab forgets a tab that has closed.
func (s *State) DropTab(id string) {
	if closed := s.Tab(id); closed != nil {
		closed.Closed = true
		if closed.Empty {
			s.emptyTabs, s.downloadsDue = append(s.emptyTabs, id), s.downloadsDue+1
		}
		s.Tabs = slices.DeleteFunc(s.Tabs, func(open *Tab) bool { return open == closed })
	}
}

// Tab returns the open tab with that id, or nil.
func (s *State) Tab(id string) *Tab {
	return first(s.Tabs, func(open *Tab) bool { return open.ID == id })
}

// Page returns the newest open tab, or nil.
func (s *State) Page() *Tab {
	if len(s.Tabs) == 0 {
		return nil
	}
	return s.Tabs[len(s.Tabs)-1]
}

func first[T any](all []*T, matches func(*T) bool) *T {
	if index := slices.IndexFunc(all, matches); index >= 0 {
		return all[index]
	}
	return nil
}

// IsHalted reports whether the page can answer nothing now.
func (t *Tab) IsHalted() bool { return t.Dialog != nil || t.Closed || t.Crashed }

// Show notes a dialog that has opened. It reports false for a question before
// leaving the page that the spec does not answer, which the protocol then accepts.
func (t *Tab) Show(dialog Dialog) bool {
	if dialog.LeavesPage && !t.Answered {
		return false
	}
	if dialog.LeavesPage {
		// The browser does not tell its words.
		dialog.Message = "Leave site?"
	}
	t.Dialog = &dialog
	return true
}

// Main returns the outermost frame.
func (t *Tab) Main() *Frame { return t.Frames[0] }

// Frame returns the one with that id, or nil.
func (t *Tab) Frame(id string) *Frame {
	return first(t.Frames, func(f *Frame) bool { return f.ID == id })
}

func (t *Tab) choosing() *Frame { return first(t.Frames, func(f *Frame) bool { return f.Choosing }) }

func (t *Tab) focused() *Frame { return cmp.Or(t.Focus, t.Main()) }

// AddFrame takes up a frame whose parent the tab has.
func (t *Tab) AddFrame(f *Frame) {
	f.Tab = t
	t.Frames = append(t.Frames, f)
}

// Inside returns the frames directly inside this one.
func (f *Frame) Inside() []*Frame {
	return slices.DeleteFunc(slices.Clone(f.Tab.Frames), func(inner *Frame) bool { return inner.Parent != f })
}

// Drop forgets an inner frame that has gone.
func (f *Frame) Drop() {
	f.Clear()
	f.Tab.Frames = slices.DeleteFunc(f.Tab.Frames, func(other *Frame) bool { return other == f })
}

// Clear forgets the frame's document, which has gone, and the frames inside it.
func (f *Frame) Clear() {
	f.Document, f.Choosing = nil, false
	for _, inner := range f.Inside() {
		inner.Drop()
	}
}

// Mirror gives the frame a mirror if it has none.
func (s *State) Mirror(f *Frame) {
	if f.Document != nil {
		return
	}
	s.documents++
	f.Number, f.Document = s.documents, web.NewDocument(s.documents)
	for _, inner := range f.Inside() {
		inner.Owner = 0
	}
}

// Report takes in what came unasked, and reports whether it is a patch, as comes ahead of a dialog.
func (s *State) Report(f *Frame, text string) bool {
	var patch web.Patch
	if s.ReportCopy(text) || json.Unmarshal([]byte(text), &patch) != nil {
		return false
	}
	s.Mirror(f)
	f.Document.Apply(&patch)
	if s.Options.Witnessed {
		s.hearDeed(f, text)
	}
	return true
}

// Next returns the look that follows what the frame's mirror has.
func (f *Frame) Next(look Look) Look {
	if f.Document != nil {
		look.After = f.Document.Sequence
	}
	return look
}

// Take brings the mirror up to date, or returns ErrInterrupted if what was seen does not fit it.
func (f *Frame) Take(seen *Sight) error {
	if seen.Told != nil {
		return nil
	}
	if f.Document == nil {
		return ErrInterrupted
	}
	f.Document.Apply(&seen.Patch)
	if f.Document.Sequence != seen.Sequence || seen.Sequence == 0 {
		return ErrInterrupted
	}
	return nil
}

// tree returns the mirrors as widgets, each frame's in its place.
func (t *Tab) tree() *snapshot.Tree {
	tree := &snapshot.Tree{}
	if t.Dialog != nil {
		tree.Dialog = t.Dialog.Message
	}
	for _, f := range slices.Backward(t.Frames) {
		if f.Parent != nil && f.Parent.Document != nil {
			f.Parent.Document.Embed(f.Owner, f.Document)
		}
	}
	if document := t.Main().Document; document != nil {
		tree.Root, tree.URL, tree.Title = document.Root(), document.URL, document.Title
	}
	return tree
}
