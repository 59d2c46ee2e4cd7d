package job

import (
	"cmp"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/textfile"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// AcceptedName is the file of accepted changes, unless another is named.
const AcceptedName = "guispec.accepted"

const (
	acceptedFormat    = 1
	mostAcceptedBytes = 4 << 20
	acceptedHeading   = "// Changes that are meant, each with the events that show it. `guispec diff` is quiet about them until they change again.\nformat 1\n"
)

// accepted is what such a file holds.
type accepted struct {
	briefs []string
	// strings show them. The launch has none.
	strings []gen.Case
}

func readAccepted(path string) (read accepted, err error) {
	text, err := spec.ReadText(path, mostAcceptedBytes)
	if err != nil {
		return read, err
	}
	// With each accept line as the title of a case, the rest is an .events file with the same line numbers.
	lines := strings.Split(text, "\n")
	for index, line := range lines {
		words := strings.Fields(line)
		problem := &spec.Problem{Place: spec.Place{File: path, Line: index + 1, Column: 1}, Line: line}
		switch {
		case len(words) == 0 || strings.HasPrefix(words[0], "//"):
		case words[0] == "accept" && len(words) > 1:
			read.briefs, lines[index] = append(read.briefs, strings.Join(words[1:], " ")), `case "accepted changes"`
		case words[0] == "format" && len(words) > 1:
			if version, _ := strconv.Atoi(words[1]); version > acceptedFormat {
				problem.Message = fmt.Sprintf("the file has format %d, and this guispec reads up to format %d: upgrade guispec", version, acceptedFormat)
			}
		case strings.HasPrefix(line, "<<<<<<<") || strings.HasPrefix(line, ">>>>>>>") || words[0] == "=======":
			problem.Message = "this is the mark of a merge conflict; keep the lines of both sides"
		case read.briefs == nil || words[0] == "accept" || words[0] == "Accept" && strings.ContainsAny(line, ":"):
			problem.Message = "expected: accept, and then a change as `guispec diff --accept` writes it"
		}
		if problem.Message != "" {
			return read, problem
		}
	}
	if read.briefs == nil {
		return read, nil
	}
	cases, err := gen.Parse(path, strings.Join(lines, "\n"))
	for _, own := range cases {
		isKnown := slices.ContainsFunc(read.strings, func(known gen.Case) bool { return slices.EqualFunc(known.Events(), own.Events(), spec.Event.Equal) })
		if len(own.Entries) > 0 && !isKnown {
			read.strings = append(read.strings, own)
		}
	}
	return read, err
}

func isMissing(path string) bool {
	_, err := os.Stat(path)
	return errors.Is(err, fs.ErrNotExist)
}

// Accept adds the differences of the result in a folder to a file, which may be empty for that run's. With no numbers it takes all.
// It returns the file and what it has added. Nothing that was in the file is changed.
func Accept(out, path string, numbers []int) (file string, added []string, err error) {
	result, err := readResult(out)
	switch {
	case err != nil && isMissing(out):
		return "", nil, verifier.Wrongf("there is nothing to accept in %s: run `guispec diff OLD NEW` first, or name its --out", out)
	case err != nil:
		return "", nil, err
	case result.Comparison == nil:
		return "", nil, verifier.Wrongf("the result in %s is not of `guispec diff`", out)
	}
	if index := slices.IndexFunc(numbers, func(number int) bool { return number < 1 || number > len(result.Failures) }); index >= 0 {
		return "", nil, verifier.Wrongf("there is no difference %d: the report in %s has %d", numbers[index], out, len(result.Failures))
	}
	file = cmp.Or(path, result.Comparison.AcceptedFile, AcceptedName)
	var known accepted
	if !isMissing(file) {
		if known, err = readAccepted(file); err != nil {
			return "", nil, err
		}
	}
	var text strings.Builder
	for index, failure := range result.Failures {
		if failure.Difference == nil || numbers != nil && !slices.Contains(numbers, index+1) {
			continue
		}
		changes := slices.DeleteFunc(failure.Difference.Changes, func(change verifier.Change) bool { return slices.Contains(known.briefs, change.Brief) })
		for at, change := range changes {
			known.briefs, added = append(known.briefs, change.Brief), append(added, change.Brief)
			if at == 0 || !slices.Equal(changes[at-1].Events, change.Events) {
				text.WriteString("\n")
			}
			fmt.Fprintf(&text, "accept %s\n", change.Brief)
			for _, event := range change.Events {
				if at+1 == len(changes) || !slices.Equal(changes[at+1].Events, change.Events) {
					fmt.Fprintf(&text, "  %s\n", event)
				}
			}
		}
	}
	if added == nil {
		return file, nil, nil
	}
	return file, added, appendAccepted(file, text.String())
}

// appendAccepted keeps the file's encoding and its line endings.
func appendAccepted(file, more string) error {
	content, err := os.ReadFile(file)
	if err != nil && !isMissing(file) {
		return err
	}
	decoded, _ := textfile.Decode(file, content) // It has been read.
	text := string(decoded)
	if strings.TrimSpace(text) == "" {
		text = acceptedHeading
	} else if !strings.HasSuffix(text, "\n") {
		more = "\n" + more
	}
	more = strings.ReplaceAll(more, "\n", cmp.Or(textfile.LineEnding.FindString(text), "\n"))
	return output.WriteFile(file, output.Text(string(textfile.EncodeLike(content, []byte(text+more)))))
}
