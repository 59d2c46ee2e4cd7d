package spec

import (
	"errors"
	"regexp"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

// Disturbance is what befalls one request of an event. The zero value is none.
type Disturbance struct {
	Fate mapper.Fate
	// Nth counts the event's requests from 1.
	Nth int
	// Span is how many more events are made while it is held. With 0, only the event's own other requests overtake it.
	Span int
	// Repeats gives the event's last input again while that input's first request is held.
	Repeats bool
	// Undone says that the app showed the event as not done, so that the model alone does the same. No file holds it.
	Undone bool
}

// Repetition is the disturbance of an impatient second click.
var Repetition = Disturbance{Fate: mapper.HoldRequest, Nth: 1, Repeats: true}

// The fates that hold a request, and those that fail it, the plainest first.
var (
	Holds    = []mapper.Fate{mapper.HoldRequest, mapper.HoldReply}
	Failures = []mapper.Fate{mapper.Refuse, mapper.Drop, mapper.LoseReply}
)

// MostRequests is the highest Nth.
const MostRequests = 9

var (
	ordinals = [MostRequests]string{"first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth"}
	spans    = []string{"to the last", "until after the next", "until after the next two"}
	fates    = []string{
		mapper.HoldRequest: "request held", mapper.HoldReply: "reply held",
		mapper.Refuse: "request refused", mapper.Drop: "request dropped", mapper.LoseReply: "reply lost",
	}
)

// IsSome reports whether there is a disturbance.
func (d Disturbance) IsSome() bool { return d.Fate != mapper.Pass }

// String writes the words that follow the event.
func (d Disturbance) String() string {
	if !d.IsSome() {
		return ""
	}
	if d.Repeats {
		return "with its last input repeated"
	}
	words := []string{"with its"}
	if d.Nth > 1 {
		words = append(words, ordinals[d.Nth-1])
	}
	words = append(words, fates[d.Fate])
	if d.Fate.Holds() {
		words = append(words, spans[d.Span])
	}
	return strings.Join(words, " ")
}

// Calm returns the event with no disturbance.
func (e Event) Calm() Event {
	e.Disturbance = Disturbance{}
	return e
}

// IsDisturbed reports whether the event has a disturbance.
func (e Event) IsDisturbed() bool { return e.Disturbance.IsSome() }

// Calmed returns the events with no disturbance.
func Calmed(events []Event) []Event { return mapped(events, Event.Calm) }

func spaced(pattern string) *regexp.Regexp {
	return regexp.MustCompile(strings.ReplaceAll(pattern, " ", `[\s\p{Zs}]+`))
}

var (
	disturbanceStart   = spaced(`^with (?:its|(?:the )?(?:request|reply|response))\b`)
	disturbancePattern = spaced(`^with its (?:(last input repeated)|(?:(` + strings.Join(ordinals[:], "|") + `) )?` +
		`(?:(request held|reply held) (to the last|until after the next(?: two\b)?)|(request refused|request dropped|reply lost)))\b`)
	longerSpan     = spaced(`^ (?:one|three|four|five|\d+)(?:\s|$)`)
	errDisturbance = errors.New("expected a disturbance: with its request (or reply) held until after the next, until after the next two, or to the last; " +
		"with its request refused; with its request dropped; with its reply lost; or with its last input repeated. An ordinal up to ninth may follow its")
)

// readDisturbance reads the one that a text starts with, and returns its length, which is 0 if the text starts otherwise.
func readDisturbance(text string) (Disturbance, int, error) {
	if !disturbanceStart.MatchString(text) {
		return Disturbance{}, 0, nil
	}
	match := disturbancePattern.FindStringSubmatch(text)
	switch {
	case match == nil || longerSpan.MatchString(text[len(match[0]):]):
		return Disturbance{}, 0, errDisturbance
	case match[1] != "":
		return Repetition, len(match[0]), nil
	}
	return Disturbance{
		Fate: mapper.Fate(slices.Index(fates, snapshot.Collapse(match[3]+match[5]))),
		Nth:  max(slices.Index(ordinals[:], match[2]), 0) + 1, Span: max(slices.Index(spans, snapshot.Collapse(match[4])), 0),
	}, len(match[0]), nil
}

// CutDisturbance splits off the disturbance that a text ends with, if it does.
func CutDisturbance(text string) (before string, disturbance Disturbance, err error) {
	at := loneFragment(text).find(func(offset int) bool {
		return offset > 0 && strings.TrimSpace(text[:offset]) != text[:offset] && disturbanceStart.MatchString(text[offset:])
	})
	if at < 0 {
		return text, disturbance, nil
	}
	disturbance, length, err := readDisturbance(text[at:])
	if err != nil || strings.TrimSpace(text[at+length:]) != "" {
		return strings.TrimSpace(text[:at]), Disturbance{}, errDisturbance
	}
	return strings.TrimSpace(text[:at]), disturbance, nil
}
