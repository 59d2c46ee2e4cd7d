// Package draft writes a spec from what an app is seen to do.
package draft

import (
	"context"
	"math/rand/v2"
	"slices"
	"strings"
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
	// Earlier is the spec that those lines make. The draft uses its names for nothing else.
	Earlier *spec.Spec
	// KeepsHead says that they are the user's, and stay as they are.
	KeepsHead bool
	Seed      uint64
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
	// Events are the recording that it was learned from, as far as it allows them. IsCut says that this is not to its end.
	Events []spec.Event
	IsCut  bool
}

type sighting = explore.Sighting

const (
	draftedCaution  = "Drafted by guispec init. " + caution
	recordedCaution = "Recorded by guispec record. " + caution
	caution         = "A draft records what the app does today, right or wrong."
)

// Make explores the app, learns from it, and runs and weakens the draft until it passes.
func Make(ctx context.Context, options Options) (*Draft, error) {
	began := time.Now()
	s, err := look(ctx, options)
	if err != nil {
		return nil, err
	}
	r := newRehearsal(options, exploredModel(s, options.Earlier, options.Exploration.Device.Verbs()), draftedCaution)
	return r.complete(ctx, max(time.Until(began.Add(options.Time)), options.Time/2))
}

func newRehearsal(options Options, m *model, origin string) *rehearsal {
	r := &rehearsal{Options: options, model: m, numbers: rand.New(rand.NewPCG(options.Seed, 1)), pause: realPause, blanks: map[blank]int{}}
	if _, hasClock := options.Exploration.Device.(mapper.Clock); hasClock && !options.RealClock {
		r.pause = skippedPause
	}
	if r.KeepsHead {
		r.Head = append(slices.Clip(r.Head), "", "// "+origin)
	} else {
		r.Head = append([]string{"// " + origin}, r.Head...)
	}
	return r
}

// complete samples the actions for up to so long, learns from that, and tries the draft.
func (r *rehearsal) complete(ctx context.Context, sampling time.Duration) (*Draft, error) {
	r.deadline = time.Now().Add(sampling)
	if err := r.run(ctx, r.hasSampled); err != nil {
		return nil, err
	}
	for _, a := range r.actions {
		a.isDropped = a.isDropped || len(a.steps) < forRule && (!a.isRecorded || len(a.steps) == 0)
	}
	if r.pause == skippedPause {
		r.addWaits(r.pause.String())
	}
	r.isSettled, r.deadline = true, time.Now().Add(r.Time*4/5)
	r.learnAll()
	if _, err := r.refresh(); err != nil {
		return nil, err
	}
	if err := r.run(ctx, r.hasPassed); err != nil {
		return nil, err
	}
	kept, own := "", strings.Join(slices.Concat(r.Head, r.finalLines()), "\n")+"\n"
	if r.KeepsHead {
		kept = strings.Join(r.Head[:len(r.Head)-1], "\n") + "\n"
	}
	own, err := spec.Layout(r.Path, own[len(kept):])
	return &Draft{Text: kept + own, Summary: r.summary(own), Events: r.proved, IsCut: len(r.proved) < len(r.takes)}, err
}

// look explores for a third of the time, on a slow device for a whole string, or until nothing new has shown for long.
func look(ctx context.Context, options Options) (*survey, error) {
	const length = 30
	s := &survey{byKey: map[string]*control{}, mask: options.Exploration.Spec.Masker().Text, given: givenWidgets(options.Earlier)}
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
	const each, least = 50, 8
	actions := r.liveActions()
	return !r.isProving && (time.Now().After(r.deadline) && r.events >= least*len(actions) || r.events >= 2*each*len(actions) ||
		!slices.ContainsFunc(actions, func(a *action) bool { return len(a.steps) < each && a.verb != "reload" && !a.closes }))
}

// hasPassed wants many events in a row to pass, and fewer the later it gets.
func (r *rehearsal) hasPassed() bool {
	const ampleEach, least = 100, 100
	if r.isProving || r.takes != nil && r.proven != r.text {
		return false
	}
	late := time.Since(r.deadline)
	return r.nextToRepeat() == nil && (r.passed >= ampleEach*(1+len(r.parsed.Actions)) || late > 0 && r.isWellTried()) || late > r.Time && r.passed >= least
}

func (r *rehearsal) isWellTried() bool {
	const each = 40
	return r.passed >= each*len(r.parsed.Actions)
}
