// Command export checks that each failure which guispec finds on some pages, once it is exported, fails under Playwright too, and passes without the fault.
//
//	go run ./scripts/export [-guispec PROGRAM] [-keep FOLDER] ARCHIVE.txtar... [PAGE...]
//
// The archives are unpacked into one folder. Each NAME.html in them is right as it stands and wrong with ?fault, and its spec is NAME.spec
// or else counter.spec. A file whose name starts with _ is only served, and each page loads _common.js.
package main

import (
	"cmp"
	"errors"
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/rogpeppe/go-internal/txtar"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/playwright"
)

func main() { lab.Main(run) }

func run() (err error) {
	program := flag.String("guispec", "", "the program to use (default: build it)")
	folder := flag.String("keep", "", "work in this folder and leave it, so that a later run takes its failures from there")
	flag.Parse()
	if *folder == "" {
		if *folder, err = os.MkdirTemp("", "export-"); err != nil {
			return err
		}
		defer os.RemoveAll(*folder)
	}
	return check(*program, *folder, flag.Args())
}

func build(folder string) (string, error) {
	program := filepath.Join(folder, "guispec")
	if said, err := exec.Command("go", "build", "-o", program, "github.com/guispec/guispec/cmd/guispec").CombinedOutput(); err != nil {
		return "", fmt.Errorf("%w: %s", err, said)
	}
	return program, nil
}

func check(program, folder string, arguments []string) error {
	tests := filepath.Join(folder, "tests")
	if err := cmp.Or(os.RemoveAll(tests), os.MkdirAll(tests, 0o777)); err != nil {
		return err
	}
	pages, err := unpack(arguments, folder)
	if err != nil {
		return err
	}
	if program == "" {
		if program, err = build(folder); err != nil {
			return err
		}
	}
	server := httptest.NewServer(pagesIn(folder))
	defer server.Close()
	wrong := map[string]string{}
	for _, page := range pages {
		if err := export(program, folder, server.URL, page); err != nil {
			wrong[page] = err.Error()
		}
	}
	outcomes, err := playwright.Run(tests)
	return errors.Join(err, judge(pages, outcomes, wrong))
}

// unpack returns the pages that the arguments name, or else all.
func unpack(arguments []string, folder string) (pages []string, err error) {
	const head = `<!doctype html><meta charset="utf-8"><link rel="icon" href="data:,"><script src="_common.js"></script>` + "\n"
	var named []string
	for _, argument := range arguments {
		if !strings.HasSuffix(argument, ".txtar") {
			named = append(named, argument)
			continue
		}
		archive, err := txtar.ParseFile(argument)
		if err != nil {
			return nil, err
		}
		for _, file := range archive.Files {
			name, isPage := strings.CutSuffix(file.Name, ".html")
			if isPage {
				file.Data = append([]byte(head), file.Data...)
			}
			if isPage && !strings.HasPrefix(name, "_") {
				pages = append(pages, name)
			}
			if err := os.WriteFile(filepath.Join(folder, filepath.Base(file.Name)), file.Data, 0o666); err != nil {
				return nil, err
			}
		}
	}
	if unknown := slices.IndexFunc(named, func(name string) bool { return !slices.Contains(pages, name) }); unknown >= 0 {
		return nil, fmt.Errorf("there is no page %s", named[unknown])
	}
	if pages == nil {
		return nil, errors.New("usage: export ARCHIVE.txtar... [PAGE...]")
	}
	if named != nil {
		return named, nil
	}
	return pages, nil
}

// pagesIn serves files, late by ?ms=. A POST is redirected to ?to=, or answered with ?status=.
func pagesIn(folder string) http.HandlerFunc {
	return func(response http.ResponseWriter, request *http.Request) {
		query := request.URL.Query()
		delay, _ := strconv.Atoi(query.Get("ms"))
		select {
		case <-time.After(time.Duration(delay) * time.Millisecond):
		case <-request.Context().Done():
		}
		response.Header().Set("Cache-Control", "no-store")
		if request.Method != http.MethodPost {
			http.FileServer(http.Dir(folder)).ServeHTTP(response, request)
			return
		}
		status, _ := strconv.Atoi(query.Get("status"))
		response.Header().Set("Location", cmp.Or(query.Get("to"), "/"))
		response.WriteHeader(cmp.Or(status, http.StatusSeeOther))
	}
}

var variants = map[string]string{"healthy": "", "faulty": "?fault"}

// export has guispec find a page's fault, and writes the failure as a test of each variant.
func export(program, folder, server, page string) error {
	spec, out, address := filepath.Join(folder, page+".spec"), filepath.Join(folder, "out", page), server+"/"+page+".html"
	if _, err := os.Stat(spec); err != nil {
		spec = filepath.Join(folder, "counter.spec")
	}
	failures := filepath.Join(out, "failures")
	if found, _ := filepath.Glob(filepath.Join(failures, "*.events")); found == nil {
		search := exec.Command(program, "run", spec, "--app", address+variants["faulty"], "--seed", "1", "--cases", "3", "--length", "12", "--out", out)
		if said, _ := search.CombinedOutput(); search.ProcessState.ExitCode() != 1 {
			return fmt.Errorf("guispec finds no fault: %s", said)
		}
	}
	for name, query := range variants {
		if said, err := exec.Command(program, "export", spec, failures, "--app", address+query, "-o", filepath.Join(folder, "tests", page+"."+name+".spec.js")).CombinedOutput(); err != nil {
			return fmt.Errorf("%w: %s", err, said)
		}
	}
	return nil
}

func judge(pages []string, outcomes []playwright.Outcome, wrong map[string]string) error {
	for _, page := range pages {
		var failure string
		for name := range variants {
			own := slices.DeleteFunc(slices.Clone(outcomes), func(outcome playwright.Outcome) bool { return outcome.File != page+"."+name+".spec.js" })
			if len(own) == 0 && wrong[page] == "" {
				wrong[page] = "no test ran"
			}
			for _, outcome := range own {
				if (outcome.Error == "") != (name == "healthy") {
					wrong[page] += fmt.Sprintf("the %s page %s\n", name, cmp.Or(outcome.Error, "passed"))
				}
				failure = cmp.Or(failure, outcome.Error)
			}
		}
		if wrong[page] != "" {
			fmt.Printf("FAIL %s: %s\n", page, wrong[page])
		} else {
			fmt.Printf("ok   %-16s %.130s\n", page, strings.Join(strings.Fields(failure), " "))
		}
	}
	fmt.Printf("%d passed, %d failed\n", len(pages)-len(wrong), len(wrong))
	if len(wrong) > 0 {
		return errors.New("some exports are wrong")
	}
	return nil
}
