package verifier_test

import (
	"context"
	"errors"
	"slices"
	"testing"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
)

// requestingApp tells of one request.
type requestingApp struct {
	listApp
	method string
	// onRealClock counts the strings that ran there.
	onRealClock int
}

func (a *requestingApp) Requests() ([]mapper.Request, bool) {
	return []mapper.Request{{Method: a.method, URL: "http://shop.example.com/items"}}, true
}

func (a *requestingApp) Start(ctx context.Context) error {
	if !a.skipping {
		a.onRealClock++
	}
	return a.listApp.Start(ctx)
}

func searchBeside(t *testing.T, app *requestingApp, text string, seed uint64, open func(context.Context) (mapper.Device, error)) *verifier.Result {
	t.Helper()
	loaded := parse(t, listSpec+text)
	v, err := verifier.New(loaded, app, verifier.Options{Timeout: 1, Spare: open})
	strategy, strategyErr := gen.New("random", loaded, gen.Options{Seed: seed, Length: 40})
	if err = errors.Join(err, strategyErr); err != nil {
		t.Fatal(err)
	}
	result, err := v.Finish(v.Search(t.Context(), strategy, seed, verifier.Limits{Cases: 50}))
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func TestASpareConfirmsWhatOneWorkerWould(t *testing.T) {
	for seed := range uint64(10) {
		first, spare := &requestingApp{listApp: listApp{fault: losesThirdItem}, method: "GET"}, &requestingApp{listApp: listApp{fault: losesThirdItem}, method: "GET"}
		want := searchBeside(t, &requestingApp{listApp: listApp{fault: losesThirdItem}}, "", seed, nil).Failures[0]
		got := searchBeside(t, first, "", seed, func(context.Context) (mapper.Device, error) { return spare, nil }).Failures[0]
		if !slices.Equal(got.Events, want.Events) || got.Repeated != 5 || got.Replays != 5 || got.Screenshot == nil || first.onRealClock != 0 || spare.onRealClock == 0 {
			t.Errorf("seed %d: %v, %d of %d, with %d and %d strings on the real clock", seed, got.Events, got.Repeated, got.Replays, first.onRealClock, spare.onRealClock)
		}
	}
}

func TestOnlyTheRealClockConfirmsOnASpareToo(t *testing.T) {
	hurried := func(app *listApp) error {
		if app.skipping {
			app.note = "hurried"
		}
		return nil
	}
	result := searchBeside(t, &requestingApp{listApp: listApp{fault: hurried}, method: "GET"}, "", 1, func(context.Context) (mapper.Device, error) {
		return &requestingApp{listApp: listApp{fault: hurried}, method: "GET"}, nil
	})
	if result.Verdict != verifier.Pass {
		t.Errorf("%s: %s", result.Verdict, describe(result))
	}
}

func TestNoSpareWhereTwoRunsCouldMeet(t *testing.T) {
	for method, text := range map[string]string{"POST": "", "GET": "setup\n do click key(\"idle\")"} {
		searchBeside(t, &requestingApp{listApp: listApp{fault: losesThirdItem}, method: method}, text, 1, func(context.Context) (mapper.Device, error) {
			t.Errorf("a spare was opened after a %s, with %q", method, text)
			return &listApp{}, nil
		})
	}
}

func TestASpareThatDoesNotOpenCostsNothing(t *testing.T) {
	result := searchBeside(t, &requestingApp{listApp: listApp{fault: losesThirdItem}, method: "GET"}, "", 1, func(context.Context) (mapper.Device, error) { return nil, errBroken })
	if result.Verdict != verifier.Fail || result.Failures[0].Repeated != 5 {
		t.Errorf("%s: %s", result.Verdict, describe(result))
	}
}

// writingApp tells of a POST.
type writingApp struct {
	listApp
	closed bool
}

func (a *writingApp) Requests() ([]mapper.Request, bool) {
	return []mapper.Request{{Method: "POST"}}, true
}

func (a *writingApp) Close() error {
	a.closed = true
	return nil
}

func TestASpareThatHasWrittenConfirmsNothingAndIsClosed(t *testing.T) {
	first, spare := &requestingApp{listApp: listApp{fault: losesThirdItem}, method: "GET"}, &writingApp{}
	result := searchBeside(t, first, "", 1, func(context.Context) (mapper.Device, error) { return spare, nil })
	if result.Verdict != verifier.Fail || result.Failures[0].Repeated != 5 || first.onRealClock != 1 || !spare.closed {
		t.Errorf("%s, with %d strings on the first worker's real clock; closed: %v", result.Verdict, first.onRealClock, spare.closed)
	}
}
