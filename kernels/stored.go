package kernels

import (
	"encoding/binary"
	"fmt"
	"math"
)

// storedLimit is the greatest magnitude of a weight that is stored in int8.
const storedLimit = 127

// Int8RowSize returns the bytes in a stored row of int8 weights. The row holds a signed byte for each
// weight, then zeros up to a multiple of four bytes, and then the float32 scale by which the bytes are multiplied.
func Int8RowSize(cols int) int { return 4*Int8.words(cols) + 4 }

// EncodeInt8 stores x in dst as one row of int8 weights.
func EncodeInt8(dst []byte, x []float32) {
	sameLength("EncodeInt8", len(dst), Int8RowSize(len(x)))
	scale, _ := quantise(dst[:len(dst)-4], x, active.maxAbs, storedLimit, 0)
	binary.LittleEndian.PutUint32(dst[len(dst)-4:], math.Float32bits(scale))
}

// DecodeInt8 sets dst to the values of one stored row of int8 weights.
func DecodeInt8(dst []float32, row []byte) {
	sameLength("DecodeInt8", len(row), Int8RowSize(len(dst)))
	scale := math.Float32frombits(binary.LittleEndian.Uint32(row[len(row)-4:]))
	for i, b := range row[:len(dst)] {
		dst[i] = scale * float32(int8(b))
	}
}

// EncodeBF16 stores x in dst, rounded to bf16.
func EncodeBF16(dst []byte, x []float32) {
	sameLength("EncodeBF16", len(dst), 2*len(x))
	narrow(recast[BFloat](dst), x)
}

// DecodeBF16 sets dst to the bf16 values that data holds.
func DecodeBF16(dst []float32, data []byte) {
	sameLength("DecodeBF16", len(data), 2*len(dst))
	widen(dst, recast[BFloat](data))
}

// Stored is a row-major matrix in any of the types in which a file holds weights. If Int8 is
// not nil, it holds the rows, each of [Int8RowSize] bytes, and Matrix gives only the shape.
type Stored struct {
	Matrix
	Int8 []byte
}

// ReadStored returns row i of m as [Workspace.Read] does.
func (w *Workspace) ReadStored(m *Stored, i int) []float32 {
	if m.Int8 == nil {
		return w.Read(&m.Matrix, i)
	}
	row, size := w.Floats(m.Cols), Int8RowSize(m.Cols)
	DecodeInt8(row, m.Int8[i*size:][:size])
	return row
}

// PackStored is like [Pool.Pack] applied to the transpose of weights, but converts from any stored type to any
// precision. It converts only a few rows at a time. If both the weights and the precision are Int8, the values and
// scales are copied unchanged, unless the instruction set needs smaller weights.
//
// It works through the rows in order, and calls done after each chunk of several megabytes, so that the caller can
// release those rows.
func (p *Pool) PackStored(dst *Packed, weights Stored, precision Precision, done func(firstRow, endRow int)) {
	if weights.Int8 == nil {
		weights.check()
	} else if len(weights.Int8) != weights.Rows*Int8RowSize(weights.Cols) {
		panic(fmt.Sprintf("kernels: PackStored: %d bytes for %d×%d in int8", len(weights.Int8), weights.Rows, weights.Cols))
	}
	dst.allocate(weights.Cols, weights.Rows, precision)
	const runValues = 8 << 20
	runRows := roundUp(max(runValues/max(weights.Cols, 1), p.Threads()*panelGroup), panelGroup)
	for first := 0; first < weights.Rows && weights.Cols > 0; first += runRows {
		end := min(first+runRows, weights.Rows)
		p.For(ceilDiv(end-first, panelGroup), func(worker, task int) {
			j := first + task*panelGroup
			if n := min(panelGroup, end-j); weights.Int8 != nil && precision == Int8 && active.weightLimit == storedLimit {
				dst.copyInt8(weights.Int8, j, n)
			} else {
				p.Workspace(worker).packStored(dst, &weights, j, n)
			}
		})
		done(first, end)
	}
}

// packStored packs rows j to j+n−1 of the weights as the same columns of dst.
func (w *Workspace) packStored(dst *Packed, weights *Stored, j, n int) {
	var rows Matrix
	if weights.Data != nil || weights.Narrow != nil && dst.precision == BF16 {
		rows = weights.Block(j, 0, n, weights.Cols)
	} else {
		rows = Dense(Grow(&w.left, n*weights.Cols), n, weights.Cols)
		for i := range n {
			rows.Set(i, w.ReadStored(weights, j+i))
		}
	}
	for slice := range dst.slices {
		first, depth := dst.span(slice)
		w.packColumns(dst, rows.Block(0, first, n, depth), slice, j)
	}
}

// copyInt8 packs rows j to j+n−1 of stored int8 weights as the same columns of k, without requantising them.
func (k *Packed) copyInt8(stored []byte, j, n int) {
	stride, nr := k.depth+1, active.nr
	words := recast[word](stored)[j*stride:]
	for i := 0; i < n; i += nr {
		transpose(k.from(0, j+i), words[i*stride:], min(nr, n-i), k.depth, nr, stride)
	}
	// Each column's offset is −leftZero times the sum of its weights. The micro-kernel multiplies a row filled with
	// leftZero by the weights, and the loop below negates the result.
	offsets, zero := k.offsets[j:][:n], []word{math.Float32frombits(uint32(active.leftZero) * 0x01010101)}
	active.tiles[Int8](offsets, zeros[:], zero, k.from(0, j), offsets, 1, n, k.depth, 0, 0, 0, 0, nr, k.panel, 0, negInf)
	for i, sum := range offsets {
		k.scales[j+i], offsets[i] = words[i*stride+k.depth], math.Float32frombits(-math.Float32bits(sum))
	}
}
