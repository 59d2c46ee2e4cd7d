// Command rank runs every strategy of explore on real apps, and prints the tables of docs/performance.md.
// A run whose record is there already is not repeated.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/apps"
)

const length, long = 50, 500

var (
	out        = flag.String("out", "guispec-out/rank", "the folder of the runs and the ranking")
	named      = flag.String("apps", "", "run only these apps, set apart by commas")
	strategies = flag.String("strategies", strings.Join(explore.Strategies(), ","), "run only these strategies")
	seeds      = flag.Int("seeds", 10, "how many seeds each strategy gets on each app")
	firstSeed  = flag.Int("seed", 1, "the first of them")
	events     = flag.Int("events", long, "how many events a run on a real app has: 50 or 500")
	parallel   = flag.Int("parallel", 2, "how many runs go side by side")
	serve      = flag.Bool("serve", false, "only serve the apps, until interrupted")
)

func main() { lab.Main(lab.Interruptible(study)) }

func study(ctx context.Context) error {
	flag.Parse()
	addresses := map[string]string{}
	chosen := func(all []apps.App) []apps.App {
		return slices.DeleteFunc(slices.Clone(all), func(a apps.App) bool { return *named != "" && !slices.Contains(strings.Split(*named, ","), a.Name) })
	}
	large, small := chosen(apps.Real), chosen(apps.Small)
	for _, own := range slices.Concat(large, small) {
		server, address, err := own.Serve()
		if err != nil {
			return err
		}
		defer server.Close()
		addresses[own.Name] = address
		if *serve {
			fmt.Println(own.Name, addresses[own.Name])
		}
	}
	if *serve {
		<-ctx.Done()
		return nil
	}
	var runs errgroup.Group
	runs.SetLimit(*parallel)
	for seed := *firstSeed; seed < *firstSeed+*seeds; seed++ {
		for _, own := range large {
			for strategy := range strings.SplitSeq(*strategies, ",") {
				planned := run{strconv.Itoa(*events), own.Name, addresses[own.Name], strategy, seed, *events, nil}
				runs.Go(func() error { return planned.doOnce(ctx) })
			}
		}
	}
	if err := runs.Wait(); err != nil {
		return err
	}
	if err := printCoverage(ctx, large); err != nil {
		return err
	}
	return raceToEveryControl(ctx, small, addresses)
}

type run struct {
	part, app, address, strategy string
	seed, events                 int
	until                        func(*reach.Record) bool
}

func (r run) folder(part string) string {
	return filepath.Join(*out, part, r.app, r.strategy, strconv.Itoa(r.seed))
}

// doOnce keeps one run of each seed. A long one starts with the events of a short one, and takes its place.
func (r run) doOnce(ctx context.Context) error {
	if record, err := reach.ReadFile(filepath.Join(r.folder(strconv.Itoa(long)), reach.FileName)); err == nil && record.Error == "" {
		return nil
	}
	_, err := r.do(ctx)
	if err == nil && r.events == long {
		err = os.RemoveAll(r.folder(strconv.Itoa(length)))
	}
	return err
}

func (r run) do(ctx context.Context) (*reach.Record, error) {
	folder := r.folder(r.part)
	if record, err := reach.ReadFile(filepath.Join(folder, reach.FileName)); err == nil && record.Error == "" || ctx.Err() != nil {
		return record, ctx.Err()
	}
	flags, started := settings.New(), time.Now()
	err := flags.Parse([]string{
		"--app", r.address, "--strategy", r.strategy, "--seed", strconv.Itoa(r.seed), "--out", folder, "--no-shrink",
		"--length", strconv.Itoa(length), "--cases", strconv.Itoa(r.events / length), "--startup", "60s", "--timeout", "5s",
		// Drawing a sixteenth of the pixels saves a third of the time.
		"--browser-flags", lab.LoopbackOnly, "--browser-flags", "--force-device-scale-factor=0.25",
	})
	var loaded *job.Job
	var work func(context.Context) error
	if err == nil {
		loaded, err = job.Bare("", flags)
	}
	if err == nil {
		work, err = loaded.PrepareExplore(job.Exploring{Name: r.app, Until: r.until})
	}
	if err == nil {
		_, err = loaded.Do(ctx, work)
	}
	if err != nil {
		return nil, fmt.Errorf("%s: %w", folder, err)
	}
	// Three hundred runs would leave gigabytes that nothing reads.
	for _, name := range []string{"graph.json", "trace.jsonl", "requests.har", "coverage.lcov"} {
		_ = os.Remove(filepath.Join(folder, name)) // There may be none.
	}
	record, err := reach.ReadFile(filepath.Join(folder, reach.FileName))
	if err == nil {
		reached, total := record.Count(reach.Statements, false)
		fmt.Fprintf(os.Stderr, "%s %s %d: %d of %d statements, %d events, %d crashes, %.0f of %.0f s searching\n",
			r.app, r.strategy, r.seed, reached, total, record.Events, len(record.Crashes), record.Seconds, time.Since(started).Seconds())
	}
	return record, err
}
