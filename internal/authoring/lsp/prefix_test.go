package lsp

import (
	"flag"
	"os"
	"path/filepath"
	"testing"

	protocol "github.com/tliron/glsp/protocol_3_16"
)

var stride = flag.Int("stride", 11, "try every `n`th prefix of the examples; all of them take most of a minute")

// TestPrefixes types each example, and asks as it goes. It calls the handlers itself, so that no panic is recovered.
func TestPrefixes(t *testing.T) {
	folder, err := filepath.Abs("../../../examples")
	if err != nil {
		t.Fatal(err)
	}
	examples := map[string]bool{}
	if findFiles(folder, examples); len(examples) < 10 {
		t.Fatal("too few examples:", examples)
	}
	for path := range examples {
		t.Run(filepath.Base(path), func(t *testing.T) {
			t.Parallel()
			content, err := os.ReadFile(path)
			if err != nil {
				t.Fatal(err)
			}
			s, open := newServer("test"), &document{address: addressOf(path), path: path}
			s.documents[path] = open
			for length := range string(content) + " " {
				if length%*stride != 0 {
					continue
				}
				s.forget()
				open.set(string(content[:length]))
				text := s.lines(path)
				end := protocol.TextDocumentPositionParams{TextDocument: protocol.TextDocumentIdentifier{URI: open.address}, Position: text.whole(1, len(text)).End}
				for _, diagnostic := range s.diagnose(open) {
					if diagnostic.Message == "" || diagnostic.Range.End.Line > end.Position.Line {
						t.Fatalf("after %d bytes: %+v", length, diagnostic)
					}
				}
				_, completing := s.complete(nil, &protocol.CompletionParams{TextDocumentPositionParams: end})
				_, hovering := s.hover(nil, &protocol.HoverParams{TextDocumentPositionParams: end})
				_, outlining := s.outline(nil, &protocol.DocumentSymbolParams{TextDocument: end.TextDocument})
				if completing != nil || hovering != nil || outlining != nil {
					t.Fatalf("after %d bytes: %v, %v, %v", length, completing, hovering, outlining)
				}
			}
		})
	}
}
