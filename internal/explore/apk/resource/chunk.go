// Package resource reads Android's compiled resources: binary XML, and the table in resources.arsc.
package resource

import (
	"encoding/binary"
	"strings"
	"unicode/utf16"

	"github.com/guispec/guispec/internal/explore/apk/internal/bounded"
)

// The kinds of chunk that are read. Others are passed over, as Android does.
const (
	poolChunk        = 0x0001
	tableChunk       = 0x0002
	xmlChunk         = 0x0003
	elementChunk     = 0x0102
	attributeIDChunk = 0x0180
	packageChunk     = 0x0200
	typeChunk        = 0x0201
)

const (
	none      = 0xffffffff
	unfolding = 32
)

// chunk has a reader of all of it, one of its header after the kind and the sizes, and one of what follows the header.
type chunk struct {
	kind                uint32
	whole, header, body bounded.Reader
}

func readChunk(file *bounded.File, from *bounded.Reader) chunk {
	start := *from
	kind, headerSize, size := start.Uint16(), start.Uint16(), start.Uint32()
	if headerSize < 8 || size < headerSize {
		file.Fail("the chunk at byte %d is said to have %d bytes, and its header %d", from.Place(), size, headerSize)
	}
	whole := from.Part(size)
	body := whole
	header := body.Part(headerSize)
	return chunk{kind: kind, whole: whole, header: header.At(8, "a chunk's header"), body: body}
}

// Value is a string, a reference to a resource, or a number.
type Value struct {
	Text      string
	Reference uint32
	// Number is not 0 for true.
	Number uint32
}

func newValue(file *bounded.File, pool []string, kind, data uint32) Value {
	const reference, text, dynamicReference = 0x01, 0x03, 0x07
	switch kind {
	case reference, dynamicReference:
		return Value{Reference: data}
	case text:
		return Value{Text: bounded.Pick(file, pool, data, "string")}
	}
	return Value{Number: data}
}

func readValue(file *bounded.File, pool []string, from *bounded.Reader) Value {
	from.Bytes(3, 1)
	return newValue(file, pool, from.Uint8(), from.Uint32())
}

func readPool(file *bounded.File, pool chunk) []string {
	const utf8Flag = 0x100
	count, _, flags, start := pool.header.Uint32(), pool.header.Uint32(), pool.header.Uint32(), pool.header.Uint32()
	offsets := pool.body.At(0, "a pool of strings")
	texts := make([]string, offsets.Count(count, 4))
	for i := range texts {
		data := pool.whole.At(start, "a string").At(offsets.Uint32(), "a string")
		if flags&utf8Flag != 0 {
			readLength(data.Uint8, 8)
			texts[i] = strings.ToValidUTF8(string(data.Bytes(readLength(data.Uint8, 8), 1)), "\ufffd")
		} else {
			texts[i] = decodeUTF16(data.Bytes(readLength(data.Uint16, 16), 2))
		}
		if !file.Spend(16 + len(texts[i])) {
			return nil
		}
	}
	return texts
}

// readLength reads one unit, or two if the first has its top bit set.
func readLength(unit func() uint32, bits int) uint32 {
	length, top := unit(), uint32(1)<<(bits-1)
	if length&top != 0 {
		return (length&^top)<<bits | unit()
	}
	return length
}

func decodeUTF16(data []byte) string {
	units := make([]uint16, len(data)/2)
	for i := range units {
		units[i] = binary.LittleEndian.Uint16(data[2*i:])
	}
	return string(utf16.Decode(units))
}
