package cpu

import (
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// Linear implements [tensor.LayerOps].
func (d *Device) Linear(y, x, w, bias tensor.Tensor, act tensor.Activation) {
	d.pool.Gemm(matrix(y), matrix(x), weights(w), kernels.Epilogue{Bias: row[float32]("Linear", bias, y.Cols()), ReLU: act == tensor.ReLU})
}

// LinearGrad implements [tensor.LayerOps].
func (d *Device) LinearGrad(dx, dw, dBias tensor.Grad, dy, y, x, w tensor.Tensor, act tensor.Activation) {
	grad := matrix(dy)
	if act == tensor.ReLU {
		out := like("LinearGrad", y, grad)
		d.eachRow(grad, func(i int) { kernels.ReLUGrad(grad.Row(i), out.Row(i)) })
	}
	d.affineGrad(dx, dw, dBias, grad, matrix(x), matrix(w))
}

// affineGrad delivers the gradients of y = x·wᵀ + bias.
func (d *Device) affineGrad(dx, dw, dBias tensor.Grad, dy, x, w kernels.Matrix) {
	if dBias.Exists() {
		total := d.sumRows(dy, dy.Cols, func(sum []float32, i int) { kernels.Add(sum, sum, dy.Row(i)) })
		deliver(row[float32]("LinearGrad", dBias.Tensor, dy.Cols), total, dBias.Fresh)
	}
	if dw.Exists() {
		d.pool.Gemm(matrix(dw.Tensor), dy.T(), x, into(dw))
	}
	if dx.Exists() {
		d.pool.Gemm(matrix(dx.Tensor), dy, w, into(dx))
	}
}
