package webdriver

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper/browser"
)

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
func (d *Device) request(ctx context.Context, f *browser.Frame, method string, options any, patience time.Duration) (*reply, error) {
	token := frameOf(f).token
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
		return nil, browser.ErrInterrupted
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
		return nil, browser.ErrInterrupted
	}
	return &answer, nil
}

// Ask implements browser.Protocol.
func (d *Device) Ask(ctx context.Context, f *browser.Frame, method string, options, result any) error {
	answer, err := d.request(ctx, f, method, options, d.Timeout)
	if err != nil || result == nil {
		return err
	}
	return json.Unmarshal(answer.Answer, result)
}

// thrown is an uncaught error as watch.js reports it, or with Handled a rejection that got its handler after all.
type thrown struct {
	ID, Message, Stack string
	Rejection, Handled bool
}

func (d *Device) hear(news thrown) {
	if news.Handled {
		d.Revoke(news.ID)
	} else if !d.heard[news.ID] {
		d.Throw(news.ID, news.Rejection, strings.TrimPrefix(news.Message, "Uncaught "), strings.TrimPrefix(news.Stack, news.Message))
	}
	d.heard[news.ID] = true
}

// Read implements browser.Protocol. The frames settle one after the other.
func (d *Device) Read(ctx context.Context, frames []*browser.Frame, look browser.Look, patience time.Duration) ([]browser.Sight, error) {
	const mostFailures = 3
	sights := make([]browser.Sight, len(frames))
	for index, f := range frames {
		own, err := frameOf(f), d.read(ctx, f, look, patience, &sights[index])
		if err == nil {
			own.failures = 0
			continue
		}
		own.failures++
		if f.Parent == nil || !errors.Is(err, browser.ErrInterrupted) || f.Tab.IsHalted() || own.failures < mostFailures && !errors.Is(err, browser.ErrParsing) {
			return sights, err
		}
		// It holds no page, such as a picture or a PDF file, or it still waits for its server.
		own.token = ""
		f.Clear()
	}
	return sights, nil
}

func (d *Device) read(ctx context.Context, f *browser.Frame, look browser.Look, patience time.Duration, seen *browser.Sight) error {
	if f.Parent == nil {
		d.leaving, d.opening = false, false
	}
	answer, err := d.request(ctx, f, "observe", f.Next(look), patience)
	if err == nil && answer.Gone {
		d.mirror(f, answer.Document)
		answer, err = d.request(ctx, f, "observe", look, patience)
	}
	switch {
	case err != nil:
		return err
	case answer.Gone:
		return browser.ErrInterrupted
	case answer.Parsing:
		return browser.ErrParsing
	}
	if err := json.Unmarshal(answer.Answer, seen); err != nil {
		return fmt.Errorf("cannot read the page: %w", err)
	}
	for _, news := range answer.News.Thrown {
		d.hear(news)
	}
	d.leaving, d.opening = d.leaving || answer.News.Leaving, d.opening || answer.News.Opening
	if frameOf(f).token != answer.Document {
		return browser.ErrInterrupted
	}
	f.Choosing = answer.News.Choosing
	if answer.Focused || f.Parent == nil {
		f.Tab.Focus = f
	}
	return f.Take(seen)
}
