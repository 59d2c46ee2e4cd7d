package verifier

import (
	"time"

	"github.com/guispec/guispec/gen"
	"github.com/guispec/guispec/spec"
)

// plan is what a string is run for, and how. The parts of a walk share it.
type plan struct {
	purpose  purpose
	patience patience
	// spec is the verifier's unless it is given. For raw events, it is what Bare leaves of that.
	spec *spec.Spec
	// counted says that the string is part of the search, and adds to its figures.
	counted bool
	// generated says that nobody wrote its events down, so they stay on the app's site.
	generated bool
	// bounds asks for each widget's place, whether or not the spec reads it.
	bounds bool
	// spare, if not nil, runs it beside the other workers, for as long as it is wanted.
	spare *spare
	// losses counts the sessions that the string has lost.
	losses int
	// learn, if not nil, is told what became of each event of a disturbed search.
	learn func(gen.Lesson)
	// pairing applies where two builds are compared.
	pairing
}

type purpose int

const (
	// verifying holds the app to a spec's model.
	verifying purpose = iota
	// rehearsing does so with a draft.
	rehearsing
	// looking only starts the app, so its exceptions pass.
	looking
	// replayingRaw gives raw events, and fails on a crash or on one that cannot be done.
	replayingRaw
	// exploring gives raw events, and leaves out those that cannot be done.
	exploring
)

func (p purpose) isRaw() bool { return p == replayingRaw || p == exploring }

// patience says how long the app is given to put right what a look has found wrong.
type patience struct {
	// realClock sleeps where the device could skip time.
	realClock bool
	// restart gives the string new servers, where their data could be put back under them.
	restart bool
	second  secondLook
	// awaited is a failure that has shown before. It is believed as soon as the app is at rest.
	awaited *finding
}

// careful takes no short cut.
var careful = patience{realClock: true, restart: true}

type secondLook int

const (
	// untilTimeout is the only one that can confirm a failure.
	untilTimeout secondLook = iota
	// briefly is for a failure that will be confirmed, or that reports nothing.
	briefly
	// untilRest looks once more, and further only as long as right answers have been late in this run.
	untilRest
	// never goes on at once.
	never
)

// allows reports whether to look again at a failure that has lasted so long, over so many further looks.
// Lateness is the longest that a right answer has taken to show after the app had settled.
func (p patience) allows(found *finding, lasted time.Duration, looks int, limit, lateness time.Duration) bool {
	const brief = 100 * time.Millisecond
	switch {
	case lasted >= limit || p.second == never:
		return false
	case p.awaited != nil && p.awaited.sameAs(found):
		return lasted < 2*lateness
	case p.second == untilRest:
		return looks == 0 || lasted < 2*lateness
	case p.second == briefly:
		return lasted < max(2*lateness, brief)
	}
	return true
}
