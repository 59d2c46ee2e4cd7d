package web

import (
	"errors"
	"fmt"
	"strings"
)

// KeepError explains why saveStorage failed. If the storage has no faithful copy, it is an errors.ErrUnsupported, so that setup runs again.
func KeepError(err error) error {
	if strings.Contains(err.Error(), "IndexedDB holds what cannot be copied") {
		return fmt.Errorf("%w: %w", errors.ErrUnsupported, err)
	}
	return fmt.Errorf("cannot keep the storage: %w", err)
}
