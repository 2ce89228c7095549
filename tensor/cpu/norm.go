package cpu

import (
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// LayerNorm implements [tensor.LayerOps].
func (d *Device) LayerNorm(y, stats, x, gain, bias tensor.Tensor, epsilon float32) {
	const op = "LayerNorm"
	stats.MustBe(op, x.Rows(), 2)
	in, kept := matrix(x), matrix(stats)
	out, g, b := like(op, y, in), row[float32](op, gain, in.Cols), row[float32](op, bias, in.Cols)
	d.eachRow(in, func(i int) {
		s := kept.Row(i)
		s[0], s[1] = kernels.LayerNorm(out.Row(i), in.Row(i), g, b, epsilon)
	})
}

// LayerNormGrad implements [tensor.LayerOps].
func (d *Device) LayerNormGrad(dx, dGain, dBias tensor.Grad, dy, stats, x, gain tensor.Tensor) {
	const op = "LayerNormGrad"
	in, kept, n := matrix(x), matrix(stats), x.Cols()
	grad, g := like(op, dy, in), row[float32](op, gain, n)
	var out kernels.Matrix
	if dx.Exists() {
		out = like(op, dx.Tensor, in)
	}
	// The sums hold the gain's gradient, the bias's, and room for a dx that nobody wants.
	total := d.sumRows(in, 3*n, func(sum []float32, i int) {
		target, s := sum[2*n:], kept.Row(i)
		if dx.Exists() {
			target = out.Row(i)
		}
		if dx.Fresh {
			clear(target)
		}
		kernels.LayerNormGrad(target, sum[:n], sum[n:2*n], grad.Row(i), in.Row(i), g, s[0], s[1])
	})
	deliver(row[float32](op, dGain.Tensor, n), total[:n], dGain.Fresh)
	deliver(row[float32](op, dBias.Tensor, n), total[n:2*n], dBias.Fresh)
}
