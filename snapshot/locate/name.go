package locate

import (
	"cmp"
	"regexp"
	"slices"
	"strings"
	"unicode"

	"github.com/guispec/guispec/snapshot"
)

var (
	wordPattern    = regexp.MustCompile(`\p{Lu}+\p{Ll}*|[\p{Ll}\p{Lo}]+`)
	asidePattern   = regexp.MustCompile(`\s*(\(.*|\[.*| - .*)`)
	numeralPattern = regexp.MustCompile(`^[0-9]{1,4}$`)
	signNames      = map[string]string{
		"+": "plus", "-": "minus", "−": "minus", "*": "times", "/": "divide", "÷": "divide", "=": "equals", ".": "point", "%": "percent",
		"(": "open bracket", ")": "close bracket", "+/-": "negate", "±": "negate", "<-": "backspace", "⌫": "backspace", "?": "help",
	}
	fillers = []string{"the", "a", "an", "i", "your", "my", "to", "of", "this", "click", "btn", "js"}
	// reserved are the words that a spec or its expressions have taken.
	reserved = strings.Fields(`page when in and or not nil true false let if else matches contains startsWith endsWith any all none one map new old len string int number
		app option use widget list state define expect invariant setup reset ready avoid ignore action screen property goto enter leave finish do pre post check say weight within case format`)
)

// Masked matches what a mask has put in the place of a secret.
var Masked = regexp.MustCompile(`«[^»]*»`)

// Public returns a copy of a node to make names of, with what the mask hides cut out of its name and its attributes.
// A name has the words in a spelling of its own, which no mask would know afterwards.
func Public(node *snapshot.Node, mask func(string) string) snapshot.Widget {
	cut := func(text string) string {
		if masked := mask(text); masked != text {
			return strings.TrimSpace(Masked.ReplaceAllString(masked, " "))
		}
		return text
	}
	public := *node
	public.Name, public.Attributes = cut(node.Name), nil
	for _, attribute := range node.Attributes {
		public.Attributes = append(public.Attributes, snapshot.Attribute{Name: attribute.Name, Value: cut(attribute.Value)})
	}
	return snapshot.Widget{Node: &public}
}

// Words returns up to three words that say what a widget is, in lower case.
func Words(widget snapshot.Widget) []string {
	const most = 3
	label := wordsOf(cmp.Or(signNames[widget.Name], asidePattern.ReplaceAllString(widget.Name, "")))
	if len(label) > 0 && len(label) <= most {
		return label
	}
	for _, words := range [][]string{wordsOf(ID(widget.Node)), label[:min(len(label), most)], wordsOf(Attribute(widget.Node, "name")), wordsOf(Class(widget.Node))} {
		// A lone letter says less than a role does.
		if len(words) > 1 || len(words) == 1 && len(words[0]) > 1 {
			return words[max(len(words)-most, 0):]
		}
	}
	if numeral := numeralPattern.FindString(widget.Name); numeral != "" {
		return []string{widget.Role + numeral}
	}
	if widget.Role == "generic" {
		return append(wordsOf(widget.Tag[strings.LastIndex(widget.Tag, ".")+1:]), "text")[:1]
	}
	return []string{widget.Role}
}

func wordsOf(text string) []string {
	var words []string
	for _, word := range wordPattern.FindAllString(text, -1) {
		words = append(words, strings.ToLower(word))
	}
	if telling := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(fillers, word) }); len(telling) > 0 {
		return telling
	}
	return words
}

// Capitalized joins words as an action's name has them.
func Capitalized(words ...string) (name string) {
	for _, word := range words {
		letters := []rune(word)
		name += string(unicode.ToUpper(letters[0])) + string(letters[1:])
	}
	return name
}

// IsReserved reports whether the language has a meaning of its own for a word.
func IsReserved(name string) bool { return slices.Contains(reserved, name) }

// Name returns a name that a spec could give the widget. Another widget may get the same.
func Name(widget snapshot.Widget) string {
	words := Words(widget)
	name := words[0] + Capitalized(words[1:]...)
	if IsReserved(name) {
		return name + Capitalized(strings.Replace(widget.Role, "generic", "text", 1))
	}
	return name
}
