//go:build devices

package components

import "testing"

func TestDevicesFirefoxDrivesComponents(t *testing.T) { wantToursToPass(t, "--browser", "firefox") }
