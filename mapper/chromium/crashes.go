package chromium

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
)

type exceptionDetails struct {
	ExceptionID, LineNumber int
	Text, URL               string
	Exception               struct {
		Subtype, Description string
		Value                json.RawMessage
		Preview              struct {
			Properties []struct{ Name, Value string }
		}
	}
}

type crash struct {
	mapper.Crash
	session string
	id      int
}

// describe returns what was thrown, and the stack without guispec's own frames.
func (e exceptionDetails) describe() (message, stack string) {
	thrown := e.Exception.Description
	if json.Unmarshal(e.Exception.Value, &thrown) != nil {
		thrown = cmp.Or(thrown, string(e.Exception.Value))
	}
	if properties := e.Exception.Preview.Properties; e.Exception.Subtype != "error" && len(properties) > 0 {
		var fields []string
		for _, property := range properties {
			fields = append(fields, property.Name+": "+property.Value)
		}
		thrown = "{" + strings.Join(fields, ", ") + "}"
	}
	message, stack, found := strings.Cut(cmp.Or(thrown, strings.TrimPrefix(strings.TrimPrefix(e.Text, "Uncaught "), "(in promise) ")), "\n    at ")
	if !found && e.URL != "" {
		stack = fmt.Sprintf("%s:%d", e.URL, e.LineNumber+1)
	}
	frames := slices.DeleteFunc(strings.Split(stack, "\n    at "), func(line string) bool { return strings.Contains(line, web.ScriptURL) })
	return message, strings.Join(frames, "\n")
}

// mostKept bounds the exceptions of one observation.
const mostKept = 20

func (d *Device) exceptionThrown(_ *tab, session string, e *event) {
	details := e.ExceptionDetails
	thrown := &crash{Crash: mapper.Crash{Kind: mapper.Exception}, session: session, id: details.ExceptionID}
	if strings.Contains(details.Text, "(in promise)") {
		thrown.Kind = mapper.Rejection
	}
	thrown.Message, thrown.Stack = details.describe()
	failedFetch := thrown.Kind == mapper.Rejection && strings.Contains(thrown.Message, "Failed to fetch")
	if failedFetch && d.blocked {
		d.warn(web.BlockedFetch)
		return
	}
	// That is how a service worker hands a failed request on to the page, which may well deal with it.
	if failedFetch && d.workers[session] == serviceWorker {
		return
	}
	repeated := slices.ContainsFunc(d.crashes, func(earlier *crash) bool { return earlier.Message == thrown.Message })
	if len(d.crashes) < mostKept && !repeated && !strings.HasPrefix(details.URL, "chrome-") {
		d.crashes = append(d.crashes, thrown)
	}
}

// exceptionRevoked forgets a rejection that got its handler before the step ended.
func (d *Device) exceptionRevoked(_ *tab, session string, e *event) {
	d.crashes = slices.DeleteFunc(d.crashes, func(earlier *crash) bool { return earlier.session == session && earlier.id == e.ExceptionID })
}
