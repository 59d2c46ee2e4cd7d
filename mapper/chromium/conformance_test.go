package chromium

import (
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestConformance(t *testing.T) {
	devicetest.Run(t, open(t, mapper.Options{App: devicetest.ServePage(t)}).Device)
}
