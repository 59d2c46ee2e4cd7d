//go:build devices

package ui

import "testing"

func TestDevicesWizardWithFirefox(t *testing.T) {
	w := serve(t, Options{})
	must(t, w.options.Flags.Parse([]string{"--browser", "firefox"}))
	w.tourCounter()
}

func TestDevicesWizardWithDesktopProgram(t *testing.T) {
	serve(t, Options{}).tour("desktop:galculator", "7", "7", func(own node) bool { return own.Role == "textbox" && !own.Hidden })
}
