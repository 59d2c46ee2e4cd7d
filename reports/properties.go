package reports

import (
	"fmt"
	"math"
	"slices"
	"time"

	"github.com/guispec/guispec/verifier"
)

func tally(property *verifier.Property) string {
	switch all := property.Held + property.Violated; {
	case all == 0:
		return "met no interval"
	case property.Verdict() == verifier.Fail && property.Held > 0:
		return fmt.Sprintf("violated in %s of %s", grouped(property.Violated), Count(all, "interval"))
	default:
		return fmt.Sprintf("held in %s of %s", grouped(property.Held), Count(all, "interval"))
	}
}

func calibrationLines(c *verifier.Calibration) []string {
	lines := []string{fmt.Sprintf("%s: mean %s, standard deviation %s, over %s", c.What, figure(c.Mean), figure(c.Deviation), Count(c.Count, "interval"))}
	if c.Deviation == 0 {
		return append(lines, fmt.Sprintf("it never varied, so write: %s == %v", c.What, c.Mean))
	}
	// A mean that is large beside its deviation needs more digits than a figure has.
	unit := math.Pow(10, math.Floor(math.Log10(c.Deviation))-2)
	mean := fmt.Sprintf("%.*f", int(max(-math.Log10(unit), 0)+0.5), c.Mean)
	lines = append(lines, fmt.Sprintf("write: zscore(%s, %s, %s)", c.What, mean, figure(c.Deviation)))
	if c.Threshold > 0 {
		rate := "under 1 in a billion"
		if c.FalseAlarms > 1e-9 {
			rate = fmt.Sprintf("%s%%, or 1 in %s", figure(100*c.FalseAlarms), grouped(int(math.Round(1/c.FalseAlarms))))
		}
		lines = append(lines, fmt.Sprintf("false alarms to expect at the threshold %s: %s healthy intervals", figure(c.Threshold), rate))
	}
	return append(lines, fmt.Sprintf("largest zscore %.1f; Shapiro-Wilk W = %.3f, p = %.2g", c.Farthest, c.W, c.P))
}

// plot is one of a property's numbers, by interval.
type plot struct {
	drawing
	What, Band string
}

type point struct {
	verifier.Gauge
	number   int
	interval verifier.Interval
}

// plots returns one for each number that the condition worked out, or of the intervals' lengths if it has none.
func plots(result *verifier.Result, property *verifier.Property) []plot {
	const mostPlots = 4
	var series [][]point
	hasGauges := slices.ContainsFunc(property.Intervals, func(interval verifier.Interval) bool { return interval.Gauges != nil })
	for index, interval := range property.Intervals {
		if !hasGauges {
			interval.Gauges = []verifier.Gauge{{What: "duration", Value: float64(interval.End.Sub(interval.Start)) / float64(time.Millisecond)}}
		}
		for _, gauge := range interval.Gauges {
			own := slices.IndexFunc(series, func(points []point) bool { return points[0].What == gauge.What })
			if own < 0 {
				own, series = len(series), append(series, nil)
			}
			series[own] = append(series[own], point{gauge, index + 1, interval})
		}
	}
	linked := map[string]bool{}
	for _, record := range result.Strings {
		for index := 0; record.Timeline != nil && index < len(record.Timeline.Intervals); index++ {
			linked[intervalID("interval", record.Timeline.Intervals[index])] = true
		}
	}
	var all []plot
	for _, points := range series[:min(len(series), mostPlots)] {
		all = append(all, drawPlot(points, len(property.Intervals), linked))
	}
	return all
}

func drawPlot(points []point, intervals int, linked map[string]bool) plot {
	const width, height, left, top, bottom = 1200, 220, 80, 10, 194
	p := plot{drawing: drawing{Width: width, Height: height}, What: points[0].What, Band: bandOf(points)}
	low, high := points[0].Value, points[0].Value
	for _, own := range points {
		for _, value := range []*float64{&own.Value, own.Low, own.High} {
			if value != nil {
				low, high = min(low, *value), max(high, *value)
			}
		}
	}
	margin := max((high-low)*0.08, math.Abs(high)*1e-6)
	if high == low {
		margin = max(math.Abs(high)/10, 1)
	}
	low, high = low-margin, high+margin
	y := func(value *float64, open pixels) pixels {
		if value == nil {
			return open
		}
		return pixels(bottom - (*value-low)/(high-low)*(bottom-top))
	}
	column := pixels(width-left-10) / pixels(intervals)
	for _, tick := range ticks(low, high, 5) {
		p.Rules = append(p.Rules, shape{X: left, Y: y(&tick, 0), Width: width - left - 10, Class: "rule"})
		p.Labels = append(p.Labels, label{X: left - 8, Y: y(&tick, 0) + 4, Text: figure(tick), Anchor: "end", Style: "quiet"})
	}
	for _, tick := range ticks(1, float64(max(intervals, 2)), min(max(intervals-1, 1), 12)) {
		if tick == math.Floor(tick) && int(tick) <= intervals {
			p.Labels = append(p.Labels, label{X: left + column*pixels(tick-0.5), Y: height - 8, Text: figure(tick), Anchor: "middle", Style: "quiet"})
		}
	}
	for index, own := range points {
		band := shape{X: left + column*pixels(own.number-1), Y: y(own.High, top), Width: column, Height: y(own.Low, bottom) - y(own.High, top)}
		if last := len(p.Bands) - 1; index > 0 && last >= 0 && p.Bands[last].Y == band.Y && p.Bands[last].Height == band.Height {
			p.Bands[last].Width = band.Right() - p.Bands[last].X
		} else if (own.Low != nil || own.High != nil) && band.Height >= 0 {
			p.Bands = append(p.Bands, band)
		}
		dot := shape{X: band.X + column/2, Y: y(&own.Value, 0), Width: 3, Class: "pass", Text: fmt.Sprintf("interval %d: %s", own.number, figure(own.Value))}
		if id := intervalID("interval", own.interval); linked[id] {
			dot.Link = id
		}
		if !own.interval.OK {
			dot.Class, dot.Width, dot.Text = "fail", 5.5, dot.Text+", violated"
		}
		p.Dots = append(p.Dots, dot)
	}
	for _, band := range p.Bands {
		for _, edge := range []pixels{band.Y, band.Bottom()} {
			if edge > top+0.01 && edge < bottom-0.01 {
				p.Rules = append(p.Rules, shape{X: band.X, Y: edge, Width: band.Width, Class: "edge"})
			}
		}
	}
	return p
}

// bandOf words the band, if all the points have the same.
func bandOf(points []point) string {
	word := func(own point) string {
		switch {
		case own.Low == nil && own.High == nil:
			return ""
		case own.Low == nil:
			return ", allowed up to " + figure(*own.High)
		case own.High == nil:
			return ", allowed from " + figure(*own.Low)
		case *own.Low == *own.High:
			return ", which must be " + figure(*own.Low)
		}
		return ", allowed from " + figure(*own.Low) + " to " + figure(*own.High)
	}
	if slices.ContainsFunc(points, func(own point) bool { return word(own) != word(points[0]) }) {
		return ""
	}
	return word(points[0])
}
