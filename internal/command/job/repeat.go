package job

import (
	"path/filepath"
	"strconv"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/output"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/command/target"
	"github.com/guispec/guispec/spec"
)

// replayWords starts the command that replays a string against the same app, and returns the flags that it keeps.
func (j *Job) replayWords() (words []string, groups [][]string) {
	if j.diff != nil {
		return j.diffWords(), [][]string{settings.DeviceFlags}
	}
	words, groups = []string{"replay"}, [][]string{settings.SensorFlags, settings.DeviceFlags}
	if j.run.Spec != "" {
		words = append(words, j.run.Spec)
	}
	// Raw events name their app.
	if !j.run.Raw {
		groups = append(groups, []string{"app"})
	}
	return words, groups
}

// repeatFile gives the command that replays a file from the working folder.
func (j *Job) repeatFile(file string) string {
	words, groups := j.replayWords()
	if !j.isAgainstRecording() {
		words = append(words, file)
	}
	return settings.Sparing(j.Settings.Line(j.Spec.Masker().Text, words, groups...), j.Settings.Out)
}

// repeatEvents gives the command that replays a string with no file, or "" if that would be too long for a shell.
func (j *Job) repeatEvents(recorded gen.Case) string {
	const mostBytes = 8000
	var lines []string
	if j.run.Raw && j.diff == nil {
		lines = append(lines, "app "+strconv.Quote(j.appFor(".")))
	}
	mayJoin := false
	for _, entry := range recorded.Entries {
		text := entry.String()
		isAction := entry.Kind == spec.ActionEvent
		if mayJoin && isAction {
			lines[len(lines)-1] += " " + text
		} else {
			lines = append(lines, text)
		}
		mayJoin = isAction
	}
	if len(recorded.Entries) == 0 {
		lines = append(lines, `case "launch"`)
	}
	if j.isAgainstRecording() {
		lines = nil
	}
	words, groups := j.replayWords()
	masker, maskEvents, isEvents := j.Spec.Masker(), j.Spec.EventsMask(), map[string]bool{}
	for _, line := range lines {
		words, isEvents[line] = append(words, "--events", line), true
	}
	mask := func(word string) string {
		if isEvents[word] {
			return maskEvents(word)
		}
		return masker.Text(word)
	}
	if command := j.Settings.Command(mask, words, groups...); len(command) <= mostBytes {
		return command
	}
	return ""
}

// diffWords starts a command that compares the same builds in the same way.
func (j *Job) diffWords() []string {
	d := j.diff
	words := []string{"diff", buildFrom(".", d.Old), buildFrom(".", d.New)}
	if d.Record != "" {
		words = []string{"diff", words[2], "--record", d.Record}
	}
	for _, flag := range [][2]string{{"--spec", d.SpecPath}, {"--accepted", d.AcceptedFile}} {
		if flag[1] != "" {
			words = append(words, flag[:]...)
		}
	}
	if !d.Looks {
		words = append(words, "--looks=false")
	}
	return words
}

func (j *Job) wholeDiffWords() []string {
	words := j.diffWords()
	for _, recording := range j.diff.Strings {
		if recording.File == "" {
			return words[:1]
		}
		words = append(words, recording.File)
	}
	if j.diff.Explores && len(j.Spec.Actions) > 0 {
		words = append(words, "--explore")
	}
	if j.run.Strategy != "" {
		words = append(words, "--seed", strconv.FormatUint(j.Settings.Search.Seed, 10))
	}
	return words
}

// buildsFor names the two builds as a file in the folder must.
func (j *Job) buildsFor(folder string) [2]string {
	mask := j.Spec.Masker().Text
	return [2]string{mask(buildFrom(folder, j.diff.Old)), mask(buildFrom(folder, j.diff.New))}
}

// buildFrom is appFrom for a build. That may be gone by now, and an absolute path may be one on the spec's server.
func buildFrom(folder, build string) string {
	switch path := backend.PathOf(build); {
	case !target.IsLocal(build):
		return appFrom(folder, build)
	case path == "" || filepath.IsAbs(path) || path[0] == '/':
		return build
	default:
		return output.Relative(folder, path) + build[len(path):]
	}
}
