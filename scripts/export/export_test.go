//go:build realapps

package main

import (
	"fmt"
	"net"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"testing"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/guispec/guispec/internal/lab/playwright"
)

func TestRealAppsExportedFailuresRepeat(t *testing.T) {
	if err := check("", t.TempDir(), []string{"testdata/pages.txtar"}); err != nil {
		t.Fatal(err)
	}
}

func TestRealAppsExportedTestsStartTheirApps(t *testing.T) {
	t.Setenv("TEAM", "quality")
	t.Setenv("APP_PASSWORD", "open-sesame")
	// The stranger stands for another site, and for a program that has taken a port.
	stranger := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if request.Header.Get("X-Team")+request.Header.Get("Authorization") != "" || request.Method != http.MethodGet {
			t.Errorf("another site got %s %s with %v", request.Method, request.URL, request.Header)
		}
		response.Header().Set("WWW-Authenticate", `Basic realm="other"`)
		response.WriteHeader(http.StatusUnauthorized)
		fmt.Fprint(response, "Who is it?")
	}))
	defer stranger.Close()
	t.Setenv("STRANGER", stranger.URL)
	locked := httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		if _, password, _ := request.BasicAuth(); password != "open-sesame" {
			response.Header().Set("WWW-Authenticate", `Basic realm="app"`)
			response.WriteHeader(http.StatusUnauthorized)
			return
		}
		fmt.Fprintf(response, `<h1>Inside</h1><a href="%s">Away</a>`, stranger.URL)
	}))
	defer locked.Close()
	folder := t.TempDir()
	archive, err := txtar.ParseFile("testdata/served.txtar")
	if err == nil {
		err = txtar.Write(archive, folder)
	}
	if err != nil {
		t.Fatal(err)
	}
	program, err := build(folder)
	if err != nil {
		t.Fatal(err)
	}
	causes := map[string]string{
		"served": "", "served.fails": "the server node ended with 3", "two": "", "two.fails": `Received: "Bob"`,
		"away": "", "away.fails": "GET /away is answered with 302", "taken.fails": "another program listens on port", "locked": "",
		"named.fails": "/host is answered with 418", "ordered": "", "forgetful": "", "drawn": "", "drawn.fails": "Error: late",
	}
	for name := range causes {
		spec, _, _ := strings.Cut(name, ".")
		command := exec.Command(program, "export", spec+".spec", name+".events", "-o", "tests/"+name+".spec.mjs")
		if name == "locked" {
			command.Args = append(command.Args, "--app", strings.Replace(locked.URL, "//", "//ann:open-sesame@", 1))
		}
		command.Dir = folder
		if said, err := command.CombinedOutput(); err != nil {
			t.Fatalf("%v: %s", err, said)
		}
	}
	outcomes, err := playwright.Run(filepath.Join(folder, "tests"))
	if err != nil || len(outcomes) != len(causes)+1 {
		t.Fatal(outcomes, err)
	}
	leftover, err := os.ReadFile(filepath.Join(folder, "leftover"))
	if err != nil {
		t.Error(err)
	} else if connection, err := net.Dial("tcp", "127.0.0.1:"+string(leftover)); err == nil {
		connection.Close()
		t.Error("what a prepare command started is still running")
	}
	for _, outcome := range outcomes {
		if cause := causes[strings.TrimSuffix(outcome.File, ".spec.mjs")]; (outcome.Error == "") != (cause == "") || !strings.Contains(outcome.Error, cause) {
			t.Errorf("%s: got %q, want %q", outcome.Title, outcome.Error, cause)
		}
	}
}
