package apk

import (
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/gen/flow"
	"github.com/guispec/guispec/internal/explore/reach"
)

// The apps are built by testdata/build.
const (
	plainApp  = "testdata/notes.apk"
	loggedApp = "testdata/notes-logged.apk"
	rules     = "<com.example.notes.Rules: int to(int,com.example.notes.Store)>"
)

func mustRead(t testing.TB, path string) *App {
	t.Helper()
	app, err := Read(path)
	if err != nil {
		t.Fatal(err)
	}
	return app
}

func expect[T any](t *testing.T, what string, got, want T) {
	t.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		t.Errorf("%s (-want +got):\n%s", what, difference)
	}
}

// short returns a vertex's label, or its name, without packages and marks.
func short(graph *flow.Graph, id flow.ID) string {
	vertex := graph.Vertex(id)
	if vertex.Label != "" {
		vertex.Name = vertex.Label
	}
	return strings.NewReplacer("com.example.notes.", "", "android.view.", "", "android.widget.", "", "android.os.", "", "android.content.", "",
		"<", "", ">", "", ": void ", ".", ": boolean ", ".").Replace(vertex.Name)
}

// edges returns the successors of the vertices that a test accepts.
func edges(graph *flow.Graph, accept func(flow.Vertex) bool) map[string]string {
	found := map[string]string{}
	vertices, _ := graph.Size()
	for id := range flow.ID(vertices) {
		if accept(graph.Vertex(id)) {
			var next []string
			for _, to := range graph.Successors(id) {
				next = append(next, short(graph, to))
			}
			slices.Sort(next)
			found[short(graph, id)] = strings.Join(next, "; ")
		}
	}
	return found
}

func vertexNamed(t *testing.T, graph *flow.Graph, name string) flow.Vertex {
	t.Helper()
	id, found := graph.Find(name)
	if !found {
		t.Fatalf("there is no vertex %s", name)
	}
	return graph.Vertex(id)
}

func TestControlsLeadToTheirListeners(t *testing.T) {
	for _, path := range []string{plainApp, loggedApp} {
		got := edges(mustRead(t, path).Graph, func(v flow.Vertex) bool { return v.Kind == flow.Control })
		expect(t, path, got, map[string]string{
			"id/add":         "Main$1.onClick(View)",
			"id/clear":       "Main.onClick(View)",
			"id/sort":        "Main$$ExternalSyntheticLambda0.onClick(View)",
			"id/done":        "Toggle.onCheckedChanged(CompoundButton,boolean)",
			"id/star":        "Toggle.onLongClick(View)",
			"id/list":        "Toggle.onLongClick(View)",
			"id/first":       "Main.onClick(View)",
			"id/second":      "Main.onClick(View)",
			"id/bound":       "Main.onClick(View)",
			"id/help":        "Base.help(View)",
			"id/renamed":     "Main.about(View)",
			"layout/main#11": "Main.about(View)",
			"id/export":      "Main.export(MenuItem)",
			"id/settings":    "Main.onOptionsItemSelected(MenuItem)",
			"id/shared":      "",
			"id/wide":        "",
		})
	}
}

func TestAControlHasAScreenOnlyIfItIsOnOne(t *testing.T) {
	graph := mustRead(t, plainApp).Graph
	for name, want := range map[string]string{"id/help": "com.example.notes.Main", "id/wide": "com.example.notes.Editor", "id/shared": ""} {
		expect(t, name, vertexNamed(t, graph, name).Screen, want)
	}
}

func TestKindsOfMethod(t *testing.T) {
	graph := mustRead(t, plainApp).Graph
	for name, want := range map[string]flow.Kind{
		"Main: void onCreate(android.os.Bundle)":                  flow.Lifecycle,
		"Base: void onResume()":                                   flow.Lifecycle,
		"Disk: void onStart()":                                    flow.Method,
		"Main: void onClick(android.view.View)":                   flow.Listener,
		"Main: void onClick(android.content.DialogInterface,int)": flow.Method,
	} {
		expect(t, name, vertexNamed(t, graph, "<com.example.notes."+name+">").Kind, want)
	}
}

func TestStatementsFollowBranchesSwitchesHandlersAndCalls(t *testing.T) {
	for _, path := range []string{plainApp, loggedApp} {
		graph := mustRead(t, path).Graph
		var got []string
		vertices, _ := graph.Size()
		for id := range flow.ID(vertices) {
			if name := graph.Vertex(id).Name; strings.HasPrefix(name, rules) {
				for from, to := range edges(graph, func(v flow.Vertex) bool { return v.Name == name }) {
					got = append(got, from+" > "+to)
				}
			}
		}
		expect(t, path, got, []string{
			"Rules: int to(int,Store) > if",
			"if > return; switch",
			"switch > invoke-virtual Store.save(); return; switch",
			"switch > compute; invoke-virtual Store.save()",
			"compute > goto",
			"goto > compute",
			"invoke-virtual Store.save() > Cloud.save(); Disk.save(); const 0x7; move-exception; return",
			"const 0x7 > return",
			"return > ",
			"move-exception > throw",
			"throw > ",
		})
	}
}

func TestCallsWithOneCallee(t *testing.T) {
	got := edges(mustRead(t, plainApp).Graph, func(v flow.Vertex) bool {
		return strings.HasPrefix(v.Label, "invoke-super") || strings.Contains(v.Label, "lambda$")
	})
	expect(t, "calls", got, map[string]string{
		"invoke-super Disk.save()":               "Disk.save(); return",
		"invoke-static Main.lambda$onCreate$0()": "Main.lambda$onCreate$0(); return",
	})
}

func TestStartingAnActivityLeadsToItsLifecycle(t *testing.T) {
	expect(t, "statements", edges(mustRead(t, plainApp).Graph, func(v flow.Vertex) bool { return v.OpensScreen }), map[string]string{
		"invoke-virtual Context.startActivity(Intent)": "Base.onResume(); Editor.onCreate(Bundle); return",
		"invoke-virtual Main.startActivity(Intent)":    "About.onStart(); invoke-virtual Main.startActivityLater()",
	})
}

func TestStringsAreModifiedUTF8(t *testing.T) {
	got := vertexNamed(t, mustRead(t, plainApp).Graph, "<com.example.notes.Rules: void greet()>@0000").Label
	expect(t, "label", got, `const-string "\x00é😀"`)
}

func TestLibrariesAndProbesAreLeftOut(t *testing.T) {
	plain, logged := mustRead(t, plainApp).Graph, mustRead(t, loggedApp).Graph
	foreign := func(v flow.Vertex) bool {
		return v.Kind != flow.Control && !strings.HasPrefix(v.Name, "<com.example.notes.") || strings.Contains(v.Label, logClass)
	}
	expect(t, "foreign vertices", edges(logged, foreign), map[string]string{})
	var got, want [2]int
	got[0], got[1] = logged.Size()
	want[0], want[1] = plain.Size()
	expect(t, "size", got, want)
}

func TestTotals(t *testing.T) {
	plain, logged := mustRead(t, plainApp), mustRead(t, loggedApp)
	expect(t, "package", plain.Package, "com.example.notes")
	expect(t, "census", plain.Census, Census{Activities: 4, Classes: 12, Methods: 25, InvokeSites: 29})
	expect(t, "plain", plain.Totals, map[reach.Measure]Total{
		reach.Screens: {3, 1}, reach.Services: {1, 0}, reach.Receivers: {1, 0}, reach.Providers: {0, 1}, reach.Classes: {11, 1}, reach.Functions: {24, 1},
	})
	expect(t, "logged", logged.Totals, map[reach.Measure]Total{reach.Screens: {2, 0}, reach.Functions: {2, 1}, reach.Statements: {9, 0}})
	expect(t, "instrumented", []bool{plain.Instrumented, logged.Instrumented}, []bool{false, true})
	expect(t, "tag", logged.Tag, reach.AndroLogTag)
}

func TestVisit(t *testing.T) {
	quoted := strings.Replace(rules, " to(", " 'to'(", 1)
	all := "if, switch, switch, compute, goto, invoke-virtual Store.save(), const 0x7, return, move-exception, throw"
	fromJSON := func(app *App, measure reach.Measure, item string) (flow.ID, bool) {
		return Visit(app.Graph, measure, item)
	}
	for _, test := range []struct {
		path  string
		visit func(*App, reach.Measure, string) (flow.ID, bool)
		line  string
		want  string
	}{
		{plainApp, (*App).Visit, "METHOD=" + quoted, all},
		{loggedApp, (*App).Visit, "METHOD=" + quoted, ""},
		{loggedApp, (*App).Visit, "STATEMENT=" + quoted + "|if i0 < 0 goto return i0|3", "if"},
		{loggedApp, (*App).Visit, "STATEMENT=" + quoted + "|i0 = i0 | 1|6", "compute"},
		{loggedApp, (*App).Visit, "STATEMENT=" + quoted + "|i0 = 7|9", "invoke-virtual Store.save(), const 0x7, return"},
		{loggedApp, (*App).Visit, "STATEMENT=" + quoted + "|throw r1|12", "move-exception, throw"},
		{loggedApp, (*App).Visit, "STATEMENT=" + quoted + "|a line that logcat cut sho", ""},
		{plainApp, fromJSON, "METHOD=" + quoted, all},
		{plainApp, fromJSON, "STATEMENT=" + quoted + "|throw|12", "throw"},
	} {
		app := mustRead(t, test.path)
		measure, item, _ := reach.ParseAndroLog(test.line)
		method, found := test.visit(app, measure, item)
		if !found || app.Graph.Vertex(method).Name != rules || !app.Graph.Visited(method) {
			t.Fatalf("%s did not visit and return its method", test.line)
		}
		var got []string
		vertices, _ := app.Graph.Size()
		for id := range flow.ID(vertices) {
			if id != method && app.Graph.Visited(id) {
				got = append(got, short(app.Graph, id))
			}
		}
		expect(t, test.line, strings.Join(got, ", "), test.want)
	}
}

func TestVisitPassesOverWhatIsNoMethodOfTheGraph(t *testing.T) {
	app := mustRead(t, loggedApp)
	for _, line := range []string{"METHOD=<androidx.library.a: android.view.View b(android.view.View,int)>", "CLASS=" + rules} {
		measure, item, _ := reach.ParseAndroLog(line)
		if _, found := app.Visit(measure, item); found {
			t.Errorf("%s visited a method", line)
		}
	}
}
