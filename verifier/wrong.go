package verifier

import "fmt"

// Wrong makes an error the fault of the input, unless it is nil or is so already.
func Wrong(err error) error {
	if err == nil || IsInputError(err) {
		return err
	}
	return &InputError{Err: err}
}

// Wrongf returns an *InputError, formatted as by fmt.Errorf.
func Wrongf(format string, arguments ...any) error {
	return &InputError{Err: fmt.Errorf(format, arguments...)}
}
