// Package draft writes a spec from what an app is seen to do.
package draft

import (
	"context"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/guispec/guispec/internal/explore"
	"github.com/guispec/guispec/internal/explore/reach"
	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
	"github.com/guispec/guispec/verifier"
)

// Options describe the drafting of one spec.
type Options struct {
	// Exploration names the verifier, the device and the bare spec that starts the app.
	Exploration explore.Options
	// Path is where the spec will be saved, and Head its lines that say how the app is started.
	Path string
	Head []string
	// Taken are the names that those lines bring in.
	Taken []string
	Seed  uint64
	// Length is that of a string. Time bounds the exploring, and about as much again goes into trying the draft.
	Length int
	Time   time.Duration
	// Progress is told how many events the draft has run.
	Progress func(events int)
	// RealClock says that the run cannot skip time.
	RealClock bool
}

// Draft is a spec, with what there is to say of it.
type Draft struct {
	Text    string
	Summary []string
}

type sighting = explore.Sighting

const caution = "A draft records what the app does today, right or wrong."

// Make explores the app, learns from it, and runs and weakens the draft until it passes.
func Make(ctx context.Context, options Options) (*Draft, error) {
	began := time.Now()
	s, err := look(ctx, options)
	if err != nil {
		return nil, err
	}
	device := options.Exploration.Device
	r := &rehearsal{Options: options, model: newModel(s, options.Taken, device.Verbs()), numbers: rand.New(rand.NewPCG(options.Seed, 1)), pause: realPause}
	if _, hasClock := device.(mapper.Clock); hasClock && !options.RealClock {
		r.pause = skippedPause
	}
	r.Head = append([]string{"// Drafted by guispec init. " + caution}, r.Head...)
	r.deadline = time.Now().Add(max(time.Until(began.Add(options.Time)), options.Time/2))
	if err := r.run(ctx, r.hasSampled); err != nil {
		return nil, err
	}
	for _, a := range r.actions {
		a.isDropped = a.isDropped || len(a.steps) < forRule
	}
	r.isSettled, r.deadline = true, time.Now().Add(options.Time*4/5)
	r.learnAll()
	if _, err := r.refresh(); err != nil {
		return nil, err
	}
	if err := r.run(ctx, r.hasPassed); err != nil {
		return nil, err
	}
	text, err := spec.Layout(options.Path, r.finalText())
	return &Draft{Text: text, Summary: r.summary(text)}, err
}

// look explores for a third of the time, on a slow device for a whole string, or until nothing new has shown for long.
func look(ctx context.Context, options Options) (*survey, error) {
	const length = 30
	s := &survey{byKey: map[string]*control{}, mask: options.Exploration.Spec.Masker().Text}
	own := options.Exploration
	own.Record = &reach.Record{Strategy: "guided", Seed: options.Seed, Length: length}
	own.Limits, own.Watch = verifier.Limits{Time: options.Time}, s.add
	began := time.Now()
	own.Until = func() bool { return s.isComplete() || time.Since(began) > options.Time/3 && len(s.sightings) > length }
	exploration, err := explore.New(own)
	if err == nil {
		err = exploration.Run(ctx)
	}
	if err == nil && len(s.controls) == 0 {
		err = errNoAction
	}
	return s, err
}

func (r *rehearsal) hasSampled() bool {
	// However slow the device, no rule can be learned from fewer.
	const each, least = 60, 8
	actions := r.liveActions()
	return time.Now().After(r.deadline) && r.events >= least*len(actions) || r.events >= 2*each*len(actions) ||
		!slices.ContainsFunc(actions, func(a *action) bool { return len(a.steps) < each && a.verb != "reload" && !a.closes })
}

// hasPassed wants many events in a row to pass, and fewer the later it gets.
func (r *rehearsal) hasPassed() bool {
	const ampleEach, least = 200, 100
	late := time.Since(r.deadline)
	return r.nextToRepeat() == nil && (r.passed >= ampleEach*(1+len(r.parsed.Actions)) || late > 0 && r.isWellTried()) || late > r.Time && r.passed >= least
}

func (r *rehearsal) isWellTried() bool {
	const each = 40
	return r.passed >= each*len(r.parsed.Actions)
}
