package settings

import (
	"errors"
	"strconv"
	"strings"
	"time"

	"github.com/spf13/pflag"
)

// value is a flag that a function parses.
type value struct {
	kind, text string
	set        func(string) error
}

func (v value) Set(text string) error { return v.set(text) }
func (v value) String() string        { return v.text }
func (v value) Type() string          { return v.kind }

func count(into *int, usual int) value {
	*into = usual
	return value{kind: "number", text: strconv.Itoa(usual), set: func(text string) (err error) {
		if *into, err = strconv.Atoi(text); err != nil || *into < 1 {
			return errors.New("it needs a whole number of at least 1")
		}
		return nil
	}}
}

func seed(into *uint64) value {
	return value{kind: "number", set: func(text string) (err error) {
		if *into, err = strconv.ParseUint(text, 10, 64); err != nil {
			return errors.New("it needs a whole number from 0 to 18446744073709551615")
		}
		return nil
	}}
}

func period(into *time.Duration, usual time.Duration) value {
	*into = usual
	return value{kind: "duration", text: strings.TrimPrefix(usual.String(), "0s"), set: func(text string) (err error) {
		if *into, err = time.ParseDuration(text); err != nil || *into <= 0 {
			return errors.New("it needs a duration with its unit, such as 500ms, 30s or 10m")
		}
		return nil
	}}
}

// list splits at commas, but not at those in the arguments of a widget such as cell(1, 2).
func list(into *[]string) value {
	return value{kind: "list", set: func(text string) error {
		depth, start := 0, 0
		for offset, character := range text + "," {
			depth += strings.Count("(", string(character)) - strings.Count(")", string(character))
			if character != ',' || depth > 0 && offset < len(text) {
				continue
			}
			item := strings.TrimSpace(text[start:offset])
			if item == "" {
				return errors.New("it has an empty item")
			}
			*into, start = append(*into, item), offset+1
		}
		return nil
	}}
}

type givenFlag struct{ name, text string }

// recorded notes each setting of a flag, so that it can be made again over a spec's options and shown in a command.
type recorded struct {
	pflag.Value
	name     string
	settings *Settings
}

func (r recorded) Set(text string) error {
	r.settings.given = append(r.settings.given, givenFlag{r.name, text})
	return r.Value.Set(text)
}

func (r recorded) String() string { return strings.Trim(r.Value.String(), "[]") }
