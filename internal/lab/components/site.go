// Package components is one order form in each of four component libraries, and a page of code editors, each with a spec.
// They show whether the plain verbs drive what today's apps are made of.
package components

import (
	"cmp"
	"crypto/sha256"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"

	"github.com/guispec/guispec/internal/lab"
)

// Pages are the names of the pages. Each has a source in pages and a spec in specs.
var Pages = []string{"material", "ant", "radix", "element", "editors"}

const bundler = "esbuild@0.28.2"

var libraries = []string{
	"react@19.3.1", "react-dom@19.3.1", "dayjs@1.11.23",
	"@mui/material@9.6.0", "@mui/x-data-grid@9.19.0", "@mui/x-date-pickers@9.19.0", "@emotion/react@11.14.0", "@emotion/styled@11.14.1",
	"antd@6.7.5",
	"radix-ui@1.10.1", "cmdk@1.1.1", "react-day-picker@10.0.2", "@tanstack/react-table@9.3.1",
	"vue@3.5.48", "element-plus@2.14.9",
	"monaco-editor@0.58.0", "codemirror@6.0.2", "@codemirror/lang-python@6.2.1",
}

const document = `<!doctype html><html lang="en"><meta charset="utf-8"><title>Order</title><link rel="icon" href="data:,">
<link rel="stylesheet" href="%[1]s.css"><div id="root"></div><script type="module" src="%[1]s.js"></script>`

// Site serves the pages on loopback. Each is at /NAME.html.
type Site struct {
	*httptest.Server
	// folder is this package's.
	folder string
}

// Serve fetches the libraries and bundles the pages, unless .cache has them, and serves them.
func Serve() (*Site, error) {
	esbuild, err := lab.Install(bundler, libraries...)
	if err != nil {
		return nil, err
	}
	listed, err := exec.Command("go", "list", "-f", "{{.Dir}}", "github.com/guispec/guispec/internal/lab/components").Output()
	if err != nil {
		return nil, fmt.Errorf("finding the pages' sources: %w", err)
	}
	folder := strings.TrimSpace(string(listed))
	built, err := build(filepath.Join(folder, "pages"), filepath.Dir(esbuild))
	if err != nil {
		return nil, err
	}
	return &Site{httptest.NewServer(http.FileServer(http.Dir(built))), folder}, nil
}

// build returns the folder of the bundles, which is named after the content of their sources.
func build(sources, modules string) (string, error) {
	files, err := os.ReadDir(sources)
	if err != nil {
		return "", err
	}
	sum := sha256.New()
	for _, file := range files {
		content, err := os.ReadFile(filepath.Join(sources, file.Name()))
		if err != nil {
			return "", err
		}
		sum.Write(content)
	}
	built := filepath.Join(filepath.Dir(modules), fmt.Sprintf("built-%.6x", sum.Sum(nil)))
	if _, err := os.Stat(built); err == nil {
		return built, nil
	}
	unfinished, err := os.MkdirTemp(filepath.Dir(modules), "unfinished")
	if err != nil {
		return "", err
	}
	defer os.RemoveAll(unfinished)
	if err := bundle(sources, modules, unfinished); err != nil {
		return "", err
	}
	return built, os.Rename(unfinished, built)
}

func bundle(sources, modules, out string) (err error) {
	fmt.Fprintln(os.Stderr, "bundling the component pages")
	command := exec.Command("node", filepath.Join(modules, "esbuild", "bin", "esbuild"), "editor.worker=monaco-editor/editor/editor.worker.js",
		"--bundle", "--minify", "--splitting", "--format=esm", "--jsx=automatic", "--loader:.ttf=file", "--outdir="+out, `--define:process.env.NODE_ENV="production"`)
	command.Dir, command.Env = sources, append(os.Environ(), "NODE_PATH="+modules)
	for _, page := range Pages {
		command.Args = append(command.Args, page+"=./"+page)
		err = cmp.Or(err, os.WriteFile(filepath.Join(out, page+".html"), fmt.Appendf(nil, document, page), 0o666))
	}
	if err != nil {
		return err
	}
	if said, err := command.CombinedOutput(); err != nil {
		return fmt.Errorf("esbuild: %w\n%s", err, said)
	}
	return nil
}

// Address returns a page's URL.
func (s *Site) Address(page string) string { return s.URL + "/" + page + ".html" }

// Spec returns the path of a page's spec.
func (s *Site) Spec(page string) string { return filepath.Join(s.folder, "specs", page+".spec") }
