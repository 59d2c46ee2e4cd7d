package target

import (
	"context"
	"errors"

	"github.com/guispec/guispec/mapper"
)

func openAndroid(_ context.Context, name string, options Options, capabilities map[string]any) (mapper.Device, error) {
	return nil, errors.New("there is no android device")
}
