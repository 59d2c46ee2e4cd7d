package backend

import (
	"database/sql"
	"errors"
	"fmt"
	"io"
	"net/http"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"testing"
	"time"

	"github.com/guispec/guispec/internal/child"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// TestMain is also the server, and the launcher of one.
func TestMain(m *testing.M) {
	switch os.Getenv("BE") {
	case "":
		os.Exit(m.Run())
	case "broken":
		fmt.Println("\x1b[31mreading the settings\x1b[0m")
		fmt.Fprint(os.Stderr, "no such table")
		os.Exit(4)
	case "seeder":
		_ = os.WriteFile("data/a", []byte("seeded"), 0o600)
	case "launcher":
		inner := exec.Command(os.Args[0], os.Args[1:]...)
		inner.Env, inner.Stdout = append(os.Environ(), "BE=server"), os.Stdout
		_ = inner.Run()
		time.Sleep(time.Minute)
	case "server":
		panic(serveNotes(os.Args[1]))
	}
}

// serveNotes runs the SQL in a request's query on one open connection, and answers with its process id and the first value.
func serveNotes(folder string) error {
	database, err := sql.Open("sqlite", filepath.Join(folder, "notes.db"))
	if err == nil {
		database.SetMaxOpenConns(1)
		_, err = database.Exec("PRAGMA journal_mode = " + os.Getenv("JOURNAL") + "; CREATE TABLE IF NOT EXISTS notes (text)")
	}
	if err != nil {
		return err
	}
	warm := time.Now().Add(50 * time.Millisecond)
	return http.ListenAndServe("127.0.0.1:"+os.Getenv("PORT"), http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		var value string
		switch query := request.FormValue("sql"); {
		case time.Now().Before(warm):
			response.WriteHeader(http.StatusServiceUnavailable)
		case query == "die":
			fmt.Println("out of memory")
			os.Exit(2)
		case query != "":
			if err := database.QueryRow(query).Scan(&value); err != nil && !errors.Is(err, sql.ErrNoRows) {
				value = err.Error()
			}
		}
		fmt.Fprint(response, os.Getpid(), " ", value)
	}))
}

func open(t *testing.T, folder, text string) (*Backend, error) {
	t.Helper()
	loaded, err := spec.Parse(filepath.Join(folder, "a.spec"), strings.ReplaceAll(text, "PROGRAM", filepath.ToSlash(os.Args[0])))
	if err != nil {
		t.Fatal(err)
	}
	model := loaded.NewModel(spec.Environment{})
	apps, appsErr := model.Apps()
	steps, stepsErr := model.Preparations()
	resets, err := model.Resets()
	if err = errors.Join(err, appsErr, stepsErr); err != nil {
		t.Fatal(err)
	}
	started, err := Prepare(t.Context(), Plan{Spec: loaded, Steps: steps, Resets: resets, App: append(apps, spec.App{})[0].Address})
	if err == nil {
		t.Cleanup(func() { check(t, started.Close()) })
		err = started.Start(t.Context())
	}
	if err == nil {
		_, err = started.Restore(t.Context(), verifier.BeforeSetup, false)
	}
	return started, err
}

func check(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func ask(b *Backend, query string) (process int, value string) {
	response, err := http.PostForm(b.Address(""), map[string][]string{"sql": {query}})
	if err != nil {
		return 0, err.Error()
	}
	defer response.Body.Close()
	body, _ := io.ReadAll(response.Body)
	id, value, _ := strings.Cut(string(body), " ")
	process, _ = strconv.Atoi(id)
	return process, value
}

func write(t *testing.T, folder string, files ...string) {
	t.Helper()
	for _, file := range files {
		name, content, _ := strings.Cut(file, "=")
		path := filepath.Join(folder, name)
		check(t, errors.Join(os.MkdirAll(filepath.Dir(path), 0o700), os.WriteFile(path, []byte(content), 0o600)))
	}
}

func contents(t *testing.T, folder string) (files []string) {
	t.Helper()
	all, err := survey(folder)
	check(t, err)
	for _, name := range all.names() {
		if content, err := os.ReadFile(filepath.Join(folder, name)); err == nil && !all[name].isDatabase {
			files = append(files, filepath.ToSlash(name)+"="+string(content))
		}
	}
	return files
}

func TestAServerIsRestartedOnlyWhereItWouldMissTheRestoring(t *testing.T) {
	for _, journal := range []string{"WAL", "DELETE"} {
		folder := t.TempDir()
		write(t, folder, "seed/files/a b.txt=a", "seed/settings=s")
		b, err := open(t, folder, "prepare copy \"seed\"\nserve \"BE=server JOURNAL="+journal+" PROGRAM {scratch}\"\nreset restore \".\"")
		check(t, err)
		ask(b, "INSERT INTO notes VALUES ('from the setup')")
		check(t, b.Save(verifier.AfterSetup))
		for _, test := range []struct {
			name     string
			use      func()
			restarts bool
		}{
			{"nothing", func() {}, false},
			{"rows", func() { ask(b, "INSERT INTO notes VALUES (zeroblob(100000))") }, false},
			{"an upload", func() { write(t, b.scratch(), "files/new/b.txt=b") }, false},
			{"a table", func() { ask(b, "CREATE TABLE more (text)") }, true},
			{"a changed file", func() { write(t, b.scratch(), "settings=other") }, true},
			{"a lost folder", func() { check(t, os.RemoveAll(filepath.Join(b.scratch(), "files"))) }, true},
			{"rows again", func() { ask(b, "DELETE FROM notes") }, false},
			{"death", func() { ask(b, "die"); _ = b.Death(true) }, true},
		} {
			before, _ := ask(b, "")
			test.use()
			restarted, err := b.Restore(t.Context(), verifier.AfterSetup, b.MustRestart(verifier.AfterSetup))
			after, notes := ask(b, "SELECT group_concat(text) || (SELECT count(*) FROM sqlite_master) FROM notes")
			if files := fmt.Sprint(contents(t, b.scratch())); err != nil || restarted != test.restarts || (before != after) != test.restarts || notes != "from the setup1" || files != "[files/a b.txt=a settings=s]" {
				t.Errorf("%s, after %s: %v; restarted %v; %q and %s", journal, test.name, err, restarted, notes, files)
			}
		}
		_, err = b.Restore(t.Context(), verifier.BeforeSetup, false)
		if _, count := ask(b, "SELECT count(*) FROM notes"); err != nil || count != "0" {
			t.Errorf("%s, before the setup: %v, %s", journal, err, count)
		}
	}
}

func TestADeathIsToldOnceAndEverythingEnds(t *testing.T) {
	for program, want := range map[string]string{"server": "the server ended with exit status 2", "launcher": "the server no longer listens on its port"} {
		b, err := open(t, t.TempDir(), `serve "BE=`+program+` JOURNAL=WAL PROGRAM {scratch}"`)
		check(t, err)
		if crash := b.Death(true); crash != nil {
			t.Errorf("%s: %v while it runs", program, crash)
		}
		ask(b, "die")
		if crash := b.Death(true); crash == nil || crash.Message != want || b.Death(true) != nil {
			t.Errorf("%s: %v", program, crash)
		}
		if lines, _ := b.Log(0); fmt.Sprint(lines) != "[out of memory]" {
			t.Errorf("%s wrote %q", program, lines)
		}
		_, err = b.Restore(t.Context(), verifier.BeforeSetup, b.MustRestart(verifier.BeforeSetup))
		process, _ := ask(b, "")
		check(t, errors.Join(err, b.Close()))
		if _, err := os.Stat(b.scratch()); err == nil || process == 0 || b.last().listens() || program == "server" && child.IsRunning(process) {
			t.Errorf("%s: process %d or its folder is left", program, process)
		}
	}
}

func TestWhatCannotStartSaysWhy(t *testing.T) {
	running, err := open(t, t.TempDir(), `serve "BE=server JOURNAL=WAL PROGRAM {scratch}"`)
	check(t, err)
	folder := t.TempDir()
	write(t, folder, "checkout/inner/.git/HEAD=")
	const serves = "serve \"BE=server JOURNAL=WAL PROGRAM {scratch}\"\n"
	for text, want := range map[string]string{
		`serve "BE=broken PROGRAM"`:                  "a.spec:1) ended with exit status 4 as it started. Its last lines:\n  reading the settings\n  no such table",
		`serve api = "BE=detached PROGRAM"`:          "ended with exit status 0 as it started; it must stay in the foreground",
		`serve "no-such-shop"`:                       `cannot start: exec: "no-such-shop": executable file not found`,
		`prepare command "BE=broken PROGRAM"`:        "exit status 4. Its last lines:",
		`prepare copy "lost"`:                        "there is no file or folder",
		serves + `app "` + running.Address("") + `"`: "another program listens on port",
		serves + `reset restore "note.db"`:           "the scratch folder has no note.db to restore; did you mean notes.db?",
		serves + `reset restore "a/../../x"`:         "this leads out of the scratch folder",
		`reset restore "notes.db"`:                   "a path beside the spec starts with ./",
		`reset restore "./"`:                         "holds more than a server's data",
		`reset restore "../"`:                        "holds more than a server's data",
		`reset restore "./checkout"`:                 "holds more than a server's data",
		`reset restore "./lost"`:                     "lost to restore",
		`reset restart`:                              "there is no server to restart",
	} {
		if _, err := open(t, folder, text); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("%s: %v, want %q", text, err, want)
		}
	}
}

func TestAFolderBesideTheSpecIsLeftAsItWasFound(t *testing.T) {
	folder := t.TempDir()
	write(t, folder, "data/a=1", "other=kept")
	b, err := open(t, folder, "prepare command \"BE=seeder PROGRAM\"\nreset restore \"./data\"")
	check(t, err)
	check(t, os.Symlink(folder, filepath.Join(folder, "data", "link")))
	write(t, folder, "data/a=22", "data/b=3", "other=changed")
	check(t, b.Close())
	if got := fmt.Sprint(contents(t, folder)); got != "[data/a=1 other=changed]" {
		t.Errorf("got %s", got)
	}
}

func TestSeveralServersKnowEachOthersPorts(t *testing.T) {
	b, err := open(t, t.TempDir(), "serve api = \"BE=server JOURNAL=WAL PROGRAM {scratch} {port}\"\nserve \"BE=server JOURNAL=WAL PROGRAM {scratch} {api.port}\"")
	check(t, err)
	api, app := b.servers[0], b.servers[1]
	if api.port == app.port || api.words[5] != api.port || app.words[5] != api.port || b.Address("/x?{worker}") != "http://127.0.0.1:"+app.port+"/x?0" {
		t.Errorf("got %q and %q, and the app at %s", api.words, app.words, b.Address("/x?{worker}"))
	}
}

func TestALogHoldsNoSession(t *testing.T) {
	for line, want := range map[string]string{
		`500 {'Cookie': 'a=1; s=2', 'Accept': '*/*'}`:            `500 {'Cookie': '«hidden»', 'Accept': '*/*'}`,
		`GET /a?access_token=0123456789abcdef&page=123456789012`: `GET /a?access_token=«hidden»&page=123456789012`,
		`no user for connect.sid=0123456789abcdef`:               `no user for connect.sid=«hidden»`,
		`session: expired, in the cookie banner`:                 `session: expired, in the cookie banner`,
	} {
		if got := withoutCredentials(line); got != want {
			t.Errorf("got %s, want %s", got, want)
		}
	}
}

func TestFilesThatNoResetRestoresAreKnown(t *testing.T) {
	b, err := open(t, t.TempDir(), "serve \"BE=server JOURNAL=WAL PROGRAM {scratch}\"\nreset restore \"notes.db\"")
	check(t, err)
	ask(b, "INSERT INTO notes VALUES (1)")
	write(t, b.scratch(), "settings.json={}", "logs/a=1", "server.log=1")
	if got := fmt.Sprint(b.Unrestored()); got != "[settings.json]" {
		t.Errorf("got %s", got)
	}
}
