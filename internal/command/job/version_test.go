package job

import (
	"runtime/debug"
	"testing"
)

func TestTheVersionIsGuispecsReleaseOrCommit(t *testing.T) {
	unreleased := debug.Module{Path: "github.com/guispec/guispec", Version: "(devel)"}
	released := debug.Module{Path: unreleased.Path, Version: "v1.2.0"}
	other := debug.Module{Path: "example.com/shop", Version: "v3.0.0"}
	revision := debug.BuildSetting{Key: "vcs.revision", Value: "0123456789abcdef0123456789abcdef01234567"}
	for _, test := range []struct {
		name string
		info *debug.BuildInfo
		want string
	}{
		{"a release", &debug.BuildInfo{Main: released}, "v1.2.0"},
		{"a commit", &debug.BuildInfo{Main: unreleased, Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "false"}}}, "0123456789ab"},
		{"a changed checkout", &debug.BuildInfo{Main: unreleased, Settings: []debug.BuildSetting{revision, {Key: "vcs.modified", Value: "true"}}}, "0123456789ab+dirty"},
		{"a library", &debug.BuildInfo{Main: other, Deps: []*debug.Module{&released}}, "v1.2.0"},
		{"another program's commit", &debug.BuildInfo{Main: other, Deps: []*debug.Module{&unreleased}, Settings: []debug.BuildSetting{revision}}, ""},
		{"a worktree", &debug.BuildInfo{Main: unreleased}, ""},
		{"no record", nil, ""},
	} {
		if got := recordedVersion(test.info); got != test.want {
			t.Errorf("%s: got %q, want %q", test.name, got, test.want)
		}
	}
}
