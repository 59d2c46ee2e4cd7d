package apk

import "github.com/guispec/guispec/internal/explore/apk/dex"

// block is a run of instructions that is entered only at its first.
type block struct {
	before []*block
	// entry holds the registers that were asked for as they are on entering, and written those that the block has set so far.
	entry, written map[uint16]*place
}

// registers tells which place each register of one method stands for, following its branches.
type registers struct {
	*network
	// blocks are by the index of their first instruction.
	blocks  map[int]*block
	current *block
	// open are the entries whose sources in the blocks before are still to be connected.
	open []openEntry
}

type openEntry struct {
	block    *block
	register uint16
}

// newRegisters begins in a block before the first instruction, where the caller sets the parameters.
func newRegisters(n *network, code []dex.Instruction) *registers {
	r := &registers{network: n, current: &block{}}
	r.blocks = map[int]*block{0: {before: []*block{r.current}}}
	begin := func(index int) {
		if r.blocks[index] == nil {
			r.blocks[index] = &block{}
		}
	}
	for i := range code {
		in := &code[i]
		if !n.spend(16 * (len(in.Targets) + len(in.Handlers))) {
			break
		}
		for _, target := range in.Jumps() {
			begin(int(target))
		}
		if len(in.Targets) > 0 || len(in.Handlers) > 0 || !in.Operation.Continues() {
			begin(i + 1)
		}
	}
	return r
}

// run calls step for each instruction, with the registers as they are before it.
func (r *registers) run(code []dex.Instruction, step func(index int)) {
	for i := 0; i < len(code) && r.spend(1); i++ {
		if next := r.blocks[i]; next != nil {
			if i > 0 && code[i-1].Operation.Continues() {
				next.before = append(next.before, r.current)
			}
			r.current = next
		}
		step(i)
		for _, target := range code[i].Jumps() {
			r.blocks[int(target)].before = append(r.blocks[int(target)].before, r.current)
		}
	}
	for ; len(r.open) > 0 && r.spend(100); r.open = r.open[1:] {
		entered, register := r.open[0].block, r.open[0].register
		for _, before := range entered.before {
			r.connect(r.in(before, register), entered.entry[register])
		}
	}
}

func (r *registers) get(register uint16) *place { return r.in(r.current, register) }

func (r *registers) set(register uint16, p *place) {
	if r.current.written == nil {
		r.current.written = map[uint16]*place{}
	}
	r.current.written[register] = p
}

func (r *registers) in(b *block, register uint16) *place {
	if p, found := b.written[register]; found {
		return p
	}
	if b.entry[register] == nil {
		if b.entry == nil {
			b.entry = map[uint16]*place{}
		}
		b.entry[register], r.open = &place{}, append(r.open, openEntry{b, register})
	}
	return b.entry[register]
}
