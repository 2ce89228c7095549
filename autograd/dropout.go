package autograd

import (
	"fmt"

	"github.com/kindred-mt/kindred/tensor"
)

// Dropout returns x with each element dropped at the given rate and the rest
// scaled up to match. Outside training it returns x.
func (t *Tape) Dropout(x *Var, rate float32) *Var {
	if !t.training || rate == 0 {
		return x
	}
	return t.Residual(nil, x, rate)
}

// Residual returns base + Dropout(branch). At rate 0 it is a plain sum.
func (t *Tape) Residual(base, branch *Var, rate float32) *Var {
	if !(rate >= 0 && rate < 1) {
		panic(fmt.Sprintf("autograd: a dropout rate of %v", rate))
	}
	var mask tensor.Mask
	if t.training {
		mask = tensor.Mask{Key: uint32(t.keys.Uint64()), Rate: rate}
	}
	y := t.newLike(branch)
	t.device.Dropout(y.Value, base.value(), branch.Value, mask)
	return t.record(y, func(dy tensor.Tensor) {
		if g := t.gradOf(branch); g.Fresh {
			t.device.Dropout(g.Tensor, tensor.Tensor{}, dy, mask)
		} else if g.Exists() {
			t.device.Dropout(g.Tensor, g.Tensor, dy, mask)
		}
		if base.wants() && !base.grad.Exists() {
			base.grad, y.grad = dy, tensor.Tensor{} // one buffer carries the gradient down a whole stack
		} else {
			t.device.ScaleGrad(t.gradOf(base), dy, 1)
		}
	}, base, branch)
}
