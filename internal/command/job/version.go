package job

import (
	"cmp"
	"runtime/debug"
	"slices"
)

// commit is set by `make build` and `make install`, through the linker.
var commit string

// Version names the source that this program was built from: a release or a commit. It is "unknown"
// if the build recorded neither, as a plain `go build` in a git worktree does not.
func Version() string {
	info, _ := debug.ReadBuildInfo()
	return cmp.Or(commit, recordedVersion(info), "unknown")
}

// recordedVersion returns what Go noted of guispec's source, or "". Between releases a module's version ends in its commit.
func recordedVersion(info *debug.BuildInfo) string {
	if info == nil {
		return ""
	}
	const path = "github.com/guispec/guispec"
	for _, module := range append(slices.Clone(info.Deps), &info.Main) {
		if module.Path == path && module.Version != "" && module.Version != "(devel)" {
			return module.Version
		}
	}
	// Where guispec is a library, the commit is that of its user's program.
	if info.Main.Path != path {
		return ""
	}
	var revision, changed string
	for _, setting := range info.Settings {
		switch {
		case setting.Key == "vcs.revision":
			revision = setting.Value[:min(12, len(setting.Value))]
		case setting.Key == "vcs.modified" && setting.Value == "true":
			changed = "+dirty"
		}
	}
	if revision == "" {
		return ""
	}
	return revision + changed
}
