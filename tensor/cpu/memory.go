package cpu

import (
	"fmt"
	"sync"
	"unsafe"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

type buffer struct {
	data     []byte
	readOnly bool

	// A read-only matrix is packed the first time that it serves as weights.
	packOnce sync.Once
	packed   kernels.Matrix
}

func (b *buffer) Len() int                     { return len(b.data) }
func (b *buffer) Read(offset int, data []byte) { copy(data, b.data[offset:][:len(data)]) }

func (b *buffer) Write(offset int, data []byte) {
	if b.readOnly {
		panic("cpu: write to read-only memory")
	}
	copy(b.data[offset:][:len(data)], data)
}

// Alloc implements [tensor.Device].
func (*Device) Alloc(bytes int) tensor.Buffer {
	return &buffer{data: tensor.Bytes(kernels.Aligned((bytes + 3) / 4))[:bytes]}
}

// Adopt implements [tensor.Device].
func (d *Device) Adopt(data []byte) tensor.Buffer {
	if uintptr(unsafe.Pointer(unsafe.SliceData(data)))%4 != 0 {
		aligned := d.Alloc(len(data)).(*buffer).data
		copy(aligned, data)
		data = aligned
	}
	return &buffer{data: data, readOnly: true}
}

// elements returns the memory of t from its first element to its last, and its stride.
func elements[E tensor.Element](t tensor.Tensor) ([]E, int) {
	b, offset, stride := t.Memory()
	host, ok := b.(*buffer)
	if !ok || t.DType() != tensor.DTypeOf[E]() {
		panic(fmt.Sprintf("cpu: got %v in a %T, want %s on this device", t, b, tensor.DTypeOf[E]()))
	}
	if t.Len() == 0 {
		return nil, 0
	}
	return tensor.Values[E](host.data[offset:])[:(t.Rows()-1)*stride+t.Cols()], stride
}

func matrix(t tensor.Tensor) kernels.Matrix {
	data, stride := elements[float32](t)
	return kernels.Matrix{Data: data, Rows: t.Rows(), Cols: t.Cols(), Stride: stride}
}

// like returns t as a matrix, after checking that it has the shape of m.
func like(op string, t tensor.Tensor, m kernels.Matrix) kernels.Matrix {
	t.MustBe(op, m.Rows, m.Cols)
	return matrix(t)
}

// row returns a tensor that must be one row of n, or nil if it is absent.
func row[E tensor.Element](op string, t tensor.Tensor, n int) []E {
	if !t.Exists() {
		return nil
	}
	t.MustBe(op, 1, n)
	data, _ := elements[E](t)
	return data
}

// weights returns wᵀ as the right operand of a product.
func weights(w tensor.Tensor) kernels.Matrix {
	m := matrix(w).T()
	memory, _, _ := w.Memory()
	if b := memory.(*buffer); b.readOnly && w.Len()*w.DType().Size() == b.Len() {
		b.packOnce.Do(func() { b.packed = kernels.Pack(m) })
		if b.packed.Rows == m.Rows {
			return b.packed
		}
	}
	return m
}

// deliver writes or adds one row of a gradient.
func deliver(dst, gradient []float32, fresh bool) {
	if fresh {
		copy(dst, gradient)
	} else if dst != nil {
		kernels.Add(dst, dst, gradient)
	}
}

// into returns the epilogue with which a product delivers to g.
func into(g tensor.Grad) kernels.Epilogue { return kernels.Epilogue{Accumulate: !g.Fresh} }
