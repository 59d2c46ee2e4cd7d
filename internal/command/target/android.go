package target

import (
	"cmp"
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/android"
	"github.com/guispec/guispec/verifier"
)

func openAndroid(ctx context.Context, name string, options mapper.Options) (mapper.Device, error) {
	options.App, options.Server = name, cmp.Or(options.Server, android.DefaultServer)
	if err := android.Check(options); err != nil {
		return nil, &verifier.InputError{Err: err}
	}
	device, err := android.Open(ctx, options)
	if errors.Is(err, android.ErrShared) || errors.Is(err, android.ErrUnsaid) {
		err = &verifier.InputError{Err: err}
	}
	if err != nil {
		return nil, err
	}
	return device, nil
}
