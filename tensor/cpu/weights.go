package cpu

import (
	"sync"

	"github.com/kindred-mt/kindred/internal/mapfile"
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// largeWeights is the size in bytes above which a matrix in a mapped file is evicted from memory after every read.
// Otherwise, reading scattered rows of an embedding would soon make all its pages resident.
const largeWeights = 96 << 20

// A layout caches the packed form of a read-only matrix for one precision. The matrix is packed when first used.
type layout struct {
	once   sync.Once
	packed kernels.Packed
	rows   int

	sparse struct { // the form for inputs that are mostly zero
		once   sync.Once
		packed *kernels.RowPacked
		rows   int
	}
}

// stored views a tensor of F32, BF16 or I8 as host weights.
func stored(t tensor.Tensor) kernels.Stored {
	if t.DType() != tensor.I8 {
		return kernels.Stored{Matrix: matrix(t)}
	}
	data, _ := bytesOf(t, tensor.I8)
	return kernels.Stored{Matrix: kernels.Matrix{Rows: t.Rows(), Cols: t.Cols()}, Int8: data}
}

// evict takes a tensor's pages out of memory, if it lies in a mapped file. They come back when they are next read.
func evict(t tensor.Tensor) {
	data, _ := bytesOf(t, t.DType())
	mapfile.Evict(data)
}

// layoutOf returns the cache of w in a precision. It returns nil unless w is the whole of a read-only buffer.
func layoutOf(w tensor.Tensor, precision tensor.DType) *layout {
	memory, _, _ := w.Memory()
	b, ok := memory.(*buffer)
	if !ok || !b.readOnly || tensor.StoredSize(w.DType(), w.Rows(), w.Cols()) != b.Len() {
		return nil
	}
	return &b.layouts[precisionOf(precision)]
}

// packOnAllCores packs wᵀ into dst and evicts w. If then is not nil, it runs afterwards with the same threads.
func (d *Device) packOnAllCores(dst *kernels.Packed, w tensor.Tensor, precision tensor.DType, then func(*kernels.Pool)) {
	pool := d.pool
	if d.siblings > 1 { // the other decoding workers are waiting for the same matrix, so their cores are free
		pool = kernels.NewPool(d.siblings)
		defer pool.Close()
	}
	pool.PackStored(dst, stored(w), precisionOf(precision), func(first, end int) { evict(w.Slice(first, end)) })
	if then != nil {
		then(pool)
	}
}

// cachedPacking returns wᵀ in packed form, which it computes only once. It returns nil if w has no [layout].
func (d *Device) cachedPacking(w tensor.Tensor, precision tensor.DType) *kernels.Packed {
	k := layoutOf(w, precision)
	if k == nil {
		return nil
	}
	k.once.Do(func() {
		d.packOnAllCores(&k.packed, w, precision, nil)
		k.rows = w.Rows()
	})
	if k.rows != w.Rows() {
		return nil
	}
	return &k.packed
}

// cachedRows is like cachedPacking, but returns nil unless the first x by which w was multiplied in int8 was mostly zero.
// Both forms give the same bits, so a result does not depend on which x came first.
func (d *Device) cachedRows(w, x tensor.Tensor, precision tensor.DType) *kernels.RowPacked {
	k := layoutOf(w, precision)
	if k == nil || precision != tensor.I8 {
		return nil
	}
	k.sparse.once.Do(func() {
		if kernels.SuitsRowPacked(matrix(x), w.Rows()) {
			d.packOnAllCores(&d.forward, w, precision, func(pool *kernels.Pool) { k.sparse.packed = pool.PackRows(&d.forward) })
			k.sparse.rows = w.Rows()
		}
	})
	if k.sparse.rows != w.Rows() {
		return nil
	}
	return k.sparse.packed
}

// packed returns wᵀ in packed form, for use as the right operand of several matrix multiplications. The result is valid
// until the next call.
func (d *Device) packed(w tensor.Tensor, precision tensor.DType) *kernels.Packed {
	if packed := d.cachedPacking(w, precision); packed != nil {
		return packed
	}
	d.pool.PackStored(&d.forward, stored(w), precisionOf(precision), func(int, int) {})
	return &d.forward
}

// backwardWeights returns w as the right operand of dx = dy·w. If a multiplication in this precision cannot read w's
// type, the result is a converted copy, which is valid until the next call.
func (d *Device) backwardWeights(w tensor.Tensor, precision tensor.DType) kernels.Matrix {
	if w.DType() == tensor.F32 || w.DType() == tensor.BF16 && precision == tensor.BF16 {
		return matrix(w)
	}
	converted := operand(&d.converted, w.Rows(), w.Cols(), precisionOf(precision))
	d.copyRows(&converted, w)
	return converted
}
