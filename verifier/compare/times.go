package compare

import (
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"
)

// Period is when a build ran.
type Period struct{ From, To time.Time }

const (
	months = `(?:Jan|Feb|Mar|Apr|May|Jun|Jul|Aug|Sep|Oct|Nov|Dec)[a-z]*\.?`
	days   = `(?:(?:Mon|Tue|Wed|Thu|Fri|Sat|Sun)[a-z]*,? )?`
)

// timePattern finds a time of day, a date, or an age. Those that are spelt out are English.
var timePattern = regexp.MustCompile(`(\d\d?:\d\d(?::\d\d(?:[.,]\d+)?)?(?:[ \x{202f}]?[AaPp][Mm])?)|` + days +
	`(\d{4}-\d\d-\d\d|\d\d?[./]\d\d?[./]\d{2,4}|` + months + ` \d\d?(?:st|nd|rd|th)?(?:,? \d{4})?|\d\d?\.? ` + months + `(?: \d{4})?)|` +
	`(?i:\b(?:(?:\d+|an?|a few) (?:sec|min|hour|day|week|month|year)[a-z]* ago|(?:just )?now|today|yesterday|last (?:week|month|year))\b)`)

// withoutOwnTimes masks the places at which each text tells the time of its own run. A server has its own clock, which no browser can set back.
func withoutOwnTimes(old, new string, periods [2]Period) (string, string) {
	olds, news := timePattern.FindAllStringSubmatchIndex(old, -1), timePattern.FindAllStringSubmatchIndex(new, -1)
	if len(olds) != len(news) {
		return old, new
	}
	for index := range slices.Backward(olds) {
		if a, b := olds[index], news[index]; old[a[0]:a[1]] != new[b[0]:b[1]] && periods[0].isToldBy(old, a) && periods[1].isToldBy(new, b) {
			old, new = old[:a[0]]+masked+old[a[1]:], new[:b[0]]+masked+new[b[1]:]
		}
	}
	return old, new
}

// isToldBy reports whether a match may be a moment of the period, in any time zone. An age always may.
func (p Period) isToldBy(text string, match []int) bool {
	var numbers []int
	for _, written := range strings.FieldsFunc(text[match[0]:match[1]], func(character rune) bool { return !strings.ContainsRune(digits, character) }) {
		number, _ := strconv.Atoi(written) // A fraction of a second may be too long, and is not read.
		numbers = append(numbers, number)
	}
	const setUp, day, quarter = 5 * time.Minute, 24 * time.Hour, 15
	switch {
	case match[2] >= 0:
		// Zones differ by quarters of an hour.
		return time.Duration((numbers[1]+60-p.From.Add(-setUp).Minute())%quarter)*time.Minute <= p.To.Sub(p.From)+setUp+time.Minute
	case match[4] >= 0:
		return slices.ContainsFunc([]time.Time{p.From.Add(-day / 2), p.From, p.To, p.To.Add(day / 2)}, func(at time.Time) bool { return slices.Contains(numbers, at.UTC().Day()) })
	}
	return true
}
