package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// A cursor is the position of one vector in an element-wise loop over slices of equal length.
type cursor struct {
	edge
	slices map[string]reg.Register
	index  reg.Register
	slot   int // which vector of an unrolled group
}

func (c cursor) at(name string) op.Mem {
	return op.Mem{Base: c.slices[name], Index: c.index, Scale: 4, Disp: c.slot * c.bytes()}
}

func (c cursor) get(name string) vector    { return c.load(c.at(name), 0) }
func (c cursor) set(name string, v vector) { c.store(c.at(name), 0, v) }

// elementwise emits a loop that runs body over the named slice parameters: first on groups of unroll vectors, then on
// single vectors, and then on a masked remainder.
func (u unit) elementwise(unroll int, names []string, body func(cursor)) {
	c := cursor{edge: u.whole(), slices: map[string]reg.Register{}, index: asm.GP64()}
	for _, name := range names {
		c.slices[name] = pointer(name)
	}
	left := length(names[0])
	asm.XORQ(c.index, c.index)
	loop := func(label string, vectors int) {
		step := op.U32(vectors * u.lanes)
		while(label, left, step, func() {
			for c.slot = range vectors {
				body(c)
			}
			asm.ADDQ(step, c.index)
			asm.SUBQ(step, left)
		})
	}
	if unroll > 1 {
		loop("groups", unroll)
	}
	loop("singles", 1)
	unlessZero("remainder", left, func() {
		c.edge, c.slot = u.firstLanes(left, 1), 0
		body(c)
	})
}

// while emits a loop that repeats body as long as counter ≥ least.
func while(label string, counter reg.Register, least op.U32, body func()) {
	asm.CMPQ(counter, least)
	asm.JL(op.LabelRef(label + "_done"))
	asm.Label(label)
	body()
	asm.CMPQ(counter, least)
	asm.JGE(op.LabelRef(label))
	asm.Label(label + "_done")
}

// repeat emits a loop that runs body counter times, and counts the register down.
func repeat(label string, counter reg.Register, body func()) {
	while(label, counter, 1, func() {
		body()
		asm.DECQ(counter)
	})
}

func unlessZero(label string, counter reg.Register, body func()) {
	asm.TESTQ(counter, counter)
	asm.JZ(op.LabelRef(label + "_done"))
	body()
	asm.Label(label + "_done")
}

// accumulators returns n vectors filled with start. With several accumulators, the additions of a reduction need not
// wait for each other.
func (u unit) accumulators(n int, start float32) []vector {
	list := make([]vector, n)
	for i := range list {
		list[i] = u.copyOf(constant(start))
	}
	return list
}

// reduce combines all the lanes of the accumulators with the instruction by, and stores the value in the generated
// function's result with the given index.
func (u unit) reduce(result int, by func(...op.Op), accumulators ...vector) {
	for _, other := range accumulators[1:] {
		by(other, accumulators[0], accumulators[0])
	}
	slot, err := asm.ReturnIndex(result).Resolve()
	if err != nil {
		panic(err)
	}
	asm.VMOVSS(u.fold(by, accumulators[0]), slot.Addr)
}

// fold combines all the lanes of v into the first lane.
func (u unit) fold(by func(...op.Op), v vector) reg.Register {
	low, high := u.foldToFour(by, v), asm.XMM()
	asm.VMOVHLPS(low, low, high)
	by(high, low, low)
	asm.VMOVSHDUP(low, high)
	by(high, low, low)
	return low
}

// foldToFour combines the 128-bit parts of v into the first.
func (u unit) foldToFour(by func(...op.Op), v vector) reg.Register {
	half := asm.YMM()
	if u.masked() {
		asm.VEXTRACTF64X4(op.U8(1), v, half)
		by(half, v.AsY(), v.AsY())
	}
	asm.VEXTRACTF128(op.U8(1), v.AsY(), half.AsX())
	by(half.AsX(), v.AsX(), v.AsX())
	return v.AsX()
}
