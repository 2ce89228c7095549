package autograd_test

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/kindred-mt/kindred/autograd" //nolint:revive // the cases read as formulas
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// An opCase is an op applied to random inputs of the given shapes.
type opCase struct {
	name   string
	shapes [][2]int
	loss   func(t *Tape, in []*Var) Loss
}

// probe ends an op in a loss that weighs each element of its output differently.
func probe(t *Tape, y *Var) Loss {
	const classes = 3
	w := t.Scratch(tensor.F32, classes, y.Value.Cols())
	tensor.Uniform(w, rand.New(rand.NewPCG(9, 9)), 0, 1)
	return t.CrossEntropy(y, Constant(w), nil, cycle(t, y.Value.Rows(), classes), 0)
}

func cycle(t *Tape, n, period int) tensor.Tensor {
	ids := make([]int32, n)
	for i := range ids {
		ids[i] = int32(i * 2 % period)
	}
	return t.Indices(ids)
}

func spans(t *Tape, causal bool, bounds ...int32) tensor.Layout {
	return tensor.Layout{Spans: Input(t, bounds, 4), Heads: 2, Causal: causal}
}

func activated(name string, act tensor.Activation) opCase {
	return opCase{"Linear/" + name, [][2]int{{3, 4}, {5, 4}, {1, 5}}, func(t *Tape, in []*Var) Loss {
		start := t.Mark()
		y := t.Linear(in[0], in[1], in[2], act)
		t.Release(start, y)
		return probe(t, y)
	}}
}

func direction(loss nn.VMFLoss) opCase {
	return opCase{"Direction/" + loss.String(), [][2]int{{4, 5}}, func(t *Tape, in []*Var) Loss {
		table := Input(t, []float32{0.6, 0, 0.8, 0, 0, 0, -0.28, 0, 0, 0.96, 0, 0, 0, 1, 0}, 5)
		return t.Direction(in[0], table, cycle(t, 4, 3), loss)
	}}
}

var opCases = []opCase{
	{"Gather", [][2]int{{5, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Gather(in[0], cycle(t, 6, 4))) }},
	{"AddPositions", [][2]int{{5, 7}}, func(t *Tape, in []*Var) Loss { return probe(t, t.AddPositions(in[0], cycle(t, 5, 3), 1.5)) }},
	{"Linear", [][2]int{{7, 9}, {17, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Linear(in[0], in[1], nil, tensor.Identity)) }},
	activated("ReLU", tensor.ReLU), activated("Swish", tensor.Swish), activated("GELU", tensor.GELU),
	{"Linear/itself", [][2]int{{3, 4}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Linear(in[0], in[0], nil, tensor.Identity)) }},
	{"LayerNorm", [][2]int{{35, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss { return probe(t, t.LayerNorm(in[0], in[1], in[2], 1e-5)) }},
	{"Dropout", [][2]int{{4, 19}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Dropout(in[0], 0.4)) }},
	{"Residual", [][2]int{{4, 9}, {4, 9}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Residual(t.Residual(in[0], in[1], 0.3), in[0], 0))
	}},
	{"Residual/itself", [][2]int{{4, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Residual(in[0], in[0], 0.3)) }},
	{"ResidualNorm", [][2]int{{9, 11}, {9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		sum, y := t.ResidualNorm(in[0], in[1], 0.3, in[2], in[3], 1e-5, t.OperandType())
		return probe(t, t.Residual(t.Residual(sum, y, 0), in[1], 0))
	}},
	{"ResidualNorm/no base", [][2]int{{9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		_, y := t.ResidualNorm(nil, in[0], 0.3, in[1], in[2], 1e-5, tensor.F32)
		return probe(t, y)
	}},
	{"ResidualNorm/itself", [][2]int{{9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		sum, _ := t.ResidualNorm(in[0], in[0], 0.3, Constant(in[1].Value), Constant(in[2].Value), 1e-5, tensor.F32)
		_, y := t.ResidualNorm(sum, sum, 0.2, in[1], in[2], 1e-5, tensor.F32)
		return probe(t, y)
	}},
	{"SelfAttention", [][2]int{{8, 18}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.SelfAttention(in[0], spans(t, false, 0, 1, 0, 1, 1, 8, 1, 8)))
	}},
	{"SelfAttention/causal", [][2]int{{20, 12}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.SelfAttention(in[0], spans(t, true, 0, 17, 0, 17, 17, 20, 17, 20)))
	}},
	{"Attention", [][2]int{{5, 6}, {9, 12}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Attention(in[0], in[1], spans(t, false, 0, 3, 0, 2, 3, 5, 2, 9)))
	}},
	{"Columns", [][2]int{{3, 7}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Columns(in[0], 2, 5)) }},
	{"LSTM", [][2]int{{8, 4}, {12, 4}, {1, 12}, {12, 3}, {3, 12}, {3, 6}}, func(t *Tape, in []*Var) Loss {
		y, final := t.LSTM(in[0], LSTMWeights{In: in[1], Bias: in[2], Recurrent: in[3]}, in[4], in[5], spans(t, false, 0, 2, 0, 2, 2, 3, 2, 3, 3, 8, 3, 8))
		return probe(t, t.Residual(y, t.Gather(t.Columns(final, 2, 5), cycle(t, 8, 3)), 0))
	}},
	{"LSTM/final alone", [][2]int{{5, 2}, {12, 2}, {1, 12}, {12, 3}}, func(t *Tape, in []*Var) Loss {
		_, final := t.LSTM(in[0], LSTMWeights{In: in[1], Bias: in[2], Recurrent: in[3]}, nil, nil, spans(t, false, 0, 2, 0, 2, 2, 5, 2, 5))
		return probe(t, final)
	}},
	{"CrossEntropy", [][2]int{{5, 6}, {19, 6}, {1, 19}}, func(t *Tape, in []*Var) Loss {
		return t.CrossEntropy(in[0], in[1], in[2], cycle(t, 5, 19), 0.1)
	}},
	{"CrossEntropy/blocks", [][2]int{{3, 2}, {3, 2}, {1, 3}}, func(t *Tape, in []*Var) Loss {
		return t.CrossEntropy(t.Gather(in[0], cycle(t, 1000, 3)), in[1], in[2], cycle(t, 1000, 2), 0.1)
	}},
	direction(nn.Released), direction(nn.Paper2019), direction(nn.Surrogate), direction(nn.Cosine),
}

func parameters(d tensor.Device, shapes [][2]int) (params []*Var) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, s := range shapes {
		p := Parameter(tensor.New(d, tensor.F32, s[0], s[1]), tensor.New(d, tensor.F32, s[0], s[1]))
		tensor.Uniform(p.Value, rng, 0, 1)
		params = append(params, p)
	}
	return params
}

// check compares each element's gradient with a central difference. Gradients
// reach parameters by adding, and values made on the tape by overwriting, so
// with indirect set the op gets the second kind.
func (c opCase) check(t *testing.T, d tensor.Device, indirect bool) {
	const step, weight = 4e-3, 0.5
	tape, params := NewTape(d), parameters(d, c.shapes)
	forward := func() Loss {
		tape.Train(1, 1)
		inputs := slices.Clone(params)
		for i := 0; indirect && i < len(inputs); i++ {
			inputs[i] = tape.Residual(nil, inputs[i], 0)
		}
		return c.loss(tape, inputs)
	}
	tape.Backward(forward(), weight) // twice, so that the arena holds garbage and gradients must add up
	tape.Backward(forward(), weight)
	for i, p := range params {
		values, grads := tensor.Download[float32](p.Value), tensor.Download[float32](p.Grad())
		if !slices.ContainsFunc(grads, func(g float32) bool { return math.Abs(float64(g)) > 0.02 }) {
			t.Errorf("input %d has no gradient to speak of", i)
		}
		for j, v := range values {
			at := func(value float32) float64 {
				values[j] = value
				tensor.Upload(p.Value, values)
				return forward().Score().Loss
			}
			want := (at(v+step) - at(v-step)) / (2 * step)
			at(v)
			if !(math.Abs(float64(grads[j])-want) <= 2e-3*max(1, math.Abs(want))) {
				t.Fatalf("input %d, element %d: gradient %v, want %v", i, j, grads[j], want)
			}
		}
	}
}

func TestGradients(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	for _, isa := range kernels.Available() { // ends on the default
		if err := kernels.Use(isa); err != nil {
			t.Fatal(err)
		}
		for _, c := range opCases {
			t.Run(string(isa)+"/"+c.name, func(t *testing.T) {
				c.check(t, d, false)
				c.check(t, d, true)
			})
		}
	}
}

// A product with the identity makes an activation narrow, and its gradient too.
func TestGradientsInBF16AreNearThoseInF32(t *testing.T) {
	d := cpu.New(2)
	defer d.Close()
	for _, c := range opCases {
		gradients := func(precision tensor.DType) (all []float32) {
			tape, params := NewTape(d), parameters(d, c.shapes)
			tape.SetPrecision(precision)
			tape.Train(1, 1)
			inputs, width := slices.Clone(params), c.shapes[0][1]
			identity := make([]float32, width*width)
			for i := range width {
				identity[i*width+i] = 1
			}
			inputs[0] = tape.Linear(params[0], Constant(Input(tape, identity, width)), nil, tensor.Identity)
			tape.Backward(c.loss(tape, inputs), 1)
			for _, p := range params {
				all = append(all, tensor.Download[float32](p.Grad())...)
			}
			return all
		}
		want, difference := gradients(tensor.F32), gradients(tensor.BF16)
		kernels.Axpy(difference, -1, want)
		if share := math.Sqrt(float64(kernels.Dot(difference, difference) / kernels.Dot(want, want))); !(share > 0 && share < 0.03) {
			t.Errorf("%s: the gradients differ by %v of their length", c.name, share)
		}
	}
}

func TestSmoothActivationsInEachMode(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	tape, in := NewTape(d), parameters(d, [][2]int{{1, 1}, {2, 1}})
	tensor.Upload(in[0].Value, []float32{1})
	tensor.Upload(in[1].Value, []float32{-1, 2})
	for act, want := range map[tensor.Activation][]float32{tensor.Swish: {-0.2689414, 1.7615942}, tensor.GELU: {-0.1586553, 1.9544997}} {
		for precision, tolerance := range map[tensor.DType]float64{tensor.F32: 1e-6, tensor.BF16: 4e-3, tensor.I8: 1e-6} {
			for _, training := range []bool{false, precision != tensor.I8} {
				if tape.Infer(); training {
					tape.Train(1, 1)
				}
				tape.SetPrecision(precision)
				got := tensor.Download[float32](tape.Residual(nil, tape.Linear(in[0], in[1], nil, act), 0).Value)
				if !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }) {
					t.Errorf("activation %d in %s, training %v: got %v, want %v", act, precision, training, got, want)
				}
			}
		}
	}
}

func alive(v *Var) (ok bool) {
	defer func() { ok = recover() == nil }()
	v.Value.Memory()
	return
}

func TestFrozenLayersKeepNothingForTheWayBack(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	tape, in := NewTape(d), parameters(d, [][2]int{{4, 4}, {1, 4}})
	square, row := Constant(in[0].Value), Constant(in[1].Value)
	tape.Train(1, 1)
	hidden := tape.Linear(square, square, row, tensor.ReLU)
	sum, normalised := tape.ResidualNorm(square, hidden, 0, row, row, 1e-5, tensor.F32)
	tape.Release(0, tape.Linear(normalised, in[0], nil, tensor.Identity))
	if alive(hidden) || alive(sum) || !alive(normalised) {
		t.Errorf("alive: %v, %v and %v, where only the trained layer's input is needed", alive(hidden), alive(sum), alive(normalised))
	}
}

func TestWhatIsCheapToComputeAgainIsNotHeld(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	const width, rows = 64, 1<<14 + 1 // too large for a cache
	for name, op := range map[string]func(*Tape, []*Var) *Var{
		"swish": func(tape *Tape, in []*Var) *Var { return tape.Linear(in[0], in[1], nil, tensor.Swish) },
		"norm": func(tape *Tape, in []*Var) *Var {
			_, y := tape.ResidualNorm(in[0], in[0], 0.1, in[2], in[2], 1e-5, tensor.F32)
			return y
		},
	} {
		gradient := func(copied bool) []float32 {
			tape, in := NewTape(d), parameters(d, [][2]int{{rows, width}, {width, width}, {1, width}})
			tape.Train(1, 1)
			result := op(tape, in)
			x := result
			if copied {
				x = tape.Residual(nil, result, 0)
			}
			y := tape.Linear(x, in[1], nil, tensor.Identity)
			if tape.Release(0, y); alive(result) {
				t.Errorf("%s: the result is held", name)
			}
			tape.Backward(tape.CrossEntropy(y, in[1], nil, tape.Indices(make([]int32, rows)), 0), 1)
			return tensor.Download[float32](in[1].Grad())
		}
		if !slices.Equal(gradient(false), gradient(true)) {
			t.Errorf("%s: the gradient is not that from a copy of the result", name)
		}
	}
}

func TestReleaseKeepsWhatIsStillNeeded(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	tape, in := NewTape(d), parameters(d, [][2]int{{4, 4}, {4, 4}})
	for _, training := range []bool{false, true} {
		if tape.Infer(); training {
			tape.Train(1, 1)
		}
		earlier := tape.Residual(in[0], in[1], 0)
		start := tape.Mark()
		operand := tape.Residual(earlier, in[1], 0)
		branch := tape.Linear(operand, in[1], nil, tensor.Identity)
		result := tape.Residual(earlier, branch, 0)
		tape.Release(start, result)
		if got := []bool{alive(earlier), alive(operand), alive(branch), alive(result)}; !slices.Equal(got, []bool{true, training, false, true}) {
			t.Errorf("in training: %v; alive: %v", training, got)
		}
	}
}

func TestConstantInputsLeaveTheOtherGradientsAlone(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	for _, c := range opCases {
		gradient := func(of int, othersConstant bool) []float32 {
			tape, in := NewTape(d), parameters(d, c.shapes)
			for i := range in {
				if othersConstant && i != of {
					in[i] = Constant(in[i].Value)
				}
			}
			tape.Train(1, 1)
			tape.Backward(c.loss(tape, in), 1)
			return tensor.Download[float32](in[of].Grad())
		}
		for i := range c.shapes {
			if !slices.Equal(gradient(i, true), gradient(i, false)) {
				t.Errorf("%s: the gradient of input %d changes when the others are constant", c.name, i)
			}
		}
	}
}

func TestDropoutFollowsSeedPassAndMode(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	tape, x := NewTape(d), parameters(d, [][2]int{{4, 50}})[0]
	drop := func() []float32 { return tensor.Download[float32](tape.Dropout(x, 0.5).Value) }
	pass := func(seed, number uint64) []float32 {
		tape.Train(seed, number)
		return drop()
	}
	first := pass(1, 1)
	if slices.Equal(first, drop()) || slices.Equal(first, pass(1, 2)) || slices.Equal(first, pass(2, 1)) || !slices.Equal(first, pass(1, 1)) {
		t.Error("a mask must repeat exactly when seed, pass and op do")
	}
	if tape.Infer(); !slices.Equal(drop(), tensor.Download[float32](x.Value)) {
		t.Error("inference dropped something")
	}
}
