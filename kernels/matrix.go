package kernels

import "fmt"

// A Matrix is a view of Rows×Cols values. Element (i, j) is Data[i·Stride+j],
// or Data[j·Stride+i] if Transposed.
type Matrix struct {
	Data               []float32
	Rows, Cols, Stride int
	Transposed         bool

	packedFor *table // if set, Data holds panels of nr columns instead, Stride apart
}

// Dense views data as a row-major matrix.
func Dense(data []float32, rows, cols int) Matrix {
	return Matrix{Data: data, Rows: rows, Cols: cols, Stride: cols}
}

// T returns the transpose of m, on the same memory.
func (m Matrix) T() Matrix {
	m.Rows, m.Cols, m.Transposed = m.Cols, m.Rows, !m.Transposed
	return m
}

// Len returns the number of elements.
func (m Matrix) Len() int { return m.Rows * m.Cols }

// Row returns row i of a matrix that is neither transposed nor packed.
func (m Matrix) Row(i int) []float32 { return m.Data[i*m.Stride:][:m.Cols] }

// Block returns the rows×cols block whose corner is (i, j).
func (m Matrix) Block(i, j, rows, cols int) Matrix {
	m.Rows, m.Cols = rows, cols
	switch {
	case rows == 0 || cols == 0:
		m.Data = nil
	case m.packedFor != nil: // the driver cuts these at panel edges only
		m.Data = m.Data[j/m.packedFor.nr*m.Stride+i*m.packedFor.nr:]
	case m.Transposed:
		m.Data = m.Data[j*m.Stride+i:]
	default:
		m.Data = m.Data[i*m.Stride+j:]
	}
	return m
}

// Fetch hints that m is about to be used. The hardware sees a
// long run coming, but not short rows that lie far apart.
func (m Matrix) Fetch() {
	if m.Transposed {
		m = m.T()
	}
	if m.Data != nil {
		active.fetch(m.Data, m.Rows, m.Cols, m.Stride)
	}
}

// check panics unless every element lies within Data, since assembly will not look.
func (m Matrix) check() {
	if m.packedFor != nil {
		if m.packedFor != active || m.Transposed {
			panic("kernels: a packed matrix was transposed, or packed for another instruction set")
		}
		return
	}
	if m.Transposed {
		m = m.T()
	}
	empty := m.Rows == 0 || m.Cols == 0
	if m.Rows < 0 || m.Cols < 0 || !empty && (m.Stride < m.Cols || (m.Rows-1)*m.Stride+m.Cols > len(m.Data)) {
		panic(fmt.Sprintf("kernels: %d×%d with stride %d does not fit %d values", m.Rows, m.Cols, m.Stride, len(m.Data)))
	}
}

func ceilDiv(a, b int) int { return (a + b - 1) / b }
