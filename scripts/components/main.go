// Command components runs the spec of each page of internal/lab/components, explores each, and prints a table.
// The pages are healthy, so any alarm is a false one, and fails it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/components"
)

const length = 50

var (
	pages    = flag.String("pages", strings.Join(components.Pages, ","), "the pages, set apart by commas")
	parts    = flag.String("parts", "spec,explore", "what to do with each page")
	browser  = flag.String("browser", "", "a browser other than Chromium, such as firefox")
	events   = flag.Int("events", 5000, "how many events each spec runs")
	explored = flag.Int("explored", 1000, "how many events each exploration has")
	seed     = flag.Int("seed", 1, "decides the events")
	out      = flag.String("out", "guispec-out/components", "the folder of the reports")
	serve    = flag.Bool("serve", false, "only serve the pages, until interrupted")
)

func main() { lab.Main(lab.Interruptible(study)) }

func study(ctx context.Context) error {
	flag.Parse()
	chosen := strings.Split(*pages, ",")
	for _, page := range chosen {
		if !slices.Contains(components.Pages, page) {
			return fmt.Errorf("there is no page %q; there are %s", page, strings.Join(components.Pages, ", "))
		}
	}
	site, err := components.Serve()
	if err != nil {
		return err
	}
	defer site.Close()
	if *serve {
		for _, page := range chosen {
			fmt.Printf("guispec run %s --app %s\n", site.Spec(page), site.Address(page))
		}
		<-ctx.Done()
		return nil
	}
	var alarms []error
	fmt.Println("| Page | Part | Events | ms an event | Verdict |\n|---|---|--:|--:|---|")
	for part := range strings.SplitSeq(*parts, ",") {
		for _, page := range chosen {
			outcome, err := run(ctx, site, page, part)
			if err != nil {
				return errors.Join(append(alarms, fmt.Errorf("%s, %s: %w", page, part, err))...)
			}
			result := outcome.Result
			fmt.Printf("| %s | %s | %d | %.0f | %s |\n", page, part, result.Steps, 1000*result.Seconds/float64(max(result.Steps, 1)), result.Verdict)
			if alarm := lab.Alarm(result); alarm != nil {
				alarms = append(alarms, fmt.Errorf("\n%s, %s:\n%w", page, part, alarm))
			}
		}
	}
	return errors.Join(alarms...)
}

func run(ctx context.Context, site *components.Site, page, part string) (job.Outcome, error) {
	flags := []string{"--seed", strconv.Itoa(*seed), "--length", strconv.Itoa(length), "--out", filepath.Join(*out, page, part)}
	if *browser != "" {
		flags = append(flags, "--browser", *browser)
	}
	cases := func(events int) string { return "--cases=" + strconv.Itoa((events+length-1)/length) }
	switch part {
	case "spec":
		return site.Run(ctx, page, append(flags, cases(*events), "--strict")...)
	case "explore":
		return site.Explore(ctx, page, append(flags, cases(*explored))...)
	}
	return job.Outcome{}, errors.New("there is no such part; there are spec and explore")
}
