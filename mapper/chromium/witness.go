package chromium

import (
	"context"

	"github.com/chromedp/cdproto"

	"github.com/guispec/guispec/mapper"
)

// witnessScript follows the agent's in each document.
const witnessScript = `guispec.call("witness")`

// Witness implements mapper.Witness.
func (d *Device) Witness(ctx context.Context, done <-chan struct{}) (mapper.Testimony, error) {
	return d.FollowPerson(ctx, done)
}

// witnessBrowser notes what a person does with the browser's own controls. It comes before the event changes the state.
func (d *Device) witnessBrowser(method string, e *event) {
	switch {
	case method == cdproto.EventPageJavascriptDialogClosed && e.tab.Dialog != nil && e.Result:
		d.State.Witness(mapper.Input{Verb: "accept", Text: e.UserInput, HasText: e.UserInput != ""})
	case method == cdproto.EventPageJavascriptDialogClosed && e.tab.Dialog != nil:
		d.State.Witness(mapper.Input{Verb: "dismiss"})
	case method == cdproto.EventPageFrameRequestedNavigation && e.FrameID == e.tab.ID:
		e.tab.isLedByPage = true
	case method == cdproto.EventPageFrameStartedNavigating && e.FrameID == e.tab.ID:
		input := map[string]mapper.Input{
			"reload": {Verb: "reload"}, "reloadBypassingCache": {Verb: "reload"}, "historySameDocument": {Verb: "back"}, "historyDifferentDocument": {Verb: "back"},
			"differentDocument": {Verb: "visit", Text: e.URL, HasText: true},
		}[e.NavigationType]
		if input.Verb != "" && !e.tab.isLedByPage && !e.tab.Empty {
			d.State.Witness(input)
		}
		e.tab.isLedByPage = false
	}
}
