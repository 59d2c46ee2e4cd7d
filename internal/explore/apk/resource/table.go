package resource

import (
	"errors"

	"github.com/guispec/guispec/internal/explore/apk/internal/bounded"
)

// Table holds resources by their ID.
type Table map[uint32]*Entry

// Entry is a resource, such as the layout main.
type Entry struct {
	Type, Name string
	// Values has one for each configuration, such as the paths of a layout's files. Styles, arrays and the like have none.
	Values []Value
}

// ParseTable reads resources.arsc.
func ParseTable(data []byte) (Table, error) {
	if len(data) < 2 || data[0] != tableChunk || data[1] != 0 {
		return nil, errors.New("it does not begin as a table of resources does")
	}
	reader := tableReader{file: bounded.Open(data, unfolding), table: Table{}}
	all := reader.file.At(0, "a chunk")
	for body := readChunk(reader.file, &all).body; body.Left() > 0; {
		switch next := readChunk(reader.file, &body); next.kind {
		case poolChunk:
			reader.values = readPool(reader.file, next)
		case packageChunk:
			reader.readPackage(next)
		}
	}
	if reader.file.Err() != nil {
		return nil, reader.file.Err()
	}
	return reader.table, nil
}

type tableReader struct {
	file                 *bounded.File
	table                Table
	values, types, names []string
}

func (r *tableReader) readPackage(pack chunk) {
	id := pack.header.Uint32()
	pack.header.Bytes(128, 2)
	types := pack.whole.At(pack.header.Uint32(), "the names of the types")
	pack.header.Uint32()
	names := pack.whole.At(pack.header.Uint32(), "the names of the resources")
	pack.header.Uint32()
	var typeOffset uint32
	if pack.header.Left() >= 4 {
		typeOffset = pack.header.Uint32()
	}
	r.types, r.names = readPool(r.file, readChunk(r.file, &types)), readPool(r.file, readChunk(r.file, &names))
	for pack.body.Left() > 0 {
		if next := readChunk(r.file, &pack.body); next.kind == typeChunk {
			r.readType(id, typeOffset, next)
		}
	}
}

// readType reads the resources of one type in one configuration.
func (r *tableReader) readType(packageID, typeOffset uint32, list chunk) {
	const sparseFlag, shortFlag = 0x01, 0x02
	id, flags, _, count, start := list.header.Uint8(), list.header.Uint8(), list.header.Uint16(), list.header.Uint32(), list.header.Uint32()
	typeName := bounded.Pick(r.file, r.types, id-1-typeOffset, "type")
	offsets := list.body.At(0, "a list of resources")
	for i := uint32(0); i < count && r.file.Err() == nil; i++ {
		index, offset := i, uint32(none)
		switch {
		case flags&sparseFlag != 0:
			index, offset = offsets.Uint16(), 4*offsets.Uint16()
		case flags&shortFlag != 0:
			if short := offsets.Uint16(); short != 0xffff {
				offset = 4 * short
			}
		default:
			offset = offsets.Uint32()
		}
		if offset != none && r.file.Spend(100) {
			r.readEntry(packageID<<24|id<<16|index&0xffff, typeName, list.whole.At(start, "a resource").At(offset, "a resource"))
		}
	}
}

func (r *tableReader) readEntry(id uint32, typeName string, data bounded.Reader) {
	const complexFlag, compactFlag = 0x01, 0x08
	head := data
	size, flags, name := head.Uint16(), head.Uint16(), head.Uint32()
	var values []Value
	switch {
	case flags&compactFlag != 0:
		// A compact entry has its name in place of its size, and its value in place of its name.
		values, name = []Value{newValue(r.file, r.values, flags>>8, name)}, size
	case flags&complexFlag == 0:
		data = data.At(size, "a resource's value")
		values = []Value{readValue(r.file, r.values, &data)}
	}
	if r.table[id] == nil {
		r.table[id] = &Entry{Type: typeName, Name: bounded.Pick(r.file, r.names, name, "name")}
	}
	r.table[id].Values = append(r.table[id].Values, values...)
}
