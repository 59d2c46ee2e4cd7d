package chromium

import (
	"testing"

	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestConformance(t *testing.T) {
	devicetest.Run(t, open(t, Options{URL: devicetest.ServePage(t)}).Device)
}
