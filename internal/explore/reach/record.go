// Package reach records what an exploration reached in the running app, and when. Rankings are drawn from these records.
package reach

import "slices"

// Format is the version of a record's file, and FileName its name in a run's folder.
const (
	Format   = 1
	FileName = "exploration.json"
)

// Measure is a kind of thing that can be reached.
type Measure string

// The measures. Functions are methods on Android, where the four after Statements exist too; screens are activities there.
const (
	Controls   Measure = "controls"
	Screens    Measure = "screens"
	Functions  Measure = "functions"
	Statements Measure = "statements"
	Classes    Measure = "classes"
	Services   Measure = "services"
	Receivers  Measure = "receivers"
	Providers  Measure = "providers"
)

// Measures returns them all, in the order that reports show them.
func Measures() []Measure {
	return []Measure{Statements, Functions, Classes, Controls, Screens, Services, Receivers, Providers}
}

// Record is one run of one strategy on one app.
type Record struct {
	Format int `json:"format"`
	// App is the name under which runs are compared.
	App      string `json:"app"`
	Strategy string `json:"strategy"`
	Seed     uint64 `json:"seed"`
	// Length is how many events ran between two resets.
	Length int `json:"length,omitempty"`
	// Events counts those that were driven, and Hits those of them that went to a control.
	Events int `json:"events"`
	Hits   int `json:"hits"`
	// Seconds is how long the search took, without the shrinking of crashes.
	Seconds float64 `json:"seconds"`
	// Error is why the run could not be finished.
	Error   string   `json:"error,omitempty"`
	Groups  []*Group `json:"groups"`
	Crashes []Crash  `json:"crashes"`
}

// Moment is a point of a run.
type Moment struct {
	// Event counts the events so far. It is 0 while the app first loads, and all through a log, which tells of no events.
	Event   int     `json:"event"`
	Seconds float64 `json:"seconds"`
}

// Group is the things of one measure in one part of the app, such as the statements of a script.
// Groups of two runs are the same if their measure, name and Library are.
type Group struct {
	Measure Measure `json:"measure"`
	Name    string  `json:"name,omitempty"`
	Library bool    `json:"library,omitempty"`
	// Total is how many there are, or 0 if only a run can tell. All that were reached or missed then count.
	Total int `json:"total,omitempty"`
	// Gains are in the order they were made, and no item is in two.
	Gains []Gain `json:"gains,omitempty"`
	// Missed were seen and never reached, such as controls that were on screen and not used.
	Missed []string `json:"missed,omitempty"`

	reached map[string]bool
}

// Gain is what was reached for the first time at one moment.
type Gain struct {
	Moment
	Items []string `json:"items"`
}

// Crash is the first occurrence of a distinct crash.
type Crash struct {
	Moment
	// Fingerprint is the same for the same fault in any run.
	Fingerprint string `json:"fingerprint"`
	Kind        string `json:"kind"`
	Message     string `json:"message"`
}

// Group returns the record's group of that measure, name and side, and adds it if there is none.
func (r *Record) Group(measure Measure, name string, library bool) *Group {
	for _, group := range r.Groups {
		if group.Measure == measure && group.Name == name && group.Library == library {
			return group
		}
	}
	r.Groups = append(r.Groups, &Group{Measure: measure, Name: name, Library: library})
	return r.Groups[len(r.Groups)-1]
}

// Has reports whether Reach was called for the item.
func (g *Group) Has(item string) bool { return g.reached[item] }

// Reach notes an item, and reports whether it is new.
func (g *Group) Reach(at Moment, item string) bool {
	if g.reached[item] {
		return false
	}
	if g.reached == nil {
		g.reached = map[string]bool{}
	}
	g.reached[item] = true
	if len(g.Gains) == 0 || g.Gains[len(g.Gains)-1].Moment != at {
		g.Gains = append(g.Gains, Gain{Moment: at})
	}
	last := &g.Gains[len(g.Gains)-1]
	last.Items = append(last.Items, item)
	return true
}

// Count returns how many of a measure were reached, and how many there are.
func (r *Record) Count(measure Measure, withLibraries bool) (reached, total int) {
	for _, group := range r.Groups {
		if group.Measure != measure || group.Library && !withLibraries {
			continue
		}
		own := 0
		for _, gain := range group.Gains {
			own += len(gain.Items)
		}
		reached, total = reached+own, total+max(group.Total, own+len(group.Missed))
	}
	return reached, total
}

// Crashed notes a crash unless one with its fingerprint is known.
func (r *Record) Crashed(crash Crash) {
	if !slices.ContainsFunc(r.Crashes, func(known Crash) bool { return known.Fingerprint == crash.Fingerprint }) {
		r.Crashes = append(r.Crashes, crash)
	}
}
