package gen

import (
	"bufio"
	"errors"
	"fmt"
	"io"
	"regexp"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/spec"
)

const (
	// A file has a later format only if it has a disturbance, or names two builds, so that an older guispec reads the others.
	calmFormat, disturbedFormat, fileFormat = 1, 2, 3
	maxFileBytes                            = 64 << 20
)

// Case is one recorded string.
type Case struct {
	Title string
	// App is the one that the file names, relative to the file. Its events are then raw.
	App string
	// Builds are the old and the new one, relative to the file, if the string shows how they differ.
	Builds [2]string
	// Comments stand above the case, each with its slashes.
	Comments []string
	Entries  []Entry
	// Closing are the comments that end the file.
	Closing []string
}

// Entry is an event of a recorded string.
type Entry struct {
	spec.WrittenEvent
	Comments []string
	// Expected are the pre, do and post lines under it. They inform the reader; the spec stays the oracle.
	Expected []string
}

// Events returns the case's events.
func (c Case) Events() []spec.Event {
	events := make([]spec.Event, len(c.Entries))
	for index, entry := range c.Entries {
		events[index] = entry.Event
	}
	return events
}

// ReadFile loads an .events file. An error is a *spec.Problem or spec.Problems.
func ReadFile(path string) ([]Case, error) {
	text, err := spec.ReadText(path, maxFileBytes)
	if err != nil {
		return nil, err
	}
	return Parse(path, text)
}

// Keywords returns the words that start the lines of an .events file that hold no actions.
func Keywords() []string { return []string{"format", "app", "case", "check", "pre", "do", "post"} }

var keywordLine = regexp.MustCompile(`^(` + strings.Join(Keywords(), "|") + `)(?:[\s\p{Zs}]+|$)`)

// Parse reads the text of an .events file. The name is for errors.
func Parse(name, text string) ([]Case, error) {
	var reader fileReader
	var problems spec.Problems
	for index, line := range strings.Split(text, "\n") {
		place := spec.Place{File: name, Line: index + 1, Column: 1 + len([]rune(line)) - len([]rune(strings.TrimLeft(line, " \t\u00a0")))}
		err := reader.line(place, line)
		problem := &spec.Problem{Place: place, Line: line}
		if err != nil && !errors.As(err, &problem) {
			problem.Message = err.Error()
		}
		if err != nil {
			if problems = append(problems, problem); reader.tooNew || len(problems) > 100 {
				break
			}
		}
	}
	if problems != nil {
		return nil, problems
	}
	if len(reader.cases) == 0 {
		return nil, &spec.Problem{Place: spec.Place{File: name}, Message: "there are no events in it"}
	}
	reader.current().Closing = reader.comments
	for index := range reader.cases {
		reader.cases[index].App, reader.cases[index].Builds = reader.app, reader.builds
	}
	return reader.cases, nil
}

type fileReader struct {
	cases []Case
	// comments wait for the case or the event that they stand above.
	comments []string
	tooNew   bool
	app      string
	builds   [2]string
}

func (r *fileReader) current() *Case {
	if len(r.cases) == 0 {
		r.cases = append(r.cases, Case{})
	}
	return &r.cases[len(r.cases)-1]
}

func (r *fileReader) takeComments() []string {
	comments := r.comments
	r.comments = nil
	return comments
}

func (r *fileReader) note(comment string) {
	if comment != "" {
		r.comments = append(r.comments, comment)
	}
}

func (r *fileReader) add(event spec.Event, place spec.Place) {
	r.current().Entries = append(r.current().Entries, Entry{WrittenEvent: spec.WrittenEvent{Event: event, Place: place}, Comments: r.takeComments()})
}

func (r *fileReader) line(place spec.Place, line string) error {
	trimmed := strings.TrimSpace(line)
	match := keywordLine.FindStringSubmatch(trimmed)
	// An action may have that name.
	if rest, isDiff := strings.CutPrefix(trimmed, "diff"); isDiff && strings.IndexAny(strings.TrimSpace(rest), `"“`) == 0 {
		return r.readBuilds(rest)
	}
	if match == nil || trimmed == "app" {
		events, comment, err := spec.ParseEvents(place, line)
		r.note(comment)
		for _, event := range events {
			if keywordLine.MatchString(event.Action) && event.Action != "app" {
				return &spec.Problem{Place: event.Place, Line: line, Message: event.Action + " is a keyword, and starts a line of its own"}
			}
			r.add(event.Event, event.Place)
		}
		return err
	}
	switch keyword, rest := match[1], trimmed[len(match[0]):]; keyword {
	case "format":
		return r.format(rest)
	case "case":
		return r.title(rest)
	case "app":
		return r.readApp(rest)
	case "check":
		if rest == "" {
			return errors.New(`check needs a condition, as in: check total.text == "3"`)
		}
		r.add(spec.Claim(rest), place)
		return nil
	default:
		entries := r.current().Entries
		if keyword == "do" && (r.app != "" || len(entries) == 0 || entries[len(entries)-1].IsRaw()) {
			event, comment, err := spec.ParseRaw(rest)
			r.note(comment)
			r.add(event, place)
			return err
		}
		if len(entries) == 0 {
			return fmt.Errorf("a %s line describes the event above it, and there is none", keyword)
		}
		if entries[len(entries)-1].IsRaw() {
			return fmt.Errorf("a raw event predicts nothing, so it has no %s line", keyword)
		}
		last := &entries[len(entries)-1]
		last.Expected = append(last.Expected, expectedLine(keyword, rest))
		return nil
	}
}

func (r *fileReader) readApp(text string) error {
	quoted, err := strconv.QuotedPrefix(text)
	rest := strings.TrimSpace(text[len(quoted):])
	switch {
	case err != nil || len(quoted) == 2 || rest != "" && !strings.HasPrefix(rest, "//"):
		return errors.New(`app needs one address in straight quotes, as in: app "http://localhost:3000/"`)
	case r.app != "" || len(r.cases) > 0:
		return errors.New("a file names its app once, above its first case and event")
	}
	r.note(rest)
	r.app, _ = strconv.Unquote(quoted)
	return nil
}

func (r *fileReader) readBuilds(rest string) error {
	if r.builds[0] != "" || len(r.cases) > 0 {
		return errors.New("a file names its builds once, above its first case and event")
	}
	for index := range r.builds {
		quoted, _ := strconv.QuotedPrefix(strings.TrimSpace(rest)) // It is empty if there is none.
		r.builds[index], _ = strconv.Unquote(quoted)
		rest = strings.TrimSpace(rest)[len(quoted):]
	}
	if rest = strings.TrimSpace(rest); slices.Contains(r.builds[:], "") || rest != "" && !strings.HasPrefix(rest, "//") {
		return errors.New(`diff needs two builds in straight quotes, as in: diff "http://localhost:3000/" "http://localhost:3001/"`)
	}
	r.note(rest)
	return nil
}

func (r *fileReader) format(text string) error {
	number, _, _ := strings.Cut(text, "//")
	version, err := strconv.Atoi(strings.TrimSpace(number))
	if err != nil || version < 1 {
		return fmt.Errorf("format needs a number, as in: format %d", calmFormat)
	}
	r.tooNew = version > fileFormat
	if r.tooNew {
		return fmt.Errorf("the file has format %d, and this guispec reads up to format %d: upgrade guispec", version, fileFormat)
	}
	return nil
}

func (r *fileReader) title(text string) error {
	quoted, err := strconv.QuotedPrefix(text)
	rest := strings.TrimSpace(text[len(quoted):])
	switch {
	case err != nil && strings.ContainsAny(text, "“”‘’"):
		return errors.New(`the title has a curly quote; write a straight one (")`)
	case err != nil:
		return errors.New(`case needs a title in quotes, as in: case "adding twice"`)
	case strings.HasPrefix(rest, "//"):
		r.comments = append(r.comments, rest)
	case rest != "":
		return errors.New("a case's events start on the line below its title")
	}
	title, _ := strconv.Unquote(quoted)
	r.cases = append(r.cases, Case{Title: title, Comments: r.takeComments()})
	return nil
}

func expectedLine(keyword, text string) string {
	return strings.TrimSpace(fmt.Sprintf("%-4s %s", keyword, text))
}

// Write writes cases as an .events file.
func Write(output io.Writer, cases ...Case) error {
	writer := bufio.NewWriter(output)
	format := calmFormat
	if slices.ContainsFunc(cases, func(recorded Case) bool { return slices.ContainsFunc(recorded.Events(), spec.Event.IsDisturbed) }) {
		format = disturbedFormat
	}
	if len(cases) > 0 && cases[0].Builds[0] != "" {
		fmt.Fprintf(writer, "format %d\ndiff %q %q\n", fileFormat, cases[0].Builds[0], cases[0].Builds[1])
	} else {
		fmt.Fprintf(writer, "format %d\n", format)
	}
	if len(cases) > 0 && cases[0].App != "" {
		fmt.Fprintf(writer, "app %q\n", cases[0].App)
	}
	for index, recorded := range cases {
		writeCase(writer, recorded, index)
	}
	return writer.Flush()
}

var lineBreaks = strings.NewReplacer("\n", " ", "\r", " ")

func appendLines(text []byte, indent string, lines []string) []byte {
	for _, line := range lines {
		text = append(append(append(text, indent...), lineBreaks.Replace(line)...), '\n')
	}
	return text
}

func (e Entry) append(text []byte) []byte {
	text = append(append(appendLines(text, "", e.Comments), e.String()...), '\n')
	return appendLines(text, "  ", e.Expected)
}

// writeCase leaves any error to the writer's Flush.
func writeCase(writer *bufio.Writer, recorded Case, index int) {
	text := writer.AvailableBuffer()
	if index > 0 {
		text = append(text, '\n')
	}
	text = appendLines(text, "", recorded.Comments)
	if recorded.Title != "" || index > 0 || len(recorded.Entries) == 0 || recorded.Comments != nil {
		text = append(strconv.AppendQuote(append(text, "case "...), recorded.Title), '\n')
	}
	for _, entry := range recorded.Entries {
		text = entry.append(text)
	}
	_, _ = writer.Write(appendLines(text, "", recorded.Closing))
}

// Check reports each event of the cases that is not one of the spec's, as spec.Problems.
func Check(s *spec.Spec, cases []Case) error {
	var problems spec.Problems
	for _, recorded := range cases {
		for _, entry := range recorded.Entries {
			err := s.CheckEvent(entry.Event)
			if (recorded.App != "" || recorded.Entries[0].IsRaw()) != entry.IsRaw() {
				err = errors.New("a string has either raw do lines or a spec's events, and this one mixes them")
			}
			if err != nil {
				problems = append(problems, &spec.Problem{Place: entry.Place, Message: err.Error()})
			}
		}
	}
	if problems == nil {
		return nil
	}
	return problems
}
