package kernels

// A Workspace is one thread's scratch memory. It grows to what the work needs
// and is then reused. The zero value is ready.
type Workspace struct {
	left, right []float32 // packed operands
	spare       []float32
}

// Floats returns n values of unspecified content, valid until the next call.
func (w *Workspace) Floats(n int) []float32 { return grow(&w.spare, n) }

func grow(buffer *[]float32, n int) []float32 {
	if len(*buffer) < n {
		*buffer = Aligned(n + n/4)
	}
	return (*buffer)[:n]
}
