//go:build realapps

package apk

import (
	"bufio"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"testing"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/internal/lab"
)

func apiDemos(t testing.TB) string {
	folder, err := lab.Install("android-apidemos@5.0.0")
	check(t, err)
	return filepath.Join(folder, "apks", "ApiDemos-debug.apk")
}

func dexdump(t *testing.T, path string) (counted Census) {
	command := exec.Command("dexdump", "-d", path)
	output, err := command.StdoutPipe()
	check(t, err)
	check(t, command.Start())
	invoke := regexp.MustCompile(`^[0-9a-f]{6}: [^|]*\|[0-9a-f]{4,}: invoke-`)
	lines := bufio.NewScanner(output)
	lines.Buffer(nil, 1<<24)
	for lines.Scan() {
		switch line := lines.Text(); {
		case strings.HasPrefix(line, "  Class descriptor  :"):
			counted.Classes++
		case strings.HasPrefix(line, "      insns size    :"):
			counted.Methods++
		case invoke.MatchString(line):
			counted.InvokeSites++
		}
	}
	check(t, lines.Err())
	check(t, command.Wait())
	return counted
}

func TestRealAppsCountAsDexdumpDoes(t *testing.T) {
	for path, activities := range map[string]int{apiDemos(t): 331, plainApp: 4, loggedApp: 4} {
		want := dexdump(t, path)
		want.Activities = activities
		expect(t, path, mustRead(t, path).Census, want)
		t.Logf("%s: %+v", filepath.Base(path), want)
	}
}

func TestRealAppsAreLinked(t *testing.T) {
	app := mustRead(t, apiDemos(t))
	expect(t, "methods", app.Totals[reach.Functions], Total{Own: 3580, Library: 28544})
	graph := app.Graph
	vertices, _ := graph.Size()
	entered, fromControl := make([]bool, vertices), make([]bool, vertices)
	for id := range flow.ID(vertices) {
		for _, next := range graph.Successors(id) {
			entered[next], fromControl[next] = true, fromControl[next] || graph.Vertex(id).Kind == flow.Control
		}
	}
	handlers, linked := 0, 0
	for id := range flow.ID(vertices) {
		vertex := graph.Vertex(id)
		if vertex.Kind == flow.Statement && !entered[id] {
			t.Errorf("nothing leads to %s", vertex.Name)
		}
		if strings.HasSuffix(vertex.Name, " onClick(android.view.View)>") {
			handlers++
			if fromControl[id] {
				linked++
			}
		}
	}
	expect(t, "onClick methods, and those with a control", []int{handlers, linked}, []int{198, 192})
}

func BenchmarkApiDemos(b *testing.B) {
	path := apiDemos(b)
	for b.Loop() {
		mustRead(b, path)
	}
}
