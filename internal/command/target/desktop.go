package target

import (
	"context"
	"fmt"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/desktop"
	"github.com/guispec/guispec/verifier"
)

func openDesktop(ctx context.Context, command, folder string, options Options) (mapper.Device, error) {
	own := desktop.Options{
		Command: command, Folder: folder, Headed: options.Headed, Width: options.Width, Height: options.Height,
		Locale: options.Locale, Timezone: options.Timezone, Startup: options.Startup,
	}
	err := own.Check()
	for _, setting := range []struct {
		flag  string
		given bool
	}{
		{"webdriver", options.WebDriver != ""}, {"attach", options.Attach != ""}, {"origins", len(options.Origins) > 0},
		{"headers", len(options.Headers) > 0}, {"cookies", len(options.Cookies) > 0}, {"device", options.Device != "" && options.Device != "desktop"},
	} {
		if setting.given {
			err = fmt.Errorf("--%s is for browsers, and cannot be used with a desktop program", setting.flag)
		}
	}
	if err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	return desktop.Open(ctx, own)
}
