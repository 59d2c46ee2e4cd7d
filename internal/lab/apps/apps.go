// Package apps serves the lab's apps that run in the browser alone: real ones from npm, and small ones of its own.
package apps

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/internal/lab"
)

//go:embed pages
var pages embed.FS

// App is served with no state, so that clearing the browser resets it.
type App struct {
	Name, path string
	// packages, or a folder of each, are served under their prefixes, and the study's own pages under /pages/.
	packages map[string]string
}

// Real are the apps that others wrote.
var Real = []App{
	{"todomvc", "/npm/", map[string]string{"/npm/": "todomvc@0.1.1/examples/backbone"}},
	{"jsoneditor", "/npm/examples/03_switch_mode.html", map[string]string{"/npm/": "jsoneditor@10.4.3"}},
	{"survey", "/pages/survey/", map[string]string{"/npm/": "survey-js-ui@2.5.38", "/core/": "survey-core@2.5.38"}},
	{"swagger", "/pages/swagger/", map[string]string{"/npm/": "swagger-ui-dist@5.36.0"}},
	{"tiddlywiki", "/npm/output/", map[string]string{"/npm/": "tiddlywiki@5.4.1"}},
}

// Small are few enough controls for a strategy to use them all.
var Small = []App{{Name: "shop", path: "/pages/shop/"}, {Name: "mail", path: "/pages/mail/"}, {Name: "setup", path: "/pages/setup/index.html"}}

// At returns the app with its packages in another version.
func (a App) At(version string) App {
	packages := map[string]string{}
	for prefix, source := range a.packages {
		name, _, _ := strings.Cut(source, "@")
		packages[prefix] = name + "@" + version
	}
	a.packages = packages
	return a
}

// Serve starts a server on loopback, and returns it with the app's address.
func (a App) Serve() (*httptest.Server, string, error) {
	handler, err := a.handler()
	if err != nil {
		return nil, "", err
	}
	server := httptest.NewServer(handler)
	return server, server.URL + a.path, nil
}

func (a App) handler() (http.Handler, error) {
	routes := http.NewServeMux()
	routes.HandleFunc("/pages/", func(response http.ResponseWriter, request *http.Request) {
		// A file server would send index.html on to its folder, and so give one page two addresses.
		if content, err := fs.ReadFile(pages, request.URL.Path[1:]); err == nil && filepath.Ext(request.URL.Path) == ".html" {
			_, _ = response.Write(content) // The browser may have left.
			return
		}
		http.FileServerFS(pages).ServeHTTP(response, request)
	})
	routes.HandleFunc("/api/", func(response http.ResponseWriter, _ *http.Request) {
		response.Header().Set("Content-Type", "application/json")
		_, _ = io.WriteString(response, `{"id": 1, "title": "Emma", "tags": ["classic"]}`) // As above.
	})
	for prefix, source := range a.packages {
		pinned, inner, _ := strings.Cut(source, "/")
		folder, err := lab.Install(pinned)
		if err == nil && a.Name == "tiddlywiki" {
			err = buildWiki(folder)
		}
		if err != nil {
			return nil, err
		}
		routes.Handle(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(filepath.Join(folder, inner)))))
	}
	return routes, nil
}

// buildWiki makes the empty wiki as one page, which keeps its changes in memory.
func buildWiki(folder string) error {
	if _, err := os.Stat(filepath.Join(folder, "output", "index.html")); err == nil {
		return nil
	}
	build := exec.Command("node", "tiddlywiki.js", "editions/empty", "--output", filepath.Join(folder, "output"), "--render", "$:/core/save/all", "index.html", "text/plain")
	build.Dir = folder
	if said, err := build.CombinedOutput(); err != nil {
		return fmt.Errorf("building the wiki: %w\n%s", err, said)
	}
	return nil
}
