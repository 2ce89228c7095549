package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
)

// pack emits the packKernel, which reads the source in memory order.
func (u unit) pack() {
	vectors, columns := u.tileVectors, u.tileVectors*u.lanes
	u.function("pack", "func(dst, src []float32, n, k, srcStride, panel int)", func() {
		dst, src, srcStride, panel := pointer("dst"), pointer("src"), stride("srcStride"), stride("panel")
		repeat("rows", integer("k"), func() {
			to, from, left := clone(dst), clone(src), integer("n")
			move := func(e edge) {
				for i := range vectors {
					u.whole().store(op.Mem{Base: to}, i, e.load(op.Mem{Base: from}, i))
				}
				asm.ADDQ(panel, to)
				asm.ADDQ(op.U32(4*columns), from)
				asm.SUBQ(op.U32(columns), left)
			}
			while("panels", left, op.U32(vectors*u.lanes), func() {
				asm.PREFETCHT0(op.Mem{Base: from, Index: srcStride, Scale: 4})
				move(u.whole())
			})
			while("edge", left, 1, func() { move(u.firstLanes(left, vectors)) })
			asm.ADDQ(srcStride, src)
			asm.ADDQ(op.U32(vectors*u.bytes()), dst)
		})
	})
}

// pair emits the pairKernel.
func (u unit) pair() {
	columns := u.tileVectors * u.lanes
	u.function("pair", "func(dst []float32, src []uint16, n, k, srcStride, dstStep, dstPanel int)", func() {
		dst, src, dstStep, dstPanel := pointer("dst"), pointer("src"), stride("dstStep"), stride("dstPanel")
		srcStride, pairStride := integer("srcStride"), stride("srcStride")
		repeat("pairs", integer("k"), func() {
			to, from, left := clone(dst), clone(src), integer("n")
			while("panels", left, 1, func() {
				low, high := op.Mem{Base: from}, op.Mem{Base: from, Index: srcStride, Scale: 2}
				later := op.Mem{Base: address(op.Mem{Base: from, Index: pairStride, Scale: 8})}
				for line := 0; line < 2*columns; line += cacheLine {
					asm.PREFETCHT0(later.Offset(line))
					asm.PREFETCHT0(later.Offset(line).Idx(srcStride, 2))
				}
				for i := range u.tileVectors {
					words := u.apply(asm.VORPS, u.halves(low.Offset(2*i*u.lanes)), u.widened(high.Offset(2*i*u.lanes)))
					u.whole().store(op.Mem{Base: to}, i, words)
				}
				asm.ADDQ(dstPanel, to)
				asm.ADDQ(op.U32(2*columns), from)
				asm.SUBQ(op.U32(columns), left)
			})
			asm.ADDQ(pairStride, src)
			asm.ADDQ(dstStep, dst)
		})
	})
}

// transpose emits the kernel that transposes 8×8 blocks. It loads rows i and i+4 into the halves of one register, which
// leaves only a 4×4 transpose within each half.
func (u unit) transpose() {
	u.function("transpose", "func(dst, src []float32, cols, dstStride, srcStride int)", func() {
		dst, src, left := pointer("dst"), pointer("src"), integer("cols")
		dstStride, srcStride := stride("dstStride"), stride("srcStride")
		while("blocks", left, 4, func() {
			var r [4]vector
			row := clone(src)
			for i := range r {
				r[i] = u.vector()
				asm.VMOVUPS(op.Mem{Base: row}, r[i].AsX())
				asm.VINSERTF128(op.U8(1), op.Mem{Base: row, Index: srcStride, Scale: 4}, r[i], r[i])
				asm.ADDQ(srcStride, row)
			}
			for _, interleave := range []func(...op.Op){asm.VUNPCKLPS, asm.VUNPCKHPS} {
				top, bottom := u.apply(interleave, r[0], r[1]), u.apply(interleave, r[2], r[3])
				for _, join := range []func(...op.Op){asm.VUNPCKLPD, asm.VUNPCKHPD} {
					asm.VMOVUPS(u.apply(join, top, bottom), op.Mem{Base: dst})
					asm.ADDQ(dstStride, dst)
				}
			}
			asm.ADDQ(op.U8(16), src)
			asm.SUBQ(op.U8(4), left)
		})
	})
}

// transposeLines emits the kernel that transposes 16×16 blocks, and so reads and writes each cache line once. It
// transposes 4×4 blocks within the 128-bit quarters of the registers, and then transposes the quarters themselves.
func (u unit) transposeLines() {
	shuffle := func(quarters op.U8) func(...op.Op) {
		return func(operands ...op.Op) { asm.VSHUFF32X4(append([]op.Op{quarters}, operands...)...) }
	}
	even, odd := shuffle(0b10_00_10_00), shuffle(0b11_01_11_01)
	u.function("transpose", "func(dst, src []float32, cols, dstStride, srcStride int)", func() {
		dst, src, left := pointer("dst"), pointer("src"), integer("cols")
		while("blocks", left, op.U32(u.lanes), func() {
			var r []vector
			eachRow(src, "srcStride", u.lanes, func(_ int, row op.Mem) { r = append(r, u.copyOf(row)) })
			cross := func(distance int, low, high func(...op.Op)) {
				for i := range r {
					if j := i + distance; i&distance == 0 {
						r[i], r[j] = u.apply(low, r[i], r[j]), u.apply(high, r[i], r[j])
					}
				}
			}
			cross(1, asm.VUNPCKLPS, asm.VUNPCKHPS)
			cross(2, asm.VUNPCKLPD, asm.VUNPCKHPD)
			cross(4, even, odd)
			cross(8, even, odd)
			eachRow(dst, "dstStride", u.lanes, func(i int, row op.Mem) {
				asm.VMOVUPS(r[i&^3|[]int{0, 2, 1, 3}[i&3]], row) // the first two rounds of shuffles leave the middle two rows swapped
			})
			down := stride("dstStride")
			asm.SHLQ(op.U8(4), down)
			asm.ADDQ(down, dst)
			asm.ADDQ(op.U8(cacheLine), src)
			asm.SUBQ(op.U8(u.lanes), left)
		})
	})
}

// fetch emits the kernel that prefetches rows of a matrix.
func (u unit) fetch() {
	u.function("fetch", "func(src []float32, rows, cols, srcStride int)", func() {
		src, srcStride := pointer("src"), stride("srcStride")
		repeat("rows", integer("rows"), func() {
			left, line := stride("cols"), clone(src)
			asm.PREFETCHT1(op.Mem{Base: src, Index: left, Scale: 1, Disp: -4}) // the row may not start on a line
			while("lines", left, 1, func() {
				asm.PREFETCHT1(op.Mem{Base: line})
				asm.ADDQ(op.U8(cacheLine), line)
				asm.SUBQ(op.U8(cacheLine), left)
			})
			asm.ADDQ(srcStride, src)
		})
	})
}
