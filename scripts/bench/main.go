// Command bench times a verified step beside other drivers, in turns and on one browser. Run it from the repository's root.
package main

import (
	"flag"
	"fmt"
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
	parts := flag.String("parts", "runs,steps,todomvc,gitea,model", "what to measure")
	flag.Parse()
	b.flags = flag.Args()
	if b.browser, err = exec.LookPath(b.browser); err != nil {
		return err
	}
	server := serveKeypads()
	defer server.Close()
	for _, part := range []struct {
		name string
		run  func() error
	}{{"runs", func() error { return b.wholeRuns(server.URL) }}, {"steps", func() error { return b.steps(server.URL) }}, {"todomvc", b.todoMVC}, {"gitea", b.gitea}, {"model", model}} {
		if err == nil && slices.Contains(strings.Split(*parts, ","), part.name) {
			err = part.run()
		}
	}
	return err
}

// table measures each driver on each page in turns, prints the medians, and returns them. Only the first driver must work.
func (b bench) table(title, base string, pages []page, drivers []driver) (cost func(row, column int) float64, err error) {
	measured := map[[2]int][]float64{}
	for range b.rounds {
		for column, page := range pages {
			for row, driver := range drivers {
				value, err := driver.measure(base + "/" + page.path)
				if err != nil && row == 0 {
					return nil, err
				} else if err != nil {
					fmt.Fprintf(os.Stderr, "%s on %s: %v\n", driver.name, page.title, err)
					continue
				}
				measured[[2]int{row, column}] = append(measured[[2]int{row, column}], value)
			}
		}
	}
	cost = func(row, column int) float64 { return lab.Median(measured[[2]int{row, column}]) }
	fmt.Print("| ", title, " |")
	for _, page := range pages {
		fmt.Print(" ", page.title, " |")
	}
	fmt.Println("\n|" + strings.Repeat("---|", len(pages)+1))
	for row, driver := range drivers {
		fmt.Print("| ", driver.name, " |")
		for column := range pages {
			fmt.Print(strings.Replace(fmt.Sprintf(" %.1f |", cost(row, column)), " 0.0 ", " failed ", 1))
		}
		fmt.Println()
	}
	fmt.Println()
	return cost, nil
}

func (b bench) steps(base string) error {
	drivers := []driver{{"guispec, verified step", b.guispec}, {"Bare DevTools click, nothing read", b.peer("floor")}}
	if !b.alone {
		inFirefox := b
		inFirefox.browser = "firefox"
		drivers = append(drivers, driver{"Playwright `locator.click` and a read", b.peer("locator")},
			driver{"Playwright `mouse.click`, unchecked, and a read", b.peer("mouse")}, driver{"Bombadil", b.bombadil},
			driver{"guispec in Firefox, over WebDriver", inFirefox.guispec})
	}
	_, err := b.table("Milliseconds a step", base, pages, drivers)
	return err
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
		result, mean, err := b.verify(loaded, server.URL+"/examples/"+build+"/", "--cases", fmt.Sprint(2*b.rounds), "--strategy", "random", "--browser-flags="+lab.LoopbackOnly)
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
