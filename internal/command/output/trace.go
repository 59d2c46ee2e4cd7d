package output

import (
	"bufio"
	"cmp"
	"io"
	"os"

	"github.com/guispec/guispec/verifier/trace"
)

// tracing is a trace on its way to disk. It grows in a draft, since that of a long run would not fit in memory.
type tracing struct {
	draft  *os.File
	writer *bufio.Writer
	err    error
}

// ClearTrace makes room for the run's trace, and removes that of the run before.
func (f *Folder) ClearTrace() error {
	if f.tracing != nil {
		return nil
	}
	return f.Clear(TraceName, harName)
}

// Trace returns the keeper of the run's strings. Write puts them in place, and reports what went wrong on the way.
func (f *Folder) Trace() func(trace.String) {
	if f.tracing == nil {
		f.tracing = &tracing{}
	}
	return func(traced trace.String) {
		if t := f.tracing; t.open(f.sums.folder) {
			t.err = trace.Write(t.writer, traced)
		}
	}
}

func (t *tracing) open(folder string) bool {
	if t.draft == nil && t.err == nil {
		t.draft, t.err = os.OpenFile(draftIn(folder), os.O_RDWR|os.O_CREATE|os.O_EXCL, 0o666)
		if t.err == nil {
			// Where the system allows it, a run that is killed then leaves nothing behind.
			_ = os.Remove(t.draft.Name())
			t.writer = bufio.NewWriter(t.draft)
			t.err = trace.WriteHeader(t.writer)
		}
	}
	return t.err == nil
}

func (f *Folder) writeTrace(version string) error {
	t, path := f.tracing, f.Path(TraceName)
	f.tracing = nil
	if t == nil {
		return nil
	}
	if t.open(f.sums.folder) {
		t.err = t.writer.Flush()
	}
	if t.draft != nil {
		defer os.Remove(t.draft.Name())
		defer t.draft.Close()
	}
	if t.err != nil {
		return describe(path, t.err)
	}
	whole := func() io.Reader { return io.NewSectionReader(t.draft, 0, 1<<62) }
	return cmp.Or(
		f.WriteFile(TraceName, func(output io.Writer) error {
			_, err := io.Copy(output, whole())
			return err
		}),
		f.WriteFile(harName, func(output io.Writer) error { return trace.WriteHAR(output, version, trace.Read(path, whole())) }),
	)
}
