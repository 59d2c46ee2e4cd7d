package reports

import (
	"cmp"
	"fmt"
	"hash/crc32"
	"net/url"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/verifier"
	"github.com/guispec/guispec/verifier/trace"
)

// timeline is a string's picture, and the way from each interval to its events and their requests.
type timeline struct {
	drawing
	Intervals []intervalView
}

type intervalView struct {
	verifier.Interval
	ID, Length string
	Steps      []stepView
}

type stepView struct {
	trace.Step
	Summary  string
	Troubled bool
	Rows     []trafficRow
}

// HasBytes reports whether any row fills that column.
func (s stepView) HasBytes() bool {
	return slices.ContainsFunc(s.Rows, func(row trafficRow) bool { return row.Bytes != "" })
}

// HasTimes reports whether any row fills that column.
func (s stepView) HasTimes() bool {
	return slices.ContainsFunc(s.Rows, func(row trafficRow) bool { return row.Took != "" })
}

// trafficRow is a request, or a connection that was reset.
type trafficRow struct {
	At, What, Outcome, Bytes, Took string
	Failed                         bool
	start                          time.Time
}

func intervalID(prefix string, interval verifier.Interval) string {
	return fmt.Sprintf("%s-%x-%x", prefix, crc32.ChecksumIEEE([]byte(interval.Property)), interval.Start.UnixNano())
}

func requestName(request mapper.Request) string {
	name := request.URL
	if address, err := url.Parse(name); err == nil {
		name = address.RequestURI()
	}
	return strings.TrimSpace(strings.TrimPrefix(request.App+": ", ": ") + request.Method + " " + name + " " + request.Headers["Range"])
}

func between(start, end time.Time) string { return duration(end.Sub(start).Seconds()) }

// viewInterval lists the traffic of each event that bears on an interval: what began in it, or was still under way.
func viewInterval(source *verifier.Timeline, interval verifier.Interval, prefix string) intervalView {
	view := intervalView{Interval: interval, ID: intervalID(prefix, interval), Length: between(interval.Start, interval.End)}
	for _, step := range source.Steps {
		own, requests, failed, resets := stepView{Step: step}, 0, 0, 0
		for _, request := range step.Requests {
			if !request.Start.Before(interval.End) || !request.End.IsZero() && request.End.Before(interval.Start) {
				continue
			}
			row := trafficRow{What: requestName(request), Outcome: "still open", Bytes: grouped(mapper.Total(request.Received)), start: request.Start}
			if !request.End.IsZero() {
				row.Outcome, row.Took = cmp.Or(request.Error, strconv.Itoa(request.Status)), between(request.Start, request.End)
			}
			_, row.Failed = request.FailedAt()
			if row.Failed {
				failed++
			}
			own.Rows, requests = append(own.Rows, row), requests+1
		}
		for _, packet := range step.Packets {
			if trace.Within(packet.At, interval.Start, interval.End) {
				own.Rows, resets = append(own.Rows, trafficRow{What: "connection " + packet.To, Outcome: "reset by " + packet.From, Failed: true, start: packet.At}), resets+1
			}
		}
		slices.SortStableFunc(own.Rows, func(a, b trafficRow) int { return a.start.Compare(b.start) })
		for index := range own.Rows {
			own.Rows[index].At = "+" + between(step.Start, own.Rows[index].start)
		}
		own.Summary, own.Troubled = Count(requests, "request"), failed+resets > 0
		if failed > 0 {
			own.Summary += ", " + grouped(failed) + " failed"
		}
		if resets > 0 {
			own.Summary += ", " + Count(resets, "reset")
		}
		if own.Rows != nil || trace.Within(step.Start, interval.Start, interval.End) {
			view.Steps = append(view.Steps, own)
		}
	}
	return view
}

// leads names the first few requests that failed, and connections that were reset, in a timeline's violated intervals.
func leads(source *verifier.Timeline) (lines []string) {
	const most = 3
	for index := 0; source != nil && index < len(source.Intervals); index++ {
		for _, step := range viewInterval(source, source.Intervals[index], "").Steps {
			for _, row := range step.Rows {
				line := fmt.Sprintf("in event %d, %s: %s", step.Number, row.What, row.Outcome)
				if row.Failed && !source.Intervals[index].OK && len(lines) < most && !slices.Contains(lines, line) {
					lines = append(lines, line)
				}
			}
		}
	}
	return lines
}

// The layout of a timeline.
const (
	timelineWidth = 1200
	laneNames     = 90
	laneHeight    = 22
	requestHeight = 7
	mostLanes     = 12
)

type timelinePen struct {
	*drawing
	start, end time.Time
}

func (p timelinePen) x(at time.Time) pixels {
	return laneNames + (timelineWidth-laneNames-10)*pixels(min(max(float64(at.Sub(p.start))/float64(p.end.Sub(p.start)), 0), 1))
}

func (p timelinePen) box(start, end time.Time, y, height pixels, class, text string) shape {
	made := shape{X: p.x(start), Y: y, Width: max(p.x(end)-p.x(start), 2), Height: height, Class: class, Text: text}
	p.Boxes = append(p.Boxes, made)
	return made
}

// lane names a row of the picture, makes room for it, and returns its top.
func (p timelinePen) lane(name string, height pixels) pixels {
	top := p.Height
	p.Labels, p.Height = append(p.Labels, label{X: 0, Y: top + 14, Text: fitted(name, laneNames-6), Anchor: "start", Style: "quiet"}), top+max(height, 16)+6
	return top
}

func drawTimeline(source *verifier.Timeline, prefix string) timeline {
	var t timeline
	if len(source.Steps) == 0 {
		return t
	}
	t.Width = timelineWidth
	pen := timelinePen{&t.drawing, source.Steps[0].Start, source.Steps[len(source.Steps)-1].End.Add(time.Microsecond)}
	var traffic trace.Traffic
	top := pen.lane("Events", laneHeight)
	for _, step := range source.Steps {
		box := pen.box(step.Start, step.End, top, laneHeight, "event", fmt.Sprintf("%d %s, %s", step.Number, step.Event, between(step.Start, step.End)))
		t.Labels = append(t.Labels, label{X: box.X + 4, Y: top + 15, Text: fitted(step.Event, box.Width-6), Anchor: "start"})
		traffic.Add(step.Traffic)
	}
	lanes := map[string]pixels{}
	for _, interval := range source.Intervals {
		if _, found := lanes[interval.Property]; !found {
			lanes[interval.Property] = pen.lane("Property", laneHeight)
		}
		class := map[bool]string{true: "pass", false: "fail"}[interval.OK]
		box := pen.box(interval.Start, interval.End, lanes[interval.Property], laneHeight, "span "+class, cmp.Or(interval.Message, interval.Property))
		t.Labels = append(t.Labels, label{X: box.X + 4, Y: box.Y + 15, Text: fitted(interval.Property, box.Width-6), Anchor: "start", Class: class})
		if !interval.OK || len(source.Intervals) <= mostLanes {
			t.Intervals = append(t.Intervals, viewInterval(source, interval, prefix))
		}
	}
	pen.requests(traffic.Requests)
	pen.samples(traffic.Samples)
	for _, packet := range traffic.Packets {
		t.Rules = append(t.Rules, shape{X: pen.x(packet.At), Height: t.Height, Class: "reset", Text: packet.From + " reset its connection with " + packet.To})
	}
	for _, tick := range ticks(0, pen.end.Sub(pen.start).Seconds(), 10) {
		x := pen.x(pen.start.Add(time.Duration(tick * float64(time.Second))))
		t.Rules = append(t.Rules, shape{X: x, Height: t.Height, Class: "rule"})
		t.Labels = append(t.Labels, label{X: x, Y: t.Height + 12, Text: figure(tick) + " s", Anchor: "middle", Style: "quiet"})
	}
	t.Height += 18
	return t
}

// requests puts each in the first row that is free.
func (p timelinePen) requests(requests []mapper.Request) {
	var busy []pixels
	top := p.Height
	for _, request := range requests {
		row := slices.IndexFunc(busy, func(until pixels) bool { return until+1 < p.x(request.Start) })
		if row < 0 && len(busy) < mostLanes {
			busy = append(busy, 0)
		}
		if row < 0 {
			row = len(busy) - 1
		}
		class := "bar"
		if _, failed := request.FailedAt(); failed {
			class = "bar fail"
		}
		busy[row] = p.box(request.Start, cmp.Or(request.End, p.end), top+4+pixels(row*(requestHeight+2)), requestHeight, class, strings.TrimSpace(requestName(request)+" "+request.Error)).Right()
	}
	if requests != nil {
		p.lane("Requests", pixels(4+len(busy)*(requestHeight+2)))
	}
}

func (p timelinePen) samples(samples []trace.Sample) {
	const height = 36
	for len(samples) > 0 {
		probe, low, high := samples[0].Probe, samples[0].Value, samples[0].Value
		top := p.lane(probe, height)
		for _, sample := range samples {
			if sample.Probe == probe {
				low, high = min(low, sample.Value), max(high, sample.Value)
			}
		}
		samples = slices.DeleteFunc(samples, func(sample trace.Sample) bool {
			if sample.Probe == probe {
				y := top + height - pixels((sample.Value-low)/cmp.Or(high-low, 1)*(height-4))
				p.Dots = append(p.Dots, shape{X: p.x(sample.At), Y: y, Text: probe + " " + figure(sample.Value)})
			}
			return sample.Probe == probe
		})
	}
}
