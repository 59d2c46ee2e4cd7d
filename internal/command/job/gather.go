package job

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// gather opens the folder of a merge, and gives it the traces and the coverage of the runs.
func gather(paths []string, results []*verifier.Result, out string) (*output.Folder, error) {
	if output.IsSameFile(folderOf(paths[0]), out) {
		// One run's reports are drawn again where they are.
		return output.OpenFolder(out)
	}
	folder, err := output.NewFolder(out)
	if err == nil {
		err = folder.ClearTrace()
	}
	if err == nil {
		err = gatherTraces(folder, paths, results)
	}
	if err == nil {
		err = gatherCoverage(folder, paths, results)
	}
	return folder, err
}

// gatherTraces writes no trace unless every run that drove an event has one, since a part would pass for the whole.
func gatherTraces(folder *output.Folder, paths []string, results []*verifier.Result) error {
	var files, missing []string
	for index, result := range results {
		file := filepath.Join(folderOf(paths[index]), output.TraceName)
		if _, err := os.Stat(file); err == nil && !slices.Contains(files, file) {
			files = append(files, file)
		} else if err != nil && result.Steps > 0 {
			missing = append(missing, file)
		}
	}
	if files != nil && missing != nil {
		results[0].Warnings = append(results[0].Warnings, verifier.Warning{Message: "the traces are not merged, since there is no " + missing[0], Count: 1})
		return nil
	}
	for _, file := range files {
		if err := copyTrace(file, folder.Trace()); err != nil {
			return verifier.Wrong(err)
		}
	}
	return nil
}

func copyTrace(path string, keep func(trace.String)) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	for traced, err := range trace.Read(path, file) {
		if err != nil {
			return err
		}
		keep(traced)
	}
	return nil
}

// gatherCoverage joins the explorations' LCOV files, whose readers add up the records of one source.
func gatherCoverage(folder *output.Folder, paths []string, results []*verifier.Result) error {
	var joined []byte
	for index, result := range results {
		if result.Exploration == nil {
			continue
		}
		records, err := os.ReadFile(filepath.Join(folderOf(paths[index]), output.CoverageName))
		if err != nil && !errors.Is(err, fs.ErrNotExist) {
			return verifier.Wrong(err)
		}
		joined = append(joined, records...)
	}
	if joined == nil {
		return nil
	}
	return folder.WriteFile(output.CoverageName, output.Text(string(joined)))
}
