package chromium

import (
	"os"
	"slices"
	"strconv"
	"testing"

	"github.com/chromedp/cdproto/accessibility"
	"github.com/chromedp/cdproto/cdp"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/mapper/internal/web"
	"github.com/guispec/guispec/snapshot"
)

// wantChromiumsNames compares each visible widget of the main frame with Chromium's own accessibility tree.
// It leaves out those that Chromium ignores, or gives a role that ARIA lacks.
func (s *session) wantChromiumsNames(atLeast int) {
	s.t.Helper()
	defer s.Lock()()
	ctx, page := s.t.Context(), tabOf(s.Page())
	type value struct{ Value any }
	var reference struct {
		Nodes []struct {
			Ignored          bool
			Role, Name       value
			BackendDOMNodeID cdp.BackendNodeID
		}
	}
	if err := page.Await(ctx, send(page.endpoint, accessibility.GetFullAXTree, accessibility.GetFullAXTreeParams{}), &reference); err != nil {
		s.t.Fatal(err)
	}
	ours := map[int32]snapshot.Widget{}
	for _, widget := range s.Tree.Widgets() {
		if document, id := web.SplitHandle(widget.Node); document == page.main().Number {
			ours[id] = widget
		}
	}
	compared := 0
	for _, node := range reference.Nodes {
		word, _ := node.Role.Value.(string)
		role, isARIA := snapshot.Role(word)
		if node.Ignored || !isARIA {
			continue
		}
		id, err := s.idOf(ctx, page.main(), node.BackendDOMNodeID)
		if err != nil {
			s.t.Fatal(err)
		}
		widget, found := ours[id]
		if !found || slices.Contains([]string{"html", "body"}, widget.Tag) {
			continue
		}
		compared++
		if name, _ := node.Name.Value.(string); widget.Role != role || widget.Name != snapshot.Collapse(name) {
			s.t.Errorf("<%s> %v is %s %q, and %s %q in Chromium", widget.Tag, widget.Attributes, widget.Role, widget.Name, role, name)
		}
	}
	s.t.Log("compared " + strconv.Itoa(compared))
	if compared < atLeast {
		s.t.Errorf("only %d widgets were compared", compared)
	}
}

func TestRolesAndNamesAgreeWithChromium(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("testdata/names.html")
	if err != nil {
		t.Fatal(err)
	}
	start(t, mapper.Options{App: serve(t, pageHandler(string(page)))}).wantChromiumsNames(80)
}
