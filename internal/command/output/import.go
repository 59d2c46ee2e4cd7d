package output

import (
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/verifier"
)

// Import copies a failure's file from another run's folder, where it is, and points the failure at the copy.
func (f *Folder) Import(failure *verifier.Failure, from, specPath string) error {
	failure.Repeat = settings.Sparing(failure.Repeat, f.sums.folder)
	name := failure.File[strings.LastIndexAny(failure.File, `/\`)+1:]
	original := filepath.Join(from, "failures", name)
	cases, err := gen.ReadFile(original)
	if err != nil || len(cases) != 1 {
		return nil //nolint:nilerr // A CI job may have kept only the result, which has the events too.
	}
	copied, exists := FreeName(f.Path("failures"), strings.TrimSuffix(name, ".events"), "", hasEventsOf(cases[0]))
	failure.Repeat = strings.Replace(failure.Repeat, settings.Quote(failure.File), settings.Quote(copied), 1)
	f.portable[failure] = failure.Repeat
	failure.Repeat, failure.File, failure.Feature = settings.WithFile(failure.Repeat, copied), copied, ""
	if exists {
		return nil
	}
	return WriteFile(copied, Text(Events(WithSpec(copied, cases[0], specPath))))
}
