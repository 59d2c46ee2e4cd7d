//go:build realapps

package chromium

import (
	"math/rand/v2"
	"net/http"
	"os/exec"
	"path/filepath"
	"slices"
	"testing"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

const swaggerPage = `<link rel="stylesheet" href="swagger-ui-dist/swagger-ui.css"><div id="ui"></div><script src="swagger-ui-dist/swagger-ui-bundle.js"></script><script>
	const note = { type: "object", properties: { id: { type: "integer" }, text: { type: "string" } } };
	const responses = { 200: { description: "Fine", content: { "application/json": { schema: note } } } };
	SwaggerUIBundle({ dom_id: "#ui", docExpansion: "full", validatorUrl: null, spec: { openapi: "3.0.0", info: { title: "Notes", version: "1" }, components: { schemas: { note } },
		paths: { "/notes": { get: { summary: "List", parameters: [{ name: "q", in: "query", schema: { type: "string" } }], responses }, post: { summary: "Add", responses } } } } })</script>`

const surveyPage = `<link rel="stylesheet" href="survey-core/survey-core.min.css"><div id="survey"></div>
	<script src="survey-core/survey.core.min.js"></script><script src="survey-js-ui/survey-js-ui.min.js"></script><script>
	const choices = ["Red", "Green"];
	new Survey.Model({ title: "Survey", elements: [{ type: "text", name: "Name", isRequired: true }, { type: "radiogroup", name: "Colour", choices }, { type: "checkbox", name: "Likes", choices },
		{ type: "dropdown", name: "Pick", choices }, { type: "rating", name: "Stars" }, { type: "boolean", name: "Agree" }, { type: "matrix", name: "Grid", columns: choices, rows: ["A", "B"] }] })
		.render(document.getElementById("survey"))</script>`

// TestRealApps clicks about in apps from npm. Their trees must equal a full walk after every step, and agree with Chromium's.
func TestRealApps(t *testing.T) {
	routes := http.NewServeMux()
	folders := map[string]string{}
	for _, pinned := range []string{"todomvc@0.1.1", "jsoneditor@10.4.3", "swagger-ui-dist@5.36.0", "survey-core@2.5.38", "survey-js-ui@2.5.38", "tiddlywiki@5.4.1"} {
		folder, err := lab.Install(pinned)
		if err != nil {
			t.Fatal(err)
		}
		prefix := "/" + filepath.Base(folder) + "/"
		routes.Handle(prefix, http.StripPrefix(prefix, http.FileServer(http.Dir(folder))))
		folders[filepath.Base(folder)] = folder
	}
	wiki := t.TempDir()
	build := exec.Command("node", "tiddlywiki.js", "editions/empty", "--output", wiki, "--build", "index")
	build.Dir = folders["tiddlywiki"]
	if build.Run() != nil {
		t.Fatal("cannot build the wiki")
	}
	routes.Handle("/wiki/", http.StripPrefix("/wiki/", http.FileServer(http.Dir(wiki))))
	routes.Handle("/swagger", pageHandler(swaggerPage))
	routes.Handle("/survey", pageHandler(surveyPage))
	url := serve(t, routes)

	for _, path := range []string{"todomvc/examples/react/", "todomvc/examples/emberjs/", "jsoneditor/examples/03_switch_mode.html", "swagger", "survey", "wiki/"} {
		t.Run(path, func(t *testing.T) {
			s := start(t, mapper.Options{App: url + "/" + path, Origins: []string{url}, Flags: []string{lab.LoopbackOnly}})
			if len(s.all(`id "new-todo"`)) > 0 {
				s.do("fill", `id "new-todo"`, "milk\n")
			}
			s.wantChromiumsNames(15)
			numbers := rand.New(rand.NewPCG(1, 1))
			for range 25 {
				controls := slices.DeleteFunc(s.Tree.Widgets(), func(widget snapshot.Widget) bool { return !widget.IsControl() || widget.Role == "link" })
				control := controls[numbers.IntN(len(controls))]
				seen, err := s.Perform(t.Context(), mapper.Input{Verb: "click", Targets: []*snapshot.Node{control.Node}}, usual)
				s.Observation = seen
				if err != nil {
					s.look(usual)
				}
				if s.Tree.Dialog != "" {
					s.do("dismiss", "", "")
				}
				// With the clock run down, nothing changes by itself between the two reads.
				if s.Observation, err = s.Perform(t.Context(), mapper.Input{Verb: "wait", Duration: 5 * usual.Timeout}, usual); err != nil {
					t.Fatal(err)
				}
				s.wantSameAsFullWalk("a click on " + control.String())
			}
			s.wantChromiumsNames(10)
		})
	}
}
