package lsp

import (
	"context"
	"encoding/json"
	"fmt"
	"net"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"
	"unicode/utf16"

	"github.com/google/go-cmp/cmp"
	"github.com/sourcegraph/jsonrpc2"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// editor is a client with a folder of its own. It counts columns by itself, so that it checks the server's.
type editor struct {
	testing.TB
	connection  *jsonrpc2.Conn
	folder      string
	texts       map[string]string
	diagnostics map[string][]protocol.Diagnostic
	served      chan error
}

type object = map[string]any

func newEditor(t testing.TB, files map[string]string) *editor {
	e := &editor{TB: t, folder: filepath.Join(t.TempDir(), "my äpp"), texts: map[string]string{}, diagnostics: map[string][]protocol.Diagnostic{}, served: make(chan error, 1)}
	for name, text := range files {
		e.write(name, text)
	}
	// A pipe with no buffer would have each side wait for the other to read.
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	e.must(err)
	defer listener.Close()
	ours, err := net.Dial("tcp", listener.Addr().String())
	e.must(err)
	theirs, err := listener.Accept()
	e.must(err)
	go func() { e.served <- Serve(t.Context(), theirs, "test") }()
	e.connection = jsonrpc2.NewConn(t.Context(), jsonrpc2.NewBufferedStream(ours, jsonrpc2.VSCodeObjectCodec{}), e)
	t.Cleanup(func() { _ = e.connection.Close() })
	e.must(e.connection.Call(t.Context(), "initialize", object{"rootUri": addressOf(e.folder)}, nil))
	return e
}

func (e *editor) Handle(_ context.Context, _ *jsonrpc2.Conn, request *jsonrpc2.Request) {
	var published protocol.PublishDiagnosticsParams
	if err := json.Unmarshal(*request.Params, &published); err != nil {
		e.Error(err)
	}
	e.diagnostics[e.name(published.URI)] = published.Diagnostics
}

func (e *editor) must(err error) {
	e.Helper()
	if err != nil {
		e.Fatal(err)
	}
}

func (e *editor) equal(got, want any) {
	e.Helper()
	if difference := cmp.Diff(want, got); difference != "" {
		e.Errorf("(-want +got)\n%s", difference)
	}
}

func (e *editor) write(name, text string) {
	path := filepath.Join(e.folder, name)
	e.must(os.MkdirAll(filepath.Dir(path), 0o700))
	e.must(os.WriteFile(path, []byte(text), 0o600))
	e.texts[name] = text
}

func (e *editor) name(address string) string {
	name, _ := filepath.Rel(e.folder, pathOf(address))
	return filepath.ToSlash(name)
}

func (e *editor) identify(name string) object {
	return object{"uri": addressOf(filepath.Join(e.folder, name))}
}

// notify returns once the server has dealt with the message, which it shows by refusing the next.
func (e *editor) notify(method string, parameters object) {
	e.must(e.connection.Notify(e.Context(), method, parameters))
	if err := e.connection.Call(e.Context(), "test/unknown", object{}, nil); !strings.Contains(fmt.Sprint(err), "does not answer") {
		e.Fatal("an unknown method gave", err)
	}
}

func (e *editor) open(names ...string) {
	for _, name := range names {
		e.notify("textDocument/didOpen", object{"textDocument": object{"uri": e.identify(name)["uri"], "text": e.texts[name]}})
	}
}

func (e *editor) change(name, text string) {
	e.texts[name] = text
	e.notify("textDocument/didChange", object{"textDocument": e.identify(name), "contentChanges": []object{{"text": text}}})
}

// ask puts the cursor at the ‸ in the first occurrence of a piece of the file's text.
func (e *editor) ask(method, name, around string, result any, newName ...string) error {
	e.Helper()
	left, right, _ := strings.Cut(around, "‸")
	at := strings.Index(e.texts[name], left+right)
	if at < 0 {
		e.Fatalf("%s has no %q", name, around)
	}
	above := strings.Split(e.texts[name][:at]+left, "\n")
	return e.connection.Call(e.Context(), "textDocument/"+method, object{
		"textDocument": e.identify(name), "position": object{"line": len(above) - 1, "character": len(utf16.Encode([]rune(above[len(above)-1])))},
		"newName": strings.Join(newName, ""), "context": object{"includeDeclaration": true},
	}, result)
}

func (e *editor) offset(name string, position protocol.Position) int {
	all := strings.SplitAfter(e.texts[name], "\n")
	return len(strings.Join(all[:position.Line], "")) + len(string(utf16.Decode(utf16.Encode([]rune(all[position.Line]))[:position.Character])))
}

func (e *editor) show(name string, span protocol.Range) string {
	return fmt.Sprintf("%s:%d %s", name, span.Start.Line+1, e.texts[name][e.offset(name, span.Start):e.offset(name, span.End)])
}

func (e *editor) problems(name string) (all []string) {
	for _, diagnostic := range e.diagnostics[name] {
		all = append(all, e.show(name, diagnostic.Range)+" | "+diagnostic.Message)
	}
	return all
}

func (e *editor) applied(name string, edits []protocol.TextEdit) string {
	text := e.texts[name]
	for _, edit := range slices.Backward(edits) {
		text = text[:e.offset(name, edit.Range.Start)] + edit.NewText + text[e.offset(name, edit.Range.End):]
	}
	return text
}

func (e *editor) hover(name, around string) string {
	e.Helper()
	var hover struct{ Contents struct{ Value string } }
	e.must(e.ask("hover", name, around, &hover))
	return strings.TrimSuffix(strings.TrimPrefix(hover.Contents.Value, "```guispec\n"), "\n```")
}

// offers returns, by its label, the file's text after each offer is taken.
func (e *editor) offers(name, around string) map[string]string {
	e.Helper()
	var items []struct {
		Label    string
		TextEdit protocol.TextEdit
	}
	e.must(e.ask("completion", name, around, &items))
	offers := map[string]string{}
	for _, item := range items {
		offers[item.Label] = e.applied(name, []protocol.TextEdit{item.TextEdit})
	}
	return offers
}

// rename returns the new text of each file that changes.
func (e *editor) rename(name, around, to string) (map[string]string, error) {
	e.Helper()
	var edit struct {
		Changes map[string][]protocol.TextEdit
	}
	err := e.ask("rename", name, around, &edit, to)
	changed := map[string]string{}
	for address, edits := range edit.Changes {
		changed[e.name(address)] = e.applied(e.name(address), edits)
	}
	return changed, err
}
