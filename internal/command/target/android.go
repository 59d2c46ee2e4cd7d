package target

import (
	"cmp"
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android"
	"github.com/guispec/guispec/verifier"
)

func openAndroid(ctx context.Context, name string, options Options, capabilities map[string]any) (mapper.Device, error) {
	wanted := android.Options{Package: name, Server: cmp.Or(options.WebDriver, android.DefaultServer), Capabilities: capabilities, Startup: options.Startup}
	if err := wanted.Check(); err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	device, err := android.Open(ctx, wanted)
	if errors.Is(err, android.ErrShared) || errors.Is(err, android.ErrUnsaid) {
		err = &verifier.InputError{Err: err}
	}
	if err != nil {
		return nil, err
	}
	return device, nil
}
