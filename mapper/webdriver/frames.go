package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper/internal/web"
)

// tab is a page or a pop-up.
type tab struct {
	id     string
	main   *frame
	dialog *dialog
	// focus is the innermost frame that has the focus.
	focus *frame
	// fresh lasts from when a page opened the tab until it is first observed. empty says that it was sent to an address, and has not shown it.
	fresh, empty bool
	// popup lasts until it has shown its first page.
	popup bool
	// covered says that a tab has opened in front of it since it was last read.
	covered bool
	// answered says that the spec deals with a question before leaving the page, and left that the last input led away from a page.
	answered, left  bool
	closed, crashed bool
	// asking says that the page has called for a dialog, of which the browser has not told yet.
	asking bool
}

type dialog struct {
	message, defaultText string
	// context is the browsing context that opened it.
	context    string
	leavesPage bool
}

// frame is one place for a document, with the mirror of the document that was last seen in it.
type frame struct {
	tab    *tab
	parent *frame
	// owner is the id of its iframe in the parent's document.
	owner int32
	// context is its name in BiDi, or empty until that is known.
	context string

	// token is the agent's name for the document.
	token    string
	number   int32
	document *web.Document
	inside   map[int32]*frame
	// failures counts the reads in a row that got no answer.
	failures int
	// choosing says that the page has asked for a file.
	choosing bool
}

func (d *Device) addTab(id string) *tab {
	opened := &tab{id: id, fresh: len(d.tabs) > 0, popup: len(d.tabs) > 0}
	opened.main = &frame{tab: opened, context: id}
	if opener := d.page(); opener != nil {
		opener.covered = true
	}
	d.tabs = append(d.tabs, opened)
	d.openings++
	return opened
}

func (d *Device) dropTab(id string) {
	if closed := d.tab(id); closed != nil {
		closed.closed = true
		d.tabs = slices.DeleteFunc(d.tabs, func(open *tab) bool { return open == closed })
	}
}

func (d *Device) tab(id string) *tab {
	for _, open := range d.tabs {
		if open.id == id {
			return open
		}
	}
	return nil
}

// page returns the newest open tab, or nil.
func (d *Device) page() *tab {
	if len(d.tabs) == 0 {
		return nil
	}
	return d.tabs[len(d.tabs)-1]
}

func (t *tab) isHalted() bool { return t.dialog != nil || t.closed || t.crashed }

// find returns the frame, or the first one inside it, that matches.
func (f *frame) find(matches func(*frame) bool) *frame {
	if matches(f) {
		return f
	}
	for _, inner := range f.inside {
		if found := inner.find(matches); found != nil {
			return found
		}
	}
	return nil
}

// mirror gives the frame a new mirror if its document is another than before.
func (d *Device) mirror(f *frame, token string) {
	if f.token != token {
		d.documents++
		f.token, f.number, f.document, f.inside = token, d.documents, web.NewDocument(d.documents), map[int32]*frame{}
	}
}

// reply is what remote.js answers.
type reply struct {
	Document, Error string
	Answer          json.RawMessage
	// Replies are added by replies.js.
	Replies []serverReply
	// Gone says that the request was for an earlier document, and Parsing that this one cannot be read yet.
	Gone, Parsing, Focused bool
	News                   struct {
		Thrown                     []thrown
		Leaving, Opening, Choosing bool
	}
}

// callFunction hands a request to the agent, and answers "" if the document has none.
const callFunction = `(request) => window.guispec?.document === document ? window.guispec.call(request) : ""`

// request calls a method of the agent in a frame, which it installs if the document has none.
func (d *Device) request(ctx context.Context, f *frame, method string, options any, patience time.Duration) (*reply, error) {
	token := f.token
	if method == "place" || method == "restoreStorage" {
		token = "any"
	}
	encoded, err := json.Marshal(fields{"method": method, "options": options, "document": token})
	if err != nil {
		return nil, err
	}
	text, err := d.protocol.call(ctx, f, string(encoded), patience)
	if err == nil && text == "" {
		if err = d.protocol.install(ctx, f); err == nil {
			text, err = d.protocol.call(ctx, f, string(encoded), patience)
		}
	}
	var answer reply
	switch {
	case err != nil:
		return nil, err
	case text == "":
		return nil, web.ErrInterrupted
	case json.Unmarshal([]byte(text), &answer) != nil:
		return nil, errors.New("cannot read the page: it has replaced a built-in function that guispec needs")
	}
	for _, failed := range answer.Replies {
		d.noteReply(failed)
	}
	switch {
	case answer.Error != "":
		return nil, fmt.Errorf("cannot read the page: %s", answer.Error)
	case answer.Gone && method != "observe":
		return nil, web.ErrInterrupted
	}
	return &answer, nil
}

// ask is request for a method whose answer is all that matters. result may be nil.
func (d *Device) ask(ctx context.Context, f *frame, method string, options, result any) error {
	answer, err := d.request(ctx, f, method, options, d.timeout)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer.Answer, result)
}
