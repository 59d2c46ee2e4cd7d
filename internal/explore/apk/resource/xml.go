package resource

import (
	"errors"

	"github.com/guispec/guispec/internal/explore/apk/internal/bounded"
)

// Element is an element of a binary XML file.
type Element struct {
	Name string
	// Android holds attributes by their resource ID, as Android finds them: a shrinker may drop their names. Plain holds those that have no ID.
	Android map[uint32]Value
	Plain   map[string]Value
}

// ParseXML returns a file's elements in the order they begin. There is at least one.
func ParseXML(data []byte) ([]Element, error) {
	if len(data) < 2 || data[0] != xmlChunk || data[1] != 0 {
		return nil, errors.New("it does not begin as Android's binary XML does")
	}
	file := bounded.Open(data, unfolding)
	all := file.At(0, "a chunk")
	var pool []string
	var ids []uint32
	var elements []Element
	for body := readChunk(file, &all).body; body.Left() > 0; {
		switch next := readChunk(file, &body); next.kind {
		case poolChunk:
			pool = readPool(file, next)
		case attributeIDChunk:
			for next.body.Left() >= 4 {
				ids = append(ids, next.body.Uint32())
			}
		case elementChunk:
			elements = append(elements, readElement(file, pool, ids, next.body.At(0, "an element")))
		}
	}
	if len(elements) == 0 {
		file.Fail("it has no element")
	}
	if file.Err() != nil {
		return nil, file.Err()
	}
	return elements, nil
}

func readElement(file *bounded.File, pool []string, ids []uint32, body bounded.Reader) Element {
	head := body
	_, name, start, size, count := head.Uint32(), head.Uint32(), head.Uint16(), head.Uint16(), head.Uint16()
	element := Element{Name: bounded.Pick(file, pool, name, "string"), Android: map[uint32]Value{}, Plain: map[string]Value{}}
	for attributes := body.At(start, "an attribute"); count > 0 && file.Err() == nil; count-- {
		attribute := attributes.Part(size)
		_, name, _ := attribute.Uint32(), attribute.Uint32(), attribute.Uint32()
		value := readValue(file, pool, &attribute)
		if int64(name) < int64(len(ids)) && ids[name] != 0 {
			element.Android[ids[name]] = value
		} else {
			element.Plain[bounded.Pick(file, pool, name, "string")] = value
		}
	}
	return element
}
