package main

import (
	"context"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"golang.org/x/sync/errgroup"

	"github.com/guispec/guispec/internal/explore/rank"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/internal/lab/apps"
)

var columns = []string{"monkey", "random", "frequency", "dfs", "gain", "guided"}

func printRow(cells ...string) { fmt.Println("| " + strings.Join(cells, " | ") + " |") }

func printHead(cells ...string) {
	fmt.Println()
	printRow(cells...)
	fmt.Println(strings.Repeat("|---", len(cells)) + "|")
}

// printCoverage ranks all runs at 50 events, and the long ones at their end.
func printCoverage(ctx context.Context, apps []apps.App) error {
	var folders []string
	for _, at := range []int{long, length} {
		folder := filepath.Join(*out, strconv.Itoa(at))
		if _, err := os.Stat(folder); err == nil {
			folders = append(folders, folder)
		}
		if len(folders) == 0 || len(apps) == 0 {
			continue
		}
		ranking, err := rank.Load(ctx, folders, rank.Options{At: []int{at}})
		if err != nil {
			return err
		}
		printScores(ranking, at, apps)
		if at == long {
			printRow(append(scores(ranking, "Events on a control, %", rank.Measure{Kind: rank.Hits}, rank.End), "", "")...)
			printRow(append(scores(ranking, "Distinct crashes", rank.Measure{Kind: rank.Crashes}, rank.End), "", "")...)
			_, err = ranking.Write(*out)
		}
		fmt.Println(strings.Join(ranking.Warnings, "\n"))
		if err != nil {
			return err
		}
	}
	return nil
}

func scores(ranking *rank.Ranking, title string, measure rank.Measure, at int, apps ...string) []string {
	cells := []string{title}
	for _, strategy := range columns {
		cells = append(cells, "–")
		if slices.Contains(ranking.Strategies, strategy) {
			cells[len(cells)-1] = fmt.Sprintf("%.1f", ranking.Score(measure, at, strategy, apps...).Value)
		}
	}
	return cells
}

func printScores(ranking *rank.Ranking, at int, apps []apps.App) {
	beyond, names := rank.Measure{Kind: rank.BeyondLoading}, []string(nil)
	printHead(slices.Concat([]string{fmt.Sprintf("At %d events", at)}, columns, []string{"A12 over random", "A12 over frequency"})...)
	for _, own := range apps {
		names = append(names, own.Name)
		cells := scores(ranking, own.Name, beyond, at, own.Name)
		for _, other := range []string{"random", "frequency"} {
			compared, _ := ranking.Compare(beyond, at, own.Name, "guided", other)
			cells = append(cells, fmt.Sprintf("%.2f (p %.2g)", compared.A12, compared.P))
		}
		printRow(cells...)
	}
	printRow(append(scores(ranking, "**All**", beyond, at, names...), "", "")...)
}

// mostRaceEvents ends a race that the monkey is far from finishing.
const mostRaceEvents = 2000

// raceToEveryControl counts the events until each control was used. A first run of frequency, far longer than it needs, tells which there are.
func raceToEveryControl(ctx context.Context, apps []apps.App, addresses map[string]string) error {
	if len(apps) > 0 {
		printHead("App", "Controls", "dfs", "monkey", "Ratio", "Runs that fell short: dfs, monkey")
	}
	for _, own := range apps {
		survey, err := run{"small", own.Name, addresses[own.Name], "frequency", 0, 20 * length, nil}.do(ctx)
		if err != nil {
			return err
		}
		_, controls := survey.Count(reach.Controls, false)
		isFull := func(record *reach.Record) bool {
			used, _ := record.Count(reach.Controls, false)
			return used >= controls
		}
		var medians, short [2]float64
		for side, strategy := range []string{"dfs", "monkey"} {
			records := make([]*reach.Record, *seeds)
			var runs errgroup.Group
			runs.SetLimit(*parallel)
			for index := range records {
				runs.Go(func() (err error) {
					records[index], err = run{"small", own.Name, addresses[own.Name], strategy, *firstSeed + index, mostRaceEvents, isFull}.do(ctx)
					return err
				})
			}
			if err := runs.Wait(); err != nil {
				return err
			}
			var needed []float64
			for _, record := range records {
				needed = append(needed, float64(record.Events))
				if !isFull(record) {
					short[side]++
					needed[len(needed)-1] = mostRaceEvents
				}
			}
			medians[side] = lab.Median(needed)
		}
		printRow(own.Name, fmt.Sprint(controls), fmt.Sprint(medians[0]), fmt.Sprint(medians[1]), fmt.Sprintf("%.3f", medians[0]/medians[1]), fmt.Sprint(short[0], ", ", short[1]))
	}
	return nil
}
