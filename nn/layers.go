package nn

import (
	"cmp"
	"math"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// Linear is an affine map followed by an activation.
type Linear struct {
	Weight, Bias *autograd.Var // [out, in], and [1, out] or nil
	Activation   tensor.Activation

	update lowRank // set by the adapters of a network
}

// NewLinear declares a linear layer with a bias.
func NewLinear(g *Group, name string, in, out int, act tensor.Activation) Linear {
	return Linear{Weight: g.newLinearMap(name+".weight", out, in, Xavier(in, out)), Bias: g.New(name+".bias", 1, out, Init{}), Activation: act}
}

// Xavier returns the uniform initialisation of Glorot and Bengio.
func Xavier(in, out int) Init { return Init{Radius: float32(math.Sqrt(6 / float64(in+out)))} }

// Apply applies the layer to each row of x.
func (l Linear) Apply(t *autograd.Tape, x *autograd.Var) *autograd.Var {
	if l.update.down != nil {
		down, up := l.update.stacked(t)
		return t.LowRankLinear(x, l.Weight, l.Bias, down, up, l.Activation)
	}
	return t.Linear(x, l.Weight, l.Bias, l.Activation)
}

// LayerNorm normalises each row, with a trained gain and bias.
type LayerNorm struct {
	Gain, Bias *autograd.Var
	Epsilon    float32 // added to the variance; 1e-6 if zero
	RMS        bool    // the mean is not subtracted
}

func (n LayerNorm) weights() autograd.Norm {
	return autograd.Norm{Gain: n.Gain, Bias: n.Bias, Epsilon: cmp.Or(n.Epsilon, 1e-6), RMS: n.RMS}
}

// NewLayerNorm declares a norm that starts with gain 1 and bias 0.
func NewLayerNorm(g *Group, name string, width int) LayerNorm {
	return LayerNorm{Gain: g.New(name+".gain", 1, width, Init{Centre: 1}), Bias: g.New(name+".bias", 1, width, Init{})}
}

// NewRMSNorm declares a norm that only divides each row by its root mean square, and has no bias.
func NewRMSNorm(g *Group, name string, width int) LayerNorm {
	return LayerNorm{Gain: g.New(name+".gain", 1, width, Init{Centre: 1}), RMS: true}
}

// Apply normalises each row of x.
func (n LayerNorm) Apply(t *autograd.Tape, x *autograd.Var) *autograd.Var {
	_, y := t.ResidualNorm(x, nil, 0, n.weights(), tensor.F32)
	return y
}

// ofStream computes a stream's sum and the layer norm of that sum, in one fused pass. The normalised result has the
// given type.
func (n LayerNorm) ofStream(c *Context, s Stream, dtype tensor.DType) (sum, normalised *autograd.Var) {
	return c.ResidualNorm(s.Base, s.Branch, c.DropoutRate, n.weights(), dtype)
}

// An embedder turns tokens into a stack's input.
type embedder interface {
	Embed(t *autograd.Tape, ids tensor.Tensor) *autograd.Var
}

// Embedding is a trained vector for each token.
type Embedding struct {
	Table *autograd.Var
}

// NewEmbedding declares an embedding whose vectors start at about unit length.
func NewEmbedding(g *Group, name string, tokens, width int) Embedding {
	return Embedding{g.New(name, tokens, width, Init{Radius: float32(math.Sqrt(3 / float64(width)))})}
}

// Embed returns the vectors of the tokens.
func (e Embedding) Embed(t *autograd.Tape, ids tensor.Tensor) *autograd.Var {
	return t.Gather(e.Table, ids)
}

// fixedEmbedding is an embedding that is not trained, followed by a trained linear map to the network's width.
type fixedEmbedding struct {
	table *autograd.Var
	in    Linear
}

func newFixedEmbedding(table, reader *Group, tokens int, c Config) fixedEmbedding {
	return fixedEmbedding{
		table.Fixed("table", tokens, c.VectorDim),
		Linear{Weight: reader.New("in.weight", c.Width, c.VectorDim, Xavier(c.VectorDim, c.Width))},
	}
}

func (e fixedEmbedding) Embed(t *autograd.Tape, ids tensor.Tensor) *autograd.Var {
	return e.in.Apply(t, t.Gather(e.table, ids))
}
