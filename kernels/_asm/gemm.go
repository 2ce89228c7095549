package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	tileRows  = 6 // mr in package kernels
	cacheLine = 64
)

// A product describes the instructions that multiply two 32-bit words in one precision.
type product struct {
	name    string
	integer bool
	narrow  bool // c is BF16, and its width is a whole number of panels
	// shortSums says that the weights are small enough for shortSteps steps to be added in 16 bits.
	shortSums bool
	// parts has a function for each part of a word that is multiplied separately, such as each bf16 half. The function
	// extracts that part in place. A nil function leaves the word whole.
	parts []func(vector)
	add   func(sum, a, b vector)
}

var wholeWords = []func(vector){nil}

func fma(sum, a, b vector) { asm.VFMADD231PS(b, a, sum) }

var (
	f32Product = product{name: "F32", parts: wholeWords, add: fma}

	// bf16ByFMA widens each half of a word to f32 and uses FMA, for CPUs that have no bf16 dot product.
	bf16ByFMA = product{name: "BF16", add: fma, parts: []func(vector){
		func(v vector) { asm.VANDPS(bits(0xffff0000), v, v) },
		func(v vector) { asm.VPSLLD(op.U8(16), v, v) },
	}}
	bf16ByDot = product{name: "BF16", parts: wholeWords, add: func(sum, a, b vector) { vdpbf16ps.emit(sum, a, b) }}
)

func (p product) narrowing() product {
	p.name, p.narrow = "Narrow", true
	return p
}

// outputBytes returns the size of an element of c.
func (p product) outputBytes() int {
	if p.narrow {
		return 2
	}
	return 4
}

// int8ByPairs returns the Int8 product for CPUs without VNNI. It adds pairs of byte products in 16 bits, and then pairs
// of those sums in 32 bits. On AVX2, several steps share the second of those multiplications.
func (u unit) int8ByPairs() product {
	return product{name: "Int8", integer: true, shortSums: !u.masked(), parts: wholeWords, add: func(sum, a, b vector) {
		pairs := u.apply(asm.VPMADDUBSW, a, b)
		asm.VPMADDWD(bits(0x00010001), pairs, pairs)
		asm.VPADDD(pairs, sum, sum)
	}}
}

func (u unit) int8ByDot() product {
	return product{name: "Int8", integer: true, parts: wholeWords, add: func(sum, a, b vector) {
		if u.masked() {
			asm.VPDPBUSD(b, a, sum)
		} else {
			vexVPDPBUSD.emit(sum, a, b)
		}
	}}
}

// tile emits a tileKernel. For each possible number of rows, it emits a loop over the whole panels and then masked code
// for a last, partial panel.
func (u unit) tile(p product) {
	const signature = "func(c, start, a, b, ahead []float32, rows, n, k, cRow, startRow, aRow, aStep, bStep, bPanel, aheadStep int, floor float32)"
	u.function("tile"+p.name, signature, func() {
		t := microTile{product: p, c: pointer("c"), start: pointer("start"), b: pointer("b"), ahead: pointer("ahead")}
		if p.shortSums {
			t.spill = asm.AllocLocal((tileRows*u.tileVectors + 1) * u.bytes())
		}
		n, rows, columns := integer("n"), integer("rows"), op.U32(u.tileVectors*u.lanes)
		for t.rows = tileRows; t.rows > 0; t.rows-- {
			label := fmt.Sprint("rows", t.rows)
			asm.CMPQ(rows, op.U8(t.rows))
			asm.JL(op.LabelRef(label + "_done"))
			while(label+"_panels", n, columns, func() {
				t.panel(label+"_whole", u.whole(), u.tileVectors)
				asm.ADDQ(op.U32(p.outputBytes())*columns, t.c)
				asm.ADDQ(4*columns, t.start)
				asm.ADDQ(stride("bPanel"), t.b)
				asm.SUBQ(columns, n)
			})
			// The matrices in attention are F32 and only one or two vectors wide, so F32 also gets narrower variants of
			// the partial panel.
			for vectors := u.tileVectors; vectors > 0 && !p.narrow; vectors /= 2 {
				least := vectors / 2 * u.lanes
				if p.name != f32Product.name {
					least = 0
				}
				edge := fmt.Sprint(label, "_edge", vectors)
				asm.CMPQ(n, op.U8(least))
				asm.JLE(op.LabelRef(edge + "_done"))
				t.panel(edge+"_steps", u.firstLanes(n, vectors), vectors)
				asm.JMP(op.LabelRef("done"))
				asm.Label(edge + "_done")
				if least == 0 {
					break
				}
			}
			asm.JMP(op.LabelRef("done"))
			asm.Label(label + "_done")
		}
		asm.Label("done")
	})
}

// A microTile is the state that a generated tileKernel carries from one panel to the next.
type microTile struct {
	product
	rows               int
	c, start, b, ahead reg.Register
	spill              op.Mem // with shortSums, stack memory for the 32-bit sums and for aligning them
}

// eachRow calls visit with the address of each row, starting at first. strideName names the parameter that holds the
// row stride.
func eachRow(first reg.Register, strideName string, rows int, visit func(i int, row op.Mem)) {
	row, step := clone(first), stride(strideName)
	for i := range rows {
		if i > 0 {
			asm.ADDQ(step, row)
		}
		visit(i, op.Mem{Base: row})
	}
}

// panel emits the code for one panel of columns, whose sums stay in registers until they are stored to c.
func (t microTile) panel(label string, e edge, vectors int) {
	sums := make([][]vector, t.rows)
	eachRow(t.start, "startRow", t.rows, func(i int, row op.Mem) {
		for j := range vectors {
			sums[i] = append(sums[i], e.load(row, j))
		}
	})
	if width := vectors * e.lanes * t.outputBytes(); e.masks == nil {
		lead := width + cacheLine - 4 // prefetch the next panel's output, which that panel may begin by reading
		if t.narrow {
			lead = 0 // bf16 output is only written, so prefetch the current panel's output instead
		}
		eachRow(t.c, "cRow", t.rows, func(_ int, row op.Mem) {
			for line := 0; line < width; line += cacheLine {
				asm.PREFETCHT0(row.Offset(lead + line))
			}
		})
	}

	// Two base registers, three rows apart, are enough to address six rows of a with one index register.
	aRow, aStep, bStep, aheadStep := stride("aRow"), stride("aStep"), stride("bStep"), stride("aheadStep")
	bases, right, k := []reg.Register{pointer("a")}, clone(t.b), integer("k")
	if t.rows > 3 {
		bases = append(bases, address(op.Mem{Base: bases[0], Index: aRow, Scale: 2}))
		asm.ADDQ(aRow, bases[1])
	}
	// step emits one step along the inner dimension, which passes each pair of words to add with the place of their sum.
	step := func(add func(i, j int, a, b vector)) {
		for _, cut := range t.parts {
			part := func(v vector) vector {
				if cut != nil {
					cut(v)
				}
				return v
			}
			row := make([]vector, vectors)
			for j := range row {
				row[j] = part(e.load(op.Mem{Base: right}, j))
			}
			for i := range t.rows {
				at := op.Mem{Base: bases[i/3]}
				if i%3 > 0 {
					at = at.Idx(aRow, uint8(i%3))
				}
				x := part(e.broadcast(at))
				for j := range row {
					add(i, j, x, row[j])
				}
			}
		}
		if e.masks == nil {
			asm.PREFETCHT1(op.Mem{Base: t.ahead})
			asm.ADDQ(aheadStep, t.ahead)
		}
		for _, base := range bases {
			asm.ADDQ(aStep, base)
		}
		asm.ADDQ(bStep, right)
	}
	steps := func() {
		asm.Label(label)
		step(func(i, j int, a, b vector) { t.add(sums[i][j], a, b) })
		asm.DECQ(k)
		asm.JNZ(op.LabelRef(label))
	}
	if t.shortSums && e.masks == nil {
		t.inShortSums(label+"_short", e.unit, sums, k, step)
		unlessZero(label, k, steps)
	} else {
		steps()
	}

	var floor vector
	if !t.integer {
		floor = e.scalar("floor")
	}
	eachRow(t.c, "cRow", t.rows, func(i int, row op.Mem) {
		for j, sum := range sums[i] {
			if !t.integer {
				asm.VMAXPS(sum, floor, sum) // with the operands in this order, a NaN stays NaN
			}
			switch {
			case !t.narrow:
				e.store(row, j, sum)
			case j%2 == 1:
				vcvtne2ps2bf16.emit(sum, sum, sums[i][j-1])
				e.store(row, j/2, sum)
			}
		}
	})
}
