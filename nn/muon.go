package nn

import (
	"context"
	"math"
	"sync/atomic"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/tensor"
)

// These were chosen on Multi30k's dev set, where they did better in less time than the usual 0.95, 5 and 0.2.
const (
	muonMomentum      = 0.9
	newtonSchulzSteps = 3
	muonSize          = 0.3 // the root mean square of an update at a rate of 1, if all its singular values are 1
)

// A muonUpdate is one step of Muon (Jordan et al., 2024) for one matrix.
type muonUpdate struct {
	weight, grad, mean, square tensor.Tensor // as rows
	rows                       int
	step                       tensor.AdamStep // only its gradient scale and weight decay apply
	rate                       float64
}

// applyMuon makes the updates. The matrices are small, so each goes whole to one of the device's lanes.
func (o *Optimiser) applyMuon(updates []muonUpdate) {
	if len(updates) == 0 {
		return
	}
	lanes := o.device.Lanes()
	for _, lane := range lanes[len(o.scratch):] {
		o.scratch = append(o.scratch, tensor.NewArena(lane))
	}
	var next atomic.Int64
	_ = parallel.Together(context.Background(), len(lanes), func(_ context.Context, lane int) error { // the work returns no error
		for at := next.Add(1) - 1; at < int64(len(updates)); at = next.Add(1) - 1 {
			updates[at].apply(lanes[lane], o.scratch[lane], o.Precision)
		}
		return nil
	})
}

// apply moves the matrix against its Nesterov momentum, orthogonalised. The update is about as large as Adam's
// usually is, so the two share a learning rate and a weight decay (Liu et al., 2025).
func (u muonUpdate) apply(d tensor.Device, scratch *tensor.Arena, precision tensor.DType) {
	defer scratch.Reset()
	x := scratch.New(tensor.F32, 1, u.weight.Len())
	d.ScaleGrad(tensor.Grad{Tensor: x, Fresh: true}, u.grad, float32((1-muonMomentum)*u.step.GradScale))
	// At a rate of zero, Adam only updates the momentum, decays the weights and clears the gradient.
	d.Adam(u.weight, u.grad, u.mean, u.square, tensor.AdamStep{GradScale: u.step.GradScale, Beta1: muonMomentum, Beta2: u.step.Beta2, Decay: u.step.Decay, Epsilon: 1})
	d.ScaleGrad(tensor.Grad{Tensor: x}, u.mean, muonMomentum)

	rows, cols := u.rows, x.Len()/u.rows
	direction := orthogonalised(d, scratch, x.Reshape(rows, cols), precision)
	size := muonSize * math.Sqrt(float64(max(rows, cols)))
	d.ScaleGrad(tensor.Grad{Tensor: u.weight}, direction.Reshape(1, x.Len()), float32(-u.rate*size))
}

// orthogonalised returns a matrix that has the singular vectors of m, and singular values that are far nearer to 1, by a
// Newton-Schulz iteration. It overwrites m.
func orthogonalised(d tensor.Device, scratch *tensor.Arena, m tensor.Tensor, precision tensor.DType) tensor.Tensor {
	const a, b, c = 3.4445, -4.7750, 2.0315 // each iteration takes a singular value s to a·s + b·s³ + c·s⁵
	var none tensor.Tensor
	set := func(t tensor.Tensor) tensor.Grad { return tensor.Grad{Tensor: t, Fresh: true} }
	side, isWide := min(m.Rows(), m.Cols()), m.Rows() <= m.Cols()
	x, gram, factor := scratch.New(tensor.F32, m.Rows(), m.Cols()), scratch.New(tensor.F32, side, side), scratch.New(tensor.F32, side, side)

	d.ScaleGrad(set(x), m, float32(1/(math.Sqrt(d.SumSquares([]tensor.Tensor{m.Reshape(1, m.Len())}))+1e-20)))
	for range newtonSchulzSteps {
		if isWide {
			d.Linear(gram, x, x, none, tensor.Identity, precision) // x·xᵀ
		} else {
			d.LinearGrad(tensor.Grad{}, set(gram), tensor.Grad{}, x, none, x, gram, tensor.Identity, precision) // xᵀ·x
		}
		d.Linear(factor, gram, gram, none, tensor.Identity, precision)
		d.ScaleGrad(tensor.Grad{Tensor: factor}, gram, b/c)
		if isWide {
			d.LinearGrad(set(m), tensor.Grad{}, tensor.Grad{}, factor, none, m, x, tensor.Identity, precision) // factor·x
		} else {
			d.Linear(m, x, factor, none, tensor.Identity, precision) // x·factor, since factor is symmetric
		}
		d.ScaleGrad(tensor.Grad{Tensor: m}, x, a/c)
		d.ScaleGrad(set(x), m, c)
	}
	return x
}
