package verifier

import (
	"slices"

	"github.com/guispec/guispec/spec"
)

// Disturbed counts the disturbances that were tried on one action, or on raw events.
type Disturbed struct {
	// Action is empty for raw events.
	Action string `json:"action,omitempty"`
	// Events counts those that ran, and Requests those of theirs that came to the gate.
	Events   int `json:"events"`
	Requests int `json:"requests"`
	// Overlaps counts its events that a later one was made across.
	Overlaps int `json:"overlaps"`
	Repeats  int `json:"repeats"`
	Failures int `json:"failures"`
	// Undecided counts the strings that could not be judged further after one.
	Undecided int `json:"undecided"`
	// Exempt says that a disturb line keeps them from it.
	Exempt bool `json:"exempt,omitempty"`
}

// Tried counts the disturbances of all kinds.
func (d Disturbed) Tried() int { return d.Overlaps + d.Repeats + d.Failures }

// Add adds another's counts.
func (d *Disturbed) Add(other *Disturbed) {
	d.Requests, d.Overlaps, d.Repeats = d.Requests+other.Requests, d.Overlaps+other.Overlaps, d.Repeats+other.Repeats
	d.Events += other.Events
	d.Failures, d.Undecided, d.Exempt = d.Failures+other.Failures, d.Undecided+other.Undecided, d.Exempt || other.Exempt
}

func (r *Result) disturbed(action string) *Disturbed {
	index := slices.IndexFunc(r.Disturbed, func(own *Disturbed) bool { return own.Action == action })
	if index < 0 {
		index, r.Disturbed = len(r.Disturbed), append(r.Disturbed, &Disturbed{Action: action})
	}
	return r.Disturbed[index]
}

func (d *disturber) count(event spec.Event, add func(*Disturbed)) {
	switch {
	case !d.plan.counted:
	case event.IsRaw():
		add(d.v.result.disturbed(""))
	case event.Kind == spec.ActionEvent:
		add(d.v.result.disturbed(event.Action))
	}
}

// reportDisturbed lists every action of a disturbed search, and what it had no chance to find.
func (v *Verifier) reportDisturbed() {
	if !v.options.Disturb.IsOn() || v.coverage.sought == nil && v.result.Disturbed == nil {
		return
	}
	for _, action := range v.spec.Actions {
		v.result.disturbed(action.Name).Exempt = v.spec.Exempts(action.Name)
	}
	place := func(own *Disturbed) int { return slices.Index(v.spec.Actions, v.spec.ActionNamed(own.Action)) }
	slices.SortFunc(v.result.Disturbed, func(a, b *Disturbed) int { return place(a) - place(b) })
	if v.coverage.sought == nil && v.spec.Actions != nil {
		return
	}
	var total Disturbed
	for _, own := range v.result.Disturbed {
		total.Add(own)
	}
	untested := func(name, reason string) {
		v.result.Untested = append(v.result.Untested, Untested{Kind: "disturbance", Name: name, Reason: reason})
	}
	if v.options.Disturb.Races && total.Overlaps+total.Repeats == 0 {
		untested("races", "were never tried: no event left a request open while another could be made")
	}
	if v.options.Disturb.Failures && total.Failures == 0 {
		untested("failures", "were never tried: no event made a request")
	}
	if v.options.Disturb.Failures && total.Failures > 0 && v.spec.Actions != nil && !slices.ContainsFunc(v.spec.Actions, v.spec.Reloads) {
		untested("failures", "were not followed by a reload, so what the server kept is unchecked: no action only reloads, and no `disturb reload with` names one")
	}
}
