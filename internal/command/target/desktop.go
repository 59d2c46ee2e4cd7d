package target

import (
	"context"
	"fmt"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/desktop"
	"github.com/guispec/guispec/verifier"
)

func openDesktop(ctx context.Context, command, folder string, options mapper.Options) (mapper.Device, error) {
	options.App, options.Folder = command, folder
	err := desktop.Check(options)
	for _, setting := range []struct {
		flag  string
		given bool
	}{
		{"webdriver", options.Server != ""}, {"attach", options.Attach != ""}, {"origins", len(options.Origins) > 0},
		{"headers", len(options.Headers) > 0}, {"cookies", len(options.Cookies) > 0}, {"device", options.Device != "" && options.Device != "desktop"},
	} {
		if setting.given {
			err = fmt.Errorf("--%s is for browsers, and cannot be used with a desktop program", setting.flag)
		}
	}
	if err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	return desktop.Open(ctx, options)
}
