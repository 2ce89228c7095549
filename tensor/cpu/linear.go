package cpu

import (
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// Linear implements [tensor.LayerOps].
func (d *Device) Linear(y, x, w, bias tensor.Tensor, act tensor.Activation, precision tensor.DType) {
	e := kernels.Epilogue{Bias: row[float32]("Linear", bias, y.Cols()), Activation: activations[act]}
	if rows := d.cachedRows(w, x, precision); rows != nil {
		d.pool.ApplyRows(matrix(y), matrix(x), rows, e)
	} else if packed := d.cachedPacking(w, precision); packed != nil {
		d.pool.Apply(matrix(y), matrix(x), packed, e)
	} else if w.DType() != tensor.F32 {
		d.pool.Apply(matrix(y), matrix(x), d.packed(w, precision), e)
	} else {
		d.pool.Gemm(matrix(y), matrix(x), matrix(w).T(), precisionOf(precision), e)
	}
}

// LinearGrad implements [tensor.LayerOps].
func (d *Device) LinearGrad(dx, dw, dBias tensor.Grad, dy, y, x, w tensor.Tensor, act tensor.Activation, precision tensor.DType) {
	grad := matrix(dy)
	if act != tensor.Identity {
		out := like("LinearGrad", y, &grad)
		d.eachRow(&grad, func(scratch *kernels.Workspace, i int) {
			g := scratch.Read(&grad, i)
			kernels.ActivateGrad(g, scratch.Read(&out, i), activations[act])
			grad.Set(i, g)
		})
	}
	d.weightGrad(dw, dBias, grad, matrix(x), precisionOf(precision))
	if dx.Exists() {
		d.pool.Gemm(matrix(dx.Tensor), grad, d.backwardWeights(w, precision), precisionOf(precision), into(dx))
	}
}

// weightGrad computes the gradients of w and the bias in y = x·wᵀ + bias.
func (d *Device) weightGrad(dw, dBias tensor.Grad, dy, x kernels.Matrix, precision kernels.Precision) {
	if !dw.Exists() && !dBias.Exists() {
		return
	}
	e, out := into(dw), kernels.Matrix{Rows: dy.Cols}
	if e.RowSums = row[float32]("LinearGrad", dBias.Tensor, dy.Cols); dBias.Fresh {
		clear(e.RowSums)
	}
	if dw.Exists() {
		out = matrix(dw.Tensor)
	} else {
		x.Cols = 0
	}
	d.pool.Gemm(out, dy.T(), x, precision, e)
}
