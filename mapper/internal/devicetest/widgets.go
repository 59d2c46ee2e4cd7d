package devicetest

import (
	_ "embed"
	"io"
	"net/http"
	"net/http/httptest"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/guispec/guispec/mapper"
)

//go:embed widgets.txtar
var widgetPages []byte

// ServeWidgets serves the pages of widgets.txtar on loopback until the test ends, and returns the URL of an empty one.
func ServeWidgets(t *testing.T) string {
	const head = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><p id="out">-</p><script>const say = (text) => void (out.textContent = text)</script>`
	files := txtar.Parse(widgetPages).Files
	server := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		page := head
		if index := slices.IndexFunc(files, func(file txtar.File) bool { return "/"+file.Name == request.URL.Path }); index >= 0 {
			page += string(files[index].Data)
		}
		_, _ = io.WriteString(response, page)
	}))
	t.Cleanup(server.Close)
	return server.URL + "/"
}

// RunWidgets takes a browser that is open on ServeWidgets through the steps of each page that is wanted.
func RunWidgets(t *testing.T, device mapper.Device, wanted func(page string) bool) {
	(&driver{T: t}).must(device.Start(t.Context()))
	for _, file := range txtar.Parse(widgetPages).Files {
		page, isSteps := strings.CutSuffix(file.Name, ".steps")
		if !isSteps || !wanted(page) {
			continue
		}
		t.Run(page, func(t *testing.T) {
			d := &driver{T: t, device: device}
			d.observe(mapper.Look{})
			d.do("visit", "", page)
			for line := range strings.Lines(string(file.Data)) {
				d.step(strings.TrimSpace(line))
			}
		})
	}
}

// step carries out a line, whose form widgets.txtar gives.
func (d *driver) step(line string) {
	d.Helper()
	if line == "start" {
		d.must(d.device.Start(d.Context()))
		d.observe(mapper.Look{})
		return
	}
	columns := strings.Split(line, "|")
	words, text, want := strings.Fields(columns[0]), strings.TrimSpace(columns[1]), strings.TrimSpace(columns[2])
	input := mapper.Input{Verb: words[0], Text: text, HasText: text != ""}
	for _, id := range words[1:] {
		input.Targets = append(input.Targets, d.find("id "+strconv.Quote(id)).Node)
	}
	if input.Verb == "upload" {
		input.Text = filepath.Join(d.TempDir(), text)
		d.must(os.WriteFile(input.Text, []byte("content"), 0o666))
	}
	if reason, refused := strings.CutPrefix(want, "!"); refused {
		if _, err := d.device.Perform(d.Context(), input, mapper.Look{Timeout: patience / 25}); err == nil || !strings.Contains(err.Error(), reason) {
			d.Fatalf("%s: got %v", line, err)
		}
		d.observe(mapper.Look{})
		return
	}
	seen, err := d.device.Perform(d.Context(), input, mapper.Look{Timeout: patience})
	if err != nil {
		d.Fatalf("%s: %v", line, err)
	}
	d.take(seen, nil)
	if want != "" && d.find(`id "out"`).Text() != want {
		d.Errorf("%s: the page says %q", line, d.find(`id "out"`).Text())
	}
}
