package job

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"

	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/tape"
)

// shapingFlags change what an app shows, so a recording holds them for the run that reads it.
var shapingFlags = []string{"device", "locale", "timezone"}

func (d *diffing) openRecording(flags *settings.Settings) (err error) {
	if d.recording, err = tape.Open(d.Old); err != nil {
		return verifier.Wrong(err)
	}
	if d.Strings != nil {
		return verifier.Wrongf("%s is a recording, and has only its own strings; compare with the running build to try others", d.Old)
	}
	for _, name := range shapingFlags {
		recorded := d.recording.Flags[name]
		if given := flags.All(name); given != nil && given[len(given)-1] != recorded {
			return verifier.Wrongf("%s was recorded with --%s %q, so the new build must have the same", d.Old, name, recorded)
		} else if given == nil && recorded != "" {
			err = cmp.Or(err, verifier.Wrong(flags.Add().Set(name, recorded)))
		}
	}
	var recorded []string
	for _, entry := range d.recording.Strings {
		if !slices.Contains(recorded, entry.Viewport) {
			recorded = append(recorded, entry.Viewport)
		}
	}
	if index := slices.IndexFunc(d.viewports, func(viewport string) bool { return !slices.Contains(recorded, viewport) }); index >= 0 {
		return verifier.Wrongf("%s was not recorded at --viewport %s; leave the flag out to compare all that it has", d.Old, d.viewports[index])
	}
	if d.viewports == nil {
		d.viewports = recorded
	}
	if path := filepath.Join(d.Old, d.recording.Spec); d.recording.Spec != "" && d.SpecPath == "" && !isSpec(d.New) {
		if d.SpecPath = path; isMissing(path) {
			return verifier.Wrongf("%s was recorded under the spec %s, which is not there; name it with --spec", d.Old, path)
		}
	}
	d.oldLabel = fmt.Sprintf("%s, as recorded in %s", d.recording.App, d.Old)
	return err
}

func (j *Job) isAgainstRecording() bool {
	return j.diff != nil && j.diff.recording != nil && !j.diff.scratch && j.diff.Record == ""
}

func (j *Job) finishRecording(result *verifier.Result) error {
	recording := j.diff.recording
	if own := result.Exploration; own != nil {
		recording.Exploration, _ = json.Marshal(verifier.Exploration{Hits: own.Hits, Coverage: own.Coverage}) // It holds only names and counts.
	}
	recording.App, recording.Device, recording.Looks, recording.Flags = j.run.App, j.run.Device, j.diff.Looks, map[string]string{}
	if j.run.Spec != "" {
		recording.Spec = output.Relative(recording.Folder, j.run.Spec)
	}
	for _, name := range shapingFlags {
		if given := j.flags.All(name); given != nil {
			recording.Flags[name] = given[len(given)-1]
		}
	}
	return recording.Finish(func(path string, content []byte) error { return output.WriteFile(path, output.Text(string(content))) })
}

// recordOld serves builds that cannot run at once: it runs the old one first, and has the new one compared with what that showed.
func (j *Job) recordOld(ctx context.Context) error {
	d, old := j.diff, j.diff.old
	folder, err := os.MkdirTemp("", "guispec-recording-")
	if err != nil {
		return err
	}
	first := *d
	first.Record, first.Old, first.old, first.scratch = folder, "", nil, true
	d.old, d.scratch, d.recording = nil, true, &tape.Recording{Folder: folder}
	old.diff, old.Progress, old.Settings.Strategy, old.Settings.Verify = &first, j.Progress, j.Settings.Strategy, j.Settings.Verify
	if err = old.Open(ctx, nil); err == nil {
		err = old.compareAll(ctx)
	}
	result, err := old.Close(ctx, err)
	if err == nil {
		err = old.finishRecording(result)
	}
	if refused, isRefused := errors.AsType[spec.Problems](err); isRefused {
		refused[0].Message += "; the builds take turns, so a string must name the old one's widgets"
	}
	if err != nil {
		return fmt.Errorf("the old build: %w", err)
	}
	for _, warning := range result.Warnings {
		d.warnings = append(d.warnings, warning.Message)
	}
	d.warnings = append(d.warnings, "the builds ran one after the other, since they share a reset, a port, a browser or a phone; so no string is shrunk, and only the old build's widgets are used")
	d.recording, d.explorations, d.oldLabel, d.Explores = first.recording, first.explorations, result.App, false
	return nil
}
