package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"os"
	"slices"
	"strings"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/tape"
)

// Diff is what diff's own flags and arguments say.
type Diff struct {
	// Old and New are apps or specs. Old may be a recording, and is empty where New is recorded in the folder Record.
	Old, New, Record string
	SpecPath         string
	// Strings, if not nil, are all that is compared.
	Strings         []Recording
	Explores, Looks bool
	// AcceptedFile is empty for the usual one, which need not be there.
	AcceptedFile string
}

// diffing is a Diff under way.
type diffing struct {
	Diff
	// old is the job of the old build while that runs beside the new one.
	old *Job
	// recording is read or written. scratch says that it is only this run's.
	recording *tape.Recording
	scratch   bool
	// viewports has an empty one if none was asked for. at is the one in hand.
	viewports []string
	at        int
	// oldLabel names the old build in reports.
	oldLabel     string
	accepted     accepted
	regressions  []Recording
	explorations []*explore.Exploration
	warnings     []string
	// refusals holds, by a string's first entry, the event that no running build could take at each viewport.
	refusals map[*gen.Entry]spec.Problems
}

// buildsOf returns those that a file names, as paths from here or addresses.
func buildsOf(recording Recording) (old, new string, hasThem bool) {
	builds := recording.Cases[0].Builds
	if builds[0] == "" {
		return "", "", false
	}
	return besideFile(recording.File, builds[0]), besideFile(recording.File, builds[1]), true
}

// DiffOf returns the comparison that replays strings which name two builds. It is false if they name none. The app, if not empty, is the new build.
func DiffOf(specPath string, recordings []Recording, app string) (asked Diff, isOfDiff bool, err error) {
	first := slices.IndexFunc(recordings, func(recording Recording) bool { return recording.Cases[0].Builds[0] != "" })
	if first < 0 {
		return asked, false, nil
	}
	asked = Diff{Looks: true, Strings: recordings, SpecPath: cmp.Or(specPath, output.SpecOf(recordings[first].File, recordings[first].Cases[0]))}
	asked.Old, asked.New, _ = buildsOf(recordings[first])
	for _, other := range recordings {
		if old, new, _ := buildsOf(other); old != asked.Old || new != asked.New {
			return asked, true, verifier.Wrongf("%s is of two builds, and %s is not of the same: replay them apart, or give both to `guispec diff OLD NEW`", recordings[first].File, other.File)
		}
	}
	if asked.New = cmp.Or(app, asked.New); isSpec(asked.New) {
		asked.SpecPath = ""
	}
	if tape.Is(asked.Old) {
		asked.Strings = nil
	}
	return asked, true, nil
}

func isSpec(build string) bool {
	return strings.HasSuffix(build, ".spec") && !strings.Contains(build, "://")
}

// loadBuild returns the job of a build that is a spec, or an app under a spec whose path may be empty.
func loadBuild(build, specPath string, flags *settings.Settings) (*Job, error) {
	if isSpec(build) {
		return Load(build, flags)
	}
	j, err := loadOptional(specPath, flags)
	if err == nil {
		j.Settings.App, j.Settings.Apps = build, []string{build}
	}
	return j, err
}

// PrepareDiff checks all that can be checked with no device, and returns the job of the new build with the work of comparing it.
func PrepareDiff(asked Diff, flags *settings.Settings) (j *Job, work func(context.Context) error, err error) {
	d := &diffing{Diff: asked, viewports: flags.All("viewport"), refusals: map[*gen.Entry]spec.Problems{}}
	switch {
	case isSpec(d.New) && d.SpecPath != "":
		err = verifier.Wrongf("the new build is a spec already, so --spec has no use")
	case tape.Is(d.New):
		err = verifier.Wrongf("%s is a recording, which can only be the old build", d.New)
	case d.Old != "" && tape.Is(d.Old):
		err = d.openRecording(flags)
	}
	if err != nil {
		return nil, nil, err
	}
	specPath := cmp.Or(d.SpecPath, map[bool]string{true: d.New}[isSpec(d.New)], map[bool]string{true: d.Old}[isSpec(d.Old)])
	if j, err = loadBuild(d.New, specPath, flags); err != nil {
		return nil, nil, err
	}
	if j.diff = d; d.Old != "" && d.recording == nil {
		if d.old, err = loadBuild(d.Old, specPath, flags); err != nil {
			return nil, nil, err
		}
		j.Spec.HideLike(d.old.Spec)
	}
	if d.viewports == nil {
		d.viewports = []string{""}
	}
	j.hideCredentials()
	j.Settings.Verify.KeepGoing = j.Settings.Verify.KeepGoing || !flags.Given("keep-going")
	j.Settings.Verify.Disturb, j.Settings.Verify.Calibrate = gen.Disturb{}, false
	if err := cmp.Or(j.checkShard(), j.chooseStrings(), j.readKnown()); err != nil {
		return nil, nil, err
	}
	j.run.Command = j.Settings.Command(j.Spec.Masker().Text, j.wholeDiffWords(),
		[]string{"strict", "strategy", "cases", "length", "only", "time", "keep-going"}, settings.SplitFlags, settings.ShrinkFlags, settings.DeviceFlags)
	j.files, j.finish = []string{output.SummaryName}, j.finishDiff
	return j, j.compareAll, nil
}

// chooseStrings decides where the strings come from.
func (j *Job) chooseStrings() (err error) {
	d := j.diff
	d.Explores = d.Strings == nil && d.recording == nil && (d.Explores || len(j.Spec.Actions) == 0)
	j.run.Raw = d.Explores || len(j.Spec.Actions) == 0
	switch {
	case d.Strings != nil:
		for _, recording := range d.Strings {
			if err = errors.Join(err, j.checkComparable(recording.Cases)); err != nil && j.run.Spec == "" && !isRawRecording(recording) {
				return verifier.Wrongf("the events of %s need their spec: name it with --spec", cmp.Or(recording.File, "--events"))
			}
		}
		return err
	case d.recording != nil:
		return nil
	case d.Explores && len(j.Spec.AppNames()) > 1:
		return verifier.Wrongf("%s has several apps, and exploring goes to one", j.run.Spec)
	case d.Explores && j.flags.Given("only"):
		return verifier.Wrongf("--only chooses among a spec's actions, and this run explores")
	case d.Explores:
		// A spec's own strategy is one of run's.
		j.Settings.Strategy, err = j.flags.Strategy, verifier.Wrong(explore.CheckStrategy(j.flags.Strategy))
	default:
		_, err = j.Strategy()
	}
	j.run.Strategy = j.Settings.Strategy
	return err
}

func isRawRecording(recording Recording) bool {
	return !slices.ContainsFunc(recording.Cases, func(own gen.Case) bool { return len(own.Entries) > 0 && !own.Entries[0].IsRaw() })
}

func (j *Job) checkComparable(cases []gen.Case) error {
	for _, own := range cases {
		if index := slices.IndexFunc(own.Events(), spec.Event.IsDisturbed); index >= 0 {
			return &spec.Problem{Place: own.Entries[index].Place, Message: "diff disturbs no request, so this event cannot be compared"}
		}
	}
	return gen.Check(j.Spec, cases)
}

// StrategyName is that of the job's search, or empty if it has none.
func (j *Job) StrategyName() string { return j.run.Strategy }

// readKnown reads the accepted changes and the kept strings.
func (j *Job) readKnown() (err error) {
	d := j.diff
	if path := cmp.Or(d.AcceptedFile, AcceptedName); !isMissing(path) {
		d.accepted, err = readAccepted(path)
	}
	// The strings of another spec cannot be run, and what they show is then accepted only as it is written.
	d.accepted.strings = slices.DeleteFunc(d.accepted.strings, func(own gen.Case) bool { return j.checkComparable([]gen.Case{own}) != nil })
	if err == nil && d.Strings == nil {
		d.regressions, err = j.regressions()
	}
	return err
}

func (j *Job) finishDiff(_ *output.Folder, result *verifier.Result) error {
	d := j.diff
	if result.Comparison == nil {
		result.Comparison = &verifier.Comparison{Looks: d.Looks}
	}
	comparison := result.Comparison
	comparison.Old, comparison.Recorded = j.Spec.Masker().Text(cmp.Or(d.oldLabel, buildFrom(".", d.Old))), d.Record
	comparison.AcceptedFile, comparison.Accept = cmp.Or(d.AcceptedFile, AcceptedName), j.Settings.Line(j.Spec.Masker().Text, []string{"diff", "--accept"}, []string{"out"})
	if d.viewports[0] != "" {
		comparison.Viewports = d.viewports
	}
	if d.Record != "" {
		comparison.Old, comparison.Stale = "", nil
	}
	if slices.ContainsFunc(d.Strings, func(recording Recording) bool { return recording.File == "" }) {
		result.Command = ""
	}
	j.summarizeExplorations(result)
	if j.isAgainstRecording() && j.Settings.Verify.Shard.Count < 2 && comparison.Parted == 0 {
		_ = json.Unmarshal(d.recording.Exploration, &result.Exploration) // The strings may be a spec's.
	}
	if d.Record == "" || d.recording == nil {
		return nil
	}
	if result.Verdict != verifier.Pass {
		return d.recording.Abandon()
	}
	return j.finishRecording(result)
}

func (d *diffing) close() (err error) {
	if d.old != nil {
		err = d.old.closeTargets()
	}
	if d.scratch && d.Record == "" {
		err = cmp.Or(err, os.RemoveAll(d.recording.Folder))
	}
	return err
}
