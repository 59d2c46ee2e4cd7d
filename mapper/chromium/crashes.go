package chromium

import (
	"cmp"
	"encoding/json"
	"fmt"
	"strings"

	"github.com/chromedp/cdproto/runtime"

	"github.com/guispec/guispec/mapper/browser"
)

// textOf returns a value as the console would write it.
func textOf(value *runtime.RemoteObject) string {
	text := cmp.Or(value.Description, string(value.Value))
	_ = json.Unmarshal(value.Value, &text) // Only a string has quotes to lose.
	return text
}

// describe returns what was thrown, and where.
func describe(details *runtime.ExceptionDetails) (message, stack string) {
	exception := cmp.Or(details.Exception, &runtime.RemoteObject{})
	thrown := textOf(exception)
	if exception.Subtype != runtime.RemoteObjectSubtypeError && exception.Preview != nil && len(exception.Preview.Properties) > 0 {
		var fields []string
		for _, property := range exception.Preview.Properties {
			fields = append(fields, property.Name+": "+property.Value)
		}
		thrown = "{" + strings.Join(fields, ", ") + "}"
	}
	message, stack, found := strings.Cut(cmp.Or(thrown, strings.TrimPrefix(strings.TrimPrefix(details.Text, "Uncaught "), "(in promise) ")), "\n    at ")
	if !found && details.URL != "" {
		stack = fmt.Sprintf("%s:%d", details.URL, details.LineNumber+1)
	}
	return message, stack
}

func (e endpoint) exceptionName(id int64) string { return fmt.Sprint(e.session, " ", id) }

func (d *Device) exceptionThrown(e *event) {
	details := &e.ExceptionDetails
	rejection := strings.Contains(details.Text, "(in promise)")
	message, stack := describe(details)
	// That is how a service worker hands a failed request on to the page, which may well deal with it.
	handedOn := rejection && browser.IsFailedFetch(message) && d.workers[e.from.session] == serviceWorker
	if !handedOn && !strings.HasPrefix(details.URL, "chrome-") {
		d.Throw(e.from.exceptionName(details.ExceptionID), rejection, message, stack)
	}
}
