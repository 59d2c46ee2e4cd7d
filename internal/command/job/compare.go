package job

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/tape"
)

// compareAll is the work of a diff: its strings at each viewport.
func (j *Job) compareAll(ctx context.Context) (err error) {
	d := j.diff
	for _, warning := range d.warnings {
		j.Verifier.Warn(warning)
	}
	for err = j.compareStrings(ctx); err == nil && d.at+1 < len(d.viewports) && !j.Verifier.IsOver(); {
		if err = j.nextViewport(ctx); err == nil {
			err = j.compareStrings(ctx)
		}
	}
	if err != nil || j.Verifier.Failed() {
		return err
	}
	// At one viewport a string may well lack its widgets.
	var refused spec.Problems
	for _, recording := range d.Strings {
		for _, own := range recording.Cases {
			if len(own.Entries) > 0 && len(d.refusals[&own.Entries[0]]) == len(d.viewports) {
				refused = append(refused, d.refusals[&own.Entries[0]][0])
			}
		}
	}
	if refused != nil {
		return refused
	}
	return nil
}

func (j *Job) compareStrings(ctx context.Context) error {
	d := j.diff
	if d.recording != nil && d.Record == "" {
		return j.compareRecorded(ctx)
	}
	// What is accepted is learnt first, and in every shard, so that it is known again in other strings.
	var tasks []func() error
	for _, own := range d.accepted.strings {
		tasks = append(tasks, func() error {
			_, _, err := j.Verifier.Compare(ctx, own, cmp.Or(d.AcceptedFile, AcceptedName), nil)
			return err
		})
	}
	err := j.Verifier.SideBySide(tasks)
	if err == nil {
		err = j.regress(ctx, d.regressions)
	}
	switch {
	case err != nil || j.Verifier.IsOver():
		return err
	case d.Strings != nil:
		tasks = nil
		for _, recording := range d.Strings {
			for index, own := range recording.Cases {
				own.Title = cmp.Or(own.Title, fmt.Sprintf("string %d", index+1))
				tasks = append(tasks, func() error { return j.compareOne(ctx, own, recording.File, nil) })
			}
		}
		return j.runShard(tasks)
	case d.Explores:
		return j.exploreBuilds(ctx)
	}
	strategy, err := j.Strategy()
	if err != nil {
		return err
	}
	return j.Verifier.Search(ctx, strategy, j.Settings.Search.Seed, j.shareOfTime(j.Settings.Limits(strategy)))
}

func (j *Job) shareOfTime(limits verifier.Limits) verifier.Limits {
	limits.Time /= time.Duration(len(j.diff.viewports))
	return limits
}

func (j *Job) compareOne(ctx context.Context, own gen.Case, group string, takes []tape.Take) error {
	if j.Verifier.IsOver() {
		return nil
	}
	_, refusal, err := j.Verifier.Compare(ctx, own, group, takes)
	if refusal != nil {
		j.Verifier.LeaveUntested(fmt.Sprintf("%q", own.Title), refusal.Message)
		j.diff.refusals[&own.Entries[0]] = append(j.diff.refusals[&own.Entries[0]], refusal)
	}
	return err
}

func (j *Job) compareRecorded(ctx context.Context) error {
	d := j.diff
	var tasks []func() error
	for _, entry := range d.recording.Strings {
		if entry.Viewport != d.viewports[d.at] {
			continue
		}
		tasks = append(tasks, func() error {
			cases, err := gen.Parse(entry.Title, entry.Events)
			var takes []tape.Take
			if err == nil {
				takes, err = d.recording.Takes(entry)
			}
			if err != nil {
				return verifier.Wrongf("%s: %w", d.recording.Folder, err)
			}
			if err := j.checkComparable(cases); err != nil {
				j.Verifier.LeaveUntested(fmt.Sprintf("%q", entry.Title), "the spec no longer has its events: "+err.Error())
				return nil //nolint:nilerr // The other strings are still compared.
			}
			return j.compareOne(ctx, cases[0], "", takes)
		})
	}
	// A run's own recording holds only its shard.
	if d.scratch {
		return j.Verifier.SideBySide(tasks)
	}
	return j.runShard(tasks)
}

// exploreBuilds has each worker explore by a seed of its own, and shares the strings out among them and the shards.
func (j *Job) exploreBuilds(ctx context.Context) error {
	const seedsApart = 1_000_000
	search, shard, workers := j.Settings.Search, j.Settings.Verify.Shard, j.Settings.Workers
	limits := j.shareOfTime(j.Settings.LimitsOf(explore.Ends(j.Settings.Strategy)))
	shards, before := max(shard.Count, 1), max(shard.Index, 1)-1
	var tasks []func() error
	hasControls := false
	for worker := range workers {
		own, place := limits, worker*shards+before
		if own.Cases = (limits.Cases + workers*shards - 1 - place) / (workers * shards); limits.Cases > 0 && own.Cases == 0 {
			continue
		}
		exploration, err := explore.New(explore.Options{
			Verifier: j.Verifier, Device: j.targets[worker].Device, Spec: j.Spec.Bare(), Graph: &flow.Graph{}, Limits: own, NoShrink: j.Settings.Verify.NoShrink,
			Record: &reach.Record{Strategy: j.Settings.Strategy, Seed: search.Seed + uint64(place)*seedsApart, Length: search.Length},
		})
		if err != nil {
			return err
		}
		j.diff.explorations = append(j.diff.explorations, exploration)
		tasks = append(tasks, func() error {
			err := exploration.Run(ctx)
			if errors.Is(err, explore.ErrNoControl) {
				return nil
			}
			hasControls = true
			return err
		})
	}
	err := j.Verifier.SideBySide(tasks)
	if err == nil && tasks != nil && !hasControls {
		j.Verifier.Warn("no event went to a control, so little more than the first screen was compared")
	}
	return err
}

// summarizeExplorations gives the result the most that any of them reached, and the controls that none used.
func (j *Job) summarizeExplorations(result *verifier.Result) {
	var untouched []string
	for _, exploration := range j.diff.explorations {
		own := &verifier.Result{}
		exploration.Summarize(own)
		if own.Exploration.LCOV = ""; result.Exploration == nil {
			result.Exploration, untouched = own.Exploration, own.Untouched
			continue
		}
		result.Exploration.Add(own.Exploration, true)
		untouched = slices.DeleteFunc(untouched, exploration.Record.Group(reach.Controls, "", false).Has)
	}
	if result.Exploration != nil {
		result.Untouched = untouched
	}
}
