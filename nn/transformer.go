package nn

import (
	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// NewEncoderLayer declares a Transformer layer of self-attention and a feed-forward network.
func NewEncoderLayer(g *Group, c Config) Block {
	return Path{
		c.residual(c.norm(g, "self.norm"), NewSelfAttention(g, "self", c)),
		c.residual(c.norm(g, "feed.norm"), newFeedForward(g, "feed", c)),
	}
}

// NewDecoderLayer declares a Transformer layer that also attends to the source.
func NewDecoderLayer(g *Group, c Config) Block {
	return Path{
		c.residual(c.norm(g, "self.norm"), NewSelfAttention(g, "self", c)),
		c.residual(c.norm(g, "cross.norm"), NewCrossAttention(g, "cross", c)),
		c.residual(c.norm(g, "feed.norm"), newFeedForward(g, "feed", c)),
	}
}

// norm declares a norm of the residual stream: RMSNorm if c asks for it, and otherwise a layer norm.
func (c Config) norm(g *Group, name string) LayerNorm {
	if c.RMSNorm {
		return NewRMSNorm(g, name, c.Width)
	}
	return NewLayerNorm(g, name, c.Width)
}

// linear declares a linear layer, with a bias if the architecture has biases.
func (c Config) linear(g *Group, name string, in, out int, act tensor.Activation) Linear {
	if c.NoBias {
		return Linear{Weight: g.newLinearMap(name+".weight", out, in, Xavier(in, out)), Activation: act}
	}
	return NewLinear(g, name, in, out, act)
}

func newFeedForward(g *Group, name string, c Config) Layer {
	act := activations[c.Activation]
	if c.Gated {
		in := c.linear(g, name+".in", c.Width, 2*c.FeedForward, tensor.Identity)
		return &gatedFeedForward{in, c.linear(g, name+".out", c.FeedForward, c.Width, tensor.Identity), act}
	}
	return &feedForward{c.linear(g, name+".in", c.Width, c.FeedForward, act), c.linear(g, name+".out", c.FeedForward, c.Width, tensor.Identity)}
}

// feedForward computes act(x·W₁ + b₁)·W₂ + b₂.
type feedForward struct {
	in, out Linear
}

func (f feedForward) Apply(c *Context, x *autograd.Var) *autograd.Var {
	return f.out.Apply(c.Tape, f.in.Apply(c.Tape, x))
}

// gatedFeedForward computes (act(x·W₀)⊙(x·W₁))·W₂, as in Shazeer (2020). One matrix multiplication gives both x·W₀ and
// x·W₁.
type gatedFeedForward struct {
	in, out Linear
	act     tensor.Activation
}

func (f gatedFeedForward) Apply(c *Context, x *autograd.Var) *autograd.Var {
	return f.out.Apply(c.Tape, c.GLU(f.in.Apply(c.Tape, x), f.act))
}
