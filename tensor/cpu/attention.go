package cpu

import (
	"fmt"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// A span is one sentence's rows of the queries and of the keys. Each span is one task of attention.
type span struct{ index, firstQuery, queries, firstKey, keys int }

func (s span) ofQueries(m *kernels.Matrix) kernels.Matrix { return rowsOf(m, s.firstQuery, s.queries) }
func (s span) ofKeys(m *kernels.Matrix) kernels.Matrix    { return rowsOf(m, s.firstKey, s.keys) }

func rowsOf(m *kernels.Matrix, first, rows int) kernels.Matrix {
	if m.Rows == 0 { // m is a gradient that is not needed
		return *m
	}
	return m.Block(first, 0, rows, m.Cols)
}

// of returns the part of the whole batch's operands that belongs to the span.
func (s span) of(all *kernels.Attention) kernels.Attention {
	a := *all
	a.Q, a.K, a.V = s.ofQueries(&all.Q), s.ofKeys(&all.K), s.ofKeys(&all.V)
	return a
}

func operands(q, k, v tensor.Tensor, layout tensor.Layout) *kernels.Attention {
	if layout.Spans.Cols() != 4 {
		panic(fmt.Sprintf("cpu: Attention: spans of %v", layout.Spans))
	}
	keys := matrix(k)
	a := &kernels.Attention{Q: matrix(q), K: keys, V: like("Attention", v, &keys), Heads: layout.Heads, Causal: layout.Causal, Unscaled: layout.Unscaled}
	if layout.Bias.Exists() {
		a.Bias = matrix(layout.Bias)
	}
	return a
}

func (d *Device) eachSpan(layout tensor.Layout, work func(*kernels.Workspace, span)) {
	d.pool.For(layout.Spans.Rows(), func(worker, i int) { work(d.pool.Workspace(worker), spanAt(layout, i)) })
}

func spanAt(layout tensor.Layout, i int) span {
	spans, stride := elements[int32](layout.Spans)
	s := spans[i*stride:]
	return span{i, int(s[0]), int(s[1] - s[0]), int(s[2]), int(s[3] - s[2])}
}

// Attention implements [tensor.LayerOps].
func (d *Device) Attention(y, q, k, v tensor.Tensor, layout tensor.Layout) {
	all := operands(q, k, v, layout)
	out, rows := like("Attention", y, &all.Q), row[int32]("Attention", layout.KeyRows, layout.KeyRows.Len())
	d.eachSpan(layout, func(w *kernels.Workspace, s span) {
		if rows == nil {
			a := s.of(all)
			w.Attend(s.ofQueries(&out), &a)
			return
		}
		a := *all
		a.Q = s.ofQueries(&all.Q)
		var next []int32
		if s.index+1 < layout.Spans.Rows() {
			following := spanAt(layout, s.index+1)
			next = rows[following.firstKey:][:following.keys]
		}
		w.Lookup(s.ofQueries(&out), &a, rows[s.firstKey:][:s.keys], next)
	})
}

// AttentionGrad implements [tensor.LayerOps].
func (d *Device) AttentionGrad(dq, dk, dv, dBias tensor.Grad, dy, q, k, v tensor.Tensor, layout tensor.Layout) {
	const op = "AttentionGrad"
	if layout.KeyRows.Exists() {
		panic("cpu: AttentionGrad: a layout with KeyRows has no gradient")
	}
	all := operands(q, k, v, layout)
	grad, toQ, toK, toV := like(op, dy, &all.Q), target(op, dq, &all.Q), target(op, dk, &all.K), target(op, dv, &all.V)
	// Each span sums its own gradient of the bias, and those are added in order, so that the result does not depend on the threads.
	toBias, size := target(op, dBias, &all.Bias), dBias.Len()
	partials := kernels.Dense(kernels.Grow(&d.partials, max(1, layout.Spans.Rows())*size), layout.Spans.Rows(), size)
	clear(partials.Row(0))
	d.eachSpan(layout, func(w *kernels.Workspace, s span) {
		a := s.of(all)
		var partial []float32
		if size > 0 {
			partial = partials.Row(s.index)
			clear(partial)
		}
		w.AttendGrad(
			kernels.Target{Matrix: s.ofQueries(&toQ.Matrix), Accumulate: toQ.Accumulate},
			kernels.Target{Matrix: s.ofKeys(&toK.Matrix), Accumulate: toK.Accumulate},
			kernels.Target{Matrix: s.ofKeys(&toV.Matrix), Accumulate: toV.Accumulate},
			partial, s.ofQueries(&grad), &a)
	})
	if size > 0 {
		total := kernels.Dense(d.addUp(partials), toBias.Rows, toBias.Cols)
		d.eachRow(&total, func(w *kernels.Workspace, i int) { give(w, toBias, i, total.Row(i)) })
	}
}
