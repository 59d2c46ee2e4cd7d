package ui

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"fmt"
	"net/http"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// running asks for a run of a saved spec: of the events if there are any, and otherwise of a search. An empty field leaves the spec's option.
type running struct {
	Path, Version                       string
	Events, Only                        []string
	Strategy, Cases, Length, Seed, Time string
	KeepGoing                           bool
}

func (r running) arguments() (arguments []string) {
	for _, field := range [][2]string{{"strategy", r.Strategy}, {"cases", r.Cases}, {"length", r.Length}, {"seed", r.Seed}, {"time", r.Time}} {
		if field[1] != "" {
			arguments = append(arguments, "--"+field[0]+"="+field[1])
		}
	}
	for _, name := range r.Only {
		arguments = append(arguments, "--only="+name)
	}
	if r.KeepGoing {
		arguments = append(arguments, "--keep-going")
	}
	return arguments
}

// run is what the page shows of one, while it lasts and after.
type run struct {
	Title string `json:"title"`
	// Version is that of the spec that ran.
	Version string `json:"version"`
	// Unread are the widgets that no line of it uses. Compares says that some line holds the app to something.
	Unread   []string `json:"unread"`
	Compares bool     `json:"compares"`
	Passed   int      `json:"passed"`
	Failed   int      `json:"failed"`
	// Strings are the latest few, and those that failed.
	Strings []liveString `json:"strings"`
	// Steps are the last of the string called Following, which is the latest.
	Following string     `json:"following"`
	Steps     []liveStep `json:"steps"`
	// Result is nil until the end. It has no strings, sources or pictures.
	Result *verifier.Result `json:"result"`
	Report string           `json:"report"`
}

// liveString has no verdict while it runs. Red says that its last step failed.
type liveString struct {
	Title   string           `json:"title"`
	Events  int              `json:"events"`
	Red     bool             `json:"red"`
	Verdict verifier.Verdict `json:"verdict"`
	Note    string           `json:"note"`
}

type liveStep struct {
	verifier.Step
	Number int `json:"number"`
}

const (
	mostLiveStrings = 40
	mostLiveSteps   = 30
)

// open returns the string of that title that has not ended, which it adds if need be.
func (r *run) open(title string) *liveString {
	if index := slices.IndexFunc(r.Strings, func(own liveString) bool { return own.Title == title && own.Verdict == "" }); index >= 0 {
		return &r.Strings[index]
	}
	if len(r.Strings) >= mostLiveStrings {
		oldest := slices.IndexFunc(r.Strings, func(own liveString) bool { return own.Verdict != "" && !own.Red })
		if oldest < 0 {
			oldest = slices.IndexFunc(r.Strings, func(own liveString) bool { return own.Verdict != "" })
		}
		if oldest >= 0 {
			r.Strings = slices.Delete(r.Strings, oldest, oldest+1)
		}
	}
	r.Strings = append(r.Strings, liveString{Title: title})
	return &r.Strings[len(r.Strings)-1]
}

func (r *run) stepped(title string, step verifier.Step) {
	own := r.open(title)
	own.Events, own.Red = own.Events+1, !step.OK
	if step.OK {
		r.Passed++
	} else {
		r.Failed++
	}
	if own.Events == 1 || own.Red && title != r.Following {
		r.Following, r.Steps = title, r.Steps[:0]
	}
	if title == r.Following {
		r.Steps = append(r.Steps[max(len(r.Steps)+1-mostLiveSteps, 0):], liveStep{step, own.Events})
	}
}

// ended sets the string right, since a failure can show after its step or at the launch, and one that was seen can turn out to be none.
func (r *run) ended(record *verifier.String) {
	own := r.open(record.Title)
	failed := record.Verdict == verifier.Fail || record.Verdict == verifier.Flaky
	switch {
	case failed && !own.Red:
		r.Failed, r.Passed = r.Failed+1, r.Passed-min(own.Events, 1)
	case record.Verdict == verifier.Pass && own.Red:
		r.Failed--
		own.Events--
	}
	own.Verdict, own.Note = record.Verdict, record.Note
	if failed || record.Verdict == verifier.Pass {
		own.Red = failed
	}
	if failed {
		r.Following, r.Steps = record.Title, r.Steps[:0]
		for index := max(len(record.Steps)-mostLiveSteps, 0); index < len(record.Steps); index++ {
			if step := record.Steps[index]; index > 0 || !step.OK {
				r.Steps = append(r.Steps, liveStep{step, index})
			}
		}
	}
}

func (s *Server) run(asked running) (status, error) {
	disk, err := s.read(naming{asked.Path})
	switch {
	case err != nil:
		return status{}, err
	case disk.Version == "":
		return status{}, wrong("%s is not on disk; save it first", disk.Path)
	case disk.Version != asked.Version:
		return status{}, &conflict{disk}
	}
	if err := s.withdraw(); err != nil {
		return status{}, err
	}
	loaded, err := spec.Parse(disk.Path, disk.Text)
	if err != nil {
		return status{}, err
	}
	prepared, work, title, err := s.prepare(loaded, asked)
	if err != nil {
		return status{}, loaded.Masker().Error(err)
	}
	first := status{Kind: "run", Path: disk.Path, Run: &run{
		Title: title, Version: disk.Version, Unread: unreadWidgets(loaded), Compares: comparesAnything(loaded), Strings: []liveString{}, Steps: []liveStep{},
	}}
	return s.begin(first, func(ctx context.Context, own *task) error {
		prepared.Progress = s.progressOf(own)
		prepared.Settings.Verify.Stepped = func(title string, step verifier.Step) { s.update(func() { own.Run.stepped(title, step) }) }
		prepared.Settings.Verify.Ended = func(record *verifier.String) { s.update(func() { own.Run.ended(record) }) }
		outcome, err := prepared.Do(ctx, work)
		if outcome.Result == nil {
			return err
		}
		if impossible := impossibleEvent(outcome.Result); impossible != nil && len(asked.Events) > 0 {
			return errors.Join(impossible, output.Withdraw(s.options.Flags.Out))
		}
		// The report is kept here too, since another run may write to the same folder.
		report, unwritten := servedReport(*outcome.Result)
		s.update(func() {
			own.report, own.Run.Report, own.Run.Result = report, outcome.Report, brief(*outcome.Result)
		})
		return cmp.Or(err, unwritten)
	})
}

// impossibleEvent tells of a string that ended at an event which was not possible. A replay holds that against
// the app, since its string once ran. One that is made by hand never has, so it gives no verdict.
func impossibleEvent(result *verifier.Result) error {
	for _, failure := range result.Failures {
		if len(failure.Events) > 0 && len(failure.Checks) > 0 && failure.Checks[0].Kind == string(spec.KindPre) {
			return fmt.Errorf("your string has an event that is not possible at its place, %s: %s", failure.Events[len(failure.Events)-1], failure.Checks[0].Message)
		}
	}
	return nil
}

// servedReport draws the report without its link to the coverage file, since the wizard serves no file of a run's folder.
func servedReport(result verifier.Result) ([]byte, error) {
	if result.Exploration != nil {
		unlinked := *result.Exploration
		unlinked.LCOV = ""
		result.Exploration = &unlinked
	}
	var report bytes.Buffer
	err := reports.HTML(&report, &result)
	return report.Bytes(), err
}

// withdraw takes the last run's verdict off the disk, so that it cannot stand for one that fails to start.
func (s *Server) withdraw() error {
	s.lock.Lock()
	defer s.lock.Unlock()
	if latest := s.find(which{}); latest != nil && latest.Running {
		return nil
	}
	return output.Withdraw(s.options.Flags.Out)
}

func (s *Server) prepare(loaded *spec.Spec, asked running) (prepared *job.Job, work func(context.Context) error, title string, err error) {
	flags, err := s.flags(asked.arguments()...)
	if err == nil {
		prepared, err = job.New(loaded, flags)
	}
	if err == nil {
		_, err = parseEvents(loaded, asked.Events)
	}
	if err != nil {
		return nil, nil, "", err
	}
	if len(asked.Events) == 0 {
		work, err = prepared.PrepareRun()
		return prepared, work, fmt.Sprintf("%s: %s, seed %d", asked.Path, prepared.Settings.Strategy, prepared.Settings.Search.Seed), err
	}
	cases, err := gen.Parse("the string", "case \"made by hand\"\n"+strings.Join(asked.Events, "\n"))
	if err == nil {
		work, err = prepared.PrepareReplay([]job.Recording{{Cases: cases}}, false)
	}
	return prepared, work, fmt.Sprintf("%s: %s made by hand", asked.Path, reports.Count(len(asked.Events), "event")), err
}

// brief leaves out of a result what only its report shows.
func brief(whole verifier.Result) *verifier.Result {
	result := &verifier.Result{
		Verdict: whole.Verdict, Steps: whole.Steps, Seconds: whole.Seconds, StringCount: whole.StringCount, Run: whole.Run,
		Untested: whole.Untested, Warnings: whole.Warnings, Regressions: whole.Regressions, Failures: []*verifier.Failure{},
	}
	for _, failure := range whole.Failures {
		short := *failure
		short.Steps, short.Screenshot, short.Timeline = nil, nil, nil
		result.Failures = append(result.Failures, &short)
	}
	return result
}

// serveReport serves the report of the run whose ID is the query.
func (s *Server) serveReport(response http.ResponseWriter, request *http.Request) {
	var report []byte
	id, err := strconv.Atoi(request.URL.RawQuery)
	s.update(func() {
		if own := s.find(which{ID: id}); err == nil && own != nil {
			report = own.report
		}
	})
	if report == nil {
		http.Error(response, "There is no such report: its run has not ended, or is too long ago.", http.StatusNotFound)
		return
	}
	response.Header().Set("Content-Security-Policy", reportPolicy)
	send(response, "text/html; charset=utf-8", report)
}
