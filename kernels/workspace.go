package kernels

// A Workspace is one thread's scratch memory. It grows to what the work needs
// and is then reused. The zero value is ready.
type Workspace struct {
	packed, spare   []float32
	weights, turned []float32 // of attention
	nonzero         [sparseRows]uint64
}

// operands returns room for a packed block of each operand of a product. On one
// huge page they cannot collide in the L2 cache, which is indexed by physical address.
func (w *Workspace) operands() (left, right []float32) {
	if w.packed == nil {
		w.packed = Aligned(hugePage)
	}
	size := packedSize(kc, nc)
	return w.packed[size:], w.packed[:size]
}

// Floats returns n values of unspecified content, valid until the next call.
func (w *Workspace) Floats(n int) []float32 { return grow(&w.spare, n) }

func grow(buffer *[]float32, n int) []float32 {
	if len(*buffer) < n {
		*buffer = Aligned(n + n/4)
	}
	return (*buffer)[:n]
}
