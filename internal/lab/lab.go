// Package lab is what the measuring scripts and the tests on real apps share: npm packages, a server for them, and medians.
package lab

import (
	"context"
	"errors"
	"fmt"
	"hash/crc32"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"slices"
	"strings"
)

// Install returns the folder of an npm package given as name@version, and fetches it into .cache if it is not there.
// Those that are pinned beside it go into the same node_modules.
func Install(pinned string, beside ...string) (string, error) {
	module, err := exec.Command("go", "env", "GOMOD").Output()
	if err != nil {
		return "", err
	}
	if path := strings.TrimSpace(string(module)); path == "" || path == os.DevNull {
		return "", errors.New("run this inside the guispec checkout, whose .cache folder holds the apps")
	}
	cache := filepath.Join(filepath.Dir(string(module)), ".cache", "npm", strings.NewReplacer("/", "-", "@", "-").Replace(strings.TrimPrefix(pinned, "@")))
	if len(beside) > 0 {
		cache += fmt.Sprintf("-%08x", crc32.ChecksumIEEE([]byte(strings.Join(beside, " "))))
	}
	folder := filepath.Join(cache, "node_modules", pinned[:strings.LastIndex(pinned, "@")])
	if _, err := os.Stat(filepath.Join(cache, "package-lock.json")); err == nil {
		return folder, nil
	}
	fmt.Fprintln(os.Stderr, "fetching", pinned)
	if err := os.MkdirAll(cache, 0o777); err != nil {
		return "", err
	}
	arguments := []string{"install", "--prefix", cache, "--ignore-scripts", "--no-audit", "--no-fund", pinned}
	said, err := exec.Command("npm", append(arguments, beside...)...).CombinedOutput()
	if err != nil {
		return "", fmt.Errorf("npm install %s: %w\n%s", pinned, err, said)
	}
	return folder, nil
}

// TodoMVC serves the real builds on loopback. Each is at /examples/NAME/.
func TodoMVC() (*httptest.Server, error) {
	folder, err := Install("todomvc@0.1.1")
	if err != nil {
		return nil, err
	}
	return httptest.NewServer(http.FileServer(http.Dir(folder))), nil
}

// LoopbackOnly is the browser flag that keeps a real app's outbound links from going anywhere.
const LoopbackOnly = "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1"

// Median returns the middle value, or the mean of the two in the middle. It is 0 for no values.
func Median(values []float64) float64 {
	if len(values) == 0 {
		return 0
	}
	sorted := slices.Sorted(slices.Values(values))
	return (sorted[(len(sorted)-1)/2] + sorted[len(sorted)/2]) / 2
}

// Main runs a script, and ends the program with its error.
func Main(script func() error) {
	if err := script(); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

// Interruptible makes a script of one that ends by itself at Ctrl-C.
func Interruptible(script func(context.Context) error) func() error {
	return func() error {
		ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
		defer stop()
		return script(ctx)
	}
}
