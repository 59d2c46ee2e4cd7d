package verifier_test

import (
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/net/websocket"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/chromium"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

const pageHead = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script src="/_shared.js"></script>`

// servePages unpacks the pages into a folder, and serves it along with the endpoints that they call.
func servePages(t *testing.T) (folder, url string, names []string) {
	archive, err := txtar.ParseFile("testdata/pages.txtar")
	if err != nil {
		t.Fatal(err)
	}
	folder = t.TempDir()
	for _, file := range archive.Files {
		if name, isPage := strings.CutSuffix(file.Name, ".html"); isPage {
			file.Data = append([]byte(pageHead), file.Data...)
			if name[0] != '_' {
				names = append(names, name)
			}
		}
		if err := os.WriteFile(filepath.Join(folder, file.Name), file.Data, 0o666); err != nil {
			t.Fatal(err)
		}
	}
	routes := http.NewServeMux()
	routes.Handle("/", http.FileServer(http.Dir(folder)))
	routes.HandleFunc("/slow", func(response http.ResponseWriter, request *http.Request) {
		delay, _ := strconv.Atoi(request.FormValue("ms"))
		select {
		case <-time.After(time.Duration(delay) * time.Millisecond):
		case <-request.Context().Done():
		}
		response.Header().Set("Content-Type", "text/javascript")
	})
	routes.HandleFunc("/redirect", func(response http.ResponseWriter, request *http.Request) {
		http.Redirect(response, request, request.FormValue("to"), http.StatusFound)
	})
	routes.HandleFunc("/download", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Disposition", "attachment; filename=a.txt")
		_, _ = io.WriteString(response, "content")
	})
	routes.Handle("/echo", websocket.Handler(func(socket *websocket.Conn) {
		for message := ""; websocket.Message.Receive(socket, &message) == nil; {
			time.Sleep(40 * time.Millisecond)
			_ = websocket.Message.Send(socket, message)
		}
	}))
	server := httptest.NewServer(routes)
	t.Cleanup(server.Close)
	return folder, server.URL, names
}

// inBrowser runs work on a page, and returns the result.
func inBrowser(t *testing.T, loaded *spec.Spec, browser mapper.Options, options verifier.Options, work func(*verifier.Verifier) error) (*verifier.Result, error) {
	t.Helper()
	device, err := chromium.Open(t.Context(), browser)
	if err != nil {
		t.Fatal(err)
	}
	defer func() {
		if err := device.Close(); err != nil {
			t.Error(err)
		}
	}()
	v, err := verifier.New(loaded, device, options)
	if err != nil {
		t.Fatal(err)
	}
	return v.Finish(work(v))
}

// everyAction runs strings until each of the spec's actions has run.
func everyAction(t *testing.T, loaded *spec.Spec) func(*verifier.Verifier) error {
	return func(v *verifier.Verifier) error {
		strategy, err := gen.New("guided", loaded, gen.Options{Seed: 1, Length: 1 + 2*len(loaded.Actions)})
		if err != nil {
			return err
		}
		return v.Search(t.Context(), strategy, 1, verifier.Limits{Cases: 2})
	}
}

func TestHardPages(t *testing.T) {
	t.Parallel()
	folder, url, names := servePages(t)
	for _, name := range names {
		path := filepath.Join(folder, name+".spec")
		if _, err := os.Stat(path); err != nil {
			path = filepath.Join(folder, "tally.spec")
		}
		loaded, err := spec.Load(path)
		if err != nil {
			t.Fatal(err)
		}
		variants := [][]string{nil}
		if strings.Contains(name, "frame") {
			// A browser that guispec only attaches to gives such frames processes of their own.
			variants = append(variants, []string{"--site-per-process"})
		}
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			for _, flags := range variants {
				browser := mapper.Options{App: url + "/" + name + ".html", Flags: flags}
				healthy, err := inBrowser(t, loaded, browser, verifier.Options{NoShrink: true, Strict: true}, everyAction(t, loaded))
				if err != nil || healthy.Verdict != verifier.Pass || healthy.Warnings != nil {
					t.Errorf("healthy with %q: %s, %v, %v, %v, %s", flags, healthy.Verdict, err, healthy.Warnings, healthy.Untested, describe(healthy))
				}
			}
			browser := mapper.Options{App: url + "/" + name + ".html?fault"}
			faulty, err := inBrowser(t, loaded, browser, verifier.Options{NoShrink: true, Timeout: 400 * time.Millisecond}, everyAction(t, loaded))
			if err != nil || len(faulty.Failures) != 1 {
				t.Errorf("faulty: %s, %v, %v", faulty.Verdict, err, faulty.Warnings)
			}
			t.Log(describe(faulty))
		})
	}
}

func describe(result *verifier.Result) string {
	var lines []string
	for _, failure := range result.Failures {
		lines = append(lines, strings.Join(failure.Events, " ")+": "+failure.Checks[0].Message)
	}
	return strings.Join(lines, "\n")
}
