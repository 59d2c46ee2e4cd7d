package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/internal/command/backend"
	"github.com/guispec/guispec/internal/command/job"
	"github.com/guispec/guispec/internal/command/settings"
	"github.com/guispec/guispec/internal/lab"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

const (
	giteaSpec = "examples/gitea/gitea.spec"
	// giteaLap is driven once for each of four issues. gitea.mjs has the same steps and checks.
	giteaLap = `Begin Create("Milk") Comment("Noted") Label("bug") CloseOrReopen CloseOrReopen ShowList ShowLabels ShowList Open(0) ShowList `
	laps     = 4
)

// gitea times one tour of the example's issue tracker under each driver, and a clean start.
func (b bench) gitea() error {
	var starts []float64
	own := func(string) (float64, error) {
		event, start, err := b.verifyTour()
		starts = append(starts, start)
		return event, err
	}
	drivers := []driver{{"guispec, verified event", own}, {"Bare DevTools, the same steps until the page has loaded, nothing checked", b.tourPeer("floor")}}
	if !b.alone {
		drivers = append(drivers, driver{"Playwright, the same steps and checks", b.tourPeer("playwright")})
	}
	cost, err := b.table("Milliseconds an event", "", []page{{title: "Gitea"}}, drivers)
	if err == nil {
		fmt.Printf("guispec's own share is %.0f%% of an event. A clean start of both users' pages takes %.0f ms.\n\n", 100*(1-cost(1, 0)/cost(0, 0)), lab.Median(starts))
	}
	return err
}

// verifyTour returns the milliseconds of an event, and those of the clean start before the tour.
func (b bench) verifyTour() (event, start float64, err error) {
	given := settings.New()
	if err := given.Parse(append([]string{"--browser", b.browser, "--browser-flags=" + lab.LoopbackOnly}, b.flags...)); err != nil {
		return 0, 0, err
	}
	run, err := job.Load(giteaSpec, given)
	if err != nil {
		return 0, 0, err
	}
	ctx := context.Background()
	err = run.Open(ctx, nil)
	// The first string signs in, and leaves data to be put back.
	for _, count := range []int{1, laps} {
		if err == nil {
			event, start, err = driveLaps(ctx, run.Verifier, count)
		}
	}
	result, err := run.Close(ctx, err)
	if err == nil && (result.Verdict != verifier.Pass || len(result.Warnings) > 0) {
		err = fmt.Errorf("the tour ends with %s and the warnings %v", result.Verdict, result.Warnings)
	}
	return event, start, err
}

func driveLaps(ctx context.Context, v *verifier.Verifier, count int) (event, start float64, err error) {
	written, _, err := spec.ParseEvents(spec.Place{}, strings.Repeat(giteaLap, count))
	if err != nil {
		return 0, 0, err
	}
	began := time.Now()
	session, err := v.Begin(ctx, "tour", "")
	ready := time.Now()
	for _, one := range written {
		if err == nil {
			err = session.Do(ctx, one.Event)
		}
	}
	event, start = time.Since(ready).Seconds()*1000/float64(len(written)), ready.Sub(began).Seconds()*1000
	_, err = session.End(ctx, err, false)
	return event, start, err
}

// tourPeer gives a peer a Gitea of its own, started as the spec says.
func (b bench) tourPeer(name string) func(string) (float64, error) {
	return func(string) (mean float64, err error) {
		playwright, err := lab.Install(playwrightTests)
		if err != nil {
			return 0, err
		}
		loaded, err := spec.Load(giteaSpec)
		if err != nil {
			return 0, err
		}
		steps, err := loaded.NewModel(spec.Environment{}).Preparations()
		if err != nil {
			return 0, err
		}
		server, err := backend.Prepare(context.Background(), backend.Plan{Spec: loaded, Steps: steps})
		if err != nil {
			return 0, err
		}
		defer func() { err = errors.Join(err, server.Close()) }()
		if err := server.Start(context.Background()); err != nil {
			return 0, err
		}
		return meanOf(exec.Command("node", "scripts/bench/gitea.mjs", name, playwright, b.browser, server.Address(""), strconv.Itoa(laps)))
	}
}

// meanOf runs a peer's script, which prints one number.
func meanOf(command *exec.Cmd) (float64, error) {
	command.Stderr = os.Stderr
	said, err := command.Output()
	if err != nil {
		return 0, err
	}
	return strconv.ParseFloat(strings.TrimSpace(string(said)), 64)
}
