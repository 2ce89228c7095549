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
	out := like("LinearGrad", y, grad)
	d.affineGrad(dx, dw, dBias, grad, matrix(x), matrix(w), func(i int) {
		if act == tensor.ReLU {
			kernels.ReLUGrad(grad.Row(i), out.Row(i))
		}
	})
}

// affineGrad delivers the gradients of y = x·wᵀ + bias. It first has finish
// complete each row of dy, and adds the row to the bias's while it is in cache.
func (d *Device) affineGrad(dx, dw, dBias tensor.Grad, dy, x, w kernels.Matrix, finish func(i int)) {
	if dBias.Exists() {
		total := d.sumRows(dy, dy.Cols, func(sum []float32, i int) {
			finish(i)
			kernels.Add(sum, sum, dy.Row(i))
		})
		deliver(row[float32]("LinearGrad", dBias.Tensor, dy.Cols), total, dBias.Fresh)
	} else {
		d.eachRow(dy, finish)
	}
	if dw.Exists() {
		d.pool.Gemm(matrix(dw.Tensor), dy.T(), x, into(dw))
	}
	if dx.Exists() {
		d.pool.Gemm(matrix(dx.Tensor), dy, w, into(dx))
	}
}
