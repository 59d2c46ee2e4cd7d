// Package trace holds what was measured while strings ran: each step with its times and its traffic, all on guispec's wall clock.
package trace

import (
	"errors"
	"regexp"
	"slices"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/spec"
)

// Packet is one packet of a capture.
type Packet struct {
	At time.Time `json:"at"`
	// From and To are each an address with its port.
	From string `json:"from"`
	To   string `json:"to"`
	// Sent says that it came from the side that opened the connection.
	Sent bool `json:"sent,omitempty"`
	// Bytes is the size of its payload.
	Bytes int `json:"bytes"`
	// Reset says that it ended a TCP connection by force.
	Reset bool `json:"reset,omitempty"`
}

// Sample is one value of a probe.
type Sample struct {
	At    time.Time `json:"at"`
	Probe string    `json:"probe"`
	Value float64   `json:"value"`
}

// Traffic is what was measured in some stretch of time.
type Traffic struct {
	Requests []mapper.Request `json:"requests,omitempty"`
	Packets  []Packet         `json:"packets,omitempty"`
	Samples  []Sample         `json:"samples,omitempty"`
}

// Add adds what was measured elsewhere, or later.
func (t *Traffic) Add(more Traffic) {
	t.Requests, t.Packets, t.Samples = append(t.Requests, more.Requests...), append(t.Packets, more.Packets...), append(t.Samples, more.Samples...)
}

// ErrNotCovered says that a capture file has nothing from the time of a string, which must not count as no traffic.
var ErrNotCovered = errors.New("has no packet from the time of the string")

// Supply is what a run could measure.
type Supply struct {
	Requests bool `json:"requests,omitempty"`
	Packets  bool `json:"packets,omitempty"`
	// Samplers are the probes that give values all the time, and Patterns those that give one for each matching line of the app's log.
	Samplers []string `json:"samplers,omitempty"`
	Patterns []string `json:"patterns,omitempty"`
}

// Add adds what another source supplies.
func (s *Supply) Add(more Supply) {
	s.Requests, s.Packets = s.Requests || more.Requests, s.Packets || more.Packets
	s.Samplers, s.Patterns = slices.Concat(s.Samplers, more.Samplers), slices.Concat(s.Patterns, more.Patterns)
}

// Lacks says why a need cannot be met, or returns "".
func (s Supply) Lacks(need spec.Need) string {
	isPackets := need.Counter == spec.SentPackets || need.Counter == spec.ReceivedPackets
	isBytes := need.Counter == spec.SentBytes || need.Counter == spec.ReceivedBytes
	switch {
	case need.Counter == "" && !slices.Contains(s.Samplers, need.Probe) && !slices.Contains(s.Patterns, need.Probe):
		return "there is no probe called " + need.Probe + "; give one with --probe " + need.Probe + "=csv:FILE, =command:COMMAND or =log:REGEXP"
	case need.Counter == "":
	case isPackets && need.ByURL:
		return "a packet has no URL, so " + need.Counter + " needs net() with no pattern; narrow the capture's filter instead"
	case isPackets && !s.Packets:
		return need.Counter + " needs a capture: give --capture FILTER or --pcap FILE"
	case isBytes && !need.ByURL && !s.Requests && !s.Packets:
		return "on this device " + need.Counter + " needs a capture: give --capture FILTER or --pcap FILE"
	case !isPackets && (!isBytes || need.ByURL) && !s.Requests:
		return "only Chromium over DevTools sees requests and their URLs; with a capture, net() has bytes and packets on any device"
	}
	return ""
}

// Step is the launch or an event, with what began from its start up to the next one's.
type Step struct {
	// Number is 0 for the launch, which has no event.
	Number int    `json:"step"`
	Event  string `json:"event,omitempty"`
	Action string `json:"action,omitempty"`
	// Start is when its first input began, and End when its outcome was verified or given up on.
	Start time.Time `json:"start"`
	End   time.Time `json:"end"`
	OK    bool      `json:"ok"`
	// Judged says that the app passed the step, so that properties were judged on it, though one of them may have failed it.
	Judged bool `json:"judged,omitempty"`
	// Values are those of the model and of the widgets that properties read, in a spec that has properties.
	Values map[string]any `json:"values,omitempty"`
	Traffic
}

// String is the trace of one string.
type String struct {
	Title  string
	Supply Supply
	Steps  []Step
}

// Spread hands traffic out to the steps in which it began.
func Spread(steps []Step, traffic Traffic) {
	during := func(at time.Time) *Step {
		index, found := slices.BinarySearchFunc(steps, at, func(step Step, at time.Time) int { return step.Start.Compare(at) })
		if !found {
			index--
		}
		return &steps[max(index, 0)]
	}
	for _, request := range traffic.Requests {
		step := during(request.Start)
		step.Requests = append(step.Requests, request)
	}
	for _, packet := range traffic.Packets {
		step := during(packet.At)
		step.Packets = append(step.Packets, packet)
	}
	for _, sample := range traffic.Samples {
		step := during(sample.At)
		step.Samples = append(step.Samples, sample)
	}
}

// Meter is a spec.Meter over one string's traffic. Everything counts at the moment it happened, so an interval has the same figures whenever it is judged.
type Meter struct {
	Supply  Supply
	Traffic Traffic
}

// Within reports whether a time is from the start up to, but not including, the end.
func Within(at, start, end time.Time) bool { return !at.Before(start) && at.Before(end) }

// Net implements spec.Meter. With no pattern, bytes come from the capture if there is one.
func (m Meter) Net(start, end time.Time, pattern *regexp.Regexp) map[string]int {
	counts := map[string]int{}
	count := func(name string, at time.Time, amount int) {
		if Within(at, start, end) {
			counts[name] += amount
		}
	}
	if m.Supply.Requests {
		counts[spec.Requests], counts[spec.Failed], counts[spec.SentBytes], counts[spec.ReceivedBytes] = 0, 0, 0, 0
	}
	for _, request := range m.Traffic.Requests {
		// Most of a long string's requests are over before the interval, and a match costs far more than this.
		isOver := !request.End.IsZero() && request.End.Before(start)
		if isOver || pattern != nil && !pattern.MatchString(request.URL) {
			continue
		}
		count(spec.Requests, request.Start, 1)
		if at, failed := request.FailedAt(); failed {
			count(spec.Failed, at, 1)
		}
		for _, chunk := range request.Sent {
			count(spec.SentBytes, chunk.At, chunk.Bytes)
		}
		for _, chunk := range request.Received {
			count(spec.ReceivedBytes, chunk.At, chunk.Bytes)
		}
	}
	if !m.Supply.Packets || pattern != nil {
		return counts
	}
	counts[spec.SentPackets], counts[spec.ReceivedPackets], counts[spec.SentBytes], counts[spec.ReceivedBytes] = 0, 0, 0, 0
	for _, packet := range m.Traffic.Packets {
		packets, bytes := spec.ReceivedPackets, spec.ReceivedBytes
		if packet.Sent {
			packets, bytes = spec.SentPackets, spec.SentBytes
		}
		count(packets, packet.At, 1)
		count(bytes, packet.At, packet.Bytes)
	}
	return counts
}

// Measure implements spec.Meter.
func (m Meter) Measure(start, end time.Time, probe string) (values []float64, found bool) {
	for _, sample := range m.Traffic.Samples {
		if sample.Probe == probe && Within(sample.At, start, end) {
			values = append(values, sample.Value)
		}
	}
	return values, values != nil || slices.Contains(m.Supply.Patterns, probe)
}
