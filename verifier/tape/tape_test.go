package tape

import (
	"image"
	"os"
	"path/filepath"
	"reflect"
	"strings"
	"testing"

	"github.com/guispec/guispec/snapshot"
)

func TestFormat1OpensWhole(t *testing.T) {
	recording, err := Open("testdata/format-1")
	if err != nil {
		t.Fatal(err)
	}
	takes, err := recording.Takes(recording.Strings[0])
	if err != nil || len(takes) != 2 || len(takes[1].Frames) != 4 {
		t.Fatalf("got %d takes, %v", len(takes), err)
	}
	last := takes[0].Frames[3]
	if text := last.Tree.Root.Text(); !last.IsLate || !strings.HasPrefix(text, "2 Week") {
		t.Errorf("the last frame reads %q", text)
	}
	var painted []snapshot.Look
	for _, widget := range last.Pictured.Widgets() {
		if widget.Look.Traits.Has(snapshot.Paints) {
			painted = append(painted, *widget.Look)
		}
	}
	if len(painted) != 1 || painted[0].Box != (snapshot.Rectangle{X: 8, Y: 8, Width: 40, Height: 40}) || !strings.HasPrefix(painted[0].Style, "background:rgb(128, 128, 128)\n") {
		t.Errorf("it paints %+v", painted)
	}
	if picture, err := recording.Picture(last.Picture); err != nil || picture.Bounds().Size() != image.Pt(200, 120) {
		t.Errorf("its picture: %v", err)
	}
}

func save(path string, content []byte) error { return os.WriteFile(path, content, 0o666) }

func record(t *testing.T, folder, text string) (*Recording, []Take) {
	t.Helper()
	run := func() *snapshot.Node {
		return &snapshot.Node{Role: snapshot.RoleText, Value: text, States: snapshot.Visible, Look: &snapshot.Look{ScrollY: 3, Traits: snapshot.Wraps, Style: "colour:red\n"}}
	}
	root := &snapshot.Node{Role: "list", Name: "Rows", Tag: "ul", Attributes: []snapshot.Attribute{{Name: "id", Value: "rows"}}, Children: []*snapshot.Node{run(), run()}}
	takes := []Take{{Unique: "u1", Frames: []Frame{{Tree: &snapshot.Tree{Apps: []snapshot.App{{Name: "ada", Tree: &snapshot.Tree{URL: "http://a/", Dialog: "Sure?", Root: root}}}}}, {}}}}
	recording, err := Create(folder)
	if err == nil {
		err = recording.Add(Entry{Title: "one"}, takes)
	}
	if err != nil {
		t.Fatal(err)
	}
	return recording, takes
}

func TestEarlierRecordingStaysUntilTheNextIsFinished(t *testing.T) {
	folder := t.TempDir()
	want := func(takes []Take) {
		t.Helper()
		recording, err := Open(folder)
		if err != nil {
			t.Fatal(err)
		}
		got, err := recording.Takes(recording.Strings[0])
		if entries, _ := os.ReadDir(folder); err != nil || !reflect.DeepEqual(got, takes) || len(entries) != 2 {
			t.Fatalf("got %+v in %d files, %v", got, len(entries), err)
		}
		if rows := got[0].Frames[0].Tree.Apps[0].Tree.Root.Children; rows[0] == rows[1] {
			t.Error("two like widgets are one node")
		}
	}
	first, milk := record(t, folder, "milk")
	if err := first.Finish(save); err != nil {
		t.Fatal(err)
	}
	for _, text := range []string{"milk", "jam"} {
		abandoned, _ := record(t, folder, text)
		if err := abandoned.Abandon(); err != nil {
			t.Fatal(err)
		}
		want(milk)
	}
	last, tea := record(t, folder, "tea")
	if err := last.Finish(save); err != nil {
		t.Fatal(err)
	}
	want(tea)
}

func TestDamageIsNamed(t *testing.T) {
	recording, _ := record(t, t.TempDir(), "milk")
	entry := recording.Strings[0]
	if err := save(filepath.Join(recording.Folder, entry.File), []byte("cut")); err != nil {
		t.Fatal(err)
	}
	if _, err := recording.Takes(entry); err == nil || !strings.Contains(err.Error(), entry.File+" has changed") {
		t.Errorf("got %v", err)
	}
	recording.Strings[0].File = "../../other.png"
	if err := recording.Finish(save); err != nil {
		t.Fatal(err)
	}
	if _, err := Open(recording.Folder); err == nil {
		t.Error("a file outside the folder was taken for the recording's")
	}
}
