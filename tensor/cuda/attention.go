//go:build cuda

package cuda

import (
	"fmt"

	"github.com/kindred-mt/kindred/kernels/cuda"
	"github.com/kindred-mt/kindred/tensor"
)

// tileRows is the number of queries or keys that a warp takes at a time.
const tileRows = 16

// warpsPerHead returns enough warps for the tiles of a span of the mean length. Only the GPU knows the spans' lengths, and
// a longer span's warps loop.
func warpsPerHead(layout tensor.Layout, rows int) int {
	return max(1, ceilDiv(rows, tileRows*max(1, layout.Spans.Rows())))
}

// attend checks the operands of an attention, and launches a kernel whose parameters are its own and then those operands.
func (d *Device) attend(kernel string, warps int, q, k, v tensor.Tensor, layout tensor.Layout, own ...cuda.Argument) {
	if layout.Heads < 1 || q.Cols()%layout.Heads != 0 {
		panic(fmt.Sprintf("cuda: %s: %d heads in a width of %d", kernel, layout.Heads, q.Cols()))
	}
	shaped(kernel, k.Rows(), q.Cols(), k, v)
	if b := layout.Bias; b.Exists() && (b.Rows()%2 == 0 || b.Cols() != layout.Heads || b.DType() != tensor.F32) {
		panic(fmt.Sprintf("cuda: %s: a position bias of %v for %d heads", kernel, b, layout.Heads))
	}
	spans := d.indices(kernel, layout.Spans, layout.Spans.Rows(), 4)
	d.launch(kernel, warpPerRow(spans.Rows*layout.Heads*warps), append(own, d.in(q), d.in(k), d.in(v), spans,
		d.indices(kernel, layout.KeyRows, 1, layout.KeyRows.Len()), d.in(layout.Bias),
		cuda.Int(layout.Heads), cuda.Int(warps), cuda.Bool(layout.Causal), cuda.Bool(layout.Unscaled))...)
}

// Attention implements [tensor.LayerOps].
func (d *Device) Attention(y, q, k, v tensor.Tensor, layout tensor.Layout) {
	defer d.begin().end()
	alike("Attention", q, y)
	d.attend("attention", warpsPerHead(layout, q.Rows()), q, k, v, layout, d.out(y))
}

// AttentionGrad implements [tensor.LayerOps].
func (d *Device) AttentionGrad(dq, dk, dv, dBias tensor.Grad, dy, q, k, v tensor.Tensor, layout tensor.Layout) {
	const op = "AttentionGrad"
	defer d.begin().end()
	if layout.KeyRows.Exists() {
		panic("cuda: AttentionGrad: a layout with KeyRows has no gradient")
	}
	alike(op, q, dy, dq.Tensor)
	alike(op, k, dk.Tensor, dv.Tensor)
	notes := d.out(d.temporary(tensor.F32, q.Rows(), 2*layout.Heads))
	d.attend("attentionQueryGrad", warpsPerHead(layout, q.Rows()), q, k, v, layout, d.to(dq), notes, d.in(dy))
	if dk.Exists() || dv.Exists() {
		d.attend("attentionKeyGrad", warpsPerHead(layout, k.Rows()), q, k, v, layout, d.to(dk), d.to(dv), notes, d.in(dy))
	}
	if dBias.Exists() {
		alike(op, layout.Bias, dBias.Tensor)
		partials, total := d.temporary(tensor.F32, layout.Spans.Rows(), dBias.Len()), d.scratch.New(tensor.F32, dBias.Rows(), dBias.Cols())
		d.scale(d.out(partials), absent, 0)
		d.attend("attentionBiasGrad", 1, q, k, v, layout, d.out(partials), notes, d.in(dy))
		d.sumColumns("biasGrad", partials, 1, d.out(total.Reshape(1, total.Len())), d.in(partials), absent, cuda.Int(tensor.Identity))
		d.scale(d.to(dBias), d.in(total), 1)
	}
}
