package cpu

import (
	"fmt"
	"math"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// A block is one head of one span: the unit of work in attention.
type block struct {
	*kernels.Workspace
	firstQuery, queries int
	firstKey, keys      int
	column, width       int
}

func (b *block) ofQueries(m kernels.Matrix) kernels.Matrix { return b.cut(m, b.firstQuery, b.queries) }
func (b *block) ofKeys(m kernels.Matrix) kernels.Matrix    { return b.cut(m, b.firstKey, b.keys) }

func (b *block) cut(m kernels.Matrix, first, rows int) kernels.Matrix {
	if m.Data == nil { // a gradient that nobody wants
		return m
	}
	return m.Block(first, b.column, rows, b.width)
}

// head cuts the block's part out of the operands of the whole batch.
func (b *block) head(all *kernels.Head) kernels.Head {
	return kernels.Head{Q: b.ofQueries(all.Q), K: b.ofKeys(all.K), V: b.ofKeys(all.V), Causal: all.Causal}
}

func operands(q, k, v tensor.Tensor, layout tensor.Layout) *kernels.Head {
	if layout.Heads < 1 || q.Cols()%layout.Heads != 0 || k.Cols() != q.Cols() || layout.Spans.Cols() != 4 {
		panic(fmt.Sprintf("cpu: Attention: %d heads over queries %v and keys %v, with spans %v", layout.Heads, q, k, layout.Spans))
	}
	return &kernels.Head{Q: matrix(q), K: matrix(k), V: like("Attention", v, matrix(k)), Causal: layout.Causal}
}

func (d *Device) eachBlock(width int, layout tensor.Layout, work func(*block)) {
	spans, stride := elements[int32](layout.Spans)
	d.pool.For(layout.Spans.Rows(), func(worker, i int) {
		s := spans[i*stride:]
		b := block{
			Workspace:  d.pool.Workspace(worker),
			firstQuery: int(s[0]), queries: int(s[1] - s[0]),
			firstKey: int(s[2]), keys: int(s[3] - s[2]),
			width: width / layout.Heads,
		}
		for ; b.column < width; b.column += b.width {
			work(&b)
		}
	})
}

// Attention implements [tensor.LayerOps].
func (d *Device) Attention(y, q, k, v tensor.Tensor, layout tensor.Layout) {
	all := operands(q, k, v, layout)
	out, rows := like("Attention", y, all.Q), row[int32]("Attention", layout.KeyRows, layout.KeyRows.Len())
	d.eachBlock(out.Cols, layout, func(b *block) {
		if rows != nil {
			b.attendScattered(out, all, rows[b.firstKey:][:b.keys])
			return
		}
		h := b.head(all)
		b.Attend(b.ofQueries(out), &h)
	})
}

// attendScattered is attention to keys that lie in the given rows.
func (b *block) attendScattered(y kernels.Matrix, all *kernels.Head, rows []int32) {
	part := func(m *kernels.Matrix, i int) []float32 { return m.Data[i*m.Stride+b.column:][:b.width] }
	scale := float32(1 / math.Sqrt(float64(b.width)))
	for i := range b.queries {
		seen := rows
		if all.Causal {
			seen = rows[:min(i+1, len(rows))]
		}
		p, query, out := b.Floats(len(seen)), part(&all.Q, b.firstQuery+i), part(&y, b.firstQuery+i)
		for j, r := range seen {
			p[j] = scale * kernels.Dot(query, part(&all.K, int(r)))
		}
		kernels.Softmax(p)
		clear(out)
		for j, r := range seen {
			kernels.Axpy(out, p[j], part(&all.V, int(r)))
		}
	}
}

// AttentionGrad implements [tensor.LayerOps].
func (d *Device) AttentionGrad(dq, dk, dv tensor.Grad, dy, q, k, v tensor.Tensor, layout tensor.Layout) {
	const op = "AttentionGrad"
	if layout.KeyRows.Exists() {
		panic("cpu: AttentionGrad: a layout with KeyRows has no gradient")
	}
	wanted := func(g tensor.Grad, shape kernels.Matrix) kernels.Matrix {
		if !g.Exists() {
			return kernels.Matrix{}
		}
		return like(op, g.Tensor, shape)
	}
	all := operands(q, k, v, layout)
	grad, toQ, toK, toV := like(op, dy, all.Q), wanted(dq, all.Q), wanted(dk, all.K), wanted(dv, all.V)
	d.eachBlock(grad.Cols, layout, func(b *block) {
		h := b.head(all)
		b.AttendGrad(
			kernels.Target{Matrix: b.ofQueries(toQ), Accumulate: !dq.Fresh},
			kernels.Target{Matrix: b.ofKeys(toK), Accumulate: !dk.Fresh},
			kernels.Target{Matrix: b.ofKeys(toV), Accumulate: !dv.Fresh},
			b.ofQueries(grad), &h)
	})
}
