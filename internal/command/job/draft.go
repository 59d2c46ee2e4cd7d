package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/authoring/draft"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// draftTime is how long an app is explored for a draft, unless --time says otherwise.
const draftTime = 30 * time.Second

// DraftAfter writes a spec of an app, for saving at specPath. It writes no file.
// The lines by which an earlier spec at that path, which may be nil, starts the app hold meanwhile, and the draft gets them too.
func DraftAfter(ctx context.Context, earlier *spec.Spec, specPath string, flags *settings.Settings, progress func(verifier.Progress)) (*draft.Draft, error) {
	lines := startingLines(earlier, flags.App == "")
	starting, err := spec.Parse(specPath, strings.Join(lines, "\n"))
	if err != nil {
		return nil, err
	}
	return draftWith(ctx, starting, specPath, flags, progress, lines)
}

var startingKeywords = strings.Fields("app option use prepare serve stub reset setup ready avoid ignore")

// startingLines returns the statements of a spec's own file that start its app, with the declarations that those need.
func startingLines(loaded *spec.Spec, withApp bool) (lines []string) {
	if loaded == nil {
		return nil
	}
	statements, kept, inSetup := loaded.Statements(), map[*spec.Statement]bool{}, false
	var keep func(*spec.Statement)
	keep = func(statement *spec.Statement) {
		kept[statement] = true
		for _, other := range statements {
			if !kept[other] && slices.ContainsFunc(statement.Uses, func(use spec.Place) bool { return use.File == other.Place.File && use.Line == other.Place.Line }) {
				keep(other)
			}
		}
	}
	for _, statement := range statements {
		inSetup = statement.Keyword == "setup" || inSetup && statement.Keyword != "action"
		if slices.Contains(startingKeywords, statement.Keyword) && (withApp || statement.Keyword != "app") || inSetup && statement.Keyword == "do" {
			keep(statement)
		}
	}
	for _, statement := range statements {
		if kept[statement] && statement.Place.File == loaded.Files[0].Path {
			lines = append(lines, strings.Split(draft.StatementText(loaded, statement), "\n")...)
		}
	}
	return lines
}

// DraftUnder is DraftAfter for an app that another spec sets up, if setupPath is not empty. The draft uses that spec.
func DraftUnder(ctx context.Context, setupPath, specPath string, flags *settings.Settings, progress func(verifier.Progress)) (*draft.Draft, error) {
	starting, err := specAt(setupPath)
	if err != nil {
		return nil, err
	}
	var head []string
	if setupPath != "" {
		head = []string{UseLine(specPath, setupPath)}
	}
	return draftWith(ctx, starting, specPath, flags, progress, head)
}

// UseLine writes the line by which a spec at that path uses another.
func UseLine(specPath, used string) string {
	return "use " + spec.Format(output.Relative(filepath.Dir(specPath), used))
}

// draftWith puts the head lines, which bring in the starting spec, under the one that names the app.
func draftWith(ctx context.Context, starting *spec.Spec, specPath string, flags *settings.Settings, progress func(verifier.Progress), head []string) (*draft.Draft, error) {
	for _, statement := range starting.Statements() {
		if strings.Contains(" action expect invariant screen property ", " "+statement.Keyword+" ") {
			return nil, starting.Problem(statement.Place, fmt.Sprintf("the draft will use this spec to set the app up, so it can have no %s; move its setup to a file of its own", statement.Keyword))
		}
	}
	j, err := bareJob(starting, flags)
	if err != nil {
		return nil, err
	}
	if !j.HasApp() {
		return nil, verifier.Wrongf("there is no app to draft a spec of: guispec init APP")
	}
	// A page's listeners tell which of its plain elements are controls.
	j.Settings.Device.Listeners = true
	return j.draft(ctx, starting, specPath, progress, func(options draft.Options) (*draft.Draft, error) {
		options.Head = []string{""}
		// A spec that starts the server says where the app is on it.
		if !slices.ContainsFunc(head, func(line string) bool { return strings.HasPrefix(strings.TrimSpace(line), "app ") }) && (!j.Spec.Serves() || j.Settings.App != "") {
			options.Head = append(options.Head, j.appLine(specPath))
		}
		options.Head = append(options.Head, head...)
		return draft.Make(ctx, options)
	})
}

// appLine names the app of a job that is open, for a spec at that path.
func (j *Job) appLine(specPath string) string {
	if filepath.IsAbs(j.Settings.App) {
		return "app " + spec.Format(j.Spec.Masker().Text(j.Settings.App))
	}
	return "app " + spec.Format(j.appFor(filepath.Dir(specPath)))
}

// draft opens the job for as long as it takes to learn a spec, and adds what the job met to its summary.
func (j *Job) draft(ctx context.Context, earlier *spec.Spec, specPath string, progress func(verifier.Progress), learn func(draft.Options) (*draft.Draft, error)) (made *draft.Draft, err error) {
	options := draft.Options{
		Path: specPath, Earlier: earlier, Seed: j.Settings.Search.Seed, Length: j.Settings.Search.Length, Time: cmp.Or(j.flags.LimitsOf(true).Time, draftTime),
		RealClock: j.Settings.Verify.RealClock, Exploration: explore.Options{Spec: j.Spec, Graph: &flow.Graph{}, NoShrink: true}, Progress: func(int) {},
	}
	if progress != nil {
		j.Progress = progress
		options.Progress = func(events int) { progress(verifier.Progress{Phase: verifier.Drafting, Steps: events}) }
	}
	if err := j.readGraph("", &options.Exploration); err != nil {
		return nil, err
	}
	if err = j.Open(ctx, nil); err == nil {
		options.Exploration.Verifier, options.Exploration.Device = j.Verifier, j.targets[0].Device
		made, err = learn(options)
	}
	explored, err := j.Close(ctx, err)
	if err != nil && (made == nil || !errors.Is(err, verifier.ErrNothingVerified)) {
		return nil, err
	}
	for _, failure := range explored.Failures {
		made.Mention(fmt.Sprint(failure.Checks[0].Actual))
	}
	for _, warning := range explored.Warnings {
		made.MentionLogin(warning.Message)
	}
	return made, nil
}
