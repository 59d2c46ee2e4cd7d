package main

import (
	"encoding/json"
	"fmt"
	"io"
	"math/rand/v2"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"slices"
	"strings"
	"sync"

	"golang.org/x/sync/errgroup"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/verifier"
)

// builds are those of TodoMVC that pass the written spec, and whose own scripts are plain JavaScript.
var builds = []string{"backbone", "knockoutjs", "maria", "typescript-angular", "vue"}

const writtenSpec = "examples/todomvc.spec"

// site serves one build alone, with its scripts edited, and notes its beacons.
type site struct {
	*httptest.Server
	address string
	ran     sync.Map
}

func serveEdited(folder, build string, edit func(file, script string) string) *site {
	made, prefix := &site{}, "/examples/"+build+"/"
	made.Server = httptest.NewServer(http.HandlerFunc(func(response http.ResponseWriter, request *http.Request) {
		file, _ := strings.CutPrefix(request.URL.Path, prefix)
		if request.URL.Path == "/ran" {
			made.ran.Store(request.FormValue("at"), true)
		} else if strings.HasSuffix(file, "learn.json") {
			http.NotFound(response, request) // It would add a sidebar that leads to the other builds.
		} else if script, err := os.ReadFile(filepath.Join(folder, prefix, file)); err == nil && strings.HasPrefix(file, "js/") {
			response.Header().Set("Content-Type", "text/javascript")
			_, _ = io.WriteString(response, edit(file, string(script))) // The browser may have left.
		} else {
			http.FileServer(http.Dir(folder)).ServeHTTP(response, request)
		}
	}))
	made.address = made.URL + prefix
	return made
}

func (s *site) hasRun(planted fault) bool {
	_, ran := s.ran.Load(fmt.Sprint(planted.file, ":", planted.within))
	return ran
}

var ownScriptPattern = regexp.MustCompile(`src="(js/[^"]+\.js)"`)

// draw picks faults of a build at random, among those whose statement a short exploration or a short run of the spec gets to.
func draw(folder, build string) ([]fault, error) {
	page, err := os.ReadFile(filepath.Join(folder, "examples", build, "index.html"))
	var all []fault
	for _, match := range ownScriptPattern.FindAllStringSubmatch(string(page), -1) {
		script, err := os.ReadFile(filepath.Join(folder, "examples", build, match[1]))
		if err != nil {
			return nil, err
		}
		faults, err := faultsOf(build, match[1], string(script))
		if err != nil {
			return nil, err
		}
		all = append(all, faults...)
	}
	drawn, err := remembered(filepath.Join("faults", build, "drawn"), err, func() (names []string, err error) {
		probe := serveEdited(folder, build, func(file, script string) string { return probed(script, file, all) })
		defer probe.Close()
		for _, arguments := range [][]string{{"explore", probe.address}, {"run", writtenSpec, "--app", probe.address}} {
			if _, err := run(filepath.Join("faults", build, "probe"), append(arguments, "--cases", "4", "--no-shrink")...); err != nil {
				return nil, err
			}
		}
		for _, index := range rand.New(rand.NewPCG(uint64(*seed), 0)).Perm(len(all)) {
			if probe.hasRun(all[index]) && len(names) < *perBuild {
				names = append(names, all[index].name())
			}
		}
		return names, nil
	})
	return slices.DeleteFunc(all, func(own fault) bool { return !slices.Contains(drawn, own.name()) }), err
}

// remembered returns what an earlier start of the study has worked out under a name, or else works it out, unless there is an error already.
func remembered[Value any](name string, earlier error, work func() (Value, error)) (value Value, err error) {
	path := filepath.Join(*out, name+".json")
	if text, err := os.ReadFile(path); earlier != nil || err == nil && json.Unmarshal(text, &value) == nil {
		return value, earlier
	}
	if value, err = work(); err != nil {
		return value, err
	}
	text, _ := json.Marshal(value) // Each is plain data.
	if err := os.MkdirAll(filepath.Dir(path), 0o777); err != nil {
		return value, err
	}
	return value, os.WriteFile(path, text, 0o666)
}

// trial is what one tool made of one fault.
type trial struct {
	Ran, Caught bool
	Events      int
	Seconds     float64
}

func try(folder, tool string, planted fault, sound string) (trial, error) {
	name := filepath.Join("faults", tool, strings.NewReplacer("/", "-", ":", "-", " ", "-").Replace(planted.name()))
	return remembered(name, nil, func() (trial, error) {
		faulty := serveEdited(folder, planted.app, func(file, script string) string {
			if file == planted.file {
				return planted.plantedIn(script)
			}
			return script
		})
		defer faulty.Close()
		arguments := map[string][]string{
			"diff": {"diff", sound, faulty.address, "--keep-going=false"}, "spec": {"run", writtenSpec, "--app", faulty.address},
			"draft": {"run", draftOf(planted.app), "--app", faulty.address},
		}[tool]
		result, err := run(name, append(arguments, "--time", budget.String(), "--no-shrink")...)
		if result == nil || result.Verdict == "" {
			return trial{}, err
		}
		// An app that no longer gets ready, or in which no action is possible, has not passed either.
		return trial{faulty.hasRun(planted), result.Verdict != verifier.Pass && (result.Seconds <= budget.Seconds() || len(result.Failures) > 0), result.Steps, result.Elapsed}, nil
	})
}

func draftOf(build string) string { return filepath.Join(*out, "faults", build, "draft.spec") }

func faults() error {
	folder, err := lab.Install("todomvc@0.1.1")
	if err != nil {
		return err
	}
	var all []fault
	sound := map[string]string{}
	for _, build := range builds {
		server := serveEdited(folder, build, func(_, script string) string { return script })
		defer server.Close()
		drawn, err := draw(folder, build)
		if _, missing := os.Stat(draftOf(build)); err == nil && missing != nil && strings.Contains(*tools, "draft") {
			err = exec.Command(*program, "init", server.address, "-o", draftOf(build), "--browser-flags="+lab.LoopbackOnly).Run()
		}
		if err != nil {
			return fmt.Errorf("%s: %w", build, err)
		}
		all, sound[build] = append(all, drawn...), server.address
	}
	names := strings.Split(*tools, ",")
	trials := make([][]trial, len(all))
	var runs errgroup.Group
	runs.SetLimit(*parallel)
	for index := range all {
		trials[index] = make([]trial, len(names))
	}
	for column, tool := range names {
		for index, planted := range all {
			runs.Go(func() (err error) {
				trials[index][column], err = try(folder, tool, planted, sound[planted.app])
				fmt.Fprintf(os.Stderr, "%s %s: %+v\n", tool, planted.name(), trials[index][column])
				return err
			})
		}
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	printShares(names, trials)
	return nil
}

// printShares counts a fault as having run if it did under any tool, so that all are held to the same ones.
func printShares(names []string, trials [][]trial) {
	planted := len(trials)
	trials = slices.DeleteFunc(trials, func(row []trial) bool { return !slices.ContainsFunc(row, func(own trial) bool { return own.Ran }) })
	fmt.Printf("%d faults were planted, and %d ran.\n\n", planted, len(trials))
	lab.Heading("Tool", "Caught", "Share", "Also confirmed in that time", "Caught by it alone", "Median events to catch", "Median events of a miss")
	for column, tool := range names {
		var caught, missed []float64
		alone, confirmed := 0, 0
		for _, row := range trials {
			if !row[column].Caught {
				missed = append(missed, float64(row[column].Events))
				continue
			}
			if row[column].Seconds <= budget.Seconds() {
				confirmed++
			}
			if caught = append(caught, float64(row[column].Events)); len(slices.DeleteFunc(slices.Clone(row), func(own trial) bool { return !own.Caught })) == 1 {
				alone++
			}
		}
		fmt.Printf("| %s | %d | %d%% | %d | %d | %.0f | %.0f |\n", tool, len(caught), 100*len(caught)/max(len(trials), 1), confirmed, alone, lab.Median(caught), lab.Median(missed))
	}
}
