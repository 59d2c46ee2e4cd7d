package chromium

import (
	"bytes"
	"math/rand/v2"
	"os"
	"slices"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

func written(t *testing.T, tree *snapshot.Tree) string {
	var text strings.Builder
	if err := tree.WriteXML(&text); err != nil {
		t.Fatal(err)
	}
	return text.String()
}

// wantSameAsFullWalk compares the tree that patches built with one that a new mirror gets from a walk that trusts nothing.
func (s *session) wantSameAsFullWalk(after string) {
	s.t.Helper()
	patched := written(s.t, s.Tree)
	unlock := s.Lock()
	for _, f := range s.Page().Frames {
		f.Document = nil
	}
	unlock()
	s.look(usual)
	if difference := cmp.Diff(written(s.t, s.Tree), patched); difference != "" {
		s.t.Fatalf("after %s, the patched tree differs from a full walk:\n%s", after, difference)
	}
}

func TestPatchesEqualAFullWalk(t *testing.T) {
	t.Parallel()
	page, err := os.ReadFile("testdata/changes.html")
	if err != nil {
		t.Fatal(err)
	}
	s := start(t, mapper.Options{App: serve(t, pageHandler(string(page)))})
	inputs := [][3]string{{"hover", `id "hover"`}, {"click", `id "tick"`}, {"click", `radio "A"`}, {"click", `radio "B"`}, {"type", `id "field"`, "y"}, {"rotate"}}
	for _, change := range s.all(`css ".change"`) {
		inputs = append(inputs, [3]string{"click", `button "` + change.Name + `"`})
	}
	numbers := rand.New(rand.NewPCG(1, 1))
	changed := 0
	for range 4 {
		numbers.Shuffle(len(inputs), func(a, b int) { inputs[a], inputs[b] = inputs[b], inputs[a] })
		for _, input := range inputs {
			before := written(t, s.Tree)
			if s.try(input[0], input[1], input[2]) != nil {
				continue // The popover or the dialog covers it.
			}
			if written(t, s.Tree) != before {
				changed++
			}
			s.wantSameAsFullWalk(input[0] + " " + input[1])
		}
	}
	if changed < 3*len(inputs) {
		t.Errorf("only %d inputs changed the tree", changed)
	}
}

func TestLiveTreeLoadsBackTheSame(t *testing.T) {
	t.Parallel()
	s := start(t, mapper.Options{App: serve(t, pageHandler(`<p @click="a" x:y="<&>" name="n">One <b>two</b><span hidden>no</span><br>three</p>
		<ul style="text-transform: uppercase"><li>a</li><li>b</li></ul><textarea id="t"></textarea><iframe srcdoc="<button>In</button>"></iframe>
		<script>t.value = "\0\x1b \r\n_x0041_ \ud800"</script>`))})
	s.look(mapper.Look{Bounds: true})
	s.wantText("paragraph", "One two three")
	s.wantText("list", "A B")
	if frame, inner := s.one(`css "iframe"`).Bounds, s.one("button").Bounds; inner.X != frame.X+8 || inner.Y != frame.Y+8 {
		t.Errorf("the button at %v is not placed in its frame at %v", inner, frame)
	}
	text := written(t, s.Tree)
	stored, err := snapshot.Read("stored", bytes.NewReader([]byte(text)))
	if err != nil {
		t.Fatal(err)
	}
	ignoreUnstored := cmp.FilterPath(func(path cmp.Path) bool {
		return slices.Contains([]string{".Handle", ".Flat", ".Written"}, path.Last().String())
	}, cmp.Ignore())
	if difference := cmp.Diff(s.Tree.Root, stored.Root, ignoreUnstored); difference != "" {
		t.Error(difference)
	}
}
