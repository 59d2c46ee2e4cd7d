package spec

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

// TestMain fixes the seed of the property tests; -rapid.seed overrides it.
func TestMain(m *testing.M) {
	_ = flag.Set("rapid.seed", "1")
	_ = flag.Set("rapid.nofailfile", "true")
	os.Exit(m.Run())
}

func must[Value any](value Value, err error) Value {
	if err != nil {
		panic(err)
	}
	return value
}

func parse(t *testing.T, text string) *Spec {
	t.Helper()
	loaded, err := Parse("a.spec", text)
	if err != nil {
		t.Fatal(err)
	}
	return loaded
}

// showing builds a tree from the XML of the root's children.
func showing(body string) *snapshot.Tree {
	return must(snapshot.Read("tree", strings.NewReader(`<snapshot format="1" url="/home" title="Home"><document>`+body+`</document></snapshot>`)))
}

func start(t *testing.T, text string, tree *snapshot.Tree) *State {
	t.Helper()
	state, _, err := parse(t, text).NewModel(Environment{Unique: "u17x", Worker: 3}).Start(tree)
	if err != nil {
		t.Fatal(err)
	}
	return state
}

func event(text string) Event {
	events, _, err := ParseEvents(Place{Line: 1}, text)
	return must(events, err)[0].Event
}

// save writes files into a new folder, and returns the path of its a.spec.
func save(t *testing.T, files map[string]string) string {
	t.Helper()
	folder := t.TempDir()
	for name, content := range files {
		if err := os.WriteFile(filepath.Join(folder, name), []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return filepath.Join(folder, "a.spec")
}

func wantError(t *testing.T, err error, want string) {
	t.Helper()
	if err == nil || !strings.Contains(err.Error(), want) {
		t.Errorf("got the error %v, want %q", err, want)
	}
}
