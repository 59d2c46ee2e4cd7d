package job

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"math"
	"os"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/mapper/android"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// mostSnapshotBytes is more than snapshot.Read takes, so that it can refuse a file as too large.
const mostSnapshotBytes = 65 << 20

// ReadSnapshot loads a stored snapshot or an Android dump. Any error is a *verifier.InputError.
func ReadSnapshot(path string) (*snapshot.Tree, error) {
	file, err := os.Open(path)
	if err != nil {
		return nil, verifier.Wrongf("%s: %w", path, errors.Unwrap(err))
	}
	defer file.Close()
	if isFolder(path) {
		return nil, verifier.Wrongf("%s: is a directory", path)
	}
	content, err := io.ReadAll(io.LimitReader(file, mostSnapshotBytes))
	if err != nil {
		return nil, verifier.Wrong(err)
	}
	tree, err := android.ReadDump(path, content)
	if errors.Is(err, android.ErrNoDump) {
		tree, err = snapshot.Read(path, bytes.NewReader(content))
	}
	return tree, verifier.Wrong(err)
}

// FirstSnapshot starts the app as a string would, and returns what it then shows.
func (j *Job) FirstSnapshot(ctx context.Context) (*snapshot.Tree, error) {
	return look(ctx, j, func() (*snapshot.Tree, error) { return j.Verifier.Snapshot(ctx) })
}

// look opens the job only to see the app, and closes it.
func look[Seen any](ctx context.Context, j *Job, see func() (*Seen, error)) (*Seen, error) {
	var seen *Seen
	j.Settings.Workers, j.Settings.Sensors, j.Settings.Verify.Looking = 1, settings.Sensors{}, true
	err := j.Open(ctx, nil)
	if err == nil {
		seen, err = see()
	}
	if _, closeErr := j.Close(ctx, err); !errors.Is(closeErr, verifier.ErrNothingVerified) {
		return nil, closeErr
	}
	return seen, nil
}

// Start returns the model's first state on a snapshot, or with all that the app would show unknown if tree is nil.
func (j *Job) Start(tree *snapshot.Tree) (*spec.State, []spec.Check, error) {
	state, checks, err := j.Spec.NewModel(spec.Environment{Unique: "u0unique00", Locale: j.locale()}).Start(tree)
	return state, checks, offline(err)
}

// locale is "" for a job that only checks its spec, and whose options could not be read.
func (j *Job) locale() string {
	if j.Settings == nil {
		return ""
	}
	return j.Settings.Device.Locale
}

// offline makes a value of the snapshot that the spec cannot use the fault of the input, since no app is being tested.
func offline(err error) error {
	if appError, isApps := errors.AsType[*spec.AppError](err); isApps {
		return &spec.Problem{Place: appError.Place, Message: "on this snapshot, " + appError.Message}
	}
	return err
}

// Generate writes strings with their expected states, and returns a line about them and what they miss.
func (j *Job) Generate(ctx context.Context, output io.Writer, tree *snapshot.Tree) (summary string, missed []gen.Missed, err error) {
	strategy, err := j.Strategy()
	if err != nil {
		return "", nil, err
	}
	start, _, err := j.Start(tree)
	if err != nil {
		return "", nil, err
	}
	if counted, counts := strategy.(gen.Counted); counts {
		census, err := counted.Count(ctx, start)
		if errors.Is(err, gen.ErrStuck) {
			err = verifier.Stuck(start, strategy.Actions())
		}
		if err != nil {
			return "", nil, offline(err)
		}
		j.Announce(census)
	}
	seed, most := j.Settings.Search.Seed, j.Settings.Limits(strategy).Cases
	finite, finishes := strategy.(gen.Finite)
	if finishes {
		most = cmp.Or(most, math.MaxInt)
	}
	most = cmp.Or(most, settings.DefaultCases)
	strings, events, err := gen.Generate(ctx, &maskedLines{to: output, mask: j.Spec.EventsMask()}, strategy, start, most, func(number int) string { return verifier.Title(seed, number) })
	if errors.Is(err, gen.ErrStuck) {
		err = verifier.Stuck(start, strategy.Actions())
	}
	if finishes {
		missed = finite.Missed()
	}
	return fmt.Sprintf("%s in %s, seed %d", reports.Count(events, "event"), reports.Count(strings, "string"), seed), missed, cmp.Or(offline(err), context.Cause(ctx))
}

// maskedLines passes on whole lines, masked.
type maskedLines struct {
	to   io.Writer
	mask func(string) string
	rest []byte
}

func (m *maskedLines) Write(text []byte) (int, error) {
	m.rest = append(m.rest, text...)
	end := bytes.LastIndexByte(m.rest, '\n') + 1
	_, err := io.WriteString(m.to, m.mask(string(m.rest[:end])))
	m.rest = append(m.rest[:0], m.rest[end:]...)
	return len(text), err
}
