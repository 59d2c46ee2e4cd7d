package explore

import (
	"cmp"
	"math/rand/v2"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
	"github.com/guispec/guispec/verifier/login"
)

// isField reports whether a widget takes a value that is typed.
func isField(node *snapshot.Node) bool {
	if _, readOnly := node.Attribute("readonly"); readOnly {
		return false
	}
	return node.States.Has(snapshot.Field) || node.Role == "textbox" || node.Role == "searchbox" || isEditable(node) ||
		node.Tag == "input" && (node.Role == "slider" || inputType(node) == "color")
}

func inputType(node *snapshot.Node) string { return strings.ToLower(attribute(node, "type")) }

// pickedValues are for the fields that take only a value of their own form, which is set and not typed.
var pickedValues = map[string][]string{
	"date": {"2024-02-29", "1999-12-31", "2031-07-04"}, "time": {"09:30", "23:59"}, "datetime-local": {"2024-02-29T09:30"},
	"month": {"2024-02"}, "week": {"2024-W09"}, "color": {"#3366cc", "#ff0000"}, "range": nil,
}

func isPicked(node *snapshot.Node) bool {
	_, found := pickedValues[inputType(node)]
	return found
}

// hintedValues go by the words that describe a field. The first that matches counts. A * stands for letters that make the value unique where it must be.
var hintedValues = []struct {
	hint   *regexp.Regexp
	values []string
}{
	{regexp.MustCompile(`password|passwd|passphrase`), []string{"Tr1cky-Pass!"}},
	{regexp.MustCompile(`user ?name`), []string{"ada*", "grace*"}},
	{regexp.MustCompile(`e ?mail`), []string{"ada*@example.com", "grace*@example.org"}},
	// A server may call an address that it is given, and this one is nobody's.
	{regexp.MustCompile(`\bur[li]s?\b|website|homepage|\blink\b|endpoint|https?://`), []string{"https://example.invalid/*"}},
	{regexp.MustCompile(`\bhost|domain`), []string{"example.invalid"}},
	{regexp.MustCompile(`\btel\b|phone|mobile`), []string{"2025550143"}},
	{regexp.MustCompile(`\bzip|postal|postcode`), []string{"10115", "94110"}},
	{regexp.MustCompile(`card ?number|cc number|credit`), []string{"4242424242424242"}},
	{regexp.MustCompile(`\bcc exp$|expiry`), []string{"12/39"}},
	{regexp.MustCompile(`\biban\b`), []string{"DE89370400440532013000"}},
	{regexp.MustCompile(`\bcv[cv]\b|\bcsc\b`), []string{"123"}},
	{regexp.MustCompile(`one time code|\botp\b`), []string{"123456"}},
	{regexp.MustCompile(`\bpin\b|\bcode\b`), []string{"123", "1234", "123456"}},
	{regexp.MustCompile(`\byear\b`), []string{"2024", "1999"}},
	{regexp.MustCompile(`birth|\bbday\b`), []string{"1990-04-12", "04/12/1990"}},
	{regexp.MustCompile(`\bdate\b`), []string{"2024-02-29", "02/29/2024"}},
	{regexp.MustCompile(`colou?r\b`), []string{"#3366cc", "#ff0000"}},
	{regexp.MustCompile(`\bage\b`), []string{"25", "40"}},
	{regexp.MustCompile(`\bid\b|\bcount\b|quantity|\bqty\b|amount|price|number|numeric|integer|decimal|digits|limit|\bpage\b|size|\bmonth\b`), []string{"1", "2", "3", "12"}},
	{regexp.MustCompile(`\bjson\b`), []string{`{"name": "Ada", "count": 2}`}},
	{regexp.MustCompile(`user|login|nick|slug|handle`), []string{"ada*", "grace*"}},
	{regexp.MustCompile(`city|town|address level`), []string{"Springfield", "Lisbon"}},
	{regexp.MustCompile(`country`), []string{"Portugal", "PT"}},
	{regexp.MustCompile(`address|street`), []string{"12 Harbour Road"}},
	{regexp.MustCompile(`(first|given|last|family|sur) ?name`), []string{"Ada", "Grace"}},
	{regexp.MustCompile(`(full|your|real|display|cc) name`), []string{"Ada Lovelace", "Grace Hopper"}},
	{regexp.MustCompile(`\bname\b`), []string{"Ada*", "Grace*"}},
}

var (
	plainValues = []string{"buy milk", "walk the dog", "pears", "call Zoe", "quince"}
	// otherValues are tried in turn on a field that has refused what seemed to fit.
	otherValues = []string{"quince*", "25", "Ada Lovelace", "123456", "ada*@example.com", "https://example.invalid/*", "ABC", "2031-07-04"}
	// oddValues are what apps tend to mishandle.
	oddValues = []string{" ", "0", "-1", "1e309", "3.14", "Zoë 東京 🙂", `<b>"it's"</b> & \ %`, "__proto__", "(", "  padded  ", "{", strings.Repeat("long text ", 30)}

	wordBreak     = regexp.MustCompile(`([a-z])([A-Z])|[_-]`)
	searchPattern = regexp.MustCompile(`search|filter|find|query`)
)

func pick[T any](numbers *rand.Rand, values []T) T { return values[numbers.IntN(len(values))] }

// fittingValue returns what a user might enter in a field. It differs from the field's value if it can.
func (e *Exploration) fittingValue(s *scene, field snapshot.Widget, wanted need) string {
	limits := limitsOf(field.Node, wanted.complaint)
	values := fittingValues(field, wanted, limits, func() string { return e.namer.mask(s.tree.Root.Text()) })
	if isPicked(field.Node) || isNumeric(field.Node) {
		return pick(e.numbers, preferring(values, func(value string) bool { return value != field.Value }))
	}
	mark := ""
	for wanted.isUnique && len(mark) < 3 {
		mark += string(rune('a' + e.numbers.IntN(26)))
	}
	shaped := func(values []string) (all []string) {
		for _, value := range values {
			all = append(all, limits.fit(strings.Replace(value, "*", mark, 1)))
		}
		return all
	}
	values = shaped(values)
	if limits.pattern != nil && !slices.ContainsFunc(values, limits.allow) {
		values = slices.Concat(shaped(otherValues), limits.samples())
	}
	values = preferring(values, limits.allow)
	return pick(e.numbers, preferring(values, func(value string) bool { return value != field.Value }))
}

// Samples returns up to two values that fit a field or a drop-down, and none for a widget that takes no value.
func Samples(field snapshot.Widget) []string {
	values := optionsOf(field.Node)
	if isField(field.Node) {
		limits := limitsOf(field.Node, "")
		values = nil
		for _, value := range fittingValues(field, need{}, limits, func() string { return "" }) {
			if !isPicked(field.Node) && !isNumeric(field.Node) {
				value = limits.fit(strings.Replace(value, "*", "", 1))
			}
			values = append(values, value)
		}
		if limits.pattern != nil && !slices.ContainsFunc(values, limits.allow) {
			values = append(limits.samples(), values...)
		}
	}
	return values[:min(len(values), 2)]
}

// TakesAnyText reports whether nothing says that a field is for one sort of value, such as a number or an address.
func TakesAnyText(field snapshot.Widget) bool {
	_, hasPattern := field.Attribute("pattern")
	kind := inputType(field.Node)
	return isField(field.Node) && (kind == "" || kind == "text") && field.Role == "textbox" && !hasPattern && attribute(field.Node, "inputmode") == ""
}

// preferring returns the values that pass a test, or all if none does.
func preferring(values []string, passes func(string) bool) []string {
	if passed := slices.DeleteFunc(slices.Clone(values), func(value string) bool { return !passes(value) }); len(passed) > 0 {
		return passed
	}
	return values
}

func isNumeric(node *snapshot.Node) bool {
	return inputType(node) == "number" || inputType(node) == "range" || node.Role == "spinbutton"
}

// wordsOf returns a text in lower case, with the words of its names set apart.
func wordsOf(text string) string { return strings.ToLower(wordBreak.ReplaceAllString(text, "$1 $2")) }

// description is what a field is called, by the page's author and on screen.
func description(field *snapshot.Node) string {
	words := []string{field.Name}
	for _, name := range []string{"name", "id", "placeholder", "hint"} {
		words = append(words, attribute(field, name))
	}
	return wordsOf(strings.Join(words, " "))
}

func isSearch(field *snapshot.Node) bool {
	return field.Role == "searchbox" || searchPattern.MatchString(description(field))
}

func fittingValues(field snapshot.Widget, wanted need, limits limits, shown func() string) []string {
	kind, described := inputType(field.Node), description(field.Node)
	switch {
	case isNumeric(field.Node) || limits.hasRange && kind != "password" && !isPicked(field.Node):
		return limits.numbers(hinted(described))
	case isPicked(field.Node):
		return momentsFor(field.Node, described)
	case login.IsPassword(field.Node):
		return hinted("password")
	}
	if example := exampleIn(wanted.complaint); example != "" {
		return []string{example}
	}
	// What the browser itself goes by comes first, unless the app has said otherwise.
	sources := []string{kind, wordsOf(attribute(field.Node, "autocomplete")), attribute(field.Node, "inputmode"), described}
	if strings.IndexAny(strings.TrimSpace(field.Value), "{[") == 0 {
		sources = []string{"json"}
	} else if _, err := strconv.ParseFloat(field.Value, 64); err == nil {
		sources = append(sources, "number")
	}
	if told := sortPattern.FindString(strings.ToLower(wanted.complaint)); told != "" && wanted.refusals < 3 {
		sources = slices.Insert(sources, 0, wordsOf(told))
	} else if example := exampleIn(attribute(field.Node, "placeholder") + " " + field.Name); example != "" && wanted.refusals == 0 && kind != "email" && kind != "url" {
		return []string{example}
	} else if wanted.refusals > 0 && !wanted.isMendable() && kind != "email" && kind != "url" {
		return otherValues[(wanted.refusals-1)%len(otherValues):][:1]
	}
	if isSearch(field.Node) && wanted.refusals == 0 {
		if found := wordsIn(shown()); found != nil {
			return found
		}
	}
	for _, source := range sources {
		if values := hinted(source); values != nil {
			return values
		}
	}
	if wanted.isUnique && field.Tag != "textarea" {
		return otherValues[:1]
	}
	return plainValues
}

func hinted(words string) []string {
	for _, known := range hintedValues {
		if known.hint.MatchString(words) {
			return known.values
		}
	}
	return nil
}

// momentsFor keeps a date or a time within its field's min and max, which are in the order of their texts.
func momentsFor(node *snapshot.Node, described string) []string {
	low, high := attribute(node, "min"), attribute(node, "max")
	values := slices.DeleteFunc(slices.Clone(pickedValues[inputType(node)]), func(value string) bool { return value < low || high != "" && value > high })
	if len(values) == 0 || low != "" && attribute(node, "step") != "" {
		return []string{cmp.Or(low, high)}
	}
	if inputType(node) == "date" && strings.Contains(described, "birth") {
		return preferring(values, func(value string) bool { return value < "2000" })
	}
	return values
}

// wordsIn returns some words of the screen's text, which a search is likely to find.
func wordsIn(text string) (words []string) {
	const most, shortest = 40, 4
	for word := range strings.FieldsFuncSeq(text, func(character rune) bool { return !unicode.IsLetter(character) }) {
		if len(word) >= shortest && len(words) < most && !slices.Contains(words, word) {
			words = append(words, word)
		}
	}
	return words
}

// optionsOf returns the labels of a drop-down's options that can be chosen and are not.
func optionsOf(node *snapshot.Node) (labels []string) {
	for _, child := range node.Children {
		if child.Tag != "option" {
			labels = append(labels, optionsOf(child)...)
			continue
		}
		label := child.Name
		for _, run := range child.Children {
			label = cmp.Or(label, snapshot.Collapse(run.Value))
		}
		if _, hidden := child.Attribute("hidden"); label != "" && !hidden && child.States&(snapshot.Disabled|snapshot.Selected) == 0 {
			labels = append(labels, label)
		}
	}
	return labels
}
