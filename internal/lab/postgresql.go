package lab

import (
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"testing"
	"time"

	"github.com/guispec/guispec/internal/child"
)

// PostgreSQL runs a server on loopback until the test ends, points the PG variables at it, and runs the commands in psql.
func PostgreSQL(t *testing.T, commands ...string) {
	t.Helper()
	must := func(said []byte, err error) {
		t.Helper()
		if err != nil {
			t.Fatalf("cannot start PostgreSQL (scripts/devices/servers installs it): %v\n%s", err, said)
		}
	}
	folder, err := os.MkdirTemp("", "postgresql-")
	must(nil, err)
	t.Cleanup(func() { _ = os.RemoveAll(folder) })
	port, err := child.FreePort()
	must(nil, errors.Join(err, os.Chmod(folder, 0o777)))
	// It refuses to run as root.
	unprivileged := func(words ...string) *exec.Cmd {
		if os.Geteuid() == 0 {
			words = append([]string{"setpriv", "--reuid=65534", "--regid=65534", "--clear-groups"}, words...)
		}
		command := exec.Command(words[0], words[1:]...)
		command.Dir = folder
		return command
	}
	data := filepath.Join(folder, "data")
	must(unprivileged("initdb", "--no-sync", "--auth=trust", "--username=tester", data).CombinedOutput())
	log, err := runUntilCleanup(t, unprivileged("postgres", "-D", data, "-F", "-h", "127.0.0.1", "-p", port, "-k", ""))
	must(nil, err)
	t.Setenv("PGHOST", "127.0.0.1")
	t.Setenv("PGPORT", port)
	t.Setenv("PGUSER", "tester")
	for started := time.Now(); exec.Command("pg_isready").Run() != nil; time.Sleep(50 * time.Millisecond) {
		if time.Since(started) > time.Minute {
			must(nil, fmt.Errorf("it did not get ready\n%s", log()))
		}
	}
	psql := exec.Command("psql", "--set=ON_ERROR_STOP=1", "postgres")
	for _, command := range commands {
		psql.Args = append(psql.Args, "--command", command)
	}
	must(psql.CombinedOutput())
}
