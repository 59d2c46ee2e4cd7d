package browser

import (
	"fmt"
	"os"
	"path/filepath"
	"time"

	"github.com/guispec/guispec/internal/child"
)

const profilePrefix = "guispec-profile-"

// NewProfile makes a temporary folder for a browser's profile.
func NewProfile() (string, error) {
	sweepProfiles()
	profile, err := os.MkdirTemp("", fmt.Sprintf("%s%d-", profilePrefix, os.Getpid()))
	if err != nil {
		return "", fmt.Errorf("cannot make a folder for the browser's profile: %w", err)
	}
	return profile, nil
}

// RemoveProfile removes the profile of a browser that was just killed.
func RemoveProfile(profile string) error {
	var err error
	for range 20 {
		// A helper that is still dying may write one more file.
		if err = os.RemoveAll(profile); err == nil {
			return nil
		}
		time.Sleep(25 * time.Millisecond)
	}
	return fmt.Errorf("cannot remove the browser's profile: %w", err)
}

// sweepProfiles removes the profiles of runs that were killed before they could.
func sweepProfiles() {
	folders, _ := filepath.Glob(filepath.Join(os.TempDir(), profilePrefix+"*"))
	for _, folder := range folders {
		var owner int
		info, err := os.Lstat(folder)
		if _, scanned := fmt.Sscanf(filepath.Base(folder), profilePrefix+"%d-", &owner); scanned != nil || err != nil {
			continue
		}
		// The age guards against an owner in another container that shares this folder.
		if !child.IsRunning(owner) && time.Since(info.ModTime()) > 24*time.Hour {
			_ = os.RemoveAll(folder) // Another user's cannot be removed, and need not be.
		}
	}
}
