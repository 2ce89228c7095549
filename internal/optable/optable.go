// Package optable lists the cases that the tests of every device run.
package optable

import (
	"math/rand/v2"
	"slices"

	. "github.com/kindred-mt/kindred/autograd" //nolint:revive,staticcheck // the cases read as formulas
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// A Case is an op applied to random inputs of the given shapes.
type Case struct {
	Name   string
	Shapes [][2]int
	Loss   func(t *Tape, in []*Var) Loss
}

// probe computes a scalar loss from an op's output, giving each element a different weight.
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

func activated(name string, act tensor.Activation) Case {
	return Case{"Linear/" + name, [][2]int{{3, 4}, {5, 4}, {1, 5}}, func(t *Tape, in []*Var) Loss {
		start := t.Mark()
		y := t.Linear(in[0], in[1], in[2], act)
		t.Release(start, y)
		return probe(t, y)
	}}
}

// lowRank is a linear map with two low-rank updates.
func lowRank(name string, act tensor.Activation) Case {
	return Case{"LowRankLinear/" + name, [][2]int{{3, 4}, {5, 4}, {1, 5}, {3, 4}, {2, 5}, {1, 5}}, func(t *Tape, in []*Var) Loss {
		start := t.Mark()
		y := t.LowRankLinear(in[0], in[1], in[2], in[3], t.Stack(in[4], in[5]), act)
		t.Release(start, y)
		return probe(t, y)
	}}
}

func direction(loss nn.VMFLoss) Case {
	return Case{"Direction/" + loss.String(), [][2]int{{4, 5}}, func(t *Tape, in []*Var) Loss {
		table := Input(t, []float32{0.6, 0, 0.8, 0, 0, 0, -0.28, 0, 0, 0.96, 0, 0, 0, 1, 0}, 5)
		return t.Direction(in[0], table, cycle(t, 4, 3), loss)
	}}
}

// difference returns x − 2y. It is a custom op, defined as a user's program would define one.
func difference(t *Tape, x, y *Var) *Var {
	d := t.Device()
	return t.Apply(Op{
		Rows: x.Value.Rows(), Cols: x.Value.Cols(),
		Forward: func(result tensor.Tensor, in []tensor.Tensor) {
			d.Copy(result, in[0])
			d.ScaleGrad(tensor.Grad{Tensor: result}, in[1], -2)
		},
		Backward: func(grads []tensor.Tensor, dy, _ tensor.Tensor, _ []tensor.Tensor) {
			d.Copy(grads[0], dy)
			d.ScaleGrad(tensor.Grad{Tensor: grads[1]}, dy, -2)
		},
	}, x, y)
}

// Cases has every op of the tape.
var Cases = []Case{
	{"Gather", [][2]int{{5, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Gather(in[0], cycle(t, 6, 4))) }},
	{"AddPositions", [][2]int{{5, 7}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.AddPositions(in[0], tensor.Sinusoids{Positions: cycle(t, 5, 3)}, 1.5))
	}},
	{"Linear", [][2]int{{7, 9}, {17, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Linear(in[0], in[1], nil, tensor.Identity)) }},
	activated("ReLU", tensor.ReLU), activated("Swish", tensor.Swish), activated("GELU", tensor.GELU),
	activated("GELUTanh", tensor.GELUTanh), activated("Sigmoid", tensor.Sigmoid), activated("Tanh", tensor.Tanh),
	lowRank("Identity", tensor.Identity), lowRank("ReLU", tensor.ReLU), lowRank("Swish", tensor.Swish),
	{"GatherUpdated", [][2]int{{2, 3}, {3, 3}}, func(t *Tape, in []*Var) Loss {
		table := Input(t, []float32{0.6, 0, 0.8, 0, -0.3, 0, 0.9, 0.1, 0}, 3)
		return probe(t, t.GatherUpdated(table, cycle(t, 2, 3), 4, RowUpdate{Rows: in[0], At: cycle(t, 2, 4)}, RowUpdate{Rows: in[1], At: t.Indices([]int32{1, 2, 3})}))
	}},
	{"Linear/itself", [][2]int{{3, 4}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Linear(in[0], in[0], nil, tensor.Identity)) }},
	{"LayerNorm", [][2]int{{35, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss { return probe(t, t.LayerNorm(in[0], in[1], in[2], 1e-5)) }},
	{"Dropout", [][2]int{{4, 19}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Dropout(in[0], 0.4)) }},
	{"Residual", [][2]int{{4, 9}, {4, 9}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Residual(t.Residual(in[0], in[1], 0.3), in[0], 0))
	}},
	{"Residual/itself", [][2]int{{4, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Residual(in[0], in[0], 0.3)) }},
	{"ResidualNorm", [][2]int{{9, 11}, {9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		sum, y := t.ResidualNorm(in[0], in[1], 0.3, Norm{Gain: in[2], Bias: in[3], Epsilon: 1e-5}, t.OperandType())
		return probe(t, t.Residual(t.Residual(sum, y, 0), in[1], 0))
	}},
	{"ResidualNorm/no base", [][2]int{{9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		_, y := t.ResidualNorm(nil, in[0], 0.3, Norm{Gain: in[1], Bias: in[2], Epsilon: 1e-5}, tensor.F32)
		return probe(t, y)
	}},
	{"ResidualNorm/itself", [][2]int{{9, 11}, {1, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		sum, _ := t.ResidualNorm(in[0], in[0], 0.3, Norm{Gain: Constant(in[1].Value), Bias: Constant(in[2].Value), Epsilon: 1e-5}, tensor.F32)
		_, y := t.ResidualNorm(sum, sum, 0.2, Norm{Gain: in[1], Bias: in[2], Epsilon: 1e-5}, tensor.F32)
		return probe(t, y)
	}},
	{"SelfAttention", [][2]int{{8, 18}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.SelfAttention(in[0], nil, spans(t, false, 0, 1, 0, 1, 1, 8, 1, 8)))
	}},
	{"SelfAttention/causal", [][2]int{{20, 12}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.SelfAttention(in[0], nil, spans(t, true, 0, 17, 0, 17, 17, 20, 17, 20)))
	}},
	{"Attention", [][2]int{{5, 6}, {9, 12}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Attention(in[0], in[1], nil, spans(t, false, 0, 3, 0, 2, 3, 5, 2, 9)))
	}},
	{"SelfAttention/bias", [][2]int{{22, 12}, {7, 2}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.SelfAttention(in[0], in[1], spans(t, false, 0, 19, 0, 19, 19, 22, 19, 22)))
	}},
	{"SelfAttention/causal, bias, unscaled", [][2]int{{20, 12}, {5, 2}}, func(t *Tape, in []*Var) Loss {
		layout := spans(t, true, 0, 17, 0, 17, 17, 20, 17, 20)
		layout.Unscaled = true
		return probe(t, t.SelfAttention(in[0], in[1], layout))
	}},
	{"Attention/bias", [][2]int{{5, 6}, {9, 12}, {5, 2}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Attention(in[0], in[1], in[2], spans(t, false, 0, 3, 0, 2, 3, 5, 2, 9)))
	}},
	{"ResidualNorm/RMS", [][2]int{{9, 11}, {9, 11}, {1, 11}}, func(t *Tape, in []*Var) Loss {
		_, y := t.ResidualNorm(in[0], in[1], 0.3, Norm{Gain: in[2], Epsilon: 1e-5, RMS: true}, t.OperandType())
		return probe(t, y)
	}},
	{"GLU", [][2]int{{4, 38}, {5, 19}}, func(t *Tape, in []*Var) Loss {
		return probe(t, t.Linear(t.GLU(in[0], tensor.GELUTanh), in[1], nil, tensor.Identity))
	}},
	{"Multiply", [][2]int{{4, 19}, {4, 19}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Multiply(in[0], in[1])) }},
	{"Multiply/itself", [][2]int{{4, 9}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Multiply(in[0], in[0])) }},
	{"Sigmoid", [][2]int{{4, 19}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Sigmoid(t.Scale(in[0], 3))) }},
	{"Tanh", [][2]int{{4, 19}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Tanh(t.Add(in[0], in[0]))) }},
	{"Concat", [][2]int{{3, 7}, {3, 2}}, func(t *Tape, in []*Var) Loss { return probe(t, t.Concat(in[0], in[1], in[0])) }},
	{"Apply", [][2]int{{3, 7}, {3, 7}}, func(t *Tape, in []*Var) Loss {
		return probe(t, difference(t, difference(t, in[0], in[0]), in[1]))
	}},
	{"MeanSquaredError", [][2]int{{4, 5}}, func(t *Tape, in []*Var) Loss {
		return t.MeanSquaredError(in[0], Input(t, slices.Repeat([]float32{0.5, -1, 2, 0}, 5), 5))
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

// Parameters returns the same random inputs on any device.
func Parameters(d tensor.Device, shapes [][2]int) (params []*Var) {
	rng := rand.New(rand.NewPCG(1, 3))
	for _, s := range shapes {
		p := Parameter(tensor.New(d, tensor.F32, s[0], s[1]), tensor.New(d, tensor.F32, s[0], s[1]))
		tensor.Uniform(p.Value, rng, 0, 1)
		params = append(params, p)
	}
	return params
}

// Forward begins a training pass and runs the case. An op adds to the gradient of a parameter, but overwrites the
// gradient of an intermediate value. If indirect is set, the op's inputs are intermediate copies of the parameters,
// which tests overwriting.
func (c Case) Forward(t *Tape, params []*Var, indirect bool) Loss {
	t.Train(1, 1)
	inputs := slices.Clone(params)
	for i := 0; indirect && i < len(inputs); i++ {
		inputs[i] = t.Residual(nil, inputs[i], 0)
	}
	return c.Loss(t, inputs)
}
