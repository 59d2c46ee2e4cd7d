package chromium

import (
	"encoding/json"
	"slices"
	"strings"
	"time"

	"github.com/chromedp/cdproto/runtime"

	"github.com/guispec/guispec/mapper"
)

// Listen implements mapper.Logger.
func (d *Device) Listen() bool {
	defer d.Lock()()
	d.listening = true
	return true
}

// Lines implements mapper.Logger.
func (d *Device) Lines() []mapper.Line {
	defer d.Lock()()
	return slices.Clip(d.traffic.lines)
}

func (d *Device) logged(parameters []byte) {
	if !d.listening {
		return
	}
	var call runtime.EventConsoleAPICalled
	_ = json.Unmarshal(parameters, &call) // What cannot be read is an empty line.
	var words []string
	for _, argument := range call.Args {
		words = append(words, textOf(argument))
	}
	isError := call.Type == runtime.ConsoleAPICalledTypeError || call.Type == runtime.ConsoleAPICalledTypeAssert
	d.traffic.lines = append(d.traffic.lines, mapper.Line{At: time.Now().Round(0), Text: strings.Join(words, " "), IsError: isError})
}
