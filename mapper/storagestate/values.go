package storagestate

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"time"
)

// A packed value is the agent's: null, a boolean, a number or a text as it is, and anything else as a list of its kind and its parts.

// typedArrays gives each kind that a file has the name of its class.
var typedArrays = map[string]string{
	"i8": "Int8Array", "ui8": "Uint8Array", "ui8c": "Uint8ClampedArray", "i16": "Int16Array", "ui16": "Uint16Array", "i32": "Int32Array",
	"ui32": "Uint32Array", "f32": "Float32Array", "f64": "Float64Array", "bi64": "BigInt64Array", "bui64": "BigUint64Array",
}

// containers gives the same for the letter that starts an encoded list.
var containers = map[string]string{"a": "Array", "o": "Object", "m": "Map", "s": "Set"}

var errEncoding = errors.New("has a value that guispec cannot restore")

// pack takes a value in whichever of its two forms is given.
func pack(plain, encoded json.RawMessage) (any, error) {
	if plain != nil {
		return packJSON(json.NewDecoder(bytes.NewReader(plain)))
	}
	if encoded == nil {
		return []any{"undefined"}, nil
	}
	var value any
	if json.Unmarshal(encoded, &value) != nil {
		return nil, errEncoding
	}
	return new(decoder).pack(value)
}

// packJSON keeps the order of an object's keys.
func packJSON(input *json.Decoder) (any, error) {
	first, err := input.Token()
	opening, opens := first.(json.Delim)
	if err != nil || !opens {
		return first, err
	}
	items := []any{}
	for input.More() {
		item, err := packJSON(input)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	_, err = input.Token()
	return container(map[json.Delim]string{'[': "Array", '{': "Object"}[opening], items), err
}

// container takes an object's or a map's keys and values in turn.
func container(kind string, items []any) any {
	if kind == "Array" || kind == "Set" {
		return []any{kind, items}
	}
	pairs := []any{}
	for pair := range slices.Chunk(items, 2) {
		pairs = append(pairs, []any{"Array", pair})
	}
	return []any{kind, pairs}
}

// decoder holds the containers of one value, by the numbers that references give. One that is not yet whole is nil.
type decoder struct {
	containers []any
	references int
}

// mostReferences bounds what a small file can expand to.
const mostReferences = 10_000

func (d *decoder) pack(value any) (any, error) {
	switch value := value.(type) {
	case []any:
		if len(value) == 0 {
			return nil, errEncoding
		}
		return d.packAll(containers[fmt.Sprint(value[0])], value[1:])
	case map[string]any:
		return d.packTagged(value)
	}
	return value, nil
}

func (d *decoder) packAll(kind string, encoded []any) (any, error) {
	if kind == "" || (kind == "Object" || kind == "Map") && len(encoded)%2 == 1 {
		return nil, errEncoding
	}
	place, items := len(d.containers), []any{}
	d.containers = append(d.containers, nil)
	for _, part := range encoded {
		item, err := d.pack(part)
		if err != nil {
			return nil, err
		}
		items = append(items, item)
	}
	d.containers[place] = container(kind, items)
	return d.containers[place], nil
}

func (d *decoder) packTagged(value map[string]any) (any, error) {
	part := func(tag, name string) any {
		parts, _ := value[tag].(map[string]any)
		return parts[name]
	}
	// Older files write a list and an object in these two ways.
	if items, is := value["a"].([]any); is {
		return d.packAll("Array", items)
	}
	if entries, is := value["o"].([]any); is {
		var items []any
		for _, entry := range entries {
			pair, _ := entry.(map[string]any)
			items = append(items, pair["k"], pair["v"])
		}
		return d.packAll("Object", items)
	}
	if number, is := value["ref"].(float64); is {
		if number < 1 || number > float64(len(d.containers)) || d.containers[int(number)-1] == nil {
			return nil, errors.New("has a value that holds itself, which guispec cannot restore")
		}
		shared := d.containers[int(number)-1]
		if d.references += size(shared); d.references > mostReferences {
			return nil, errEncoding
		}
		return shared, nil
	}
	switch _, isDate := value["d"]; {
	case value["v"] == "null":
		return nil, nil
	case value["v"] == "undefined":
		return []any{"undefined"}, nil
	case value["v"] != nil:
		return []any{"number", value["v"]}, nil
	case value["bi"] != nil:
		return []any{"bigint", value["bi"]}, nil
	case value["r"] != nil:
		return []any{"RegExp", part("r", "p"), part("r", "f")}, nil
	case value["ab"] != nil:
		return []any{"ArrayBuffer", part("ab", "b")}, nil
	case typedArrays[fmt.Sprint(part("ta", "k"))] != "":
		return []any{typedArrays[fmt.Sprint(part("ta", "k"))], part("ta", "b")}, nil
	case isDate:
		milliseconds := "NaN"
		if moment, err := time.Parse(time.RFC3339, fmt.Sprint(value["d"])); err == nil {
			milliseconds = strconv.FormatInt(moment.UnixMilli(), 10)
		}
		return []any{"Date", milliseconds}, nil
	}
	return nil, errEncoding
}

// size counts a packed value's containers.
func size(packed any) (count int) {
	kind, items := open(packed)
	if kind != "" {
		count++
	}
	for _, item := range items {
		count += size(item)
	}
	return count
}

// open returns the kind of a packed value, and what container was given for it. A value that JSON holds as it is has no kind.
func open(packed any) (kind string, items []any) {
	parts, _ := packed.([]any)
	if len(parts) == 0 {
		return "", nil
	}
	kind = fmt.Sprint(parts[0])
	content, _ := parts[len(parts)-1].([]any)
	if kind != "Object" && kind != "Map" {
		return kind, content
	}
	for _, entry := range content {
		_, pair := open(entry)
		items = append(items, pair...)
	}
	return kind, items
}

// unpacked returns the texts of a packed value, in lists and records.
func unpacked(packed any) any {
	switch kind, items := open(packed); kind {
	case "":
		return packed
	case "Object", "Map":
		fields := map[string]any{}
		for pair := range slices.Chunk(items, 2) {
			fields[fmt.Sprint(pair[0])] = unpacked(pair[1])
		}
		return fields
	default:
		var list []any
		for _, item := range items {
			list = append(list, unpacked(item))
		}
		return list
	}
}

// write returns a packed value as JSON if that holds it, which any Playwright reads, and otherwise encoded.
func write(packed any) (plain, encoded json.RawMessage, err error) {
	if plain, holds := appendJSON(nil, packed); holds {
		return plain, nil, nil
	}
	value, err := encode(packed)
	if err == nil {
		encoded, err = json.Marshal(value)
	}
	return nil, encoded, err
}

func appendJSON(text []byte, packed any) (longer []byte, holds bool) {
	kind, items := open(packed)
	if kind == "" {
		written, err := json.Marshal(packed)
		return append(text, written...), err == nil
	}
	signs, holds := map[string]string{"Array": "[,,]", "Object": "{,:}"}[kind]
	if !holds {
		return nil, false
	}
	text = append(text, signs[0])
	for place, item := range items {
		if place > 0 {
			text = append(text, signs[1+place%2])
		}
		if text, holds = appendJSON(text, item); !holds {
			return nil, false
		}
	}
	return append(text, signs[3]), true
}

func encode(packed any) (any, error) {
	type tagged = map[string]any
	kind, items := open(packed)
	parts, _ := packed.([]any)
	for letter, name := range containers {
		if name != kind {
			continue
		}
		list := []any{letter}
		for _, item := range items {
			encoded, err := encode(item)
			if err != nil {
				return nil, err
			}
			list = append(list, encoded)
		}
		return list, nil
	}
	for short, name := range typedArrays {
		if name == kind {
			return tagged{"ta": tagged{"b": parts[1], "k": short}}, nil
		}
	}
	switch kind {
	case "":
		if packed == nil {
			return tagged{"v": "null"}, nil
		}
		return packed, nil
	case "undefined":
		return tagged{"v": kind}, nil
	case "number":
		return tagged{"v": parts[1]}, nil
	case "bigint":
		return tagged{"bi": parts[1]}, nil
	case "RegExp":
		return tagged{"r": tagged{"p": parts[1], "f": parts[2]}}, nil
	case "ArrayBuffer":
		return tagged{"ab": tagged{"b": parts[1]}}, nil
	case "Date":
		if milliseconds, err := strconv.ParseInt(fmt.Sprint(parts[1]), 10, 64); err == nil {
			return tagged{"d": time.UnixMilli(milliseconds).UTC().Format("2006-01-02T15:04:05.000Z")}, nil
		}
	}
	return nil, fmt.Errorf("the file has no place for such a %s", kind)
}
