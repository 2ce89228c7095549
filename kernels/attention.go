package kernels

import (
	"fmt"
	"math"
)

// Sentences are short, so attention keeps its weights as [keys, queries], with a
// query in each vector lane. The softmax then runs down the columns, and needs
// neither masks nor sums across lanes. Queries are padded to a multiple of this.
const queryLanes = 16

// A Head is the operands of one head of attention, all row-major and equally wide.
type Head struct {
	Q, K, V Matrix
	Causal  bool // query i sees only the keys up to i
}

// A Target is where a gradient goes. The zero Target asks for none.
type Target struct {
	Matrix
	Accumulate bool
}

func (h *Head) scale() float32 { return float32(1 / math.Sqrt(float64(h.Q.Cols))) }

// mustMatch panics unless m is a row-major matrix with a row for each of like's.
func (h *Head) mustMatch(m, like *Matrix) {
	if m.Rows != like.Rows || m.Cols != h.Q.Cols || m.Len() == 0 || m.Transposed || m.packedFor != nil {
		panic(fmt.Sprintf("kernels: attention: got %d×%d, want a row-major %d×%d that is not empty", m.Rows, m.Cols, like.Rows, h.Q.Cols))
	}
	m.check()
}

func (h *Head) fetch(others ...Matrix) {
	h.Q.Fetch()
	h.K.Fetch()
	h.V.Fetch()
	for _, m := range others {
		m.Fetch()
	}
}

// Attend sets y = softmax(Q·Kᵀ/√width)·V.
func (w *Workspace) Attend(y Matrix, h *Head) {
	h.mustMatch(&y, &h.Q)
	h.fetch(y)
	p, _ := w.weigh(h)
	multiply(&Target{Matrix: y}, p.Data, 1, p.Stride, &h.V)
}

// AttendGrad delivers the gradients of [Workspace.Attend], computing its weights again.
func (w *Workspace) AttendGrad(dq, dk, dv Target, dy Matrix, h *Head) {
	h.mustMatch(&dy, &h.Q)
	h.fetch(dy, dq.Matrix, dk.Matrix, dv.Matrix)
	p, dp := w.weigh(h)
	w.againstRows(&dp, &h.V, &dy)
	active.softmaxGrad(dp.Data, p.Data, p.Rows, p.Cols, h.scale())
	if dq.Data != nil {
		h.mustMatch(&dq.Matrix, &h.Q)
		multiply(&dq, dp.Data, 1, dp.Stride, &h.K)
	}
	if dk.Data != nil {
		h.mustMatch(&dk.Matrix, &h.K)
		multiply(&dk, dp.Data, dp.Stride, 1, &h.Q)
	}
	if dv.Data != nil {
		h.mustMatch(&dv.Matrix, &h.K)
		multiply(&dv, p.Data, p.Stride, 1, &dy)
	}
}

// weigh returns the attention weights, and a spare matrix of their shape.
func (w *Workspace) weigh(h *Head) (p, spare Matrix) {
	h.mustMatch(&h.Q, &h.Q)
	h.mustMatch(&h.K, &h.K)
	h.mustMatch(&h.V, &h.K)
	keys, lanes := h.K.Rows, ceilDiv(h.Q.Rows, queryLanes)*queryLanes
	scratch := grow(&w.weights, 2*keys*lanes)
	p, spare = Dense(scratch, keys, lanes), Dense(scratch[keys*lanes:], keys, lanes)
	w.againstRows(&p, &h.K, &h.Q)
	for key := 1; h.Causal && key < keys; key++ {
		earlier := p.Data[key*lanes:][:min(key, lanes)]
		for query := range earlier {
			earlier[query] = negInf
		}
	}
	active.softmax(p.Data, keys, lanes, h.scale())
	return p, spare
}

// againstRows sets c = a·bᵀ, taking b to be padded with rows of zeros.
func (w *Workspace) againstRows(c, a, b *Matrix) {
	lanes, width := c.Cols, b.Cols
	scratch := grow(&w.turned, 2*lanes*width)
	padded, turned := scratch[:lanes*width], Dense(scratch[lanes*width:], width, lanes)
	copyMatrix(Dense(padded, b.Rows, width), *b)
	clear(padded[b.Rows*width:])
	transpose(turned.Data, padded, lanes, width, lanes, width)
	multiply(&Target{Matrix: *c}, a.Data, a.Stride, 1, &turned)
}

// multiply is a product with nothing packed, of an a whose rows and columns are the given steps apart.
//
//go:noinline
func multiply(c *Target, a []float32, aRow, aStep int, b *Matrix) {
	for j := 0; j < c.Cols; j += nc {
		for i := 0; i < c.Rows; i += mr {
			out := c.Data[i*c.Stride+j:]
			start, startRow := zeros[:], 0
			if c.Accumulate {
				start, startRow = out, c.Stride
			}
			tile := active.tiles[min(mr, c.Rows-i)-1]
			tile(out, start, a[i*aRow:], b.Data[j:], min(nc, c.Cols-j), b.Rows, c.Stride, startRow, aRow, aStep, b.Stride, active.nr, negInf)
		}
	}
}
