package snapshot

import "slices"

// Operand is the kind of value that a verb takes after its widgets.
type Operand int

// The kinds of operand.
const (
	NoOperand Operand = iota
	TextOperand
	OptionalTextOperand
	// DirectionOperand is one of Directions.
	DirectionOperand
	// KeyOperand is a chord that ParseChord accepts.
	KeyOperand
	DurationOperand
	// HeldKeysOperand may be left out. It is what ParseHeld accepts.
	HeldKeysOperand
)

// IsOptional reports whether a line may leave the operand out.
func (o Operand) IsOptional() bool { return o == OptionalTextOperand || o == HeldKeysOperand }

// Verb is one thing that a user does.
type Verb struct {
	Name string
	// Widgets is how many widgets the verb takes.
	Widgets int
	Operand Operand
	// Usage shows how a spec writes it.
	Usage string
}

var verbs = []Verb{
	{"click", 1, HeldKeysOperand, `click WIDGET [, "Shift"]`},
	{"doubleclick", 1, HeldKeysOperand, `doubleclick WIDGET [, "Shift"]`},
	{"rightclick", 1, HeldKeysOperand, `rightclick WIDGET [, "Shift"]`},
	{"longpress", 1, NoOperand, "longpress WIDGET"},
	{"hover", 1, NoOperand, "hover WIDGET"},
	{"drag", 2, HeldKeysOperand, `drag WIDGET, WIDGET [, "Shift"]`},
	{"type", 1, TextOperand, "type WIDGET, TEXT"},
	{"fill", 1, TextOperand, "fill WIDGET, TEXT"},
	{"press", 0, KeyOperand, `press "Control+A"`},
	{"select", 1, TextOperand, "select WIDGET, OPTION"},
	{"upload", 1, TextOperand, "upload WIDGET, FILE"},
	{"scroll", 1, DirectionOperand, `scroll WIDGET, "down"`},
	{"swipe", 1, DirectionOperand, `swipe WIDGET, "left"`},
	{"visit", 0, TextOperand, "visit URL"},
	{"back", 0, NoOperand, "back"},
	{"reload", 0, NoOperand, "reload"},
	{"rotate", 0, NoOperand, "rotate"},
	{"closetab", 0, NoOperand, "closetab"},
	{"accept", 0, OptionalTextOperand, "accept [TEXT]"},
	{"dismiss", 0, NoOperand, "dismiss"},
	{"wait", 0, DurationOperand, "wait 3s"},
}

// Verbs returns every verb.
func Verbs() []Verb { return slices.Clone(verbs) }

// VerbNames returns the name of every verb.
func VerbNames() (names []string) {
	for _, verb := range verbs {
		names = append(names, verb.Name)
	}
	return names
}

// HoldsKeys reports whether a verb's operand is the keys that are held meanwhile.
func HoldsKeys(name string) bool {
	return slices.ContainsFunc(verbs, func(verb Verb) bool { return verb.Name == name && verb.Operand == HeldKeysOperand })
}

// Directions returns the words that scroll and swipe take.
func Directions() []string { return []string{"up", "down", "left", "right"} }
