// Command record records a person's job on TodoMVC and on Gitea, runs each spec on sound and faulty builds, and prints the tables of docs/record.md.
// Run it from the repository's root, with Gitea on PATH.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/person"
	"github.com/guispec/guispec/verifier"
)

var (
	program = flag.String("guispec", "./guispec", "the program to run")
	parts   = flag.String("parts", "todomvc,todomvc-builds,gitea,gitea-faults,gitea-passing", "what to measure; a part with a hyphen runs the spec that the one without has recorded")
	build   = flag.String("build", "backbone", "the TodoMVC build to record")
	cases   = flag.Int("cases", 10, "how many strings of 50 events a run on TodoMVC has; one on Gitea has twice as many")
	out     = flag.String("out", ".cache/record", "where the specs and the reports go")
)

// todoJob has 14 inputs, with the click that starts it. A hover is none.
const todoJob = `
	click #new-todo
	type milk
	press Enter
	type bread
	press Enter
	click #todo-list .toggle
	click #filters a has Active
	doubleclick #todo-list label has bread
	type rye
	press Enter
	click #filters a has All
	click #clear-completed
	click #toggle-all
	hover #todo-list label
	click #todo-list .destroy`

const giteaJob = `
	click a has Sign In
	click #user_name
	type alice
	click #password
	type correct-horse
	press Enter
	click a has New Issue
	click #issue_title
	type Milk
	click button has Create Issue
	click .overflow-menu-items a[href$='/issues']
	click a has New Issue
	click #issue_title
	type Bread
	click button has Create Issue
	click .overflow-menu-items a[href$='/issues']
	click .issue-title has Milk
	click [data-update-url*='/labels'] .fixed-text
	click [data-update-url*='/labels'] .scrolling .item has bug
	click #issue-title-display h1
	click #issue-title-edit-show
	click #issue-title-editor input
	type Oat milk
	press Enter
	click #status-button
	hover #status-button has Reopen`

func main() {
	flag.Parse()
	lab.Main(lab.Interruptible(func(ctx context.Context) error {
		server, err := lab.TodoMVC()
		if err != nil {
			return err
		}
		defer server.Close()
		studies := map[string]func() error{
			"todomvc":        func() error { return record(ctx, "todomvc", todoJob, server.URL+"/examples/"+*build+"/") },
			"todomvc-builds": func() error { return todoBuilds(server.URL) },
			"gitea":          func() error { return recordGitea(ctx) },
			"gitea-faults":   giteaFaults,
			"gitea-passing":  giteaPassing,
		}
		for part := range strings.SplitSeq(*parts, ",") {
			if studies[part] == nil {
				return fmt.Errorf("there is no part %q", part)
			}
			err = errors.Join(err, studies[part]())
		}
		return err
	}))
}

func specOf(name string) string { return filepath.Join(*out, name, name+".spec") }

func command(arguments ...string) *exec.Cmd {
	made := exec.Command(*program, append(arguments, "--seed", "1", "--browser-flags="+lab.LoopbackOnly)...)
	made.Env = append(os.Environ(), "PASSWORD=correct-horse")
	return made
}

func record(ctx context.Context, name, job string, arguments ...string) error {
	if err := os.RemoveAll(filepath.Dir(specOf(name))); err != nil {
		return err
	}
	said, err := person.Record(ctx, command(append([]string{"record", "-o", specOf(name), "--browser-flags=--headless"}, arguments...)...), job)
	fmt.Println(said)
	return err
}

// run prints a row, and returns an error if the run raised a false alarm.
func run(name, specPath string, isSound bool, arguments ...string) error {
	result, err := lab.Run(command(append([]string{"run", specPath, "--no-shrink"}, arguments...)...), filepath.Join(*out, "runs", name))
	if result == nil {
		return err
	}
	first := result.Error
	if len(result.Failures) > 0 {
		first = result.Failures[0].Checks[0].Message
	}
	fmt.Printf("| %s | %t | %s | %d | %s |\n", name, isSound, result.Verdict, result.Steps, first)
	if isSound && result.Verdict != verifier.Pass {
		return fmt.Errorf("%s did not pass", name)
	}
	return nil
}

var heading = []string{"Build", "Sound", "Verdict", "Events", "First failure"}

func todoBuilds(address string) error {
	builds, err := lab.ReadTable("scripts/conformance/todomvc.tsv")
	lab.Heading(heading...)
	for _, own := range builds {
		err = errors.Join(err, run(own.Name, specOf("todomvc"), own.Class == "pass", "--cases", strconv.Itoa(*cases), "--app", address+"/examples/"+own.Name+"/"))
	}
	return err
}

var setupPattern = regexp.MustCompile(`(?s)\napp alice = ("[^"]*").*`)

// recordGitea records behind the example's server without its setup, so that the person signs in.
func recordGitea(ctx context.Context) error {
	example, err := os.ReadFile("examples/gitea/server.spec")
	root, rootErr := os.Getwd()
	if err := errors.Join(err, rootErr, os.MkdirAll(*out, 0o777)); err != nil {
		return err
	}
	server := setupPattern.ReplaceAllString(strings.Replace(string(example), `"seed"`, strconv.Quote(filepath.Join(root, "examples/gitea/seed")), 1), "\napp $1\n")
	if err := os.WriteFile(filepath.Join(*out, "server.spec"), []byte(server), 0o666); err != nil {
		return err
	}
	return record(ctx, "gitea", giteaJob, "--spec", filepath.Join(*out, "server.spec"), "--time", "2m")
}

func giteaPassing() error {
	lab.Heading(heading...)
	return run("gitea", specOf("gitea"), true, "--cases", strconv.Itoa(2**cases))
}

// giteaFaults plants each fault around the recorded spec, as the lab does around the example's.
func giteaFaults() error {
	folder, err := filepath.Abs("internal/lab/gitea")
	planted, tableErr := lab.ReadTable(filepath.Join(folder, "faults.tsv"))
	wrapper, readErr := os.ReadFile(filepath.Join(folder, "faulty.spec"))
	if err := errors.Join(err, tableErr, readErr); err != nil {
		return err
	}
	lab.Heading(heading...)
	for _, fault := range planted {
		path := filepath.Join(filepath.Dir(specOf("gitea")), "faulty.spec")
		text := strings.NewReplacer(`"fault.sql"`, strconv.Quote(filepath.Join(folder, "fault.sql")), `"faults/" + env("LAB_FAULT")`, strconv.Quote(filepath.Join(folder, "faults", fault.Name)),
			"../../../examples/gitea/gitea.spec", "gitea.spec").Replace(string(wrapper))
		// The job has no comment, and no second user.
		if !strings.Contains(fault.Name, "comment") {
			err = errors.Join(err, os.WriteFile(path, []byte(text), 0o666), run(fault.Name, path, false, "--time", "2m"))
		}
	}
	return err
}
