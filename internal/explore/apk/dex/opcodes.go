package dex

// Operation is a family of opcodes.
type Operation uint8

// The operations. A and B are registers of the instruction.
const (
	unused Operation = iota
	Nop
	Move          // A = B
	MoveResult    // A = the result of the instruction before
	MoveException // A = what was caught
	ReturnVoid
	Return      // A
	Const       // A = Numbers[0]
	ConstString // A = Text
	ConstClass  // A = the class Text
	Compute     // A = a value that is of no interest here
	Monitor
	CheckCast
	New         // A = a new Text
	NewArray    // A = a new Text
	FilledArray // the result is an array of Arguments
	FillArray   // A is filled with Numbers, if it holds ints
	Throw
	Goto
	Switch
	If
	ArrayGet // A = an element of B
	ArrayPut // an element of B = A
	FieldGet // A = Field
	FieldPut // Field = A
	// InvokeVirtual, which stands for interfaces too, and the next two have the receiver as their first argument.
	InvokeVirtual
	InvokeSuper
	InvokeDirect
	InvokeStatic
	InvokeDynamic // has no Method
)

var operationNames = [...]string{
	"unused", "nop", "move", "move-result", "move-exception", "return", "return", "const", "const-string", "const-class", "compute",
	"monitor", "check-cast", "new", "new-array", "filled-new-array", "fill-array", "throw", "goto", "switch", "if",
	"array-get", "array-put", "get", "put", "invoke-virtual", "invoke-super", "invoke-direct", "invoke-static", "invoke-dynamic",
}

func (o Operation) String() string { return operationNames[o] }

// Invokes reports whether the operation is a call.
func (o Operation) Invokes() bool { return o >= InvokeVirtual }

// Continues reports whether the next instruction can run after this one.
func (o Operation) Continues() bool { return o != ReturnVoid && o != Return && o != Throw && o != Goto }

// opcode has its format as the Dalvik reference names it. The first digit is the size in 16-bit units.
type opcode struct {
	operation Operation
	format    string
	throws    bool
}

var opcodes = func() (table [256]opcode) {
	const throws, safe = true, false
	for _, row := range []struct {
		first, last int
		operation   Operation
		format      string
		throws      bool
	}{
		{0x00, 0x00, Nop, "10x", safe},
		{0x01, 0x01, Move, "12x", safe}, {0x02, 0x02, Move, "22x", safe}, {0x03, 0x03, Move, "32x", safe},
		{0x04, 0x04, Move, "12x", safe}, {0x05, 0x05, Move, "22x", safe}, {0x06, 0x06, Move, "32x", safe},
		{0x07, 0x07, Move, "12x", safe}, {0x08, 0x08, Move, "22x", safe}, {0x09, 0x09, Move, "32x", safe},
		{0x0a, 0x0c, MoveResult, "11x", safe}, {0x0d, 0x0d, MoveException, "11x", safe},
		{0x0e, 0x0e, ReturnVoid, "10x", safe}, {0x0f, 0x11, Return, "11x", safe},
		{0x12, 0x12, Const, "11n", safe}, {0x13, 0x13, Const, "21s", safe}, {0x14, 0x14, Const, "31i", safe}, {0x15, 0x15, Const, "21h", safe},
		{0x16, 0x16, Compute, "21s", safe}, {0x17, 0x17, Compute, "31i", safe}, {0x18, 0x18, Compute, "51l", safe}, {0x19, 0x19, Compute, "21h", safe},
		{0x1a, 0x1a, ConstString, "21c", throws}, {0x1b, 0x1b, ConstString, "31c", throws}, {0x1c, 0x1c, ConstClass, "21c", throws},
		{0x1d, 0x1e, Monitor, "11x", throws}, {0x1f, 0x1f, CheckCast, "21c", throws},
		{0x20, 0x20, Compute, "22c", throws}, {0x21, 0x21, Compute, "12x", throws},
		{0x22, 0x22, New, "21c", throws}, {0x23, 0x23, NewArray, "22c", throws},
		{0x24, 0x24, FilledArray, "35c", throws}, {0x25, 0x25, FilledArray, "3rc", throws}, {0x26, 0x26, FillArray, "31t", throws},
		{0x27, 0x27, Throw, "11x", throws},
		{0x28, 0x28, Goto, "10t", safe}, {0x29, 0x29, Goto, "20t", safe}, {0x2a, 0x2a, Goto, "30t", safe},
		{0x2b, 0x2c, Switch, "31t", safe}, {0x2d, 0x31, Compute, "23x", safe},
		{0x32, 0x37, If, "22t", safe}, {0x38, 0x3d, If, "21t", safe},
		{0x44, 0x4a, ArrayGet, "23x", throws}, {0x4b, 0x51, ArrayPut, "23x", throws},
		{0x52, 0x58, FieldGet, "22c", throws}, {0x59, 0x5f, FieldPut, "22c", throws},
		{0x60, 0x66, FieldGet, "21c", throws}, {0x67, 0x6d, FieldPut, "21c", throws},
		{0x6e, 0x6e, InvokeVirtual, "35c", throws}, {0x6f, 0x6f, InvokeSuper, "35c", throws}, {0x70, 0x70, InvokeDirect, "35c", throws},
		{0x71, 0x71, InvokeStatic, "35c", throws}, {0x72, 0x72, InvokeVirtual, "35c", throws},
		{0x74, 0x74, InvokeVirtual, "3rc", throws}, {0x75, 0x75, InvokeSuper, "3rc", throws}, {0x76, 0x76, InvokeDirect, "3rc", throws},
		{0x77, 0x77, InvokeStatic, "3rc", throws}, {0x78, 0x78, InvokeVirtual, "3rc", throws},
		{0x7b, 0x8f, Compute, "12x", safe}, {0x90, 0xaf, Compute, "23x", safe}, {0xb0, 0xcf, Compute, "12x", safe},
		{0xd0, 0xd7, Compute, "22s", safe}, {0xd8, 0xe2, Compute, "22b", safe},
		{0xfa, 0xfa, InvokeDynamic, "45cc", throws}, {0xfb, 0xfb, InvokeDynamic, "4rcc", throws},
		{0xfc, 0xfc, InvokeDynamic, "35c", throws}, {0xfd, 0xfd, InvokeDynamic, "3rc", throws},
		{0xfe, 0xff, Compute, "21c", throws},
	} {
		for code := row.first; code <= row.last; code++ {
			table[code] = opcode{row.operation, row.format, row.throws}
		}
	}
	// Each is a division of whole numbers, and is followed by the remainder.
	for _, division := range []int{0x93, 0x9e, 0xb3, 0xbe, 0xd3, 0xdb} {
		table[division].throws, table[division+1].throws = true, true
	}
	return table
}()
