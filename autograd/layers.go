package autograd

import (
	"slices"

	"github.com/kindred-mt/kindred/tensor"
)

// Gather returns the rows of table at the indices ids.
func (t *Tape) Gather(table *Var, ids tensor.Tensor) *Var {
	y := t.newVar(tensor.F32, ids.Len(), table.Value.Cols())
	t.device.Gather(y.Value, table.Value, ids)
	return t.record(y, func(dy tensor.Tensor) { t.device.GatherGrad(t.gradOf(table), dy, ids) }, table)
}

// Columns returns the part of x from column lo up to hi.
func (t *Tape) Columns(x *Var, lo, hi int) *Var {
	y := t.newVar(x.Value.DType(), x.Value.Rows(), hi-lo)
	t.device.Copy(y.Value, x.Value.Columns(lo, hi))
	return t.record(y, func(dy tensor.Tensor) {
		g := t.gradOf(x)
		if g.Fresh {
			t.device.Clear(g.Tensor)
		}
		t.device.ScaleGrad(tensor.Grad{Tensor: g.Tensor.Columns(lo, hi)}, dy, 1)
	}, x)
}

// Concat returns its operands side by side, in F32. There is at least one, and all have the same number of rows.
func (t *Tape) Concat(parts ...*Var) *Var {
	cols := 0
	for _, part := range parts {
		part.Value.MustBe("Concat", parts[0].Value.Rows(), part.Value.Cols())
		cols += part.Value.Cols()
	}
	return t.join(t.newVar(tensor.F32, parts[0].Value.Rows(), cols), parts, tensor.Tensor.Cols, tensor.Tensor.Columns)
}

// Stack returns its operands one below another, in F32. There is at least one, and all have the same number of columns.
func (t *Tape) Stack(parts ...*Var) *Var {
	rows := 0
	for _, part := range parts {
		part.Value.MustBe("Stack", part.Value.Rows(), parts[0].Value.Cols())
		rows += part.Value.Rows()
	}
	return t.join(t.newVar(tensor.F32, rows, parts[0].Value.Cols()), parts, tensor.Tensor.Rows, tensor.Tensor.Slice)
}

// join fills y with the parts along one axis. size measures a tensor along that axis, and view cuts one there.
func (t *Tape) join(y *Var, parts []*Var, size func(tensor.Tensor) int, view func(x tensor.Tensor, lo, hi int) tensor.Tensor) *Var {
	parts = slices.Clone(parts)
	edges := []int{0}
	for i, part := range parts {
		edges = append(edges, edges[i]+size(part.Value))
		t.device.Copy(view(y.Value, edges[i], edges[i+1]), part.Value)
	}
	return t.record(y, func(dy tensor.Tensor) {
		for i, part := range parts {
			t.device.ScaleGrad(t.gradOf(part), view(dy, edges[i], edges[i+1]), 1)
		}
	}, parts...)
}

// AddPositions returns scale·x plus the sinusoidal encoding of each row's position, if positions are given.
func (t *Tape) AddPositions(x *Var, encoding tensor.Sinusoids, scale float32) *Var {
	y := t.newLike(x, tensor.F32)
	t.device.AddPositions(y.Value, x.Value, encoding, scale)
	return t.record(y, func(dy tensor.Tensor) { t.device.ScaleGrad(t.gradOf(x), dy, scale) }, x)
}

// Linear returns act(x·wᵀ + bias), where w is [out, in] and bias is a row or nil.
func (t *Tape) Linear(x, w, bias *Var, act tensor.Activation) *Var {
	x.Value.MustBe("Linear", x.Value.Rows(), w.Value.Cols())
	y, precision := t.newVar(t.OperandType(), x.Value.Rows(), w.Value.Rows()), t.precision
	kept := y // the backward pass computes the activation's derivative from this
	if act.Smooth() && t.records(x, w, bias) {
		kept = t.newLike(y, t.OperandType())
		t.device.Linear(kept.Value, x.Value, w.Value, bias.value(), tensor.Identity, precision)
		y.recompute = func(value tensor.Tensor) { t.device.Activate(value, kept.Value, tensor.Tensor{}, act) }
		y.recompute(y.Value)
	} else {
		t.device.Linear(y.Value, x.Value, w.Value, bias.value(), act, precision)
	}
	t.record(y, func(dy tensor.Tensor) {
		input := x.Value
		if x.recompute != nil {
			input = t.Scratch(input.DType(), input.Rows(), input.Cols())
			defer t.arena.Free(input)
			x.recompute(input)
		}
		dw := t.gradOf(w) // the device writes dw before dx, so if w is x, dw must be the gradient that is marked Fresh
		t.device.LinearGrad(t.gradOf(x), dw, t.gradOf(bias), dy, kept.Value, input, w.Value, act, precision)
	}, x, w, bias)
	if act != tensor.Identity {
		y.saving(kept)
	}
	if x.recompute == nil {
		y.saving(x)
	}
	return y.saving(w)
}
