// Package bounded reads binary files whose offsets and counts cannot be trusted.
package bounded

import (
	"errors"
	"fmt"
)

// File is bytes, the first fault found in them, and how much more work they may cause.
// After a fault every number reads as 0, so a parser needs to look at Err only in loops and at its end.
type File struct {
	data      []byte
	err       error
	allowance int64
}

// Open allows the data to unfold to a multiple of its size, which entries that share their content can make it do.
func Open(data []byte, multiple int64) *File {
	return &File{data: data, allowance: multiple*int64(len(data)) + 1<<20}
}

// Err returns the first fault.
func (f *File) Err() error { return f.err }

// Fail notes a fault, unless there is one already.
func (f *File) Fail(format string, arguments ...any) {
	if f.err == nil {
		f.err = fmt.Errorf(format, arguments...)
	}
}

// Spend accounts for about that many bytes of memory or steps, and reports whether to go on.
func (f *File) Spend(amount int) bool {
	f.allowance -= int64(amount)
	if f.allowance < 0 && f.err == nil {
		f.err = errors.New("its entries overlap, and unfold to far more than its size")
	}
	return f.err == nil
}

// At returns a reader from an offset to the end of the file. What names the part in errors.
func (f *File) At(offset uint32, what string) Reader {
	return Reader{file: f, end: len(f.data)}.At(offset, what)
}

// Reader reads little-endian numbers from a part of a file. A copy reads on by itself.
type Reader struct {
	file       *File
	what       string
	place, end int
}

// At returns a reader that begins further on.
func (r Reader) At(offset uint32, what string) Reader {
	r.what = what
	if int64(offset) > int64(r.Left()) {
		r.file.Fail("%s is said to begin at byte %d, past the end at byte %d", what, int64(r.place)+int64(offset), r.end)
		return r
	}
	r.place += int(offset)
	return r
}

// Place returns the offset in the file of the next byte.
func (r *Reader) Place() int { return r.place }

// Left returns how many bytes remain, which is none after a fault.
func (r *Reader) Left() int {
	if r.file.err != nil {
		return 0
	}
	return r.end - r.place
}

// Count returns a stated count if that many items of a size fit in what remains, and otherwise fails and returns 0.
func (r *Reader) Count(count uint32, size int) int {
	if int64(count)*int64(size) > int64(r.Left()) {
		r.file.Fail("%s at byte %d needs %d bytes, and %d remain", r.what, r.place, int64(count)*int64(size), r.Left())
		return 0
	}
	return int(count)
}

// Bytes returns the next count items of a size without copying them, or nothing if they are not all there.
func (r *Reader) Bytes(count uint32, size int) []byte {
	start := r.place
	r.place += r.Count(count, size) * size
	return r.file.data[start:r.place]
}

// Part returns a reader of only the next bytes, and passes over them.
func (r *Reader) Part(size uint32) Reader {
	part := *r
	part.end = part.place + len(r.Bytes(size, 1))
	return part
}

// Rest returns what remains, and does not pass over it.
func (r *Reader) Rest() []byte { return r.file.data[r.place : r.place+r.Left()] }

// Uint8 reads one byte.
func (r *Reader) Uint8() uint32 { return r.number(1) }

// Uint16 reads two bytes.
func (r *Reader) Uint16() uint32 { return r.number(2) }

// Uint32 reads four bytes.
func (r *Reader) Uint32() uint32 { return r.number(4) }

func (r *Reader) number(size int) (value uint32) {
	for place, digit := range r.Bytes(1, size) {
		value |= uint32(digit) << (8 * place)
	}
	return value
}

// Unsigned reads an unsigned LEB128 number.
func (r *Reader) Unsigned() uint32 {
	value, _ := r.varying()
	return value
}

// Signed reads a signed LEB128 number.
func (r *Reader) Signed() int32 {
	value, bits := r.varying()
	spare := max(32-bits, 0)
	return int32(value) << spare >> spare
}

func (r *Reader) varying() (value uint32, bits int) {
	for bits < 35 {
		next := r.Uint8()
		value |= next & 0x7f << bits
		bits += 7
		if next < 0x80 {
			return value, bits
		}
	}
	r.file.Fail("%s has a number of more than five bytes before byte %d", r.what, r.place)
	return 0, bits
}

// Pick returns an item of a table. If there is no such item, it fails and returns the zero value.
func Pick[T any](file *File, table []T, index uint32, what string) (item T) {
	if int64(index) >= int64(len(table)) {
		file.Fail("it refers to %s %d, and has %d", what, index, len(table))
		return item
	}
	return table[index]
}
