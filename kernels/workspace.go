package kernels

// A Workspace is one thread's scratch memory. It grows as needed and is then reused. The zero value is ready to use.
type Workspace struct {
	// These buffers are used by matrix multiplication.
	right              Packed
	left, staged, sums []word
	rowScales          []float32
	nonzero            [sparseRows]uint64
	masks              []uint64
	indices            []int32

	weights, transposed, diagonals []float32 // used by attention

	rows [8][]float32
	turn int
	_    [64]byte // keeps the next thread's workspace off this cache line
}

// Floats returns an uninitialised slice of n values. The slices come from a ring of eight buffers that Read and
// OutputRow also use, so each is valid until eight more have been returned.
func (w *Workspace) Floats(n int) []float32 {
	w.turn = (w.turn + 1) % len(w.rows)
	return Grow(&w.rows[w.turn], n)
}

// OutputRow returns memory in which to compute row i of m, which [Matrix.Set] then stores. It is the row itself if m is f32.
func (w *Workspace) OutputRow(m *Matrix, i int) []float32 {
	if m.Narrow != nil {
		return w.Floats(m.Cols)
	}
	return m.Data[i*m.Stride:][:m.Cols]
}

// Read returns row i of m as float32: the row's own memory if m is f32, and otherwise a widened copy.
func (w *Workspace) Read(m *Matrix, i int) []float32 {
	row := w.OutputRow(m, i)
	if m.Narrow != nil {
		widen(row, m.Narrow[i*m.Stride:][:m.Cols])
	}
	return row
}
