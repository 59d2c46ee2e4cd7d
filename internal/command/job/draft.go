package job

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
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

// DraftAvoiding writes a spec of the app that the flags name, for saving at specPath. It writes no file.
// The avoid lines of an earlier spec, which may be nil, hold meanwhile, and the draft gets them too.
func DraftAvoiding(ctx context.Context, earlier *spec.Spec, specPath string, flags *settings.Settings, progress func(verifier.Progress)) (*draft.Draft, error) {
	lines := avoidLines(earlier)
	avoiding, err := spec.Parse("", strings.Join(lines, "\n"))
	if err != nil {
		return nil, err
	}
	j, err := New(avoiding, flags)
	if err != nil {
		return nil, err
	}
	j.makeBare()
	return j.draft(ctx, "", specPath, lines, progress)
}

func avoidLines(loaded *spec.Spec) (lines []string) {
	if loaded == nil {
		return nil
	}
	for _, file := range loaded.Files {
		for _, statement := range loaded.Statements() {
			if statement.Keyword == "avoid" && statement.Place.File == file.Path {
				lines = append(lines, strings.Split(file.Text, "\n")[statement.Place.Line-1:statement.LastLine]...)
			}
		}
	}
	return lines
}

// DraftUnder is DraftAvoiding for an app that another spec sets up. The draft uses that spec.
func DraftUnder(ctx context.Context, setupPath, specPath string, flags *settings.Settings, progress func(verifier.Progress)) (*draft.Draft, error) {
	j, err := Bare(setupPath, flags)
	if err != nil {
		return nil, err
	}
	return j.draft(ctx, setupPath, specPath, nil, progress)
}

// draft puts the head lines under the one that names the app.
func (j *Job) draft(ctx context.Context, setupPath, specPath string, head []string, progress func(verifier.Progress)) (made *draft.Draft, err error) {
	if !j.HasApp() {
		return nil, verifier.Wrongf("there is no app to draft a spec of: guispec init APP")
	}
	options := draft.Options{
		Path: specPath, Seed: j.Settings.Search.Seed, Length: j.Settings.Search.Length, Time: cmp.Or(j.Settings.LimitsOf(true).Time, draftTime),
		RealClock: j.Settings.Verify.RealClock, Exploration: explore.Options{Spec: j.Spec, Graph: &flow.Graph{}, NoShrink: true}, Progress: func(int) {},
	}
	if progress != nil {
		j.Progress = progress
		options.Progress = func(events int) { progress(verifier.Progress{Phase: verifier.Drafting, Steps: events}) }
	}
	if err := j.readGraph("", &options.Exploration); err != nil {
		return nil, err
	}
	// A page's listeners tell which of its plain elements are controls.
	j.Settings.Device.Listeners = true
	if options.Taken, err = namesOf(setupPath); err != nil {
		return nil, err
	}
	if err = j.Open(ctx, nil); err == nil {
		folder := filepath.Dir(specPath)
		app := j.appFor(folder)
		if filepath.IsAbs(j.Settings.App) {
			app = j.Spec.Masker().Text(j.Settings.App)
		}
		options.Head = []string{""}
		// A spec that starts the server says where the app is on it.
		if !j.Spec.Serves() || j.Settings.App != "" {
			options.Head = append(options.Head, "app "+spec.Format(app))
		}
		options.Head = append(options.Head, head...)
		if setupPath != "" {
			options.Head = append(options.Head, "use "+spec.Format(output.Relative(folder, setupPath)))
		}
		options.Exploration.Verifier, options.Exploration.Device = j.Verifier, j.targets[0].Device
		made, err = draft.Make(ctx, options)
	}
	explored, err := j.Close(ctx, err)
	if err != nil {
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

// namesOf returns the names that a spec declares. It refuses one that has a model of its own.
func namesOf(path string) (names []string, err error) {
	if path == "" {
		return nil, nil
	}
	loaded, err := spec.Load(path)
	if err != nil {
		return nil, err
	}
	for _, statement := range loaded.Statements() {
		if strings.Contains(" action expect invariant screen property ", " "+statement.Keyword+" ") {
			return nil, loaded.Problem(statement.Place, fmt.Sprintf("the draft will use this spec to set the app up, so it can have no %s; move its setup to a file of its own", statement.Keyword))
		}
	}
	return loaded.Names(), nil
}
