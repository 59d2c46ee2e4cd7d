package main

import (
	"bufio"
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
	"syscall"
	"testing"
)

func TestInterruptedWizardLeavesNoBrowser(t *testing.T) {
	run := &endless{server: newCounterServer()}
	defer run.server.Close()
	shared, err := os.ReadFile("testdata/app/shared.spec")
	path := filepath.Join(t.TempDir(), "shared.spec")
	if err == nil {
		err = os.WriteFile(path, fmt.Appendf(shared, "app %q\n", run.server.URL), 0o600)
	}
	if err != nil {
		t.Fatal(err)
	}
	run.command = exec.CommandContext(t.Context(), "guispec", "ui", path, "--out", t.TempDir())
	said, err := run.command.StdoutPipe()
	if err == nil {
		err = run.command.Start()
	}
	if err != nil {
		t.Fatal(err)
	}
	var address string
	for lines := bufio.NewScanner(said); !strings.HasPrefix(address, "http://127.0.0.1:") && lines.Scan(); {
		address = strings.TrimSpace(lines.Text())
	}
	request := map[string]string{"path": path}
	post := func(name string) (answer struct{ Version, Error string }) {
		body, _ := json.Marshal(request) // Texts always can be.
		response, err := http.Post(address+"api/"+name, "application/json", strings.NewReader(string(body)))
		if err != nil {
			t.Fatal(err)
		}
		defer response.Body.Close()
		if err := json.NewDecoder(response.Body).Decode(&answer); err != nil || answer.Error != "" {
			t.Fatal(name, err, answer.Error)
		}
		return answer
	}
	request["version"], request["length"] = post("open").Version, "1000000"
	post("run")
	run.awaitEvents(t)
	for _, found := range processes() {
		if found.parent == run.command.Process.Pid {
			run.browser = found.id
		}
	}
	if run.browser == 0 {
		t.Fatal("guispec has no browser")
	}
	run.signal(t, syscall.SIGINT)
	if err := run.command.Wait(); err != nil {
		t.Errorf("guispec ui ended with %v", err)
	}
	run.awaitNoBrowser(t)
}
