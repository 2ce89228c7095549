package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

const (
	sparseSide = 64 // as in package kernels
	rowBytes   = 4 * sparseSide
)

// sparse emits the sparseKernel. The sums of one row fill eight registers, and the loop visits the set bits of a mask
// that marks the row's nonzero values.
func (u unit) sparse() {
	u.function("sparse", "func(c, a, b []float32, nonzero []uint64, cRow int)", func() {
		c, a, b, cRow := pointer("c"), pointer("a"), pointer("b"), stride("cRow")
		words, all := pointer("nonzero"), u.whole()
		// Pointing at the middle of a row lets every displacement fit in one byte instead of four.
		asm.ADDQ(op.U32(rowBytes/2), b)
		repeat("rows", length("nonzero"), func() {
			left := asm.GP64()
			asm.MOVQ(op.Mem{Base: words}, left)
			sums := make([]vector, sparseSide/u.lanes)
			for j := range sums {
				sums[j] = all.load(op.Mem{Base: c}, j)
			}
			for line := 0; line < rowBytes; line += cacheLine {
				asm.PREFETCHT0(op.Mem{Base: c, Index: cRow, Scale: 2, Disp: line})
				asm.PREFETCHT0(op.Mem{Base: a, Disp: 2*rowBytes + line})
			}
			unlessZero("values", left, func() {
				p, rest, x := asm.GP64(), asm.GP64(), u.vector()
				asm.Label("values")
				asm.TZCNTQ(left, p)
				asm.VBROADCASTSS(op.Mem{Base: a, Index: p, Scale: 4}, x)
				asm.SHLQ(op.U8(8), p) // times rowBytes
				asm.ADDQ(b, p)
				for j, sum := range sums {
					asm.VFMADD231PS(op.Mem{Base: p, Disp: j*u.bytes() - rowBytes/2}, x, sum)
				}
				asm.LEAQ(op.Mem{Base: left, Disp: -1}, rest)
				asm.ANDQ(rest, left)
				asm.JNZ(op.LabelRef("values"))
			})
			for j, sum := range sums {
				all.store(op.Mem{Base: c}, j, sum)
			}
			asm.ADDQ(cRow, c)
			asm.ADDQ(op.U32(rowBytes), a)
			asm.ADDQ(op.U8(8), words)
		})
	})
}

// sift emits the siftKernel.
func (u unit) sift() {
	const notEqual op.U8 = 0x04
	u.function("sift", "func(dst, src []float32, nonzero []uint64, srcStride int)", func() {
		dst, src, words, srcStride := pointer("dst"), pointer("src"), pointer("nonzero"), stride("srcStride")
		zero, all := u.copyOf(constant(0)), u.whole()
		repeat("rows", length("nonzero"), func() {
			for line := 0; line < rowBytes; line += cacheLine {
				asm.PREFETCHT0(op.Mem{Base: src, Index: srcStride, Scale: 4, Disp: line})
			}
			for j := range sparseSide / u.lanes {
				v, flags := all.load(op.Mem{Base: src}, j), asm.GP32()
				all.store(op.Mem{Base: dst}, j, v)
				asm.VCMPPS(notEqual, v, zero, v)
				asm.VMOVMSKPS(v, flags)
				asm.MOVB(flags.As8(), op.Mem{Base: words, Disp: j})
			}
			asm.ADDQ(srcStride, src)
			asm.ADDQ(op.U32(rowBytes), dst)
			asm.ADDQ(op.U8(8), words)
		})
	})
}

// combine emits the combineKernel. It interleaves the bytes of four rows, which gives the words that the product takes.
func (u unit) combine(p product) {
	const together, lead = 4, 16 // combinedRows and combineLead in package kernels
	u.function("combine", "func(sums []float32, factors, weights []byte, rows []int32)", func() {
		sums, factors, weights, rows := pointer("sums"), pointer("factors"), pointer("weights"), pointer("rows")
		n, left := length("sums"), length("factors")
		// Interleaving works within each 128-bit lane, so the words are first put where it leaves them in order.
		order := u.copyOf(table("interleaved"+fmt.Sprint(u.lanes), u.lanes, func(i int) uint32 { return uint32(i%4*u.lanes/4 + i/4) }))
		while("rows", left, together, func() {
			var starts [2 * together]reg.Register // of these rows, and of later ones, which are prefetched
			for i := range starts {
				starts[i] = asm.GP64()
				asm.MOVLQSX(op.Mem{Base: rows, Disp: 4 * (i/together*lead + i%together)}, starts[i])
				asm.IMULQ(n, starts[i])
				asm.ADDQ(weights, starts[i])
			}
			x, column := u.broadcast(op.Mem{Base: factors}), asm.GP64()
			asm.XORQ(column, column)
			asm.Label("columns")
			var v [together]vector
			for i := range v {
				v[i] = u.apply(asm.VPERMD, order, op.Mem{Base: starts[i], Index: column, Scale: 1})
				asm.PREFETCHT1(op.Mem{Base: starts[together+i], Index: column, Scale: 1})
			}
			at := op.Mem{Base: sums, Index: column, Scale: 4}
			for _, bytes := range []func(...op.Op){asm.VPUNPCKLBW, asm.VPUNPCKHBW} {
				first, second := u.apply(bytes, v[0], v[1]), u.apply(bytes, v[2], v[3])
				for _, pairs := range []func(...op.Op){asm.VPUNPCKLWD, asm.VPUNPCKHWD} {
					sum := u.copyOf(at)
					p.add(sum, x, u.apply(pairs, first, second))
					asm.VMOVUPS(sum, at)
					at = at.Offset(u.bytes())
				}
			}
			asm.ADDQ(op.U8(u.bytes()), column)
			asm.CMPQ(column, n)
			asm.JL(op.LabelRef("columns"))
			asm.ADDQ(op.U8(4*together), rows)
			asm.ADDQ(op.U8(together), factors)
			asm.SUBQ(op.U8(together), left)
		})
	})
}
