package target

import (
	"errors"
	"net/http/httptest"
	"slices"
	"strings"
	"testing"

	"golang.org/x/net/websocket"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
)

// answerAsElectron speaks DevTools for a program with one window and no contexts, and returns the commands that it got.
func answerAsElectron(socket *websocket.Conn) (methods []string) {
	type object = map[string]any
	for {
		var command struct {
			ID     int
			Method string
		}
		if websocket.JSON.Receive(socket, &command) != nil {
			return methods
		}
		methods = append(methods, command.Method)
		answer := object{"id": command.ID, "result": object{"targetInfos": []object{{"targetId": "1", "type": "page", "url": "app://notes/"}}}}
		if command.Method == "Target.createBrowserContext" {
			answer = object{"id": command.ID, "error": object{"code": -32000, "message": "Failed to create browser context."}}
		}
		if websocket.JSON.Send(socket, answer) != nil {
			return methods
		}
	}
}

func TestAProgramWithoutContextsIsLeftAloneUnlessItMayBeCleared(t *testing.T) {
	got := make(chan []string, 2)
	server := httptest.NewServer(websocket.Server{Handler: func(socket *websocket.Conn) { got <- answerAsElectron(socket) }})
	defer server.Close()
	options := mapper.Options{Attach: strings.Replace(server.URL, "http", "ws", 1)}
	_, err := Open(t.Context(), "", "", options)
	if _, refused := errors.AsType[*verifier.InputError](err); !refused || !strings.Contains(err.Error(), "--clear-storage") {
		t.Fatalf("got %v", err)
	}
	if methods := <-got; !slices.Equal(methods, []string{"Browser.getVersion", "Target.getTargets", "Target.createBrowserContext"}) {
		t.Errorf("the program got %q", methods)
	}
	options.ClearStorage = true
	opened, err := Open(t.Context(), "", "", options)
	if err != nil {
		t.Fatal(err)
	}
	if err := opened.Close(); err != nil || opened.Address() != "app://notes/" {
		t.Errorf("attached to %q: %v", opened.Address(), err)
	}
}
