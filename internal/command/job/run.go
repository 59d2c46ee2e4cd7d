package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/verifier"
)

// Recording is the cases of one .events file.
type Recording struct {
	// File is empty for events that were typed.
	File  string
	Cases []gen.Case
}

// ReadRecordings reads .events files, and all such files in and under folders.
func ReadRecordings(paths ...string) ([]Recording, error) {
	var recordings []Recording
	var errs []error
	read := func(file string) {
		cases, err := gen.ReadFile(file)
		recordings, errs = append(recordings, Recording{file, cases}), append(errs, err)
	}
	for _, path := range paths {
		if info, err := os.Stat(path); err != nil || !info.IsDir() {
			read(path)
			continue
		}
		// The separator makes the walk follow a folder that is a link.
		errs = append(errs, filepath.WalkDir(path+string(filepath.Separator), func(file string, entry fs.DirEntry, err error) error {
			if err == nil && !entry.IsDir() && strings.EqualFold(filepath.Ext(file), ".events") && !strings.HasPrefix(entry.Name(), ".") {
				read(file)
			}
			return err
		}))
	}
	if err := errors.Join(errs...); err != nil {
		return nil, verifier.Wrong(err)
	}
	return recordings, nil
}

// regressionsFolder returns where the strings are kept that run first on every run of the spec.
func regressionsFolder(specPath string) string {
	return filepath.Join(filepath.Dir(specPath), "regressions")
}

// Strategy returns the strategy that the settings name.
func (j *Job) Strategy() (gen.Strategy, error) {
	strategy, err := gen.New(j.Settings.Strategy, j.Spec, j.Settings.Search)
	return strategy, verifier.Wrong(err)
}

// PrepareRun checks all that can be checked with no device, and returns the work of a run: the regressions, and then the search.
func (j *Job) PrepareRun() (func(context.Context) error, error) {
	strategy, err := j.Strategy()
	if err != nil {
		return nil, err
	}
	if kinds := j.Settings.Verify.Disturb; kinds.IsOn() {
		if _, err := gen.NewPlanner(strategy, kinds); err != nil {
			return nil, verifier.Wrong(err)
		}
	}
	if err := cmp.Or(j.checkShard(), j.checkCalibration()); err != nil {
		return nil, err
	}
	var regressions []Recording
	if !j.Settings.Verify.Calibrate {
		if regressions, err = j.regressions(); err != nil {
			return nil, err
		}
	}
	seed := j.Settings.Search.Seed
	j.run.Strategy = j.Settings.Strategy
	j.run.Command = j.Settings.Command(j.Spec.Masker().Text, []string{"run", j.run.Spec, "--seed", strconv.FormatUint(seed, 10)},
		[]string{"app", "strict", "strategy", "cases", "length", "only", "calibrate"}, settings.SensorFlags, settings.RunFlags, settings.SplitFlags, settings.ShrinkFlags, settings.DeviceFlags)
	return func(ctx context.Context) error {
		if err := j.regress(ctx, regressions); err != nil || j.Verifier.Failed() && !j.Settings.Verify.KeepGoing {
			return err
		}
		return j.Verifier.Search(ctx, strategy, seed, j.Settings.Limits(strategy))
	}, nil
}

// regressions returns the kept strings that are this job's to run.
func (j *Job) regressions() ([]Recording, error) {
	folder := regressionsFolder(j.run.Spec)
	if !isFolder(folder) {
		return nil, nil
	}
	kept, err := ReadRecordings(folder)
	return slices.DeleteFunc(kept, func(recording Recording) bool {
		// Specs in one folder share its regressions, and each runs only its own.
		owner, isOfDiff := output.SpecOf(recording.File, recording.Cases[0]), recording.Cases[0].Builds[0] != ""
		isOthers := owner != "" && !output.IsSameFile(owner, j.run.Spec) && output.IsSameFile(filepath.Dir(owner), filepath.Dir(j.run.Spec))
		return isOthers || isOfDiff != (j.diff != nil)
	}), err
}

func (j *Job) regress(ctx context.Context, regressions []Recording) error {
	var tasks []func() error
	for _, recording := range regressions {
		for _, recorded := range recording.Cases {
			tasks = append(tasks, func() error { return j.Verifier.Regress(ctx, recorded, recording.File) })
		}
	}
	return j.runShard(tasks)
}

// checkShard refuses a part of a search that the other parts might not be of.
func (j *Job) checkShard() error {
	if j.Settings.Verify.Shard.Count > 1 && !j.Settings.Seeded {
		return verifier.Wrongf("--shard needs --seed, the same in every shard, or each would run a part of a different run")
	}
	return nil
}

// runShard runs those of the tasks that fall to the job's shard.
func (j *Job) runShard(tasks []func() error) error {
	var own []func() error
	for index, task := range tasks {
		if j.Settings.Verify.Shard.Holds(index + 1) {
			own = append(own, task)
		}
	}
	return j.Verifier.SideBySide(own)
}

func isFolder(path string) bool {
	info, err := os.Stat(path)
	return err == nil && info.IsDir()
}

// PrepareReplay checks the recordings against the spec, and returns the work of replaying
// them all. With update, each file gets the lines that the spec now gives under its events.
func (j *Job) PrepareReplay(recordings []Recording, update bool) (func(context.Context) error, error) {
	var errs []error
	asRead := map[string]string{}
	for _, recording := range recordings {
		errs = append(errs, gen.Check(j.Spec, recording.Cases))
		if update {
			asRead[recording.File] = output.Events(recording.Cases...)
		}
	}
	if err := errors.Join(errs...); err != nil {
		return nil, err
	}
	return func(ctx context.Context) error {
		var tasks []func() error
		for _, recording := range recordings {
			for index := range recording.Cases {
				tasks = append(tasks, func() error { return j.replay(ctx, recording, index, update) })
			}
		}
		if err := j.runShard(tasks); err != nil || !update {
			return err
		}
		for _, recording := range recordings {
			if err := recording.update(asRead[recording.File]); err != nil {
				return err
			}
		}
		return nil
	}, nil
}

// update rewrites the file if its lines are outdated, and nobody has changed it since it was read.
func (r Recording) update(asRead string) error {
	current := output.Events(r.Cases...)
	if r.File == "" || current == asRead {
		return nil
	}
	if saved, err := gen.ReadFile(r.File); err != nil || output.Events(saved...) != asRead && output.Events(saved...) != current {
		return verifier.Wrongf("%s is not updated: it has changed during the replay", r.File)
	}
	return output.WriteFile(r.File, output.Text(current))
}

// replay runs one of a recording's cases, and brings its lines up to date.
func (j *Job) replay(ctx context.Context, recording Recording, index int, update bool) error {
	recorded := recording.Cases[index]
	if recorded.Title == "" {
		recorded.Title = fmt.Sprintf("string %d", index+1)
	}
	replayed, err := j.Verifier.Replay(ctx, recorded, recording.File)
	if err == nil && replayed.Outdated != "" && !update {
		j.Verifier.Warn(replayed.Outdated + "; replay --update rewrites the file")
	}
	recording.Cases[index].Entries = replayed.Case.Entries
	return err
}

// RawApp returns the app that the recordings name, as a path from here or an address, and the spec that they were made under.
// The app is empty unless all of them name one.
func RawApp(recordings []Recording) (app, specPath string, err error) {
	for index, recording := range recordings {
		own := recording.Cases[0].App
		if own == "" {
			return "", "", nil
		}
		own = besideFile(recording.File, own)
		if index > 0 && own != app {
			err = verifier.Wrongf("%s is for %s, and %s for %s: replay them apart, or name one app with --app", recordings[0].File, app, recording.File, own)
			continue
		}
		app, specPath = own, cmp.Or(specPath, output.SpecOf(recording.File, recording.Cases[0]))
	}
	return app, specPath, err
}

// besideFile turns an app as a file names it into a path from here, unless it is an address.
func besideFile(file, app string) string {
	if path := backend.PathOf(app); target.IsLocal(app) && !filepath.IsAbs(path) {
		return filepath.Join(filepath.Dir(file), path) + app[len(path):]
	}
	return app
}
