package main

import (
	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// shortSteps is how many steps of an Int8 product share a 16-bit sum, as shortsums_amd64.go in package kernels explains.
const shortSteps = 4

// inShortSums emits a loop that takes shortSteps steps at a time while k has that many left. The registers of the sums
// then hold 16-bit sums, and the 32-bit ones wait on the stack.
func (t microTile) inShortSums(label string, u unit, sums [][]vector, k reg.Register, step func(add func(i, j int, a, b vector))) {
	spill := address(t.spill.Offset(u.bytes() - 1))
	asm.ANDQ(op.I8(-u.bytes()), spill)
	each := func(visit func(sum vector, long op.Mem)) {
		for i, row := range sums {
			for j, sum := range row {
				visit(sum, op.Mem{Base: spill, Disp: (i*len(row) + j) * u.bytes()})
			}
		}
	}
	each(func(sum vector, long op.Mem) { asm.VMOVUPS(sum, long) })
	while(label, k, shortSteps, func() {
		step(func(i, j int, a, b vector) { asm.VPMADDUBSW(b, a, sums[i][j]) })
		for range shortSteps - 1 {
			step(func(i, j int, a, b vector) { asm.VPADDW(u.apply(asm.VPMADDUBSW, a, b), sums[i][j], sums[i][j]) })
		}
		ones := u.copyOf(bits(0x00010001))
		each(func(sum vector, long op.Mem) {
			asm.VPMADDWD(ones, sum, sum)
			asm.VPADDD(long, sum, sum)
			asm.VMOVUPS(sum, long)
		})
		asm.SUBQ(op.U8(shortSteps), k)
	})
}

// maxShortSum emits the AVX2 kernel that finds the greatest sum of the positive weights, or of the magnitudes of the
// negative ones, that share a 16-bit sum. Those are the first two, or the last two, of each word in shortSteps words.
func (u unit) maxShortSum() {
	const swapPairs op.U8 = 0xb1
	u.function("maxShortSum", "func(x []float32) float32", func() {
		x, left, zero, best := op.Mem{Base: pointer("x")}, length("x"), u.copyOf(constant(0)), u.copyOf(constant(0))
		while("runs", left, run, func() {
			for _, sign := range []func(...op.Op){asm.VMAXPS, asm.VMINPS} {
				sum := u.apply(asm.VADDPS, u.apply(sign, zero, x), u.apply(sign, zero, x.Offset(u.bytes())))
				other := u.vector()
				asm.VPERM2F128(op.U8(1), sum, sum, other)
				asm.VADDPS(other, sum, sum)
				asm.VADDPS(u.apply(asm.VPERMILPS, sum, swapPairs), sum, sum)
				asm.VMAXPS(best, u.apply(asm.VANDPS, sum, bits(0x7fffffff)), best)
			}
			asm.ADDQ(op.U8(4*run), x.Base)
			asm.SUBQ(op.U8(run), left)
		})
		u.reduce(0, asm.VMAXPS, best)
	})
}
