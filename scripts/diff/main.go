// Command diff measures `guispec diff`, and prints the tables of docs/diff.md. Run it from the repository's root, with Gitea and PocketBase on PATH.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/apps"
	"github.com/guispec/guispec/verifier"
)

const length = 50

var (
	program  = flag.String("guispec", "./guispec", "the program to run")
	parts    = flag.String("parts", "self,releases,cost,faults", "what to measure")
	named    = flag.String("apps", "", "compare only these apps with themselves, or with their last release")
	events   = flag.Int("events", 2000, "how many events an app is compared with itself for")
	seed     = flag.Int("seed", 1, "decides the events and the faults")
	tools    = flag.String("tools", "diff,draft,spec", "what looks for the faults")
	perBuild = flag.Int("faults", 21, "how many faults each build gets")
	budget   = flag.Duration("budget", 30*time.Second, "how long each tool looks for each fault")
	parallel = flag.Int("parallel", 1, "how many faults are looked for at once")
	out      = flag.String("out", ".cache/diff", "where each run's reports go; a fault that has its outcome there is not tried again")
)

func main() {
	flag.Parse()
	lab.Main(func() (err error) {
		for part := range strings.SplitSeq(*parts, ",") {
			study := map[string]func() error{"self": self, "releases": releases, "cost": cost, "faults": faults}[part]
			if study == nil {
				return fmt.Errorf("there is no part %q", part)
			}
			err = errors.Join(err, study())
			fmt.Println()
		}
		return err
	})
}

func isChosen(app string) bool {
	return *named == "" || slices.Contains(strings.Split(*named, ","), app)
}

func run(name string, arguments ...string) (*verifier.Result, error) {
	arguments = append(arguments, "--seed", strconv.Itoa(*seed), "--browser-flags="+lab.LoopbackOnly, "--startup", "60s")
	return lab.Run(exec.Command(*program, arguments...), filepath.Join(*out, name))
}

// compareServed runs diff on two apps, each on a server of its own.
func compareServed(name string, old, new apps.App, flags ...string) (*verifier.Result, error) {
	arguments := []string{"diff"}
	for _, app := range []apps.App{old, new} {
		server, address, err := app.Serve()
		if err != nil {
			return nil, err
		}
		defer server.Close()
		arguments = append(arguments, address)
	}
	return run(name, append(arguments, flags...)...)
}

func self() (alarms error) {
	lab.Heading("App", "Events", "Screens pictured", "Masked", "Not repeated", "Differences", "Seconds")
	cases := strconv.Itoa((*events + length - 1) / length)
	tell := func(app string, result *verifier.Result, err error) {
		if err == nil {
			comparison := result.Comparison
			fmt.Printf("| %s | %d | %d | %d | %d | %d | %.0f |\n", app, result.Steps, comparison.Pictured, len(comparison.Noise), len(comparison.Unrepeated), len(result.Failures), result.Elapsed)
			result.Warnings = nil
			err = lab.Alarm(result)
		}
		alarms = errors.Join(alarms, err)
	}
	for _, app := range apps.Real {
		if isChosen(app.Name) {
			result, err := compareServed("self/"+app.Name, app, app, "--cases", cases)
			tell(app.Name, result, err)
		}
	}
	for _, app := range []string{"pocketbase", "gitea"} {
		if build := filepath.Join("examples", app, app+".spec"); isChosen(app) {
			result, err := run("self/"+app, "diff", build, build, "--cases", cases)
			tell(app, result, err)
		}
	}
	return alarms
}

// neighbours are the releases that are compared: the older of each is the one before.
var neighbours = map[string][2]string{"jsoneditor": {"10.4.2", "10.4.3"}, "swagger": {"5.35.0", "5.36.0"}, "tiddlywiki": {"5.4.0", "5.4.1"}}

// releases lists every difference, since only a reader can tell a true one from a false alarm.
func releases() error {
	lab.Heading("App", "Releases", "Events", "Differences", "Seconds")
	var lines []string
	for _, app := range apps.Real {
		pair, isCompared := neighbours[app.Name]
		if !isCompared || !isChosen(app.Name) {
			continue
		}
		result, err := compareServed("releases/"+app.Name, app.At(pair[0]), app.At(pair[1]), "--cases", "4")
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %s, %s | %d | %d | %.0f |\n", app.Name, pair[0], pair[1], result.Steps, len(result.Failures), result.Elapsed)
		for _, failure := range result.Failures {
			lines = append(lines, fmt.Sprintf("- %s, after %d events: %s", app.Name, len(failure.Events), failure.Checks[0].Message))
		}
	}
	fmt.Printf("\n%s\n", strings.Join(lines, "\n"))
	return nil
}

// cost drives the same strings of a spec as a run and as a comparison, in turns, and takes the median of each.
func cost() error {
	const rounds = 3
	server, err := lab.TodoMVC()
	if err != nil {
		return err
	}
	defer server.Close()
	lab.Heading("App", "Verified, ms an event", "Compared", "Ratio", "Compared with no looks", "Ratio")
	for _, study := range []struct{ name, spec, app, cases string }{
		{"TodoMVC (Backbone)", writtenSpec, server.URL + "/examples/backbone/", "12"},
		{"PocketBase", "examples/pocketbase/pocketbase.spec", "", "3"},
	} {
		build := cmp.Or(study.app, study.spec)
		verify, compare := []string{"run", study.spec}, []string{"diff", build, build}
		if study.app != "" {
			verify, compare = append(verify, "--app", study.app), append(compare, "--spec", study.spec)
		}
		var times [3][]float64
		for round := range 3 * rounds {
			result, err := run("cost", slices.Concat([][]string{verify, compare, append(compare, "--looks=false")}[round%3], []string{"--cases", study.cases})...)
			if err != nil {
				return err
			}
			times[round%3] = append(times[round%3], 1000*result.Seconds/float64(result.Steps))
		}
		verified, compared, plain := lab.Median(times[0]), lab.Median(times[1]), lab.Median(times[2])
		fmt.Printf("| %s | %.1f | %.1f | %.1f | %.1f | %.1f |\n", study.name, verified, compared, compared/verified, plain, plain/verified)
	}
	return nil
}
