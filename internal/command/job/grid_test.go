//go:build devices

package job

import (
	"encoding/json"
	"fmt"
	"net/http"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

func sessionsOf(t *testing.T, grid string) (ids []string) {
	response, err := http.Get(grid + "/status")
	if err != nil {
		t.Error(err)
		return nil
	}
	defer response.Body.Close()
	var status struct {
		Value struct {
			Nodes []struct {
				Slots []struct{ Session *struct{ SessionID string } }
			}
		}
	}
	if err := json.NewDecoder(response.Body).Decode(&status); err != nil || len(status.Value.Nodes) != 1 {
		t.Errorf("the Grid's status has no node: %v", err)
		return nil
	}
	for _, slot := range status.Value.Nodes[0].Slots {
		if slot.Session != nil {
			ids = append(ids, slot.Session.SessionID)
		}
	}
	return ids
}

func endOneOfTwoSessions(t *testing.T, grid string) {
	ids := sessionsOf(t, grid)
	if len(ids) != 2 {
		t.Errorf("the Grid has the sessions %v, want two", ids)
		return
	}
	request, _ := http.NewRequest(http.MethodDelete, grid+"/session/"+ids[0], nil)
	if response, err := http.DefaultClient.Do(request); err != nil || response.Body.Close() != nil || response.StatusCode != http.StatusOK {
		t.Errorf("the session was not ended: %v", err)
	}
}

func TestDevicesGridRefusesWrongCapabilitiesAsInput(t *testing.T) {
	grid := lab.Grid(t)
	for _, capabilities := range []string{`{"nonsense": 1}`, `{"goog:chromeOptions": {"nonsense": 1}}`} {
		path := filepath.Join(t.TempDir(), "capabilities.json")
		if err := os.WriteFile(path, []byte(capabilities), 0o666); err != nil {
			t.Fatal(err)
		}
		flags := settings.New()
		err := flags.Parse([]string{"--webdriver", grid, "--browser", "chrome", "--capabilities", path, "--out", t.TempDir()})
		loaded, loadErr := Load("../../../examples/calculator.spec", flags)
		if err != nil || loadErr != nil {
			t.Fatal(err, loadErr)
		}
		work, err := loaded.PrepareRun()
		if err != nil {
			t.Fatal(err)
		}
		_, err = loaded.Do(t.Context(), work)
		if !verifier.IsInputError(err) || !strings.Contains(err.Error(), "nonsense") {
			t.Errorf("%s gives %v", capabilities, err)
		}
	}
}

func TestDevicesGridWithTwoWorkersOutlivesASession(t *testing.T) {
	builds, err := lab.TodoMVC()
	if err != nil {
		t.Fatal(err)
	}
	defer builds.Close()
	grid := lab.Grid(t)
	run := func(build string, atEvent func(number int), arguments ...string) *verifier.Result {
		flags := settings.New()
		err := flags.Parse(append(arguments, "--app", builds.URL+"/examples/"+build+"/", "--seed", "1", "--cases", "4", "--length", "15", "--shrink-time", "3s", "--out", t.TempDir()))
		loaded, loadErr := Load("../../../examples/todomvc.spec", flags)
		if err != nil || loadErr != nil {
			t.Fatal(err, loadErr)
		}
		loaded.Progress = func(progress verifier.Progress) { atEvent(progress.Steps) }
		work, err := loaded.PrepareRun()
		if err != nil {
			t.Fatal(err)
		}
		outcome, err := loaded.Do(t.Context(), work)
		if err != nil {
			t.Fatalf("%s %v: %v", build, arguments, err)
		}
		return outcome.Result
	}
	for build, want := range map[string]verifier.Verdict{"react": verifier.Pass, "vanillajs": verifier.Fail} {
		var once sync.Once
		local := run(build, func(int) {}, "--browser-flags="+lab.LoopbackOnly)
		remote := run(build, func(number int) {
			if number == 3 {
				once.Do(func() { endOneOfTwoSessions(t, grid) })
			}
		}, "--webdriver", grid, "--workers", "2")
		if local.Verdict != want || remote.Verdict != want || !strings.Contains(fmt.Sprint(remote.Warnings), "its string was run again") {
			t.Fatalf("%s is %s here and %s on the Grid, with the warnings %v", build, local.Verdict, remote.Verdict, remote.Warnings)
		}
		for index, record := range local.Strings {
			if !slices.EqualFunc(record.Steps, remote.Strings[index].Steps, func(a, b verifier.Step) bool { return a.Event == b.Event && a.OK == b.OK }) {
				t.Errorf("%s: %s went differently on the Grid", build, record.Title)
			}
		}
		// The Grid's status may lag behind its node. A session that was left open would stay for minutes.
		for started := time.Now(); sessionsOf(t, grid) != nil && time.Since(started) < 30*time.Second; {
			time.Sleep(100 * time.Millisecond)
		}
		if left := sessionsOf(t, grid); left != nil {
			t.Errorf("%s: the sessions %v are left", build, left)
		}
	}
}
