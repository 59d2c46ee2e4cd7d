package target

import (
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
)

func openDesktop(_ context.Context, command, folder string, options Options) (mapper.Device, error) {
	return nil, errors.New("there is no desktop device")
}
