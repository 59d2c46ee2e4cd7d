package spec

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode"

	"github.com/rogpeppe/go-internal/txtar"
	"golang.org/x/text/encoding"
	textunicode "golang.org/x/text/encoding/unicode"

	"github.com/guispec/guispec/spec/internal/syntax"
)

// layoutCases are pairs of files: a text as typed, and then as laid out.
func layoutCases() []txtar.File { return must(txtar.ParseFile("testdata/layout.txtar")).Files }

func TestLayout(t *testing.T) {
	for pair := range slices.Chunk(layoutCases(), 2) {
		t.Run(pair[0].Name, func(t *testing.T) {
			for _, text := range pair {
				if got, err := Layout("a.spec", string(text.Data)); err != nil || got != string(pair[1].Data) {
					t.Errorf("got %v and\n%s\nwant\n%s", err, got, pair[1].Data)
				}
			}
		})
	}
}

func TestLayoutRefuses(t *testing.T) {
	for text, want := range map[string]string{
		"state x = [1,":        "a.spec:1:11: this [ is never closed",
		"\nwidget a = id \"x":  `a.spec:2:15: the closing " is missing`,
		"# a note":             "a.spec:1:1: a comment starts with //",
		"widgt a = button":     `a.spec:1:1: "widgt" is not a keyword; did you mean widget?`,
		"Name: an-rpm-package": `a.spec:1:1: "Name" is not a keyword`,
		// With a space before it, the in would name an app.
		`do visit "a"in names`: "a.spec:1:1: cannot lay this out without changing how it is read",
		// With a space before it, the or would take in the next line.
		"pre {}or\nfinish": "a.spec:1:1: cannot lay this out without changing how it is read",
	} {
		_, err := Layout("a.spec", text)
		wantError(t, err, want)
	}
}

func TestTheExamplesAreLaidOut(t *testing.T) {
	found := 0
	err := filepath.WalkDir("../examples", func(path string, _ fs.DirEntry, err error) error {
		if filepath.Ext(path) == ".spec" {
			found++
			if _, changed, err := LayoutFile(path, bytes.NewReader(must(os.ReadFile(path)))); changed || err != nil {
				t.Errorf("run guispec fmt on %s (%v)", path, err)
			}
		}
		return err
	})
	if err != nil || found == 0 {
		t.Fatalf("found %d examples: %v", found, err)
	}
}

func TestLayoutFileKeepsHowAFileIsSaved(t *testing.T) {
	const typed, want = "state x=`é\n🙂`\nstate y=1\n", "state x = `é\n🙂`\nstate y = 1\n"
	for _, saved := range []encoding.Encoding{
		textunicode.UTF8, textunicode.UTF8BOM,
		textunicode.UTF16(textunicode.LittleEndian, textunicode.UseBOM),
		textunicode.UTF16(textunicode.BigEndian, textunicode.UseBOM),
	} {
		for _, ending := range []string{"\n", "\r\n", "\r"} {
			encode := func(text string) []byte {
				return must(saved.NewEncoder().Bytes([]byte(strings.ReplaceAll(text, "\n", ending))))
			}
			for _, text := range []string{typed, want} {
				got, changed, err := LayoutFile("a.spec", bytes.NewReader(encode(text)))
				if err != nil || !bytes.Equal(got, encode(want)) || changed != (text == typed) {
					t.Errorf("%s with %q: got %q, %v, %v", saved, ending, got, changed, err)
				}
			}
		}
	}
}

func TestLayoutFileRefusesWhatItWouldDamage(t *testing.T) {
	for content, want := range map[string]string{
		"/\x00/\x00":                        "a.spec:1:2: this is not UTF-8 or UTF-16 (with a byte order mark)",
		"// caf\xe9":                        "not UTF-8 or UTF-16",
		"\xef\xbb\xbf// caf\xe9":            "not UTF-8 or UTF-16",
		"\xff\xfe/\x00/\x00\x00\xd8":        "not UTF-8 or UTF-16",
		strings.Repeat(" ", 1<<20+1):        "the file is larger than the limit",
		"//" + strings.Repeat("x", 1<<20-2): "laid out, the file would be larger",
	} {
		_, _, err := LayoutFile("a.spec", strings.NewReader(content))
		wantError(t, err, want)
	}
}

func FuzzLayout(f *testing.F) {
	f.Add(formatOne())
	for _, file := range layoutCases() {
		f.Add(string(file.Data))
	}
	f.Fuzz(func(t *testing.T, text string) {
		laidOut, err := Layout("a.spec", text)
		if _, unscannable := errors.AsType[Problems](err); unscannable {
			return
		}
		if err != nil {
			wantError(t, err, "without changing how it is read")
			return
		}
		if again, err := Layout("a.spec", laidOut); err != nil || again != laidOut {
			t.Fatalf("a second layout of\n%s\ngives %v and\n%s", laidOut, err, again)
		}
		if before, after := comments(text), comments(laidOut); !slices.Equal(before, after) {
			t.Fatalf("the comments %q became %q", before, after)
		}
		before, _ := syntax.Scan(text, keywordSyntax)
		after, _ := syntax.Scan(laidOut, keywordSyntax)
		if !slices.EqualFunc(before, after, syntax.Statement.HasTokensOf) {
			t.Fatalf("%v became %v", before, after)
		}
		if before, after := printedLines(text), printedLines(laidOut); !slices.Equal(before, after) {
			t.Fatalf("the lines %q became %q", before, after)
		}
	})
}

// printedLines gives what shows on each line that is not blank. It shares no code with Layout.
func printedLines(text string) []string {
	return strings.Fields(strings.Map(func(character rune) rune {
		if character != '\n' && (unicode.IsSpace(character) || character == '\uFEFF' || character == '\u200B') {
			return -1
		}
		return character
	}, text))
}

// comments gives what scanning leaves out of each line.
func comments(text string) (found []string) {
	code := []byte(strings.Repeat(" ", len(text)))
	statements, _ := syntax.Scan(text, keywordSyntax)
	for _, statement := range statements {
		copy(code[statement.Offset:], statement.Text)
	}
	for offset := 0; offset < len(text); offset++ {
		if code[offset] == ' ' && strings.HasPrefix(text[offset:], "//") {
			comment, _, _ := strings.Cut(text[offset:], "\n")
			found = append(found, strings.TrimSpace(comment))
			offset += len(comment)
		}
	}
	return found
}
