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

// tile emits the tileKernel for a number of rows: whole panels, then a masked one.
func (u unit) tile(rows int) {
	const signature = "func(c, start, a, b []float32, n, k, cRow, startRow, aRow, aStep, bStep, bPanel int, floor float32)"
	u.function(fmt.Sprint("tile", rows), signature, func() {
		c, start, b, n := pointer("c"), pointer("start"), pointer("b"), integer("n")
		columns := op.U32(u.tileVectors * u.lanes)
		while("panels", n, columns, func() {
			if rows == tileRows {
				u.fetchNextStrip(n)
			}
			u.whole().panel("whole", rows, 4, c, start, b)
			asm.ADDQ(4*columns, c)
			asm.ADDQ(4*columns, start)
			asm.ADDQ(stride("bPanel"), b)
			asm.SUBQ(columns, n)
		})
		unlessZero("edge", n, func() { u.firstLanes(n, u.tileVectors).panel("masked", rows, 1, c, start, b) })
	})
}

// fetchNextStrip asks for a panel's share of the rows of a that come next, so
// that they arrive from memory while this strip is multiplied.
func (u unit) fetchNextStrip(columnsLeft reg.Register) {
	next := integer("aRow")
	asm.IMUL3Q(op.U8(tileRows), next, next)
	asm.ADDQ(columnsLeft, next)
	eachRow(address(op.Mem{Base: pointer("a"), Index: next, Scale: 4}), "aRow", tileRows, func(_ int, row op.Mem) {
		for line := 0; line < u.tileVectors*u.bytes(); line += cacheLine {
			asm.PREFETCHT1(row.Offset(-line - cacheLine))
		}
	})
}

// eachRow visits rows that lie the named stride apart.
func eachRow(first reg.Register, strideName string, rows int, visit func(i int, row op.Mem)) {
	row, step := clone(first), stride(strideName)
	for i := range rows {
		if i > 0 {
			asm.ADDQ(step, row)
		}
		visit(i, op.Mem{Base: row})
	}
}

// panel emits one tile, whose sums stay in registers from start to c.
func (e edge) panel(label string, rows, unroll int, c, start, b reg.Register) {
	width := e.tileVectors * e.bytes()
	sums := make([][]vector, rows)
	eachRow(start, "startRow", rows, func(i int, row op.Mem) {
		for j := range e.tileVectors {
			sums[i] = append(sums[i], e.load(row, j))
		}
	})
	// The next tile begins by waiting for these lines.
	eachRow(c, "cRow", rows, func(_ int, row op.Mem) {
		for line := 0; line < width; line += cacheLine {
			asm.PREFETCHT0(row.Offset(width + line + cacheLine - 4))
		}
	})

	// Two bases, three rows apart, reach six rows of a with one index register.
	aRow, aStep, bStep := stride("aRow"), stride("aStep"), stride("bStep")
	bases, right, k := []reg.Register{pointer("a")}, clone(b), integer("k")
	if rows > 3 {
		bases = append(bases, address(op.Mem{Base: bases[0], Index: aRow, Scale: 2}))
		asm.ADDQ(aRow, bases[1])
	}
	step := func() {
		row := make([]vector, e.tileVectors)
		for j := range row {
			row[j] = e.load(op.Mem{Base: right}, j)
		}
		for i := range rows {
			x, at := e.vector(), op.Mem{Base: bases[i/3]}
			if i%3 > 0 {
				at = at.Idx(aRow, uint8(i%3))
			}
			asm.VBROADCASTSS(at, x)
			for j := range row {
				asm.VFMADD231PS(row[j], x, sums[i][j])
			}
		}
		for _, base := range bases {
			asm.ADDQ(aStep, base)
		}
		asm.ADDQ(bStep, right)
	}
	if unroll > 1 {
		while(label+"_groups", k, op.U32(unroll), func() {
			for range unroll {
				step()
			}
			asm.SUBQ(op.U32(unroll), k)
		})
	}
	repeat(label+"_steps", k, step)

	floor := e.scalar("floor")
	eachRow(c, "cRow", rows, func(i int, row op.Mem) {
		for j, sum := range sums[i] {
			asm.VMAXPS(sum, floor, sum) // in this order a NaN survives
			e.store(row, j, sum)
		}
	})
}
