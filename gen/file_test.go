package gen_test

import (
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"strings"
	"testing"

	"github.com/google/go-cmp/cmp"
	"github.com/google/go-cmp/cmp/cmpopts"
	"golang.org/x/text/encoding/unicode"
	"pgregory.net/rapid"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

func storedEvents() string {
	return strings.ReplaceAll(string(orPanic(os.ReadFile("testdata/format1.events"))), "\r\n", "\n")
}

func asFile(cases []gen.Case) string {
	var text strings.Builder
	if err := gen.Write(&text, cases...); err != nil {
		panic(err)
	}
	return text.String()
}

func TestFormatOneOpensHoweverItWasSaved(t *testing.T) {
	text := storedEvents()
	for name, saved := range map[string]string{
		"plain": text, "BOM": "\uFEFF" + text, "CRLF": strings.ReplaceAll(text, "\n", "\r\n"), "tabs": strings.ReplaceAll(text, "  ", "\t"),
		"no last newline": strings.TrimSpace(text), "UTF-16": orPanic(unicode.UTF16(unicode.LittleEndian, unicode.UseBOM).NewEncoder().String(text)),
	} {
		path := filepath.Join(t.TempDir(), "a.events")
		if err := os.WriteFile(path, []byte(saved), 0o600); err != nil {
			t.Fatal(err)
		}
		cases := orPanic(gen.ReadFile(path))
		if difference := cmp.Diff(text, asFile(cases)); difference != "" || cases[0].Title != `seed 1, "string" 1` || cases[1].Entries[0].Place.Line != 12 {
			t.Errorf("%s: got %+v\n%s", name, cases, difference)
		}
	}
}

func TestAnyCasesSurviveWriting(t *testing.T) {
	if seed := flag.Lookup("rapid.seed").Value; seed.String() == "0" {
		_ = seed.Set("1")
	}
	comments := rapid.SliceOfN(rapid.StringMatching(`//( [a-z"(“]+)?`), 0, 2)
	entry := rapid.Custom(func(t *rapid.T) gen.Entry {
		arguments := rapid.SliceOfN(rapid.OneOf(rapid.String().AsAny(), rapid.IntRange(-9, 9).AsAny()), 0, 3).Draw(t, "arguments")
		event := spec.Event{Action: rapid.SampledFrom([]string{"Add", "posting", "Öffnen"}).Draw(t, "action"), Arguments: arguments}
		expected := rapid.SliceOfN(rapid.StringMatching(`(pre |do  |post) [a-z] = "[ -~]*"`), 0, 3).Draw(t, "expected")
		return gen.Entry{WrittenEvent: spec.WrittenEvent{Event: event}, Comments: comments.Draw(t, "comments"), Expected: expected}
	})
	oneCase := rapid.Custom(func(t *rapid.T) gen.Case {
		return gen.Case{Title: rapid.String().Draw(t, "title"), Comments: comments.Draw(t, "comments"), Entries: rapid.SliceOfN(entry, 0, 4).Draw(t, "entries")}
	})
	rapid.Check(t, func(t *rapid.T) {
		cases := rapid.SliceOfN(oneCase, 1, 3).Draw(t, "cases")
		ignorePlaces := cmp.Transformer("event", func(written spec.WrittenEvent) string { return written.String() })
		if difference := cmp.Diff(cases, orPanic(gen.Parse("a.events", asFile(cases))), cmpopts.EquateEmpty(), ignorePlaces); difference != "" {
			t.Fatal(difference)
		}
	})
}

func TestParseRefusesABadFile(t *testing.T) {
	for text, want := range map[string]string{
		"// nothing":       "e: there are no events in it",
		"format 4\n???":    "e:1:1: the file has format 4, and this guispec reads up to format 3",
		"Add post":         "e:1:5: post is a keyword",
		"format one":       "e:1:1: format needs a number",
		"case “a”":         "e:1:1: the title has a curly quote",
		"case a":           "e:1:1: case needs a title in quotes",
		`case "a" Add`:     "e:1:1: a case's events start on the line below",
		"\n  post a = 1":   "e:2:3: a post line describes the event above it",
		"A(x)\nB\n# note ": "e:3:1: a comment starts with //",
	} {
		if _, err := gen.Parse("e", text); !strings.Contains(fmt.Sprint(err), want) {
			t.Errorf("%q: got %v, want %s", text, err, want)
		}
	}
}

func TestCheckPlacesEventsThatTheSpecLacks(t *testing.T) {
	err := gen.Check(firstState(keypad).Model().Spec(), orPanic(gen.Parse("e", "Digit(1)\nClear Digt(2)")))
	if want := "e:2:7: the spec has no action Digt; did you mean Digit?"; fmt.Sprint(err) != want {
		t.Errorf("got %v, want %s", err, want)
	}
}

func FuzzParse(f *testing.F) {
	f.Add(storedEvents())
	f.Fuzz(func(t *testing.T, text string) {
		cases, err := gen.Parse("e", text)
		if err != nil {
			return
		}
		once := asFile(cases)
		if again, err := gen.Parse("e", once); err != nil || asFile(again) != once {
			t.Fatalf("wrote\n%s\nand then\n%s\n%v", once, asFile(again), err)
		}
	})
}

func TestFormatTwoOpensAndIsWrittenOnlyForADisturbance(t *testing.T) {
	cases := orPanic(gen.ReadFile("testdata/format2.events"))
	stored := strings.ReplaceAll(string(orPanic(os.ReadFile("testdata/format2.events"))), "\r\n", "\n")
	if difference := cmp.Diff(stored, asFile(cases)); difference != "" || cases[0].Entries[1].Disturbance.Span != 2 {
		t.Error(difference, cases[0].Entries[1])
	}
	cases[1].Entries[0].Event = cases[1].Entries[0].Calm()
	if text := asFile(cases[1:]); !strings.HasPrefix(text, "format 1\n") {
		t.Error(text)
	}
}
