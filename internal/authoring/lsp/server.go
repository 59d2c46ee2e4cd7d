// Package lsp is the language server for .spec and .events files. It only reads: it evaluates no
// expression, runs no command and starts no app. What it knows of the language comes from spec.Index.
package lsp

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"

	"github.com/sourcegraph/jsonrpc2"
	"github.com/tliron/glsp"
	protocol "github.com/tliron/glsp/protocol_3_16"
)

// server answers one client, one message at a time.
type server struct {
	workspace
	version    string
	handler    protocol.Handler
	snapshots  snapshots
	isShutDown bool
	// exited tells whether the client asked for a shutdown before its exit.
	exited chan bool
}

// Serve answers a client until it exits or hangs up, or the context ends.
func Serve(ctx context.Context, stream io.ReadWriteCloser, version string) error {
	s := newServer(version)
	connection := jsonrpc2.NewConn(ctx, jsonrpc2.NewBufferedStream(stream, jsonrpc2.VSCodeObjectCodec{}), jsonrpc2.HandlerWithError(s.handle).SuppressErrClosed())
	defer connection.Close()
	select {
	case orderly := <-s.exited:
		if !orderly {
			return errors.New("the editor sent exit with no shutdown before it")
		}
	case <-connection.DisconnectNotify():
	case <-ctx.Done():
	}
	return nil
}

func newServer(version string) *server {
	s := &server{version: version, exited: make(chan bool, 1)}
	s.documents = map[string]*document{}
	s.handler = protocol.Handler{
		Initialize:                      s.initialize,
		Initialized:                     func(*glsp.Context, *protocol.InitializedParams) error { return nil },
		Shutdown:                        s.shutDown,
		WorkspaceDidChangeConfiguration: s.configure,
		WorkspaceDidChangeWatchedFiles:  refreshing[protocol.DidChangeWatchedFilesParams](s),
		TextDocumentDidOpen:             s.open,
		TextDocumentDidChange:           s.change,
		TextDocumentDidSave:             refreshing[protocol.DidSaveTextDocumentParams](s),
		TextDocumentDidClose:            s.close,
		TextDocumentCompletion:          s.complete,
		TextDocumentHover:               s.hover,
		TextDocumentDefinition:          s.definition,
		TextDocumentReferences:          s.references,
		TextDocumentPrepareRename:       s.prepareRename,
		TextDocumentRename:              s.rename,
		TextDocumentDocumentSymbol:      s.outline,
		TextDocumentFormatting:          s.format,
	}
	return s
}

// handle joins the connection to glsp's handler. glsp's own server would link in a logger and WebSockets, and cannot serve a given stream.
func (s *server) handle(ctx context.Context, connection *jsonrpc2.Conn, request *jsonrpc2.Request) (result any, err error) {
	if request.Method == protocol.MethodExit {
		select {
		case s.exited <- s.isShutDown:
		default:
		}
		return nil, nil
	}
	// A fault in one answer should not cost the user the session.
	defer func() {
		if fault := recover(); fault != nil {
			result, err = nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInternalError, Message: fmt.Sprint("a fault in guispec: ", fault)}
		}
	}()
	// A notification fails only if the client has gone, which ends Serve.
	call := &glsp.Context{Method: request.Method, Notify: func(method string, parameters any) { _ = connection.Notify(ctx, method, parameters) }}
	if request.Params != nil {
		call.Params = *request.Params
	}
	s.forget()
	result, isKnown, isValid, err := s.handler.Handle(call)
	const requestFailed = -32803
	switch {
	case !isKnown && request.Notif:
		return nil, nil
	case !isKnown:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeMethodNotFound, Message: "guispec does not answer " + request.Method}
	case !isValid:
		return nil, &jsonrpc2.Error{Code: jsonrpc2.CodeInvalidParams, Message: fmt.Sprint(err)}
	case err != nil:
		return nil, &jsonrpc2.Error{Code: requestFailed, Message: err.Error()}
	}
	return result, nil
}

func (s *server) initialize(_ *glsp.Context, parameters *protocol.InitializeParams) (any, error) {
	for _, folder := range parameters.WorkspaceFolders {
		s.folders = append(s.folders, pathOf(folder.URI))
	}
	if s.folders == nil && parameters.RootURI != nil {
		s.folders = []string{pathOf(*parameters.RootURI)}
	}
	capabilities := s.handler.CreateServerCapabilities()
	capabilities.TextDocumentSync = protocol.TextDocumentSyncOptions{OpenClose: new(true), Change: new(protocol.TextDocumentSyncKindFull), Save: true}
	capabilities.CompletionProvider = &protocol.CompletionOptions{TriggerCharacters: []string{"."}}
	capabilities.RenameProvider = protocol.RenameOptions{PrepareProvider: new(true)}
	return protocol.InitializeResult{Capabilities: capabilities, ServerInfo: &protocol.InitializeResultServerInfo{Name: "guispec", Version: &s.version}}, nil
}

func (s *server) shutDown(*glsp.Context) error {
	s.isShutDown = true
	return nil
}

func (s *server) configure(call *glsp.Context, parameters *protocol.DidChangeConfigurationParams) error {
	var given struct {
		Settings struct{ Guispec settings }
	}
	if _, isRecord := parameters.Settings.(map[string]any); isRecord {
		if err := json.Unmarshal(call.Params, &given); err != nil {
			return err
		}
	}
	s.settings = given.Settings.Guispec
	s.refresh(call)
	return nil
}

func (s *server) open(call *glsp.Context, parameters *protocol.DidOpenTextDocumentParams) error {
	address := parameters.TextDocument.URI
	opened := &document{address: address, path: pathOf(address)}
	opened.set(parameters.TextDocument.Text)
	s.documents[opened.path] = opened
	s.refresh(call)
	return nil
}

func (s *server) change(call *glsp.Context, parameters *protocol.DidChangeTextDocumentParams) error {
	changed, err := s.document(parameters.TextDocument.URI)
	if err != nil {
		return err
	}
	for _, change := range parameters.ContentChanges {
		whole, isWhole := change.(protocol.TextDocumentContentChangeEventWhole)
		if !isWhole {
			return errors.New("guispec takes a document's whole text with each change")
		}
		changed.set(whole.Text)
	}
	s.publish(call, changed.path)
	return nil
}

func (s *server) close(call *glsp.Context, parameters *protocol.DidCloseTextDocumentParams) error {
	delete(s.documents, pathOf(parameters.TextDocument.URI))
	call.Notify(protocol.ServerTextDocumentPublishDiagnostics, protocol.PublishDiagnosticsParams{URI: parameters.TextDocument.URI, Diagnostics: []protocol.Diagnostic{}})
	s.refresh(call)
	return nil
}

// refresh looks again for the files that belong together, which is too slow to do at each key.
func (s *server) refresh(call *glsp.Context) {
	s.survey()
	s.publish(call, "")
}

// refreshing is the handler of a notification that only says that files have changed.
func refreshing[Parameters any](s *server) func(*glsp.Context, *Parameters) error {
	return func(call *glsp.Context, _ *Parameters) error {
		s.refresh(call)
		return nil
	}
}
