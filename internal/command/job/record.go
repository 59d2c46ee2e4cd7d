package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"maps"
	"net/url"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/guispec/guispec/features/phrases"
	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/authoring/draft"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Taking asks for a recording of a person.
type Taking struct {
	// Text is the spec at Path so far, and may be empty. A recording only adds to it.
	Path, Text string
	Flags      *settings.Settings
	// Opened is called when the app is there. The person is done when its result is closed, or the window.
	Opened   func() <-chan struct{}
	Progress func(verifier.Progress)
}

// Taken is the spec with a recording in it, and that recording as an .events file and as a feature.
type Taken struct {
	Text            string
	Summary         []string
	Events, Feature string
	// raw, if not empty, has all of the inputs, where the spec allows only some of the events.
	raw string
}

// Record opens the app in a window, and learns a spec from what the person does there. It writes no file, and sets the variable of each password that they type.
// If it fails after their first input, it also returns those inputs, as raw events.
func Record(ctx context.Context, asked Taking) (*Taken, error) {
	earlier, err := spec.Parse(asked.Path, asked.Text)
	if err != nil {
		return nil, err
	}
	watching, err := bareJob(earlier, asked.Flags)
	if err != nil {
		return nil, err
	}
	told, err := watching.witness(ctx, asked.Opened)
	recording := draft.NewRecording(told)
	if recording == nil {
		return nil, cmp.Or(err, verifier.Wrongf("nothing was recorded: use the app in the window before you close it"))
	}
	earlier.HideLike(watching.Spec)
	// The first round hides the passwords, and the second the other texts that hold one.
	for range 2 {
		for name, password := range recording.Secrets {
			earlier.Hide(name, password)
			err = cmp.Or(err, os.Setenv(name, password))
		}
		recording.Conceal(earlier.Masker().Text)
	}
	taken := &Taken{Events: output.Events(gen.Case{Title: "recorded", App: watching.appFor(filepath.Dir(asked.Path)), Entries: entriesOf(recording.Raw(earlier.Masker().Text))})}
	if err == nil {
		err = taken.learn(ctx, asked, watching, earlier, recording)
	}
	return taken, earlier.Masker().Error(err)
}

func (j *Job) witness(ctx context.Context, opened func() <-chan struct{}) (told mapper.Testimony, err error) {
	if !j.HasApp() {
		return told, verifier.Wrongf("there is no app to record: guispec record URL")
	}
	if err := target.CheckWitness(j.address().Address, j.Settings.Device); err != nil {
		return told, err
	}
	j.Settings.Device.Witnessed = true
	j.Settings.Device.Headed = j.Settings.Device.Attach == "" && !slices.Contains(j.Settings.Device.Flags, "--headless")
	_, err = look(ctx, j, func() (_ *struct{}, err error) {
		told, err = j.Verifier.Witness(ctx, opened)
		return nil, err
	})
	return told, err
}

func entriesOf(events []spec.Event) (entries []gen.Entry) {
	for _, event := range events {
		entries = append(entries, gen.Entry{WrittenEvent: spec.WrittenEvent{Event: event}})
	}
	return entries
}

func (t *Taken) learn(ctx context.Context, asked Taking, watching *Job, earlier *spec.Spec, recording *draft.Recording) error {
	text, flags, err := withStart(asked, watching, earlier, recording.CutSignIn(earlier))
	if err != nil {
		return err
	}
	starting, err := spec.Parse(asked.Path, text)
	if err != nil {
		return err
	}
	starting.HideLike(earlier)
	j, err := bareJob(starting, flags)
	if err != nil {
		return err
	}
	starting.HideLike(j.Spec)
	made, err := j.draft(ctx, starting, asked.Path, asked.Progress, func(options draft.Options) (*draft.Draft, error) {
		options.Head, options.KeepsHead = strings.Split(strings.TrimSuffix(text, "\n"), "\n"), strings.TrimSpace(asked.Text) != ""
		return draft.Learn(ctx, options, recording)
	})
	if err != nil {
		return err
	}
	loaded, err := spec.Parse(asked.Path, made.Text)
	if err != nil {
		return err
	}
	t.Text, t.Summary = made.Text, made.Summary
	for _, name := range slices.Sorted(maps.Keys(recording.Secrets)) {
		if strings.Contains(made.Text, "secret("+spec.Format(name)+")") {
			t.Summary = append([]string{"secret     set " + name + " to the password that you typed before you run the spec; it is in no file"}, t.Summary...)
		}
	}
	if len(made.Events) > 0 {
		name := filepath.Base(asked.Path)
		if made.IsCut {
			t.raw = t.Events
		}
		t.Events = output.Events(gen.Case{Title: "recorded", Comments: []string{"// spec: " + name}, Entries: entriesOf(made.Events)})
		t.Feature = fmt.Sprintf("Feature: %s\n  Background:\n    Given the spec %s\n\n%s", name, spec.Format(name), phrases.Scenario(loaded, "Recorded", made.Events))
	}
	return nil
}

// withStart returns the spec's text with the lines that name its app and sign in, and the flags under which that starts as the recording did.
func withStart(asked Taking, watching *Job, earlier *spec.Spec, signIn *draft.SignIn) (string, *settings.Settings, error) {
	flags, lines := *asked.Flags, []string{}
	namesApp := slices.ContainsFunc(earlier.Statements(), func(own *spec.Statement) bool { return own.Keyword == "app" && own.Place.File == asked.Path })
	app := watching.address().Address
	switch isServed := earlier.Serves() && backend.IsFor(app); {
	case namesApp:
	case signIn != nil && signIn.Landing != "" && isServed:
		flags.App, flags.Apps, lines = "", nil, []string{"app " + spec.Format(signIn.Landing)}
	case signIn != nil && signIn.Landing != "" && target.IsWeb(app):
		start, err := url.Parse(watching.run.App)
		if err == nil {
			start, err = start.Parse(signIn.Landing)
		}
		if err != nil {
			return "", nil, err
		}
		flags.App, flags.Apps, lines = "", nil, []string{"app " + spec.Format(earlier.Masker().Text(start.String()))}
	case !isServed || flags.App != "":
		lines = []string{watching.appLine(asked.Path)}
	}
	if signIn != nil {
		lines = append(lines, signIn.Lines...)
	}
	added, err := spec.Layout(asked.Path, strings.Join(lines, "\n")+"\n")
	if strings.TrimSpace(asked.Text) == "" {
		return "\n" + added, &flags, err
	} else if len(lines) == 0 {
		return asked.Text, &flags, nil
	}
	return strings.TrimSuffix(asked.Text, "\n") + "\n\n" + added, &flags, err
}

// SaveBeside writes the recording under a free name beside the spec, and returns the paths.
func (t *Taken) SaveBeside(specPath string) (paths []string, err error) {
	name := strings.TrimSuffix(specPath, filepath.Ext(specPath))
	isTaken := func(path string) bool {
		_, err := os.Lstat(path)
		return err == nil
	}
	free := name
	for number := 2; isTaken(free+".events") || isTaken(free+".feature") || isTaken(free+"-raw.events"); number++ {
		free = fmt.Sprintf("%s-%d", name, number)
	}
	for _, file := range [][2]string{{free + ".events", t.Events}, {free + ".feature", t.Feature}, {free + "-raw.events", t.raw}} {
		if file[1] == "" {
			continue
		} else if unwritten := output.WriteFile(file[0], output.Text(file[1])); unwritten != nil {
			err = errors.Join(err, unwritten)
		} else {
			paths = append(paths, file[0])
		}
	}
	return paths, err
}
