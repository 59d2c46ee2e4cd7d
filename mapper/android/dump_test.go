package android

import (
	"bytes"
	"errors"
	"fmt"
	"image"
	"os"
	"regexp"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"golang.org/x/text/encoding/unicode"

	"github.com/guispec/guispec/snapshot"
)

func readFile(t testing.TB, path string) []byte {
	content, err := os.ReadFile(path)
	if err != nil {
		t.Fatal(err)
	}
	return content
}

func readTree(t *testing.T, content []byte) *snapshot.Tree {
	t.Helper()
	tree, err := ReadDump("dump.xml", content)
	if err != nil {
		t.Fatal(err)
	}
	return tree
}

// outline has a line for each visible widget with a role or a name.
func outline(tree *snapshot.Tree) (lines []string) {
	for _, widget := range tree.Widgets()[1:] {
		line := fmt.Sprintf("%s %q", widget.Role, widget.Name)
		if widget.Value != "" {
			line += fmt.Sprintf(" = %q", widget.Value)
		}
		for index, word := range []string{"disabled", "focused", "checked", "selected", "expanded", "modal"} {
			if widget.States.Has(snapshot.Disabled << index) {
				line += " " + word
			}
		}
		if widget.Role != "generic" || widget.Name != "" {
			lines = append(lines, line)
		}
	}
	return lines
}

func TestDialects(t *testing.T) {
	for file, want := range map[string][]string{
		"appium.xml": {
			`heading "Basket"`, `status "Total"`, `textbox "Coupon"`, `textbox "Note" = "Note" focused`, `textbox "City"`, `textbox "PIN" = "••••"`,
			`button "Pay" disabled`, `generic "Pay" disabled`, `radio "Express" checked`, `generic "Express"`, `slider "Tip" = "40.0"`, `tab "Offers" selected`,
			`generic "a\x00b 😀 <&amp; c"`, `menu ""`, `menuitem "Settings"`, `generic "Settings"`, `alert "Added"`,
		},
		"uiautomator.xml": {
			`dialog "New note" modal`, `heading "New note"`, `textbox "Body" = " milk "`, `switch "Pin" checked`, `button "Attach"`, `img "Cover"`,
			`combobox "" = "Work"`, `generic "Work"`, `list ""`, `listitem ""`, `generic "Eggs"`, `button "Delete"`,
			`button "Share"`, `generic "Share"`, `button "Save" disabled`,
		},
	} {
		content := readFile(t, "testdata/"+file)
		wide, _ := unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().Bytes(content)
		for _, encoded := range [][]byte{content, wide} {
			if difference := cmp.Diff(want, outline(readTree(t, encoded))); difference != "" {
				t.Errorf("%s (-want +got):\n%s", file, difference)
			}
		}
	}
}

func TestSelectors(t *testing.T) {
	tree := readTree(t, readFile(t, "testdata/uiautomator.xml"))
	field := one(t, tree, `id "body"`)
	if one(t, tree, `css "[resource-id='org.example.notes:id/body']"`) != field || field.Bounds != (snapshot.Rectangle{X: 40, Y: 500, Width: 1000, Height: 100}) {
		t.Errorf("the field is %+v", field)
	}
	if got := one(t, tree, "dialog").Text(); got != "New note Pin Work Eggs Share Save" {
		t.Errorf("the dialog's text is %q", got)
	}
}

func TestTapOnARowAvoidsItsButton(t *testing.T) {
	s, err := readScreen(string(readFile(t, "testdata/uiautomator.xml")), "")
	if err != nil {
		t.Fatal(err)
	}
	if point, err := s.aim(s.find(one(t, &snapshot.Tree{Root: s.root}, "listitem"))); err != nil || point != image.Pt(340, 850) {
		t.Errorf("got %v and %v", point, err)
	}
}

func TestDumpAfterAStackTrace(t *testing.T) {
	const trace = "java.io.FileNotFoundException: theme.xml\n\tat java.io.FileInputStream.<init>(FileInputStream.java:160)\n\tat a.B.<clinit>(B.java:3)\n"
	tree, err := ReadDump("dump.xml", append([]byte(trace), readFile(t, "testdata/uiautomator.xml")...))
	if err != nil || tree.URL != "android:org.example.notes" {
		t.Fatalf("got %v and %v", tree, err)
	}
	_, err = ReadDump("dump.xml", []byte(trace+"ERROR: could not get idle state.\r\n"))
	wantError(t, err, `dump.xml:4: uiautomator wrote no dump, only "ERROR: could not get idle state."`)
}

func TestDamagedDumps(t *testing.T) {
	for source, want := range map[string]string{
		"<hierarchy>\n<node text=\"a":                      "dump.xml:2:14: the dump ends inside <node>",
		"<hierarchy>\n<node>\n":                            "dump.xml:3:1: the dump ends before </node>",
		"<hierarchy>\n<node>\n</hierarchy>":                "dump.xml:3:13: expected </node>",
		"<hierarchy>\n<node text=a/></hierarchy>":          "dump.xml:2:12: <node> has a broken attribute",
		"<hierarchy>\n <node bounds=\"1,2\"/></hierarchy>": `dump.xml:2:2: bounds is "1,2"`,
		"<hierarchy><node/></hierarchy>\n<hierarchy/>":     "dump.xml:2:1: a second dump starts here",
		"<hierarchy/>": "dump.xml:1:1: the dump shows no window",
		"<hierarchy>" + strings.Repeat("<node>", 2000): "nested less than 999 deep",
	} {
		_, err := ReadDump("dump.xml", []byte(source))
		wantError(t, err, want)
	}
	if _, err := ReadDump("dump.xml", []byte(`<snapshot format="1"><hierarchy/></snapshot>`)); !errors.Is(err, ErrNoDump) {
		t.Errorf("a snapshot gives %v", err)
	}
}

// FuzzReadDump wants an error with a place, or a tree that survives being stored and whose widgets can be aimed at.
func FuzzReadDump(f *testing.F) {
	f.Add(readFile(f, "testdata/appium.xml"))
	f.Add(readFile(f, "testdata/uiautomator.xml"))
	f.Add([]byte(`<displays><display><window><hierarchy><!-- a --><a$b text='&#x1F600;&#9999999;' bounds="[0,0][9,9]"/></hierarchy></window></display></displays>`))
	placed := regexp.MustCompile(`^dump\.xml:\d+:`)
	f.Fuzz(func(t *testing.T, content []byte) {
		tree, err := ReadDump("dump.xml", content)
		if err != nil {
			if !placed.MatchString(err.Error()) {
				t.Fatalf("the error has no place: %v", err)
			}
			return
		}
		var written bytes.Buffer
		if err := tree.WriteXML(&written); err != nil {
			t.Fatal(err)
		}
		stored, err := snapshot.Read("stored.xml", &written)
		if err != nil {
			t.Fatal(err)
		}
		if difference := cmp.Diff(outline(tree), outline(stored)); difference != "" || tree.Root.Text() != stored.Root.Text() {
			t.Fatalf("storing changes the tree:\n%s", difference)
		}
		if s, err := readScreen(string(content), ""); err == nil {
			for _, v := range s.views {
				if point, err := s.aim(v); err == nil && !point.In(v.box) {
					t.Fatalf("%v is outside %v", point, v.box)
				}
			}
		}
	})
}
