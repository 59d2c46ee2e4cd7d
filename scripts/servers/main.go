// Command servers runs the specs of the lab's server apps, finds the faults that are planted in them, explores them,
// and prints the tables of docs/performance.md. Run it from the repository's root, with the apps on PATH.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

const (
	length = 50
	// faultTime is what a planted fault may take, from the program's start to its exit.
	faultTime = time.Minute
)

var (
	program  = flag.String("guispec", "./guispec", "the program to run")
	apps     = flag.String("apps", "gitea,pocketbase", "the apps, set apart by commas")
	parts    = flag.String("parts", "passing,faults,explore", "what to measure")
	events   = flag.Int("events", 5000, "how many events each spec runs")
	explored = flag.Duration("explored", 5*time.Minute, "how long each strategy explores")
	seed     = flag.Int("seed", 1, "decides the events")
	out      = flag.String("out", ".cache/servers", "where each run's reports go")
)

var studies = map[string]struct {
	heading string
	run     func(app string) error
}{
	"passing": {"App | Events | Seconds | Verdict | Warnings", passing},
	"faults":  {"App | Fault | In | Events | Witness | Shrunk | Seconds", faults},
	"explore": {"App | Strategy | Events | Statements | Failures", explore},
}

func main() {
	flag.Parse()
	lab.Main(func() (err error) {
		for part := range strings.SplitSeq(*parts, ",") {
			study, found := studies[part]
			if !found {
				return fmt.Errorf("there is no part %q", part)
			}
			lab.Heading(strings.Split(study.heading, " | ")...)
			for app := range strings.SplitSeq(*apps, ",") {
				err = errors.Join(err, study.run(app))
			}
			fmt.Println()
		}
		return err
	})
}

func specOf(app string) string { return filepath.Join("examples", app, app+".spec") }

// specOr returns a path if there is such a file, and otherwise the app's example.
func specOr(path, app string) string {
	if _, err := os.Stat(path); err != nil {
		return specOf(app)
	}
	return path
}

// run gives the program a fault, which may be empty, and returns what it found.
func run(name, fault string, arguments ...string) (*verifier.Result, error) {
	folder := filepath.Join(*out, name)
	command := exec.Command(*program, append(arguments, "--seed", strconv.Itoa(*seed), "--browser-flags="+lab.LoopbackOnly)...)
	command.Env = append(os.Environ(), "LAB_FAULT="+fault)
	return lab.Run(command, folder)
}

func passing(app string) error {
	result, err := run(app+"/passing", "", "run", specOf(app), "--workers", "2", "--cases", strconv.Itoa((*events+length-1)/length))
	if err != nil {
		return err
	}
	fmt.Printf("| %s | %d | %.0f | %s | %d |\n", app, result.Steps, result.Elapsed, result.Verdict, len(result.Warnings))
	return lab.Alarm(result)
}

func faults(app string) (missed error) {
	folder := filepath.Join("internal", "lab", app)
	planted, err := lab.ReadTable(filepath.Join(folder, "faults.tsv"))
	if err != nil {
		return err
	}
	// An app that the lab does not build gets its faults from a spec around the example's.
	faulty := specOr(filepath.Join(folder, "faulty.spec"), app)
	for _, fault := range planted {
		result, err := run(app+"/"+fault.Name, fault.Name, "run", faulty)
		if err != nil {
			return err
		}
		shrunk := "missed"
		if result.Verdict == verifier.Fail {
			shrunk = strconv.Itoa(len(result.Failures[0].Events))
		}
		fmt.Printf("| %s | %s | %s | %d | %d | %s | %.0f |\n", app, fault.Name, fault.Class, result.Steps, fault.Witness, shrunk, result.Elapsed)
		if result.Verdict != verifier.Fail || result.Elapsed > faultTime.Seconds() {
			missed = errors.Join(missed, fmt.Errorf("%s: %s was not reported within %s", app, fault.Name, faultTime))
		}
	}
	return missed
}

// explore prints every failure too, since only a reader can tell a true one from a false alarm.
func explore(app string) error {
	for _, strategy := range []string{"guided", "random"} {
		result, err := run(app+"/"+strategy, "", "explore", "--spec", specOr(filepath.Join("examples", app, "server.spec"), app), "--strategy", strategy, "--time", explored.String())
		if err != nil {
			return err
		}
		covered := result.Exploration.Coverage
		index := slices.IndexFunc(covered, func(kind verifier.Covered) bool { return kind.Name == "statements" })
		if index < 0 {
			return fmt.Errorf("%s: no statements were counted", app)
		}
		fmt.Printf("| %s | %s | %d | %d | %d |\n", app, strategy, result.Steps, covered[index].Reached, len(result.Failures))
		if len(result.Failures) > 0 {
			fmt.Fprintln(os.Stderr, lab.Alarm(result))
		}
	}
	return nil
}
