package target

import (
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
)

func usesWebDriver(options Options) bool { return options.WebDriver != "" }

func openWebDriver(_ context.Context, options Options, capabilities map[string]any) (mapper.Device, error) {
	return nil, errors.New("there is no webdriver device")
}
