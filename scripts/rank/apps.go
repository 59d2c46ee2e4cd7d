package main

import (
	"embed"
	"fmt"
	"io"
	"io/fs"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/internal/lab"
)

//go:embed pages
var pages embed.FS

// app is served with no state, so that clearing the browser resets it.
type app struct {
	name, path string
	// packages, or a folder of each, are served under their prefixes, and the study's own pages under /pages/.
	packages map[string]string
}

var realApps = []app{
	{"todomvc", "/npm/", map[string]string{"/npm/": "todomvc@0.1.1/examples/backbone"}},
	{"jsoneditor", "/npm/examples/03_switch_mode.html", map[string]string{"/npm/": "jsoneditor@10.4.3"}},
	{"survey", "/pages/survey/", map[string]string{"/npm/": "survey-js-ui@2.5.38", "/core/": "survey-core@2.5.38"}},
	{"swagger", "/pages/swagger/", map[string]string{"/npm/": "swagger-ui-dist@5.36.0"}},
	{"tiddlywiki", "/npm/output/", map[string]string{"/npm/": "tiddlywiki@5.4.1"}},
}

var smallApps = []app{{name: "shop", path: "/pages/shop/"}, {name: "mail", path: "/pages/mail/"}, {name: "setup", path: "/pages/setup/index.html"}}

func (a app) handler() (http.Handler, error) {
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
		if err == nil && a.name == "tiddlywiki" {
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
