package dex

import (
	"cmp"
	"encoding/binary"
	"fmt"
	"slices"

	"github.com/guispec/guispec/internal/explore/apk/internal/bounded"
)

// Code is the body of a method.
type Code struct {
	// FirstParameter is the register of the receiver, or of a static method's first parameter.
	FirstParameter uint16
	Instructions   []Instruction
}

// Instruction has the operands that its Operation names.
type Instruction struct {
	Operation Operation
	throws    bool
	A, B      uint16
	// Address counts 16-bit units from the start of the method, as dexdump does.
	Address uint32
	// Arguments are registers. A long or a double takes two.
	Arguments []uint16
	Numbers   []int32
	Text      string
	Field     Field
	Method    *Reference
	// Targets are where it may jump, and Handlers where what it throws is caught, as indexes of instructions.
	Targets, Handlers []int32
}

// Jumps returns its Targets, and then its Handlers.
func (in *Instruction) Jumps() []int32 { return slices.Concat(in.Targets, in.Handlers) }

// The first units of the tables that lie among instructions.
const (
	packedSwitch = 0x0100
	sparseSwitch = 0x0200
	arrayData    = 0x0300
)

// Decode reads the method's code, in the memory of buffer if that is large enough. Each call counts against what the file may unfold to.
func (m *Method) Decode(buffer []Instruction) (Code, error) {
	f := m.file
	data := f.At(m.code, "the code")
	registers, parameters, _, tries := data.Uint16(), data.Uint16(), data.Uint16(), data.Uint16()
	data.Uint32()
	size := data.Uint32()
	body := data.Part(uint32(2 * data.Count(size, 2)))
	d := decoder{file: f, body: body, instructions: buffer[:0]}
	for next := body; next.Left() > 0 && f.Spend(16); {
		d.read(&next)
	}
	for i := range d.instructions {
		d.locate(d.instructions[i].Targets)
	}
	if tries > 0 {
		data.Bytes(size%2, 2)
		d.readTries(data, tries)
	}
	if f.Err() != nil {
		return Code{}, fmt.Errorf("%.300s: %w", m.Signature(), f.Err())
	}
	return Code{FirstParameter: uint16(registers - parameters), Instructions: d.instructions}, nil
}

type decoder struct {
	*file
	body         bounded.Reader
	instructions []Instruction
}

func (d *decoder) read(next *bounded.Reader) {
	address := uint32(next.Place()-d.body.Place()) / 2
	first := next.Uint16()
	switch first {
	case packedSwitch:
		next.Bytes(next.Uint16()+1, 4)
		return
	case sparseSwitch:
		next.Bytes(next.Uint16(), 8)
		return
	case arrayData:
		width := next.Uint16()
		next.Bytes(uint32(len(next.Bytes(next.Uint32(), int(width)))%2), 1)
		return
	}
	code := opcodes[first&0xff]
	if code.operation == unused {
		d.Fail("the opcode %#02x at %04x is not one of Dalvik's", first&0xff, address)
		return
	}
	units := [5]uint32{first}
	for i := 1; i < int(code.format[0]-'0'); i++ {
		units[i] = next.Uint16()
	}
	in := Instruction{Operation: code.operation, throws: code.throws, Address: address}
	operand := in.readRegisters(code.format, units)
	switch in.Operation {
	case Const:
		in.Numbers = []int32{int32(operand)}
	case ConstString:
		in.Text = d.stringAt(operand)
	case ConstClass, CheckCast, New, NewArray, FilledArray:
		in.Text = d.typeAt(operand)
	case FieldGet, FieldPut:
		in.Field = bounded.Pick(d.File, d.fields, operand, "field")
	case InvokeVirtual, InvokeSuper, InvokeDirect, InvokeStatic:
		in.Method = d.methodAt(operand)
	case Goto, If:
		in.Targets = []int32{int32(address + operand)}
	case Switch:
		in.Targets = d.readSwitch(address, address+operand)
	case FillArray:
		in.Numbers = d.readInts(address + operand)
	}
	d.Spend(2 * len(in.Arguments))
	d.instructions = append(d.instructions, in)
}

// readRegisters returns the operand that is not a register: an index, a number or a distance.
func (in *Instruction) readRegisters(format string, units [5]uint32) (operand uint32) {
	high := units[0] >> 8
	in.A = uint16(high)
	switch format {
	case "12x", "22c":
		in.A, in.B = uint16(high&0xf), uint16(high>>4)
	case "22t", "22s":
		in.A, in.B = uint16(high&0xf), uint16(high>>4)
		return uint32(int16(units[1]))
	case "11n":
		in.A = uint16(high & 0xf)
		return uint32(int8(high) >> 4)
	case "10t":
		return uint32(int8(high))
	case "20t", "21t", "21s":
		return uint32(int16(units[1]))
	case "21h":
		return units[1] << 16
	case "22x":
		in.B = uint16(units[1])
	case "23x", "22b":
		in.B = uint16(units[1] & 0xff)
	case "32x":
		in.A, in.B = uint16(units[1]), uint16(units[2])
	case "30t", "31t", "31i", "31c":
		return units[1] | units[2]<<16
	case "35c", "45cc":
		packed := units[2] | high&0xf<<16
		in.Arguments = make([]uint16, min(high>>4, 5))
		for i := range in.Arguments {
			in.Arguments[i] = uint16(packed >> (4 * i) & 0xf)
		}
	case "3rc", "4rcc":
		in.Arguments = make([]uint16, high)
		for i := range in.Arguments {
			in.Arguments[i] = uint16(units[2]) + uint16(i)
		}
	}
	return units[1]
}

func (d *decoder) readSwitch(from, at uint32) []int32 {
	data := d.body.At(2*at, "the table of a switch")
	switch kind, count := data.Uint16(), data.Uint16(); kind {
	case packedSwitch:
		data.Uint32()
		return d.ints(data.Bytes(count, 4), from)
	case sparseSwitch:
		data.Bytes(count, 4)
		return d.ints(data.Bytes(count, 4), from)
	}
	d.Fail("the switch at %04x has no table at %04x", from, at)
	return nil
}

func (d *decoder) readInts(at uint32) []int32 {
	data := d.body.At(2*at, "the data of an array")
	if kind, width := data.Uint16(), data.Uint16(); kind != arrayData || width != 4 {
		return nil
	}
	return d.ints(data.Bytes(data.Uint32(), 4), 0)
}

func (d *decoder) ints(data []byte, plus uint32) []int32 {
	d.Spend(len(data))
	numbers := make([]int32, len(data)/4)
	for i := range numbers {
		numbers[i] = int32(binary.LittleEndian.Uint32(data[4*i:]) + plus)
	}
	return numbers
}

func (d *decoder) search(address uint32) (index int, found bool) {
	return slices.BinarySearchFunc(d.instructions, address, func(in Instruction, address uint32) int { return cmp.Compare(in.Address, address) })
}

// locate turns addresses into indexes.
func (d *decoder) locate(addresses []int32) {
	for i, address := range addresses {
		index, found := d.search(uint32(address))
		if !found {
			d.Fail("it jumps to %04x, where no instruction begins", uint32(address))
		}
		addresses[i] = int32(index)
	}
}

func (d *decoder) readTries(data bounded.Reader, count uint32) {
	for tries := data.Part(8 * count); tries.Left() > 0; {
		start, length := tries.Uint32(), tries.Uint16()
		handlers := d.readHandlers(data.At(tries.Uint16(), "a list of catch handlers"))
		first, _ := d.search(start)
		for i := first; i < len(d.instructions) && d.instructions[i].Address-start < length && d.Spend(1); i++ {
			if d.instructions[i].throws {
				d.instructions[i].Handlers = handlers
			}
		}
	}
}

// readHandlers reads a list whose count is not positive if a handler of everything ends it.
func (d *decoder) readHandlers(list bounded.Reader) (handlers []int32) {
	count := list.Signed()
	for left := list.Count(uint32(max(count, -count)), 2); left > 0 && d.Spend(4); left-- {
		list.Unsigned()
		handlers = append(handlers, int32(list.Unsigned()))
	}
	if count <= 0 {
		handlers = append(handlers, int32(list.Unsigned()))
	}
	d.locate(handlers)
	return handlers
}
