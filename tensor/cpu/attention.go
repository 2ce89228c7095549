package cpu

import (
	"fmt"
	"math"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// A head is one head of one span: the unit of work in attention. Its weights
// live in a thread's scratch memory, and the gradient computes them again.
type head struct {
	*kernels.Workspace
	firstQuery, queries int
	firstKey, keys      int
	column, width       int
	causal              bool
}

func (h *head) ofQueries(m kernels.Matrix) kernels.Matrix {
	return m.Block(h.firstQuery, h.column, h.queries, h.width)
}

func (h *head) ofKeys(m kernels.Matrix) kernels.Matrix {
	return m.Block(h.firstKey, h.column, h.keys, h.width)
}

func (h *head) scale() float32 { return float32(1 / math.Sqrt(float64(h.width))) }

// visible returns the number of keys that query i sees.
func (h *head) visible(i int) int {
	if h.causal {
		return min(i+1, h.keys)
	}
	return h.keys
}

// normalise turns the products of query i with the keys into attention weights.
func (h *head) normalise(products []float32, i int) {
	seen := products[:h.visible(i)]
	kernels.Scale(seen, seen, h.scale())
	kernels.Softmax(seen)
	clear(products[len(seen):])
}

// weigh sets p = softmax(q·kᵀ/√width).
func (h *head) weigh(p, q, k kernels.Matrix) {
	h.Gemm(p, h.ofQueries(q), h.ofKeys(k).T(), kernels.Epilogue{})
	for i := range h.queries {
		h.normalise(p.Row(i), i)
	}
}

func (d *Device) eachHead(q, k tensor.Tensor, layout tensor.Layout, work func(*head)) {
	if layout.Heads < 1 || q.Cols()%layout.Heads != 0 || k.Cols() != q.Cols() || layout.Spans.Cols() != 4 {
		panic(fmt.Sprintf("cpu: Attention: %d heads over queries %v and keys %v, with spans %v", layout.Heads, q, k, layout.Spans))
	}
	spans, stride := elements[int32](layout.Spans)
	d.pool.For(layout.Spans.Rows(), func(worker, i int) {
		s := spans[i*stride:]
		h := head{
			Workspace:  d.pool.Workspace(worker),
			firstQuery: int(s[0]), queries: int(s[1] - s[0]),
			firstKey: int(s[2]), keys: int(s[3] - s[2]),
			width: q.Cols() / layout.Heads, causal: layout.Causal,
		}
		for ; h.column < q.Cols(); h.column += h.width {
			work(&h)
		}
	})
}

// Attention implements [tensor.LayerOps].
func (d *Device) Attention(y, q, k, v tensor.Tensor, layout tensor.Layout) {
	const op = "Attention"
	queries, keys := matrix(q), matrix(k)
	out, values := like(op, y, queries), like(op, v, keys)
	if layout.KeyRows.Exists() {
		rows := row[int32](op, layout.KeyRows, layout.KeyRows.Len())
		d.eachHead(q, k, layout, func(h *head) { h.attendScattered(out, queries, keys, values, rows[h.firstKey:][:h.keys]) })
		return
	}
	d.eachHead(q, k, layout, func(h *head) {
		p := kernels.Dense(h.Floats(h.queries*h.keys), h.queries, h.keys)
		h.weigh(p, queries, keys)
		h.Gemm(h.ofQueries(out), p, h.ofKeys(values), kernels.Epilogue{})
	})
}

// attendScattered is attention to keys that lie in the given rows.
func (h *head) attendScattered(y, q, k, v kernels.Matrix, rows []int32) {
	part := func(m kernels.Matrix, i int) []float32 { return m.Row(i)[h.column:][:h.width] }
	p := h.Floats(len(rows))
	for i := range h.queries {
		query, out := part(q, h.firstQuery+i), part(y, h.firstQuery+i)
		for j, r := range rows {
			p[j] = kernels.Dot(query, part(k, int(r)))
		}
		h.normalise(p, i)
		clear(out)
		for j, r := range rows {
			kernels.Axpy(out, p[j], part(v, int(r)))
		}
	}
}

// AttentionGrad implements [tensor.LayerOps].
func (d *Device) AttentionGrad(dq, dk, dv tensor.Grad, dy, q, k, v tensor.Tensor, layout tensor.Layout) {
	const op = "AttentionGrad"
	if layout.KeyRows.Exists() {
		panic("cpu: AttentionGrad: a layout with KeyRows has no gradient")
	}
	queries, keys := matrix(q), matrix(k)
	grad, values := like(op, dy, queries), like(op, v, keys)
	d.eachHead(q, k, layout, func(h *head) {
		scratch := kernels.Dense(h.Floats(2*h.queries*h.keys), 2*h.queries, h.keys)
		p, dp := scratch.Block(0, 0, h.queries, h.keys), scratch.Block(h.queries, 0, h.queries, h.keys)
		h.weigh(p, queries, keys)
		h.Gemm(dp, h.ofQueries(grad), h.ofKeys(values).T(), kernels.Epilogue{})
		scale := h.scale()
		for i := range h.queries { // back through the softmax
			weights, ds := p.Row(i), dp.Row(i)
			mean := kernels.Dot(weights, ds)
			for j, w := range weights {
				ds[j] = (ds[j] - mean) * w * scale
			}
		}
		if dq.Exists() {
			h.Gemm(h.ofQueries(like(op, dq.Tensor, queries)), dp, h.ofKeys(keys), into(dq))
		}
		if dk.Exists() {
			h.Gemm(h.ofKeys(like(op, dk.Tensor, keys)), dp.T(), h.ofQueries(queries), into(dk))
		}
		if dv.Exists() {
			h.Gemm(h.ofKeys(like(op, dv.Tensor, keys)), p.T(), h.ofQueries(grad), into(dv))
		}
	})
}
