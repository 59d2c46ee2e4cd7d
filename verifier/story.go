package verifier

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// Incident is one thing that a user or the gate did in a disturbed string.
type Incident struct {
	// Kind is "event", "repeat", "retry" or "dismissal" for a user. For a request it is "request", "request held", "reply held",
	// "request released", "reply released", "request refused", "request dropped" or "reply lost".
	Kind string `json:"kind"`
	// App is empty where there is only one.
	App string `json:"app,omitempty"`
	// Text is the event, the input, or the request's method and path.
	Text string `json:"text,omitempty"`
}

const (
	incidentEvent     = "event"
	incidentRepeat    = "repeat"
	incidentRetry     = "retry"
	incidentDismissal = "dismissal"
)

var incidentKinds = []string{
	mapper.Pass: "request", mapper.HoldRequest: "request held", mapper.HoldReply: "reply held",
	mapper.Refuse: "request refused", mapper.Drop: "request dropped", mapper.LoseReply: "reply lost",
}

// story gathers what it takes to explain a disturbed string's failure.
type story struct {
	masker spec.Masker
	// first is the name of the spec's first app, if it names them.
	first     string
	incidents []Incident
	// latest is nil until a request is disturbed.
	latest *episode
}

// episode is one disturbance, and what came of it.
type episode struct {
	event   spec.Event
	request mapper.Passage
	// others overlapped it. isCrossed says that one did so in another app, and wasRight that the app showed the right outcome until the release.
	others              []string
	isCrossed, wasRight bool
	// isShownDone, isGarbled and isRetried are what the app made of a failure.
	isShownDone, isGarbled, isRetried bool
	// isTriedAgain says that its input was given again, in vain.
	isTriedAgain bool
}

func (s *story) hasBegun() bool { return s.latest != nil }

func (s *story) tell(kind, app, text string) {
	const most = 60
	s.incidents = append(s.incidents[max(len(s.incidents)-most+1, 0):], Incident{Kind: kind, App: cmp.Or(app, s.first), Text: clip(s.masker.Text(text), 200)})
}

// pathOf leaves out the query, which may hold a token.
func pathOf(request mapper.Passage) string {
	path, _, _ := strings.Cut(strings.TrimPrefix(request.URL, originOf(request.URL)), "?")
	return path
}

func methodAndPath(request mapper.Passage) string { return request.Method + " " + pathOf(request) }

func (s *story) hear(requests []mapper.Passage) {
	for _, request := range requests {
		s.tell(incidentKinds[request.Fate], request.App, methodAndPath(request))
	}
}

// begin keeps to the older of two requests that are held at once, since that is the one which is overtaken.
func (s *story) begin(event spec.Event, request mapper.Passage, overlaps bool) {
	if !overlaps {
		s.latest = &episode{event: event, request: request}
	}
}

func (s *story) overlap(held, other spec.Event, isCrossed bool) {
	if s.latest.event.String() == held.String() {
		s.latest.others, s.latest.isCrossed = append(s.latest.others, other.Calm().String()), isCrossed
	}
}

func (s *story) release(request mapper.Passage, wasRight bool) {
	s.tell(strings.Replace(incidentKinds[request.Fate], "held", "released", 1), request.App, methodAndPath(request))
	if request == s.latest.request {
		s.latest.wasRight = wasRight
	}
}

func (s *story) outcome(after spec.Aftermath, isRetried bool) {
	s.latest.isShownDone, s.latest.isGarbled, s.latest.isRetried = after.IsDone && !after.IsUndone, len(after.Garbled) > 0, isRetried
}

// explain gives a finding its incidents and its sentence. reload names the event that failed, if that is one which reloads.
func (s *story) explain(found *finding, reload string) {
	if s.latest == nil {
		return
	}
	found.incidents = slices.Clone(s.incidents)
	found.sentence = s.masker.Text(s.latest.cause()+s.latest.effect(found, reload)) + "."
}

// cause is the sentence's first half.
func (e *episode) cause() string {
	event, others := e.event.Calm().String(), strings.Join(e.others, " and ")
	if others == event {
		event, others = "the first "+event, "the second"
	} else if e.event.IsRaw() {
		event, others = "`"+event+"`", strings.TrimPrefix("`"+others+"`", "``")
	}
	switch fate := e.request.Fate; {
	case e.event.Disturbance.Repeats:
		return fmt.Sprintf("The last input of %s was repeated before its request was answered", event)
	case fate == mapper.LoseReply:
		return fmt.Sprintf("The answer to %s was lost after the server had acted", event)
	case fate.Fails():
		return fmt.Sprintf("The request of %s was %s", event, map[mapper.Fate]string{mapper.Refuse: "refused with 500", mapper.Drop: "dropped"}[fate])
	case e.isCrossed:
		return fmt.Sprintf("%s was done while %s was under way", others, event)
	case others == "":
		return fmt.Sprintf("The %s of %s came last", map[mapper.Fate]string{mapper.HoldRequest: "request " + methodAndPath(e.request), mapper.HoldReply: "answer to " + methodAndPath(e.request)}[fate], event)
	case fate == mapper.HoldRequest && e.request.Writes:
		return fmt.Sprintf("The request of %s reached the server after %s", event, others)
	}
	return fmt.Sprintf("The answer to %s came after the answer to %s", event, others)
}

func (e *episode) effect(found *finding, reload string) string {
	fails := e.request.Fate.Fails()
	switch {
	case found.crashes != nil:
		return ", and the app crashed"
	case found.checks[0].Kind == kindDo:
		return ", and the app could not be used afterwards"
	case found.checks[0].Kind == spec.KindFailure:
		return ", and the app does not show what the spec wants after a failure"
	case fails && e.isRetried && e.request.Fate == mapper.LoseReply:
		return "; the app sent the request again, and the outcome is not that of doing it once"
	case fails && e.isShownDone && reload != "":
		return fmt.Sprintf(", yet the app showed it as done, and %s shows that it was not", reload)
	case fails && e.isTriedAgain:
		return ", and trying it again did not do it"
	case fails && e.isGarbled:
		return ", and the app shows it neither as done nor as not done"
	case fails:
		return ", and the app went wrong afterwards"
	case e.event.Disturbance.Repeats:
		return ", and the outcome is not that of doing it once"
	case e.isCrossed:
		return ", and the outcome is that of neither order"
	case reload != "":
		return fmt.Sprintf(", and %s shows that the server holds something else than the page did", reload)
	case e.wasRight && e.others != nil:
		return " and replaced it"
	case e.others == nil:
		return ", and the app ended up wrong"
	}
	return ", and the outcome is not that of the events in the order they were made"
}
