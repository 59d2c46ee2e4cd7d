package job

import (
	"context"
	"errors"
	"io"
	"io/fs"
	"os"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/storagestate"
	"github.com/guispec/guispec/verifier"
)

// Login is a sign-in that a person does in a window.
type Login struct {
	URL, File string
	Options   mapper.Options
	// Opened is called when the window is there. The person is done when its result is closed, or the window.
	Opened func() <-chan struct{}
}

// Save waits for the person, and writes the file. The warnings say what it leaves out.
func (l Login) Save(ctx context.Context) (warnings []string, err error) {
	if err := l.checkFile(); err != nil {
		return nil, err
	}
	// The person must not sign in for a file that cannot be written.
	untried := errors.New("not yet")
	if err := output.WritePrivate(l.File, func(io.Writer) error { return untried }); !errors.Is(err, untried) {
		return nil, err
	}
	window, err := target.OpenWindow(ctx, l.URL, l.Options)
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, window.Close()) }()
	var state *storagestate.State
	if err = window.Wait(ctx, l.Opened()); err == nil {
		state, warnings, err = window.State(ctx)
	}
	switch {
	case ctx.Err() != nil:
		return nil, errors.New("interrupted; nothing is saved")
	case err != nil:
		return nil, err
	case state.IsEmpty():
		return warnings, errors.New("nothing is saved: the app set no cookie, and put nothing in localStorage or IndexedDB; a login that lives in sessionStorage needs `setup once`")
	}
	if err := l.checkFile(); err != nil {
		return nil, err
	}
	return warnings, output.WritePrivate(l.File, state.Write)
}

func (l Login) checkFile() error {
	info, err := os.Stat(l.File)
	switch {
	case l.File == "" || l.File == "-" || err == nil && !info.Mode().IsRegular():
		return verifier.Wrongf("-o %s is not a file; a login is saved only where others cannot read it", l.File)
	case errors.Is(err, fs.ErrNotExist) || err == nil && info.Size() == 0 || storagestate.IsFile(l.File):
		return nil
	}
	return verifier.Wrongf("%s is not replaced: it is not a saved login; name another file with -o", l.File)
}
