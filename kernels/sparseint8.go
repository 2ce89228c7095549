package kernels

import (
	"encoding/binary"
	"math"
	"math/bits"
	"slices"
)

// In a large trained Transformer, nine in ten outputs of a feed-forward layer's ReLU are zero (Li et al., 2023, "The
// Lazy Neuron Phenomenon"). A row of the next product is then a combination of a few rows of its right operand, and the
// other weights need not even be read. The sums are of integers, so they are exactly those of the dense product.

// A combineKernel adds factors[i] times row rows[i] of weights to sums, which hold the bits of int32 values. The weights
// are signed bytes in rows as long as sums, which is a positive multiple of panelGroup. The factors are below 128, and
// their number is a multiple of combinedRows. rows has combineLead more entries, which are only prefetched.
type combineKernel func(sums []word, factors, weights []byte, rows []int32)

const combinedRows, combineLead = 4, 16

// A RowPacked is the right operand of an Int8 product whose left operand is mostly zero. It is stored row by row.
type RowPacked struct {
	table      *table
	rows, cols int
	weights    []byte
	scales     []float32
}

// SuitsRowPacked reports whether a product of n columns is faster with a [RowPacked] than with a [Packed] in Int8, if its
// left operands are like a.
func SuitsRowPacked(a Matrix, n int) bool {
	// On a Zen 5 with VNNI, BenchmarkSparseInt8 breaks even at a density of 0.1. With fewer rows, or without VNNI, the
	// dense product is slower.
	const sampled, densest = 32, 0.15
	if active.combine == nil || a.Data == nil || a.Transposed || a.Len() == 0 || a.Cols%sparseSide != 0 || n%panelGroup != 0 || n == 0 {
		return false
	}
	rows, nonzero := min(a.Rows, sampled), 0
	for i := range rows {
		for _, v := range a.Row(i * a.Rows / rows) {
			if v < 0 {
				return false
			} else if v > 0 {
				nonzero++
			}
		}
	}
	return float64(nonzero) <= densest*float64(rows*a.Cols)
}

// PackRows returns a copy of b, which is in Int8 and has a shape that [SuitsRowPacked] accepts.
func (p *Pool) PackRows(b *Packed) *RowPacked {
	if b.check(); b.precision != Int8 || b.rows%sparseSide != 0 || b.cols%panelGroup != 0 {
		panic("kernels: PackRows: the operand is not in int8, or has an unsuitable shape")
	}
	r := &RowPacked{active, b.rows, b.cols, recast[byte](Aligned(b.depth * b.cols)), slices.Clone(b.scales)}
	const wordsPerTask = sparseSide / 4
	p.For(b.depth/wordsPerTask, func(_, task int) {
		for j := 0; j < b.cols; j += active.nr {
			panel := recast[byte](b.from(0, j))
			for step := task * wordsPerTask; step < (task+1)*wordsPerTask; step++ {
				deinterleave(r.weights[4*step*b.cols+j:], panel[4*step*active.nr:][:4*active.nr], b.cols)
			}
		}
	})
	return r
}

// deinterleave sets dst[i·stride + j] to byte i of word j, for a multiple of four words.
func deinterleave(dst, words []byte, stride int) {
	// exchange transposes the 2×2 matrices whose elements are the given number of bits of x and y.
	exchange := func(x, y, mask uint32, width int) (uint32, uint32) {
		t := (x>>width ^ y) & mask
		return x ^ t<<width, y ^ t
	}
	order := binary.LittleEndian
	for j := 0; len(words) >= 16; j, words = j+4, words[16:] {
		a, b := exchange(order.Uint32(words), order.Uint32(words[4:]), 0x00ff00ff, 8)
		c, d := exchange(order.Uint32(words[8:]), order.Uint32(words[12:]), 0x00ff00ff, 8)
		a, c = exchange(a, c, 0xffff, 16)
		b, d = exchange(b, d, 0xffff, 16)
		order.PutUint32(dst[j:], a)
		order.PutUint32(dst[stride+j:], b)
		order.PutUint32(dst[2*stride+j:], c)
		order.PutUint32(dst[3*stride+j:], d)
	}
}

// ApplyRows is [Pool.Apply] for a [RowPacked], and gives the same bits.
func (p *Pool) ApplyRows(c, a Matrix, b *RowPacked, e Epilogue) {
	if b.table != active {
		panic("kernels: the right operand is packed for another instruction set")
	}
	checkProduct(&c, &a, b.rows, b.cols, Int8, &e)
	p.For(a.Rows, func(worker, i int) {
		w := p.Workspace(worker)
		out := w.OutputRow(&c, i)
		scale := w.combine(out, w.Read(&a, i), b)
		for j := 0; j < b.cols; j += nc {
			n := min(nc, b.cols-j)
			active.dequantise(out[j:][:n], b.scales[j:], e.bias(j, n), scale, e.floor())
		}
		e.finish(out)
		c.Set(i, out)
	})
}

// combine quantises the nonzero values of x, sets sums to their product with b, and returns their scale.
func (w *Workspace) combine(sums []word, x []float32, b *RowPacked) (scale float32) {
	values, rows, signs := w.gatherNonzero(x)
	for _, row := range rows[:combineLead] {
		active.fetch(recast[word](b.weights[int(row)*b.cols:]), 1, b.cols/4, 0)
	}
	factors := recast[byte](w.Floats(len(values) / 4))
	scale, _ = quantise(factors, values, active.maxAbs, 127, 0)
	clear(sums)
	if signs>>31 == 0 {
		active.combine(sums, factors, b.weights, rows)
	} else {
		combineGeneric(sums, factors, b.weights, rows)
	}
	return scale
}

// gatherNonzero returns the nonzero values of x, their indices, and the union of their bits. It pads the values with
// zeros to a multiple of run, and the indices as a combineKernel needs.
func (w *Workspace) gatherNonzero(x []float32) (values []float32, indices []int32, union uint32) {
	w.masks, w.indices = resize(w.masks, len(x)/sparseSide), resize(w.indices, len(x)+combineLead)
	values, indices = w.Floats(len(x)), w.indices
	active.sift(values, x, w.masks, sparseSide)
	n := 0
	for i, mask := range w.masks {
		for ; mask != 0; mask &= mask - 1 {
			at := i*sparseSide + bits.TrailingZeros64(mask)
			values[n], indices[n], union = x[at], int32(at), union|math.Float32bits(x[at])
			n++
		}
	}
	padded := roundUp(n, run)
	clear(values[n:padded])
	clear(indices[n : padded+combineLead])
	return values[:padded], indices[:padded+combineLead], union
}

// combineGeneric is a combineKernel that also takes negative factors.
func combineGeneric(sums []word, factors, weights []byte, rows []int32) {
	for i, factor := range factors {
		for j, weight := range weights[int(rows[i])*len(sums):][:len(sums)] {
			sums[j] = math.Float32frombits(math.Float32bits(sums[j]) + uint32(int32(int8(factor))*int32(int8(weight))))
		}
	}
}
