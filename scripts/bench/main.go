// Command bench times a verified step beside other drivers, in turns and on one browser. Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
	"net/http"
	"net/http/httptest"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/spec"
)

type bench struct {
	browser string
	time    time.Duration
	rounds  int
	alone   bool
	// flags are passed on to guispec.
	flags []string
}

func main() { lab.Main(run) }

func run() (err error) {
	var b bench
	flag.StringVar(&b.browser, "browser", "chromium-headless-shell", "the browser that every driver uses")
	flag.DurationVar(&b.time, "time", 2*time.Second, "how long each driver runs on each page in each round")
	flag.IntVar(&b.rounds, "rounds", 3, "how many rounds to take the median of")
	flag.BoolVar(&b.alone, "alone", false, "time only guispec and the floor")
	parts := flag.String("parts", "keypads,todomvc,model", "what to measure")
	flag.Parse()
	b.flags = flag.Args()
	if b.browser, err = exec.LookPath(b.browser); err != nil {
		return err
	}
	for _, part := range []struct {
		name string
		run  func() error
	}{{"keypads", b.keypads}, {"todomvc", b.todoMVC}, {"model", model}} {
		if err == nil && slices.Contains(strings.Split(*parts, ","), part.name) {
			err = part.run()
		}
	}
	return err
}

func (b bench) keypads() error {
	routes := http.NewServeMux()
	routes.HandleFunc("/{widgets}", keypad)
	routes.HandleFunc("/poll", func(_ http.ResponseWriter, request *http.Request) {
		select {
		case <-request.Context().Done():
		case <-time.After(3 * time.Second):
		}
	})
	server := httptest.NewServer(routes)
	defer server.Close()

	pages := []string{"18", "200", "5000", "18?restless"}
	drivers := []driver{{"guispec, verified step", b.guispec}, {"Bare DevTools click, nothing read", b.peer("floor")}}
	if !b.alone {
		drivers = append(drivers, driver{"Playwright `locator.click` and a read", b.peer("locator")},
			driver{"Playwright `mouse.click`, unchecked, and a read", b.peer("mouse")}, driver{"Bombadil", b.bombadil})
	}
	means := map[[2]int][]float64{}
	for range b.rounds {
		for column, page := range pages {
			for row, driver := range drivers {
				mean, err := driver.measure(server.URL + "/" + page)
				if err != nil && row == 0 {
					return err
				} else if err != nil {
					fmt.Fprintf(os.Stderr, "%s on %s: %v\n", driver.name, page, err)
					continue
				}
				means[[2]int{row, column}] = append(means[[2]int{row, column}], mean)
			}
		}
	}
	cost := func(row, column int) float64 { return lab.Median(means[[2]int{row, column}]) }
	fmt.Println("| Milliseconds a step | 18 widgets | 200 widgets | 5,000 widgets | Never idle |\n|---|---|---|---|---|")
	for row, driver := range drivers {
		fmt.Print("| ", driver.name, " |")
		for column := range pages {
			fmt.Print(strings.Replace(fmt.Sprintf(" %.1f |", cost(row, column)), " 0.0 ", " failed ", 1))
		}
		fmt.Println()
	}
	if !b.alone {
		fmt.Printf("\nguispec makes %.1f times the steps of Playwright's locator.click at 18 widgets, and %.1f times at 200.", cost(2, 0)/cost(0, 0), cost(2, 1)/cost(0, 1))
	}
	fmt.Printf("\nA step at 5,000 widgets costs %.1f times one at 200.\n\n", cost(0, 2)/cost(0, 1))
	return nil
}

func (b bench) todoMVC() error {
	server, err := lab.TodoMVC()
	if err != nil {
		return err
	}
	defer server.Close()
	loaded, err := spec.Load("examples/todomvc.spec")
	if err != nil {
		return err
	}
	fmt.Println("| TodoMVC build | Milliseconds an event | Events a second, with resets |\n|---|---|---|")
	for _, build := range []string{"react", "vue", "backbone", "knockoutjs"} {
		result, mean, err := b.verify(loaded, server.URL+"/examples/"+build+"/", "--cases", fmt.Sprint(2*b.rounds))
		if err != nil {
			return err
		}
		fmt.Printf("| %s | %.1f | %.0f |\n", build, mean, float64(result.Steps)/result.Seconds)
	}
	fmt.Println()
	return nil
}

func model() error {
	command := exec.Command("go", "test", "-run", "^$", "-bench", "^BenchmarkModel$", "./gen")
	command.Stdout, command.Stderr = os.Stdout, os.Stderr
	return command.Run()
}
