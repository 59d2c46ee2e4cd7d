package spec

import (
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/expr-lang/expr/ast"

	"github.com/guispec/guispec/mapper"
	"github.com/guispec/guispec/snapshot"
)

type optionKind struct {
	description string
	kinds       []kind
	// separator joins a record's key to its value, as the option's flag writes them.
	separator string
}

var (
	textOption     = optionKind{description: "a string", kinds: []kind{kindText}}
	integerOption  = optionKind{description: "an integer", kinds: []kind{kindInt}}
	booleanOption  = optionKind{description: "true or false", kinds: []kind{kindBool}}
	durationOption = optionKind{description: "a duration, such as 5s", kinds: []kind{kindText}}
	listOption     = optionKind{description: "a list of strings", kinds: []kind{kindList, kindText}}
	sizeOption     = optionKind{description: `a size, such as "1280x800"`, kinds: []kind{kindText, kindList, kindRecord}}
)

func recordOption(example, separator string) optionKind {
	return optionKind{description: "a record, such as " + example, kinds: []kind{kindRecord, kindMap, kindList, kindText}, separator: separator}
}

// optionKinds lists the options. Each has a flag of the same name.
var optionKinds = withDeviceOptions(map[string]optionKind{
	"strategy": textOption, "seed": integerOption, "cases": integerOption, "length": integerOption,
	"time": durationOption, "only": listOption, "keep-going": booleanOption, "strict": booleanOption,
	"no-shrink": booleanOption, "shrink-time": durationOption,
	"disturb": listOption, "clock": textOption, "timeout": durationOption, "workers": integerOption,
	"capture": textOption, "capture-interface": textOption, "pcap": textOption,
	"probe": recordOption(`{power: "csv:power.csv"}`, "="),
})

func withDeviceOptions(all map[string]optionKind) map[string]optionKind {
	for _, option := range mapper.AllOptions {
		all[option.Name] = map[mapper.OptionKind]optionKind{
			mapper.Text: textOption, mapper.File: textOption, mapper.Switch: booleanOption, mapper.Duration: durationOption,
			mapper.List: listOption, mapper.Repeated: listOption, mapper.Size: sizeOption,
			mapper.Record: recordOption(option.Example, option.Separator),
		}[option.Kind]
	}
	return all
}

type option struct {
	name  string
	kind  optionKind
	value *expression
}

func (l *loader) parseOption(rest fragment) {
	name, right, valid := l.assignment(rest, "option NAME = VALUE")
	if !valid {
		return
	}
	kind, known := optionKinds[name.text]
	if !known {
		names := slices.Sorted(maps.Keys(optionKinds))
		hint := snapshot.DidYouMean(name.text, names)
		if hint == "" {
			hint = "; the options are " + strings.Join(names, ", ")
		}
		l.fail(name, "%q is not an option%s", name.text, hint)
		return
	}
	index := slices.IndexFunc(l.spec.options, func(earlier *option) bool { return earlier.name == name.text })
	if index < 0 {
		index, l.spec.options = len(l.spec.options), append(l.spec.options, &option{name: name.text, kind: kind})
	}
	var value *expression
	if _, err := time.ParseDuration(right.text); err == nil && kind.description == durationOption.description {
		value = &expression{source: right, root: &ast.StringNode{Value: right.text}}
	} else {
		value = l.expression(right)
	}
	l.override(&l.spec.options[index].value, value, "option "+name.text)
}

// Option is the value of an option line, written as its flag would take it.
type Option struct {
	Name string
	// Values has one item for each time that the flag would be given.
	Values []string

	source fragment
}

// Folder returns what a path in the option is relative to.
func (o Option) Folder() string { return o.source.resolvePath(".") }

// Problem reports that the option's value cannot be used.
func (o Option) Problem(reason error) *Problem {
	return o.source.problem("option %s: %v", o.Name, reason)
}

// Options evaluates the spec's option lines.
func (m *Model) Options() ([]Option, error) {
	var options []Option
	for _, declared := range m.spec.options {
		value, err := m.setting(declared.value)
		if err != nil {
			return nil, err
		}
		var values []string
		isSize := declared.kind.description == sizeOption.description
		switch value := value.(type) {
		case []any:
			values = textsOf(value)
		case map[string]any:
			keys := sortedKeys(value)
			if isSize {
				keys = []string{"width", "height"}
			}
			for _, key := range keys {
				text := toText(value[key])
				if declared.kind.separator != "" {
					text = key + declared.kind.separator + text
				}
				values = append(values, text)
			}
		default:
			values = []string{toText(value)}
		}
		if isSize {
			values = []string{strings.Join(values, "x")}
		}
		options = append(options, Option{declared.name, values, declared.value.source})
	}
	return options, nil
}
