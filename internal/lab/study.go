package lab

import (
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
)

// Row is a line of a table of apps or faults: a name, a verdict or a set, and the length of a witness.
type Row struct {
	Name, Class string
	Witness     int
}

// ReadTable reads a file of rows with tabs between their cells, below a heading.
func ReadTable(path string) ([]Row, error) {
	text, err := os.ReadFile(path)
	var rows []Row
	for _, line := range strings.Split(strings.TrimSpace(string(text)), "\n") {
		if cells := append(strings.Split(line, "\t"), "", ""); !strings.HasPrefix(line, "#") {
			// Each event starts with its action's capital, and no argument in these tables has one after a space.
			witness := len(slices.DeleteFunc(strings.Fields(cells[2]), func(word string) bool { return word[0] < 'A' || word[0] > 'Z' }))
			rows = append(rows, Row{cells[0], cells[1], witness})
		}
	}
	return rows[min(len(rows), 1):], err
}

// Run runs a command of guispec with its reports in a folder, which it empties first, and returns its result.
func Run(command *exec.Cmd, out string) (*verifier.Result, error) {
	if err := os.RemoveAll(out); err != nil {
		return nil, err
	}
	command.Args = append(command.Args, "--out", out)
	said, _ := command.CombinedOutput() // The verdict is in the result.
	result, err := ReadResult(out)
	if os.IsNotExist(err) {
		err = fmt.Errorf("%s wrote no result: %s", command, said)
	}
	return result, err
}

// ReadResult returns the one in a folder of reports, without its strings. That of a run that could not finish is an error.
func ReadResult(out string) (*verifier.Result, error) {
	var result verifier.Result
	text, err := os.ReadFile(filepath.Join(out, "result.json"))
	if err == nil {
		err = json.Unmarshal(text, &result)
	}
	if err == nil && result.Verdict == verifier.Error {
		err = fmt.Errorf("%s: %s", out, result.Error)
	}
	result.Strings = nil
	return &result, err
}

// Alarm returns the summary of a run that did not pass cleanly, or nil.
// A warning counts, since it is all that is left of a failure that the real clock did not repeat.
func Alarm(result *verifier.Result) error {
	if result.Verdict == verifier.Pass && len(result.Warnings) == 0 {
		return nil
	}
	var summary strings.Builder
	_ = reports.Terminal{}.Write(&summary, result) // A builder takes all that it is given.
	return errors.New(summary.String())
}

// Heading starts a Markdown table.
func Heading(cells ...string) {
	fmt.Printf("| %s |\n|%s\n", strings.Join(cells, " | "), strings.Repeat("---|", len(cells)))
}
