// Package job puts a spec, its app and a verifier together for one run, and writes down what came of it.
package job

import (
	"cmp"
	"context"
	"errors"
	"strings"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/sensor"
)

// Job is one spec on one app.
type Job struct {
	Spec     *spec.Spec
	Settings *settings.Settings
	// Progress, if not nil, is told of every step.
	Progress func(verifier.Progress)
	// Announce, if not nil, is told how many strings there are, where the strategy can count them.
	Announce func(gen.Census)

	// Verifier is nil until Open succeeds.
	Verifier *verifier.Verifier
	// flags are the settings without the spec's options.
	flags   *settings.Settings
	sensors []*sensor.Sensor
	targets []*target.Target
	run     verifier.Run
	adbFile string
	// files are those that finish writes.
	files []string
	// diff is nil unless the app is compared with an old build.
	diff *diffing
	// tune, if not nil, has the last word on each device's options.
	tune func(*mapper.Options)
	// finish, if not nil, adds to the result and to the folder before the reports are written.
	finish func(*output.Folder, *verifier.Result) error
}

// Load reads a spec, and applies its options under the flags.
func Load(path string, flags *settings.Settings) (*Job, error) {
	loaded, err := spec.Load(path)
	if err != nil && (strings.HasSuffix(path, ".html") || strings.Contains(path, "://")) {
		err = verifier.Wrongf("that is an app, not a spec; `guispec init` drafts a spec of one")
	}
	if err != nil {
		return nil, err
	}
	return New(loaded, flags)
}

// loadOptional is Load, and takes an empty path for a spec that says nothing.
func loadOptional(path string, flags *settings.Settings) (*Job, error) {
	if path != "" {
		return Load(path, flags)
	}
	nothing, err := specAt("")
	if err != nil {
		return nil, err
	}
	return New(nothing, flags)
}

// specAt loads a spec, or one that says nothing for an empty path.
func specAt(path string) (*spec.Spec, error) {
	if path == "" {
		return spec.Parse("", "")
	}
	return spec.Load(path)
}

// New is Load for a spec that is already parsed.
func New(loaded *spec.Spec, flags *settings.Settings) (*Job, error) {
	merged, err := flags.For(loaded)
	if err != nil {
		return nil, err
	}
	j := &Job{Spec: loaded, Settings: merged, flags: flags, run: verifier.Run{Spec: loaded.Files[0].Path, Version: Version(), Started: time.Now()}}
	j.hideCredentials()
	return j, nil
}

// Open starts the sensors, and a device for each worker. The folder, which may be nil, gets the failures and the trace.
func (j *Job) Open(ctx context.Context, folder *output.Folder) (err error) {
	// A caller may have named another app since New.
	j.hideCredentials()
	if folder != nil {
		if err := cmp.Or(folder.ClearTrace(), folder.Clear(j.files...)); err != nil {
			return err
		}
	}
	options := j.Settings.Verify
	if j.diff != nil {
		err = j.openBuilds(ctx, &options)
	} else if options.Measuring, err = j.openSensors(ctx, true); err == nil {
		err = j.openTargets(ctx)
	}
	if err != nil {
		return err
	}
	first := j.targets[0]
	j.run.App, j.run.Device = j.Spec.Masker().Text(first.Label), first.Device.Name()
	options.Startup, options.Reset, options.Progress, options.Announce = j.Settings.Device.Startup, first.Reset, j.Progress, j.Announce
	options.Address, options.Backend = first.Address(), first.Seat().Backend
	options.Lists, options.Locale, options.Given = j.Settings.Device.Lists(), j.Settings.Device.Locale, j.given()
	if folder != nil {
		telling := output.Telling{Repeat: j.repeatFile, Portable: j.repeatEvents, Mask: j.Spec.EventsMask(), App: j.appFor, Feature: j.feature}
		if j.diff != nil {
			telling.Builds, telling.Feature = j.buildsFor, nil
		}
		options.Store, options.Trace = folder.Store(j.run.Spec, telling), folder.Trace()
	}
	seats := j.seats()
	options.Spare, options.Old = j.spare(), seats[0].Old
	j.Verifier, err = verifier.New(j.Spec, first.Device, options)
	for _, other := range seats[1:] {
		if err == nil {
			err = j.Verifier.AddWorker(other)
		}
	}
	return err
}

// Close ends the device, and returns the result. The given error is what ended the run, if anything did.
func (j *Job) Close(ctx context.Context, cause error) (*verifier.Result, error) {
	if cause != nil && ctx.Err() != nil {
		cause = context.Cause(ctx)
	}
	if err := j.closeTargets(); errors.Is(err, backend.ErrUnrestored) {
		cause = errors.Join(cause, err)
	} else {
		cause = cmp.Or(cause, err)
	}
	j.closeSensors()
	if j.diff != nil {
		cause = cmp.Or(cause, j.diff.close())
	}
	result, err := verifier.Unstarted(j.Spec, cause)
	if j.Verifier != nil {
		result, err = j.Verifier.Finish(cause)
	}
	j.run.Elapsed = time.Since(j.run.Started).Seconds()
	result.Run, result.Shard = j.run, j.Settings.Verify.Shard
	if j.run.Strategy != "" {
		result.Seed = j.Settings.Search.Seed
	}
	return result, err
}

// Outcome is what came of a job.
type Outcome struct {
	// Result is nil if the job was refused before it began.
	Result *verifier.Result
	// Report is the path of the HTML report, or "" if it could not be written.
	Report string
}

// Do opens the job, does the work, closes it, and writes the reports, also after an error.
func (j *Job) Do(ctx context.Context, work func(context.Context) error) (Outcome, error) {
	folder, err := output.NewFolder(j.Settings.Out)
	if err != nil {
		return Outcome{}, err
	}
	if err = j.Open(ctx, folder); err == nil {
		err = work(ctx)
	}
	result, err := j.Close(ctx, err)
	unwritten := j.writeADB(folder, result)
	if j.finish != nil {
		unwritten = cmp.Or(j.finish(folder, result), unwritten)
	}
	if unwritten != nil && err == nil {
		result.Verdict, result.Error, err = verifier.Error, unwritten.Error(), unwritten
	}
	return Publish(folder, result, err)
}

// Publish writes a result's reports. A result whose reports cannot be written is an error, whatever it found.
func Publish(folder *output.Folder, result *verifier.Result, cause error) (Outcome, error) {
	if err := folder.Write(result); err != nil {
		if cause != nil && !verifier.IsInputError(cause) {
			err = errors.Join(cause, err)
		}
		result.Verdict, result.Error = verifier.Error, err.Error()
		// Both may fail again, but no report still says that the run passed.
		_ = folder.Withdraw()
		_ = folder.Write(result)
		return Outcome{Result: result}, err
	}
	return Outcome{result, folder.Report()}, cause
}

// HasApp reports whether the flags or the spec name an app.
func (j *Job) HasApp() bool {
	apps, err := j.Spec.NewModel(spec.Environment{}).Apps()
	return j.Settings.App != "" || j.Settings.Device.Attach != "" || j.Spec.Serves() || len(apps) > 0 && apps[0].Address != "" || err != nil
}
