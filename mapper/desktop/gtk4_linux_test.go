//go:build devices

package desktop

import (
	"testing"

	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestDevicesGTK4Conformance(t *testing.T) {
	t.Parallel()
	devicetest.Run(t, withIDs{open(t, program("fixture", "4")).device})
}

func TestDevicesGTK4Gallery(t *testing.T) {
	t.Parallel()
	tour(t, "4")
}
