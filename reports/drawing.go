package reports

import (
	"math"
	"strconv"
	"unicode/utf8"

	"github.com/guispec/guispec/snapshot"
)

// drawing is an SVG picture, worked out here so that the page needs no script.
type drawing struct {
	Width, Height             pixels
	Boxes, Bands, Rules, Dots []shape
	Labels                    []label
}

// pixels is a length, which is written short.
type pixels float64

func (p pixels) String() string {
	return strconv.FormatFloat(math.Round(float64(p)*10)/10, 'f', -1, 64)
}

// shape is a box, a line or a dot, whose width is then its radius. Text is what it says when pointed at.
type shape struct {
	X, Y, Width, Height pixels
	Class, Text, Link   string
}

func (s shape) Right() pixels  { return s.X + s.Width }
func (s shape) Bottom() pixels { return s.Y + s.Height }

type label struct {
	X, Y                       pixels
	Text, Anchor, Class, Style string
}

// letterWidth is a generous guess at one character of a label.
const letterWidth = 7

func widthOf(text string) pixels { return pixels(utf8.RuneCountInString(text) * letterWidth) }

// fitted cuts a text to a width.
func fitted(text string, width pixels) string { return snapshot.Clip(text, int(width/letterWidth)) }

// RoundStep returns a round distance that divides a span into so many parts or fewer.
func RoundStep(span float64, parts int) float64 {
	power := math.Pow(10, math.Floor(math.Log10(span/float64(parts))))
	for _, factor := range []float64{1, 2, 5} {
		if span/(power*factor) <= float64(parts) {
			return power * factor
		}
	}
	return power * 10
}

// ticks returns round values that divide a range into about so many parts.
func ticks(low, high float64, parts int) []float64 {
	step := RoundStep(high-low, parts)
	var values []float64
	for count := math.Ceil(low / step); count*step <= high && len(values) <= parts; count++ {
		values = append(values, count*step+0)
	}
	return values
}

// figure writes a measurement with four digits that count, or as a whole number if it is larger.
func figure(value float64) string {
	if math.Abs(value) >= 1000 || value == 0 {
		return strconv.FormatFloat(math.Round(value)+0, 'f', 0, 64)
	}
	short, _ := strconv.ParseFloat(strconv.FormatFloat(value, 'g', 4, 64), 64)
	return strconv.FormatFloat(short, 'f', -1, 64)
}
