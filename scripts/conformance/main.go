// Command conformance runs examples/todomvc.spec over real TodoMVC builds and seeded deep faults,
// and prints the tables of docs/performance.md. Run it from the repository's root.
package main

import (
	"errors"
	"flag"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"strconv"
	"strings"
	"sync"
	"time"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

const specPath = "examples/todomvc.spec"

var strategies = []string{"guided", "random"}

type study struct {
	program, folder string
	seeds, parallel int
	resume          bool
	// falls are the promises that were broken: a missed fault, or a false alarm.
	falls []string
	// longest is the time of the slowest run so far.
	longest time.Duration
	mutex   sync.Mutex
}

func main() { lab.Main(run) }

func run() error {
	var s study
	flag.StringVar(&s.program, "guispec", "./guispec", "the program to run")
	flag.StringVar(&s.folder, "out", ".cache/conformance", "where each run's reports go")
	flag.IntVar(&s.seeds, "seeds", 10, "how many seeds to run")
	flag.IntVar(&s.parallel, "parallel", 1, "how many runs go at once; one nearly fills two cores, so more spoil the times")
	flag.BoolVar(&s.resume, "resume", false, "take the results that are already in the folder")
	parts := flag.String("parts", "faulty,passing,deep", "what to measure")
	named := flag.String("strategies", strings.Join(strategies, ","), "the strategies to run; the deep faults need both")
	flag.Parse()
	strategies = strings.Split(*named, ",")
	server, err := lab.TodoMVC()
	if err != nil {
		return err
	}
	defer server.Close()
	builds, err := lab.ReadTable("scripts/conformance/todomvc.tsv")
	for _, part := range strings.Split(*parts, ",") {
		switch {
		case err != nil:
		case part == "faulty":
			err = s.faulty(server.URL, builds)
		case part == "passing":
			err = s.passing(server.URL, builds)
		case part == "deep":
			err = s.deep()
		default:
			err = fmt.Errorf("there is no part %q", part)
		}
	}
	if len(s.falls) > 0 {
		err = errors.Join(err, errors.New(strings.Join(s.falls, "\n")))
	}
	return err
}

// key names the runs of one strategy on one app.
type key struct{ app, strategy string }

// runAll runs every strategy and seed on each app, and returns the results in the order of the seeds.
func (s *study) runAll(apps []lab.Row, url func(lab.Row) string, flags ...string) (map[key][]*verifier.Result, error) {
	results := map[key][]*verifier.Result{}
	var running sync.WaitGroup
	slots := make(chan struct{}, s.parallel)
	errs := make(chan error, len(apps)*len(strategies)*s.seeds)
	for _, strategy := range strategies {
		for _, app := range apps {
			bySeed := make([]*verifier.Result, s.seeds)
			results[key{app.Name, strategy}] = bySeed
			fmt.Fprintln(os.Stderr, strategy, app.Name)
			for index := range bySeed {
				slots <- struct{}{}
				running.Go(func() {
					defer func() { <-slots }()
					var err error
					if bySeed[index], err = s.runOne(key{app.Name, strategy}, index+1, url(app), flags); err != nil {
						errs <- err
					}
				})
			}
		}
	}
	running.Wait()
	close(errs)
	return results, <-errs
}

func (s *study) runOne(of key, seed int, url string, flags []string) (*verifier.Result, error) {
	out := filepath.Join(s.folder, of.app, of.strategy+"-"+strconv.Itoa(seed))
	if result, err := lab.ReadResult(out); s.resume && err == nil {
		return result, nil
	}
	arguments := []string{"run", specPath, "--app", url, "--strategy", of.strategy, "--seed", strconv.Itoa(seed), "--browser-flags=" + lab.LoopbackOnly}
	started := time.Now()
	result, err := lab.Run(exec.Command(s.program, append(arguments, flags...)...), out)
	s.mutex.Lock()
	defer s.mutex.Unlock()
	s.longest = max(s.longest, time.Since(started))
	return result, err
}
