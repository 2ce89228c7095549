package main

import (
	"fmt"

	asm "github.com/mmcloughlin/avo/build"
	op "github.com/mmcloughlin/avo/operand"
	"github.com/mmcloughlin/avo/reg"
)

// An element is a type in which the KV cache stores keys and values.
type element struct {
	name, goType string
	size         uint8
	load         func(op.Mem) vector
}

// lookup emits the lookupKernels for KV caches in F32 and in BF16.
func (u unit) lookup() {
	for _, e := range []element{{"F32", "float32", 4, func(m op.Mem) vector { return u.copyOf(m) }}, {"BF16", "uint16", 2, u.widened}} {
		operands := ", stored []" + e.goType + ", rows []int32, rowStride, width, lanes int)"
		u.function("score"+e.name, "func(p, q []float32"+operands, func() {
			u.eachHead(e, "q", func(count int, weights weightsOf, across acrossHead) {
				sums := u.accumulators(count, 0)
				across(func(at op.Mem, key func(int) vector) {
					q := u.copyOf(at)
					for i, sum := range sums {
						asm.VFMADD231PS(q, key(i), sum)
					}
				})
				totals := u.totals(sums)
				weights(func(i int, weight op.Mem) { asm.VEXTRACTPS(op.U8(i), totals, weight) })
			})
		})
		u.function("mix"+e.name, "func(y, p []float32"+operands, func() {
			u.eachHead(e, "y", func(count int, weights weightsOf, across acrossHead) {
				shares := make([]vector, count)
				weights(func(i int, weight op.Mem) { shares[i] = u.broadcast(weight) })
				across(func(at op.Mem, value func(int) vector) {
					y := u.copyOf(at)
					for i, share := range shares {
						asm.VFMADD231PS(share, value(i), y)
					}
					asm.VMOVUPS(y, at)
				})
			})
		})
	}
}

// totals returns the sum of the lanes of each of one or four vectors, in the first lanes of the result.
func (u unit) totals(v []vector) reg.Register {
	if len(v) == 1 {
		return u.fold(asm.VADDPS, v[0])
	}
	merge := func(low, high func(...op.Op), a, b vector) vector {
		return u.apply(asm.VADDPS, u.apply(low, a, b), u.apply(high, a, b))
	}
	pair := func(a, b vector) vector { return merge(asm.VUNPCKLPS, asm.VUNPCKHPS, a, b) }
	return u.foldToFour(asm.VADDPS, merge(asm.VUNPCKLPD, asm.VUNPCKHPD, pair(v[0], v[1]), pair(v[2], v[3])))
}

// These emit the code for one head of a few rows of the KV cache.
type (
	// A weightsOf visits each row's entry in p.
	weightsOf func(visit func(row int, weight op.Mem))
	// An acrossHead loops over the head's vectors. visit gets one's address in q or y, and a function that loads it from a row.
	acrossHead func(visit func(own op.Mem, stored func(row int) vector))
)

// eachHead emits a loop over the listed rows of the KV cache, four at a time and then singly, and over their heads. name
// is that of the slice q or y.
func (u unit) eachHead(e element, name string, body func(count int, weights weightsOf, across acrossHead)) {
	const together = 4
	p, own, rows, left := pointer("p"), pointer(name), pointer("rows"), length("rows")
	locate := func(index op.Mem) reg.Register {
		at := asm.GP64()
		asm.MOVLQSX(index, at)
		asm.IMULQ(integer("rowStride"), at)
		asm.LEAQ(op.Mem{Base: pointer("stored"), Index: at, Scale: e.size}, at)
		return at
	}
	for _, count := range []int{together, 1} {
		label := fmt.Sprint("rows", count)
		while(label, left, op.U32(count), func() {
			stored := make([]reg.Register, count)
			for i := range stored {
				stored[i] = locate(op.Mem{Base: rows, Disp: 4 * i})
			}
			weight, column, end := clone(p), asm.GP64(), asm.GP64()
			asm.XORQ(column, column)
			asm.Label(label + "_heads")
			asm.LEAQ(op.Mem{Base: column, Index: integer("width"), Scale: 1}, end)
			body(count, func(visit func(int, op.Mem)) { eachRow(weight, "lanes", count, visit) }, func(visit func(op.Mem, func(int) vector)) {
				asm.Label(label + "_vectors")
				visit(op.Mem{Base: own, Index: column, Scale: 4}, func(i int) vector {
					return e.load(op.Mem{Base: stored[i], Index: column, Scale: e.size})
				})
				asm.ADDQ(op.U8(u.lanes), column)
				asm.CMPQ(column, end)
				asm.JL(op.LabelRef(label + "_vectors"))
			})
			asm.ADDQ(op.U8(4), weight)
			asm.CMPQ(column, length(name))
			asm.JL(op.LabelRef(label + "_heads"))
			asm.LEAQ(op.Mem{Base: p, Index: stride("lanes"), Scale: uint8(count)}, p)
			asm.ADDQ(op.U8(4*count), rows)
			asm.SUBQ(op.U8(count), left)
		})
	}
}

func (u unit) skipBelow() {
	const less op.U8 = 0x11
	u.function("skipBelow", "func(x []float32, bar float32) int", func() {
		x, bar, count, found := pointer("x"), u.scalar("bar"), length("x"), asm.GP64()
		u.eachVector(count, func(at locator) {
			asm.MOVQ(at(x, 4).Index, found)
			if u.masked() {
				k := asm.K()
				asm.VCMPPS(less, at(x, 4), bar, k)
				asm.KORTESTW(k, k)
			} else {
				above := u.vector()
				asm.VCMPPS(less, at(x, 4), bar, above)
				asm.VTESTPS(above, above)
			}
			asm.JNZ(op.LabelRef("found"))
		})
		asm.MOVQ(count, found)
		asm.Label("found")
		asm.ANDQ(op.I8(-run), found)
		asm.Store(found, asm.ReturnIndex(0))
	})
}
