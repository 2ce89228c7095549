package nn

import (
	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// A Context is what a layer knows besides its input.
type Context struct {
	*autograd.Tape
	DropoutRate float32
	Self        tensor.Layout // of the input against itself
	Memory      *autograd.Var // in a decoder, the encoded source
	Cross       tensor.Layout // of the input against Memory

	cache *cache // in a search, where the input is one new token of each hypothesis
}

// A Layer maps [tokens, width] to [tokens, width].
type Layer interface {
	Apply(c *Context, x *autograd.Var) *autograd.Var
}

// A Path is layers applied in turn.
type Path []Layer

// Apply implements [Layer].
func (p Path) Apply(c *Context, x *autograd.Var) *autograd.Var {
	for _, layer := range p {
		x = layer.Apply(c, x)
	}
	return x
}

// NewEncoderLayer declares a Transformer layer of self-attention and a feed-forward network.
func NewEncoderLayer(g *Group, width, hidden int) Layer {
	return Path{
		preNorm{NewLayerNorm(g, "self.norm", width), NewSelfAttention(g, "self", width)},
		preNorm{NewLayerNorm(g, "feed.norm", width), newFeedForward(g, "feed", width, hidden)},
	}
}

// NewDecoderLayer declares a Transformer layer that also attends to the source.
func NewDecoderLayer(g *Group, width, hidden int) Layer {
	return Path{
		preNorm{NewLayerNorm(g, "self.norm", width), NewSelfAttention(g, "self", width)},
		preNorm{NewLayerNorm(g, "cross.norm", width), NewCrossAttention(g, "cross", width)},
		preNorm{NewLayerNorm(g, "feed.norm", width), newFeedForward(g, "feed", width, hidden)},
	}
}

// preNorm is x + dropout(sublayer(norm(x))).
type preNorm struct {
	norm     LayerNorm
	sublayer Layer
}

func (p preNorm) Apply(c *Context, x *autograd.Var) *autograd.Var {
	return c.Residual(x, p.sublayer.Apply(c, p.norm.Apply(c.Tape, x)), c.DropoutRate)
}

// feedForward is ReLU(x·W₁ + b₁)·W₂ + b₂.
type feedForward struct {
	in, out Linear
}

func newFeedForward(g *Group, name string, width, hidden int) feedForward {
	return feedForward{NewLinear(g, name+".in", width, hidden, tensor.ReLU), NewLinear(g, name+".out", hidden, width, tensor.Identity)}
}

func (f feedForward) Apply(c *Context, x *autograd.Var) *autograd.Var {
	return f.out.Apply(c.Tape, f.in.Apply(c.Tape, x))
}
