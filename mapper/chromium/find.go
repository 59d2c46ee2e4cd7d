package chromium

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
)

var (
	headlessShells = []string{"chromium-headless-shell", "chrome-headless-shell", "headless_shell", "headless-shell"}
	fullBrowsers   = []string{"chromium", "chromium-browser", "google-chrome", "google-chrome-stable", "chrome", "microsoft-edge", "msedge"}
)

// findBrowser prefers the headless shell, which starts and draws faster, unless a window is wanted.
func findBrowser(named string, headed bool) (string, error) {
	if named != "" {
		path, err := exec.LookPath(named)
		if err != nil {
			return "", fmt.Errorf("there is no browser at %q; give --browser the name or path of Chromium, Chrome or Edge", named)
		}
		return path, nil
	}
	var candidates []string
	if !headed {
		candidates = headlessShells
	}
	for _, candidate := range append(append(candidates, fullBrowsers...), usualPlaces(runtime.GOOS)...) {
		if path, err := exec.LookPath(candidate); err == nil {
			return path, nil
		}
	}
	return "", errors.New("no browser was found: install Chromium, Chrome or Edge (on Debian: apt-get install chromium-headless-shell), or name one with --browser")
}

func usualPlaces(system string) []string {
	var roots, programs []string
	switch system {
	case "darwin":
		roots = []string{"/Applications", filepath.Join(os.Getenv("HOME"), "Applications")}
		for _, name := range []string{"Chromium", "Google Chrome", "Microsoft Edge"} {
			programs = append(programs, name+".app/Contents/MacOS/"+name)
		}
	case "windows":
		roots = []string{os.Getenv("ProgramFiles"), os.Getenv("ProgramFiles(x86)"), os.Getenv("LocalAppData")}
		programs = []string{"Chromium/Application/chrome.exe", "Google/Chrome/Application/chrome.exe", "Microsoft/Edge/Application/msedge.exe"}
	}
	var places []string
	for _, program := range programs {
		for _, root := range roots {
			if root != "" {
				places = append(places, filepath.Join(root, program))
			}
		}
	}
	return places
}
