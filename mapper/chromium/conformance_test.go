package chromium

import (
	"testing"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/devicetest"
)

func TestConformance(t *testing.T) {
	devicetest.Run(t, open(t, mapper.Options{App: devicetest.ServePage(t)}).Device)
}

func TestTheGateGivesEachFate(t *testing.T) {
	t.Parallel()
	devicetest.RunGate(t, func(app string) mapper.Device { return open(t, mapper.Options{App: app}).Device })
}
