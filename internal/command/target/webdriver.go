package target

import (
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/webdriver"
	"github.com/guispec/guispec/verifier"
)

// usesWebDriver is true for capabilities alone too, so that they are refused and not passed over.
func usesWebDriver(options mapper.Options) bool {
	return options.Server != "" || options.CapabilitiesFile != "" || webdriver.IsFirefox(options.Browser)
}

func openWebDriver(ctx context.Context, options mapper.Options) (device mapper.Device, err error) {
	switch {
	case options.Server == "" && !webdriver.IsFirefox(options.Browser):
		err = &mapper.OptionError{Option: "capabilities", Reason: "it needs --webdriver or --browser firefox"}
	case options.Attach != "":
		err = &mapper.OptionError{Option: "attach", Reason: "it is for Chromium's DevTools, and WebDriver opens a browser of its own"}
	case options.Device != "" && options.Device != "desktop":
		err = &mapper.OptionError{Option: "device", Reason: "WebDriver cannot act as a phone or a tablet; --viewport sets the size"}
	default:
		device, err = webdriver.Open(ctx, options)
	}
	if _, wrong := errors.AsType[*mapper.OptionError](err); wrong {
		err = &verifier.InputError{Err: err}
	}
	return device, err
}
