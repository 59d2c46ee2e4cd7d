package job

import (
	"cmp"
	"os"
	"path/filepath"
	"regexp"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/verifier"
)

// Keep moves recorded failures to the regressions folder beside their spec, and
// tells moved of each. With no specPath, each file's own note of its spec decides.
func Keep(paths []string, specPath string, moved func(from, to string)) error {
	recordings, err := ReadRecordings(paths...)
	if err != nil {
		return err
	}
	if len(recordings) == 0 {
		return verifier.Wrongf("there is no .events file in %s", strings.Join(paths, " or "))
	}
	for _, recording := range recordings {
		to, err := keep(recording, specPath)
		if err != nil {
			return err
		}
		moved(recording.File, to)
	}
	return nil
}

func keep(recording Recording, specPath string) (string, error) {
	old, new, isOfDiff := buildsOf(recording)
	if specPath = cmp.Or(specPath, output.SpecOf(recording.File, recording.Cases[0])); specPath == "" && !isOfDiff {
		if specPath = onlySpecHere(); specPath == "" {
			return "", verifier.Wrongf("%s does not say which spec it belongs to: name it with --spec", recording.File)
		}
	}
	loaded, err := specAt(specPath)
	if err != nil {
		return "", err
	}
	if err := gen.Check(loaded, recording.Cases); err != nil {
		return "", err
	}
	folder := regressionsFolder(specPath)
	if output.IsSameFile(filepath.Dir(recording.File), folder) {
		return recording.File, nil
	}
	name := strings.TrimSuffix(filepath.Base(recording.File), filepath.Ext(recording.File))
	if app, _, _ := RawApp([]Recording{recording}); app != "" {
		recording.Cases[0].App = appFrom(folder, app)
	}
	if isOfDiff {
		recording.Cases[0].Builds = [2]string{buildFrom(folder, old), buildFrom(folder, new)}
	}
	recording.Cases[0] = output.WithSpec(filepath.Join(folder, name), recording.Cases[0], specPath)
	// The file is removed, so only one that has all of it will do: its comments, and the note of its spec.
	to, exists := output.FreeName(folder, name, "", func(saved []gen.Case) bool { return essence(saved) == essence(recording.Cases) })
	if !exists {
		if err := output.WriteFile(to, output.Text(output.Events(recording.Cases...))); err != nil {
			return "", err
		}
	}
	if output.IsSameFile(to, recording.File) {
		return to, nil
	}
	return to, os.Remove(recording.File)
}

// derivedLine matches what a run writes anew each time: a title with its seed, and the lines under an event.
var derivedLine = regexp.MustCompile(`(?m)^(case "seed \d+, .*|  .*)\n`)

func essence(cases []gen.Case) string {
	return derivedLine.ReplaceAllString(output.Events(cases...), "")
}

func onlySpecHere() string {
	if specs, _ := filepath.Glob("*.spec"); len(specs) == 1 {
		return specs[0]
	}
	return ""
}
