//go:build devices

package webdriver

import (
	"slices"
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestDevicesWidgets(t *testing.T) {
	t.Parallel()
	for _, test := range []struct {
		name    string
		options mapper.Options
		skips   bool
		lacks   []string
	}{
		{"firefox", firefox(), true, []string{"edit-context", "picker"}},
		{"real clock", chromedriver(t), false, nil},
		{"classic", withoutBiDi(chromedriver(t)), false, []string{"parting"}},
	} {
		t.Run(test.name, func(t *testing.T) {
			test.options.App = devicetest.ServeWidgets(t)
			device := open(t, test.options).device
			if clock, hasClock := device.(mapper.Clock); hasClock {
				clock.SkipTime(test.skips)
			}
			devicetest.RunWidgets(t, device, func(page string) bool { return !slices.Contains(test.lacks, page) })
		})
	}
}

func TestDevicesFirefoxRefusesADoubleClickWithControl(t *testing.T) {
	t.Parallel()
	options := firefox()
	options.App = devicetest.ServeWidgets(t) + "keys"
	u := open(t, options)
	u.start()
	wantError(t, u.try(mapper.Input{Verb: "doubleclick", Text: "Control"}, usual, "pad"), "two single clicks")
	u.click("pad")
	u.wantText("out", "click")
}

func TestDevicesGate(t *testing.T) {
	t.Parallel()
	for name, options := range map[string]mapper.Options{"firefox": firefox(), "chromedriver": chromedriver(t)} {
		t.Run(name, func(t *testing.T) {
			devicetest.RunGate(t, func(app string) mapper.Device {
				options.App = app
				return open(t, options).device
			})
		})
	}
}
