package autograd

import (
	"math/rand/v2"
	"slices"

	"github.com/kindred-mt/kindred/tensor"
)

// A Var is a tensor that takes part in a computation.
type Var struct {
	Value tensor.Tensor

	grad    tensor.Tensor
	wanted  bool // it needs a gradient, like PyTorch's requires_grad
	reached bool
	saved   bool // the backward pass reads Value, so Release must keep it

	recompute func(value tensor.Tensor) // if set, it rebuilds Value from saved values, so Value itself need not be saved
}

// Constant returns a Var that takes no gradient.
func Constant(value tensor.Tensor) *Var { return &Var{Value: value} }

// Parameter returns a trainable Var. Each backward pass adds to grad, and the caller clears it.
func Parameter(value, grad tensor.Tensor) *Var {
	grad.MustBe("Parameter", value.Rows(), value.Cols())
	return &Var{Value: value, grad: grad, wanted: true}
}

// Grad returns the gradient of a parameter.
func (v *Var) Grad() tensor.Tensor { return v.grad }

// Reached reports whether v has received a gradient since the last call of Reached. It lets an optimiser skip the
// layers that a batch did not pass through.
func (v *Var) Reached() bool {
	reached := v.reached
	v.reached = false
	return reached
}

// value and wants treat a nil Var as an absent operand.
func (v *Var) value() tensor.Tensor {
	if v == nil {
		return tensor.Tensor{}
	}
	return v.Value
}

func (v *Var) wants() bool { return v != nil && v.wanted }

// A Tape runs ops and records them for the backward pass. It is reused for one pass after another.
type Tape struct {
	device    tensor.Device
	arena     *tensor.Arena
	precision tensor.DType
	training  bool
	keys      rand.PCG // one dropout key for each op, in order
	firstRow  int      // where the operands begin within the whole batch; see StartAtRow
	steps     []step
	made      []*Var // the results of this pass's ops, in order; nil once released
}

// A step is the backward pass of one op: it turns the gradient of the output into gradients of the inputs.
type step struct {
	output   *Var
	inputs   []*Var
	backward func(dy tensor.Tensor)
}

// NewTape returns a tape that is ready for inference in F32.
func NewTape(d tensor.Device) *Tape {
	return &Tape{device: d, arena: tensor.NewArena(d), precision: tensor.F32}
}

// SetPrecision sets the precision of later matrix multiplications. I8 is only for inference.
func (t *Tape) SetPrecision(precision tensor.DType) { t.precision = precision }

// Precision returns the precision of matrix multiplications.
func (t *Tape) Precision() tensor.DType { return t.precision }

// Device returns the device that the tape runs on.
func (t *Tape) Device() tensor.Device { return t.device }

// Infer begins an inference pass, which records nothing and applies no dropout.
func (t *Tape) Infer() {
	t.arena.Reset()
	clear(t.steps)
	clear(t.made)
	t.training, t.steps, t.made = false, t.steps[:0], t.made[:0]
}

// Train begins a pass that can be differentiated. Its dropout is a function of
// the seed, the number of the pass, and the order of the ops.
func (t *Tape) Train(seed, pass uint64) {
	t.Infer()
	t.training, t.firstRow = true, 0
	t.keys.Seed(seed, pass)
}

// StartAtRow says that the next ops work on a part of a larger batch, beginning at the given row. They then draw the
// same dropout masks as they would for those rows of the whole batch.
func (t *Tape) StartAtRow(row int) { t.firstRow = row }

// Key returns a random number, which in training depends on the seed, the pass and the order of the ops. In inference it is 0.
func (t *Tape) Key() uint64 {
	if !t.training {
		return 0
	}
	return t.keys.Uint64()
}

// Scratch returns an uninitialised tensor that is valid for this pass.
func (t *Tape) Scratch(dtype tensor.DType, rows, cols int) tensor.Tensor {
	return t.arena.New(dtype, rows, cols)
}

// Input copies values to the device for this pass, as a matrix with cols columns.
func Input[E tensor.Element](t *Tape, values []E, cols int) tensor.Tensor {
	input := t.Scratch(tensor.DTypeOf[E](), len(values)/cols, cols)
	tensor.Upload(input, values)
	return input
}

// Indices copies a row of ids or positions to the device for this pass.
func (t *Tape) Indices(values []int32) tensor.Tensor {
	return Input(t, values, 1).Reshape(1, len(values))
}

// OperandType returns the type in which to store a value that is only read by matrix multiplications: BF16 if that is
// the precision, and otherwise F32.
func (t *Tape) OperandType() tensor.DType {
	if t.precision == tensor.BF16 {
		return tensor.BF16
	}
	return tensor.F32
}

func (t *Tape) newVar(dtype tensor.DType, rows, cols int) *Var {
	v := Constant(t.Scratch(dtype, rows, cols))
	t.made = append(t.made, v)
	return v
}

func (t *Tape) newLike(x *Var, dtype tensor.DType) *Var {
	return t.newVar(dtype, x.Value.Rows(), x.Value.Cols())
}

// A Mark is a point in a pass, from which [Tape.Release] can free values.
type Mark int

// Mark returns the point that the pass has reached.
func (t *Tape) Mark() Mark { return Mark(len(t.made)) }

// Release frees the values that ops have made since a mark, except those in keep and those that the backward pass reads.
// The next ops reuse their memory while it is still in the CPU's cache.
func (t *Tape) Release(since Mark, keep ...*Var) {
	for i := int(since); i < len(t.made); i++ {
		if v := t.made[i]; v != nil && !v.saved && !slices.Contains(keep, v) {
			t.arena.Free(v.Value)
			t.made[i] = nil
		}
	}
}

// saving marks values as needed by v's backward pass, so that [Tape.Release] keeps them, and returns v. It does nothing
// if v takes no gradient.
func (v *Var) saving(values ...*Var) *Var {
	for _, read := range values {
		if v.wanted && read != nil {
			read.saved = true
		}
	}
	return v
}

// records reports whether an op on these inputs needs a backward pass.
func (t *Tape) records(inputs ...*Var) bool {
	return t.training && slices.ContainsFunc(inputs, (*Var).wants)
}

// record adds the backward pass of the op that made y to the tape, if any of the op's inputs needs a gradient.
func (t *Tape) record(y *Var, backward func(dy tensor.Tensor), inputs ...*Var) *Var {
	if t.records(inputs...) {
		y.wanted = true
		t.steps = append(t.steps, step{y, inputs, backward})
	}
	return y
}

// gradOf returns the tensor that receives v's gradient, or the zero Grad if v needs no gradient. The first gradient to
// arrive overwrites the newly allocated tensor and later gradients add to it, so the tensor never has to be cleared.
func (t *Tape) gradOf(v *Var) tensor.Grad {
	if !v.wants() {
		return tensor.Grad{}
	}
	fresh := !v.grad.Exists()
	if fresh {
		v.grad = t.Scratch(v.Value.DType(), v.Value.Rows(), v.Value.Cols())
	}
	v.reached = true
	return tensor.Grad{Tensor: v.grad, Fresh: fresh}
}

// Backward returns the loss, and adds the gradient of weight·loss to the parameters' gradients. It ends the pass that
// [Tape.Train] began.
func (t *Tape) Backward(loss Loss, weight float32) tensor.Score {
	return t.BackwardWatched(loss, weight, func() {})
}

// BackwardWatched is like [Tape.Backward], and also calls watch after the backward pass of each op. watch can use
// [Tape.Awaits] to find the gradients that are complete, and send them to other processes early.
func (t *Tape) BackwardWatched(loss Loss, weight float32, watch func()) tensor.Score {
	if !t.training {
		panic("autograd: Backward without Train")
	}
	score := loss.run(t.gradOf, weight)
	for i, s := range slices.Backward(t.steps) {
		y := s.output
		if y.grad.Exists() {
			s.backward(y.grad)
		}
		if y.grad.Exists() { // false if a residual connection has handed this memory to its input
			t.arena.Free(y.grad)
		}
		t.steps = slices.Delete(t.steps, i, i+1)
		watch()
	}
	t.training = false
	return score
}

// Awaits reports whether the rest of the backward pass may still add to v's gradient.
func (t *Tape) Awaits(v *Var) bool {
	return slices.ContainsFunc(t.steps, func(s step) bool { return slices.Contains(s.inputs, v) })
}
