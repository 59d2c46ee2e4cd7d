package verifier

import (
	"slices"
)

// part is what the runs of one spec on one app left untested. What was tested on one app says nothing of another.
type part struct {
	spec, app          string
	untested           []Untested
	untouched, touched []string
}

func (r *Result) ownParts() []*part {
	// A run that never started has tested nothing, and its empty lists must not say otherwise.
	if r.parts == nil && (r.StringCount > 0 || r.Untested != nil) {
		own := &part{r.Spec, r.App, r.Untested, r.Untouched, r.Touched}
		if r.Shard.Count > 1 {
			own.app = "" // Each shard may have had a copy of the app.
		}
		r.parts = []*part{own}
	}
	return r.parts
}

// mergeParts works out what is untested and untouched after both results.
func (r *Result) mergeParts(later *Result) {
	parts := r.ownParts()
	for _, theirs := range later.ownParts() {
		if index := slices.IndexFunc(parts, func(own *part) bool { return own.spec == theirs.spec && own.app == theirs.app }); index >= 0 {
			parts[index].add(theirs)
		} else {
			parts = append(parts, theirs)
		}
	}
	r.parts, r.Untested, r.Untouched, r.Touched = parts, nil, nil, nil
	for _, own := range parts {
		for _, untested := range own.untested {
			if slices.ContainsFunc(parts, func(other *part) bool {
				return other.spec == own.spec && !slices.ContainsFunc(other.untested, untested.isSame)
			}) {
				untested.Reason += " on " + own.app
			}
			if !slices.ContainsFunc(r.Untested, func(known Untested) bool { return known.isSame(untested) && known.Reason == untested.Reason }) {
				r.Untested = append(r.Untested, untested)
			}
		}
		r.Untouched, r.Touched = union(r.Untouched, own.untouched), union(r.Touched, own.touched)
	}
}

// isSame overlooks the reason, which may name a flag that only one run had.
func (u Untested) isSame(other Untested) bool {
	return u.Kind == other.Kind && u.Name == other.Name && u.Place == other.Place
}

func (p *part) add(later *part) {
	// These say what happened in one run, which no other run makes good.
	stands := func(untested Untested) bool {
		return untested.Kind == "search" || untested.Kind == "string" || untested.Kind == kindPrediction
	}
	kept := slices.DeleteFunc(slices.Clone(p.untested), func(own Untested) bool { return !stands(own) && !slices.ContainsFunc(later.untested, own.isSame) })
	p.untested = union(kept, slices.DeleteFunc(slices.Clone(later.untested), func(theirs Untested) bool { return !stands(theirs) }))
	p.touched = union(p.touched, later.touched)
	p.untouched = slices.DeleteFunc(union(p.untouched, later.untouched), func(control string) bool { return slices.Contains(p.touched, control) })
}

func union[Item comparable](first, second []Item) []Item {
	all := slices.Clone(first)
	for _, item := range second {
		if !slices.Contains(all, item) {
			all = append(all, item)
		}
	}
	return all
}
