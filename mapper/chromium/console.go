package chromium

import (
	"cmp"
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
)

// Listen implements mapper.Logger.
func (d *Device) Listen() bool {
	defer d.lock()()
	d.listening = true
	return true
}

// Lines implements mapper.Logger.
func (d *Device) Lines() []mapper.Line {
	defer d.lock()()
	return slices.Clip(d.traffic.lines)
}

func (t *traffic) logged(parameters []byte) {
	var call struct {
		Type string
		Args []struct {
			Value       json.RawMessage
			Description string
		}
	}
	_ = json.Unmarshal(parameters, &call) // What cannot be read is an empty line.
	var words []string
	for _, argument := range call.Args {
		word := cmp.Or(argument.Description, string(argument.Value))
		_ = json.Unmarshal(argument.Value, &word) // Only a string has quotes to lose.
		words = append(words, word)
	}
	t.lines = append(t.lines, mapper.Line{At: time.Now().Round(0), Text: strings.Join(words, " "), IsError: call.Type == "error" || call.Type == "assert"})
}
