package main

import (
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"net"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"
	"testing"

	"github.com/google/shlex"
	"github.com/rogpeppe/go-internal/testscript"
)

// TestMain puts guispec on the PATH as a program of its own.
func TestMain(m *testing.M) { testscript.Main(m, map[string]func(){"guispec": main}) }

// TestScripts runs each script in a folder that holds testdata/app. $EXAMPLES is the folder of
// examples, $BARE a PATH with nothing but guispec, and $CLOSED a URL at which nothing listens.
func TestScripts(t *testing.T) {
	testscript.Run(t, testscript.Params{
		Dir:   "testdata/script",
		Setup: setUp,
		Cmds: map[string]func(*testscript.TestScript, bool, []string){
			"exits": exits, "repeat": repeat, "result": result, "files": files, "nowhere": nowhere, "serve": serve,
		},
	})
}

func setUp(env *testscript.Env) error {
	examples, err := filepath.Abs("../../examples")
	if err != nil {
		return err
	}
	listener, err := net.Listen("tcp", "127.0.0.1:0")
	if err != nil {
		return err
	}
	env.Setenv("EXAMPLES", examples)
	env.Setenv("BARE", filepath.SplitList(env.Getenv("PATH"))[0])
	env.Setenv("CLOSED", "http://"+listener.Addr().String()+"/")
	env.Setenv("HOME", env.Getenv("TMPDIR"))
	return errors.Join(listener.Close(), os.CopyFS(env.WorkDir, os.DirFS("testdata/app")))
}

// exits CODE PROGRAM ARGUMENT... wants exactly that exit code, no stack trace, and no terminal escape.
func exits(script *testscript.TestScript, _ bool, arguments []string) {
	code := 0
	err := script.Exec(arguments[1], arguments[2:]...)
	if exit, ended := errors.AsType[*exec.ExitError](err); ended {
		code = exit.ExitCode()
	} else {
		script.Check(err)
	}
	if strconv.Itoa(code) != arguments[0] {
		script.Fatalf("the exit code is %d, want %s", code, arguments[0])
	}
	for _, unwanted := range []string{"goroutine ", "\x1b"} {
		if strings.Contains(script.ReadFile("stdout")+script.ReadFile("stderr"), unwanted) {
			script.Fatalf("the output holds %q", unwanted)
		}
	}
}

// repeat CODE runs the repeat command that the last command printed, and repeat CODE FILE FIELD one that a result.json holds.
func repeat(script *testscript.TestScript, _ bool, arguments []string) {
	var match []string
	if len(arguments) == 1 {
		match = regexp.MustCompile(`(?m)^  repeat +(.*)$`).FindStringSubmatch(script.ReadFile("stdout"))
	} else if match = regexp.MustCompile(`"` + arguments[2] + `": (".*")`).FindStringSubmatch(script.ReadFile(arguments[1])); match != nil {
		script.Check(json.Unmarshal([]byte(match[1]), &match[1]))
	}
	if match == nil {
		script.Fatalf("no repeat command was printed")
	}
	words, err := shlex.Split(match[1])
	script.Check(err)
	exits(script, false, append(arguments[:1], words...))
}

// result PATH JSON wants that value in guispec-out/result.json. A path such as failures.0.events may end in "length".
func result(script *testscript.TestScript, _ bool, arguments []string) {
	var value any
	script.Check(json.Unmarshal([]byte(script.ReadFile("guispec-out/result.json")), &value))
	for key := range strings.SplitSeq(arguments[0], ".") {
		switch parent := value.(type) {
		case map[string]any:
			value = parent[key]
		case []any:
			if index, err := strconv.Atoi(key); err == nil && index < len(parent) {
				value = parent[index]
			} else if key == "length" {
				value = len(parent)
			} else {
				script.Fatalf("%s: there is no item %s", arguments[0], key)
			}
		default:
			script.Fatalf("%s: %v has no %s", arguments[0], value, key)
		}
	}
	got, err := json.Marshal(value)
	script.Check(err)
	if string(got) != arguments[1] {
		script.Fatalf("%s is %s, want %s", arguments[0], got, arguments[1])
	}
}

// files FOLDER NAME... wants exactly those entries in the folder.
func files(script *testscript.TestScript, _ bool, arguments []string) {
	entries, err := os.ReadDir(script.MkAbs(arguments[0]))
	script.Check(err)
	var names []string
	for _, entry := range entries {
		names = append(names, entry.Name())
	}
	if fmt.Sprint(names) != fmt.Sprint(arguments[1:]) {
		script.Fatalf("%s holds %v, want %v", arguments[0], names, arguments[1:])
	}
}

// nowhere TEXT wants the text in neither the last command's output nor any file under guispec-out, whatever its case.
func nowhere(script *testscript.TestScript, _ bool, arguments []string) {
	look := func(name string) {
		if strings.Contains(strings.ToLower(name+script.ReadFile(name)), strings.ToLower(arguments[0])) {
			script.Fatalf("%s holds %q", name, arguments[0])
		}
	}
	look("stdout")
	look("stderr")
	script.Check(filepath.WalkDir(script.MkAbs("guispec-out"), func(path string, entry fs.DirEntry, err error) error {
		if err == nil && !entry.IsDir() {
			look(path)
		}
		return err
	}))
}

// serve starts a counter's server at $URL. Once it runs, `serve resets N` and `serve logins N` check its counts.
func serve(script *testscript.TestScript, _ bool, arguments []string) {
	if len(arguments) == 0 {
		server := newCounterServer()
		script.Defer(server.Close)
		script.Setenv("URL", server.URL)
		return
	}
	got, err := askCount(script.Getenv("URL"), arguments[0])
	script.Check(err)
	if got != arguments[1] {
		script.Fatalf("the server saw %s %s, want %s", got, arguments[0], arguments[1])
	}
}
