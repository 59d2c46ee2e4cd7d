package target

import (
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/webdriver"
	"github.com/guispec/guispec/verifier"
)

// usesWebDriver is true for capabilities alone too, so that they are refused and not passed over.
func usesWebDriver(options Options) bool {
	return options.WebDriver != "" || options.Capabilities != "" || webdriver.IsFirefox(options.Browser)
}

func openWebDriver(ctx context.Context, options Options, capabilities map[string]any) (device mapper.Device, err error) {
	switch {
	case options.WebDriver == "" && !webdriver.IsFirefox(options.Browser):
		err = &webdriver.OptionError{Option: "capabilities", Reason: "it needs --webdriver or --browser firefox"}
	case options.Attach != "":
		err = &webdriver.OptionError{Option: "attach", Reason: "it is for Chromium's DevTools, and WebDriver opens a browser of its own"}
	case options.Device != "" && options.Device != "desktop":
		err = &webdriver.OptionError{Option: "device", Reason: "WebDriver cannot act as a phone or a tablet; --viewport sets the size"}
	default:
		device, err = webdriver.Open(ctx, webdriver.Options{
			URL: options.URL, Server: options.WebDriver, Capabilities: capabilities, Browser: options.Browser, Flags: options.Flags,
			Headed: options.Headed, Width: options.Width, Height: options.Height, Locale: options.Locale, Timezone: options.Timezone,
			Headers: options.Headers, Cookies: options.Cookies, Insecure: options.Insecure, Origins: options.Origins, Startup: options.Startup,
		})
	}
	if _, wrong := errors.AsType[*webdriver.OptionError](err); wrong {
		err = &verifier.InputError{Err: err}
	}
	return device, err
}
