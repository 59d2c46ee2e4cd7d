package explore

import (
	"math"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode/utf8"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/spec"
)

// need is what a field's value must be, beyond what the field itself says.
type need struct {
	isUnique bool
	// complaint is what the app has said of earlier values, and refusals how many those were.
	complaint string
	refusals  int
}

var (
	takenPattern = regexp.MustCompile(`(?i)taken|exists|in use|already|unique|duplicate`)
	// sortPattern finds the sort of value that a complaint asks for.
	sortPattern   = regexp.MustCompile(`\be-?mail\b|\burl\b|\bjson\b|phone|\bdigits\b|numeric|integer|\b(an?|whole|valid) number\b`)
	lengthPattern = regexp.MustCompile(`(?i)\b(char|letter|digit|length|long|short)`)

	leastPattern   = regexp.MustCompile(`(?i)(at least|min(?:imum)?(?: \w+){0,2}|(?:no|not|cannot)(?: be)? (?:less|fewer|shorter) than|between|from|must be (?:more|greater|longer) than|must be (?:over|above)):? (-?\d+)|(-?\d+)(?: \w+)? or (?:more|older|longer)`)
	mostPattern    = regexp.MustCompile(`(?i)(at most|max(?:imum)?(?: \w+){0,2}|up to|exceed|(?:no|not|cannot)(?: be)? (?:more|greater|longer) than|\d (?:and|to)|must be (?:less|shorter) than|must be (?:under|below)):? (-?\d+)|(-?\d+)(?: \w+)? or (?:less|fewer)`)
	exactlyPattern = regexp.MustCompile(`(?i)(exactly|be|have|an?|enter) (\d+)[ -](?:char|letter|digit)`)

	examplePattern = regexp.MustCompile(`(?i)(?:\be\.g\.|\bfor example|\bexample:|\bsuch as|\blooks? like)[,:]? +["'“]?([^\s"'”,)]*[^\s"'”,).])`)
	// remotePattern finds an example that names a machine or a mailbox, which may be somebody's.
	remotePattern = regexp.MustCompile(`(?i)[@:]|[a-z]\.[a-z]|\d\.\d+\.\d+\.\d|localhost`)
	layoutPattern = regexp.MustCompile(`(?i)\b(dd|mm|yyyy|yy)( ?[-/.] ?(dd|mm|yyyy|yy)){1,2}\b`)
	layoutParts   = strings.NewReplacer("yyyy", "2031", "yy", "31", "mm", "07", "dd", "04")
)

// isMendable reports whether the same sort of value may yet do, if it is a new one or has another length.
func (n need) isMendable() bool {
	const mostTries = 2
	return n.refusals <= mostTries && (takenPattern.MatchString(n.complaint) || lengthPattern.MatchString(n.complaint) && strings.ContainsAny(n.complaint, "0123456789"))
}

// exampleIn returns the value that a text gives as an example, or a date in the layout that it shows.
func exampleIn(text string) string {
	if layout := layoutPattern.FindString(text); layout != "" {
		return layoutParts.Replace(strings.ToLower(layout))
	}
	if match := examplePattern.FindStringSubmatch(text); match != nil && !remotePattern.MatchString(match[1]) {
		return match[1]
	}
	return ""
}

// limits are what a field's attributes, and the app's complaints, allow.
type limits struct {
	shortest, longest int
	pattern           *regexp.Regexp
	low, high, step   float64
	// hasRange says that a complaint has given low or high.
	hasRange bool
}

func limitsOf(node *snapshot.Node, complaint string) limits {
	read := func(otherwise float64, names ...string) float64 {
		for _, name := range names {
			if value, err := strconv.ParseFloat(attribute(node, name), 64); err == nil && !math.IsNaN(value) {
				return value
			}
		}
		return otherwise
	}
	shortest, longest := read(0, "minlength"), read(math.Inf(1), "maxlength")
	made := limits{low: read(math.Inf(-1), "min", "aria-valuemin"), high: read(math.Inf(1), "max", "aria-valuemax"), step: read(1, "step")}
	if written := attribute(node, "pattern"); written != "" {
		made.pattern, _ = regexp.Compile("^(?:" + written + ")$") // One that Go cannot read limits nothing.
	}
	for line := range strings.Lines(complaint) {
		least, most := boundsIn(line)
		if lengthPattern.MatchString(line) && !isNumeric(node) {
			shortest, longest = max(shortest, least), min(longest, most)
		} else if !math.IsInf(least, 0) || !math.IsInf(most, 0) {
			made.low, made.high, made.hasRange = max(made.low, least), min(made.high, most), true
		}
	}
	const mostTyped = 1000
	if longest < 1 {
		longest = mostTyped
	}
	made.shortest, made.longest = int(min(max(shortest, 0), mostTyped)), int(min(longest, mostTyped))
	return made
}

// boundsIn reads the least and the most that a sentence allows.
func boundsIn(sentence string) (least, most float64) {
	read := func(pattern *regexp.Regexp, otherwise, inwards float64) float64 {
		match := pattern.FindStringSubmatch(sentence)
		if match == nil {
			return otherwise
		}
		bound, _ := strconv.ParseFloat(strings.Join(match[2:], ""), 64) // The pattern takes only numbers.
		if strings.HasPrefix(strings.ToLower(match[1]), "must be ") {
			return bound + inwards
		}
		return bound
	}
	least, most = read(leastPattern, math.Inf(-1), 1), read(mostPattern, math.Inf(1), -1)
	if math.IsInf(least, 0) && math.IsInf(most, 0) {
		return read(exactlyPattern, least, 0), read(exactlyPattern, most, 0)
	}
	return least, most
}

// fit lengthens a text with characters of its own sort, or shortens it. An email address keeps its domain.
func (l limits) fit(text string) string {
	head, domain, isEmail := strings.Cut(text, "@")
	if isEmail {
		domain = "@" + domain
	}
	filler := "x"
	if strings.Trim(head, "0123456789") == "" {
		filler = "1"
	}
	letters := []rune(head + strings.Repeat(filler, max(l.shortest-utf8.RuneCountInString(text), 0)))
	return strings.TrimSpace(string(letters[:min(len(letters), max(l.longest-len(domain), 1))])) + domain
}

func (l limits) allow(text string) bool {
	length := utf8.RuneCountInString(text)
	return length >= max(l.shortest, 1) && length <= l.longest && (l.pattern == nil || l.pattern.MatchString(text))
}

// samples are texts that are made from the pattern.
func (l limits) samples() (texts []string) {
	made, _ := spec.Matching(l.pattern.String()) // It has none if no text matches.
	for _, text := range made {
		texts = append(texts, text.(string))
	}
	return texts
}

// numbers keeps within min, max and step. It prefers the hinted values that do.
func (l limits) numbers(hinted []string) (values []string) {
	step, base := l.step, l.low
	if step <= 0 || math.IsInf(step, 0) {
		step = 1
	}
	if math.IsInf(base, 0) {
		base = min(0, step*math.Floor(l.high/step)-10*step)
	}
	values = slices.DeleteFunc(slices.Clone(hinted), func(written string) bool {
		value, err := strconv.ParseFloat(written, 64)
		return err != nil || value < l.low || value > l.high || math.Mod(value-base, step) != 0
	})
	if len(values) > 0 {
		return values
	}
	for _, steps := range []float64{1, 2, 7, math.Floor(min(l.high-base, 100*step) / step)} {
		if value := base + steps*step; value <= l.high && steps >= 0 {
			values = append(values, strconv.FormatFloat(value, 'g', 12, 64))
		}
	}
	if len(values) == 0 {
		return []string{strconv.FormatFloat(base, 'g', 12, 64)}
	}
	return values
}
