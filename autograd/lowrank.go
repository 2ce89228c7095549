package autograd

import (
	"slices"

	"github.com/kindred-mt/kindred/tensor"
)

// LowRankLinear is [Tape.Linear] with the weights w + upᵀ·down, where down is [rank, in] and up is [rank, out] (LoRA; Hu et
// al., 2022). It never forms that sum, so a frozen w costs no gradient and no copy.
func (t *Tape) LowRankLinear(x, w, bias, down, up *Var, act tensor.Activation) *Var {
	d, precision, none := t.device, t.precision, tensor.Tensor{}
	narrow := t.Linear(x, down, nil, tensor.Identity)
	sum := t.newVar(t.OperandType(), x.Value.Rows(), w.Value.Rows())
	d.Linear(sum.Value, x.Value, w.Value, bias.value(), tensor.Identity, precision)
	// A device adds a product to its result only in a backward pass, so narrow·up is computed as the gradient of an input.
	d.LinearGrad(tensor.Grad{Tensor: sum.Value}, tensor.Grad{}, tensor.Grad{}, narrow.Value, none, sum.Value, up.Value, tensor.Identity, precision)
	y := sum
	if act.Smooth() {
		y = t.newLike(sum, t.OperandType())
	}
	if act != tensor.Identity {
		d.Activate(y.Value, sum.Value, none, act) // ReLU works in place, since its output has the sign that its derivative needs
	}
	t.record(y, func(dy tensor.Tensor) {
		if act != tensor.Identity {
			d.ActivateGrad(tensor.Grad{Tensor: dy, Fresh: true}, tensor.Grad{}, dy, sum.Value, none, act)
		}
		if g := t.gradOf(narrow); g.Exists() { // this op is the only one that reads narrow
			d.Linear(g.Tensor, dy, up.Value, none, tensor.Identity, precision)
		}
		d.LinearGrad(tensor.Grad{}, t.gradOf(up), tensor.Grad{}, narrow.Value, none, dy, up.Value, tensor.Identity, precision)
		d.LinearGrad(t.gradOf(x), t.gradOf(w), t.gradOf(bias), dy, none, x.Value, w.Value, tensor.Identity, precision)
	}, x, w, bias, narrow, up)
	if act != tensor.Identity {
		y.saving(sum)
	}
	return y.saving(x, w, narrow, up)
}

// A RowUpdate is a matrix whose row i is added to row At[i] of another. At is an I32 row.
type RowUpdate struct {
	Rows *Var
	At   tensor.Tensor
}

// GatherUpdated returns a matrix of the given number of rows: those of a frozen table at the indices ids and then zeros,
// with the updates added.
func (t *Tape) GatherUpdated(table, ids tensor.Tensor, rows int, updates ...RowUpdate) *Var {
	y := t.newVar(tensor.F32, rows, table.Cols())
	t.device.Gather(y.Value.Slice(0, ids.Len()), table, ids)
	t.device.Clear(y.Value.Slice(ids.Len(), rows))
	updates = slices.Clone(updates)
	var inputs []*Var
	for _, u := range updates {
		t.device.GatherGrad(tensor.Grad{Tensor: y.Value}, u.Rows.Value, u.At)
		inputs = append(inputs, u.Rows)
	}
	return t.record(y, func(dy tensor.Tensor) {
		for _, u := range updates {
			if u.Rows.wants() {
				own := t.Scratch(tensor.F32, u.At.Len(), dy.Cols())
				t.device.Gather(own, dy, u.At)
				t.device.ScaleGrad(t.gradOf(u.Rows), own, 1)
				t.arena.Free(own)
			}
		}
	}, inputs...)
}
