// Command components runs the spec of each page of internal/lab/components, explores each, and prints a table.
// The pages are healthy, so any alarm is a false one, and fails it.
package main

import (
	"context"
	"errors"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/components"
	"github.com/guispec/guispec/reports"
	"github.com/guispec/guispec/verifier"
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

func main() {
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	defer stop()
	lab.Main(func() error { return study(ctx) })
}

func study(ctx context.Context) error {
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
			// A warning counts too: it is all that is left of a failure that the real clock did not repeat.
			if result.Verdict != verifier.Pass || len(result.Warnings) > 0 {
				var summary strings.Builder
				_ = reports.Terminal{Report: outcome.Report}.Write(&summary, result) // A builder takes all that it is given.
				alarms = append(alarms, fmt.Errorf("\n%s, %s:\n%s", page, part, &summary))
			}
		}
	}
	return errors.Join(alarms...)
}

func run(ctx context.Context, site *components.Site, page, part string) (job.Outcome, error) {
	flags := []string{"--app", site.Address(page), "--seed", strconv.Itoa(*seed), "--length", strconv.Itoa(length), "--out", filepath.Join(*out, page, part)}
	if *browser != "" {
		flags = append(flags, "--browser", *browser)
	}
	cases := func(events int) string { return "--cases=" + strconv.Itoa((events+length-1)/length) }
	var (
		given  = settings.New()
		loaded *job.Job
		work   func(context.Context) error
		err    error
	)
	switch part {
	case "spec":
		if err = given.Parse(append(flags, cases(*events), "--strict")); err == nil {
			loaded, err = job.Load(site.Spec(page), given)
		}
		if err == nil {
			work, err = loaded.PrepareRun()
		}
	case "explore":
		if err = given.Parse(append(flags, cases(*explored), "--strategy", "guided")); err == nil {
			loaded, err = job.Bare("", given)
		}
		if err == nil {
			work, err = loaded.PrepareExplore(job.Exploring{Name: page})
		}
	default:
		err = errors.New("there is no such part; there are spec and explore")
	}
	if err != nil {
		return job.Outcome{}, err
	}
	return loaded.Do(ctx, work)
}
