package nn

import (
	"iter"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// A Network is an encoder, a decoder and an output head.
type Network struct {
	Config Config
	Params Params

	encoder, decoder stack
	head             Head
	route            Route
	adaptation       *adaptation // nil without adapters
}

// A stack is an encoder or a decoder: an embedding, followed by a path of blocks.
type stack struct {
	embed    embedFunc
	path     Path
	relative *relativePositions // nil unless positions are relative
}

// NewNetwork declares a network that shares no weights with another. It panics if c fails its Check.
func NewNetwork(c Config) *Network { return new(Params).NewNetwork(c, c.Route("")) }

// NewNetwork declares a network whose weights are in the groups of p that the route names, and creates the groups that
// are missing. The network's own Params holds only the route's groups. It panics if c fails its Check.
func (p *Params) NewNetwork(c Config, r Route) *Network {
	if err := c.Check(); err != nil {
		panic("nn: NewNetwork: " + err.Error())
	}
	n := &Network{Config: c, route: r}
	group := func(name string) *Group { return n.Params.include(p.Group(name)) }
	newPath := func(h Half, newLayer func(g *Group, depth int) Block, read bool) (path Path) {
		for depth, name := range h.Layers {
			path = append(path, newLayer(group(name), depth))
		}
		if !read || c.PostNorm {
			return path
		}
		return append(path, lastNorm{c.norm(group(h.Norm), "norm")})
	}
	if table := group(r.Encoder.Table); c.FixedInputs {
		n.encoder.embed = newFixedEmbedding(table, group(r.Encoder.Layers[0]), c.SourceVocabSize, c).Embed
	} else {
		n.encoder.embed = NewEmbedding(table, "table", c.SourceVocabSize, c.Width).Embed
	}
	n.encoder.path = newPath(r.Encoder, c.EncoderLayer, c.Heads > 0)
	n.decoder.path = newPath(r.Decoder, c.DecoderLayer, true)
	n.encoder.relative = newRelativePositions(group(r.Encoder.Layers[0]), c, false)
	n.decoder.relative = newRelativePositions(group(r.Decoder.Layers[0]), c, true)
	n.head = newHead(group(r.Decoder.Table), group(r.Decoder.Layers[0]), group(r.Head), c)
	n.decoder.embed = n.head.Embed
	if r.Encoder.Adapters != nil || r.Decoder.Adapters != nil {
		n.adapt(group)
	}
	return n
}

// Backwards yields the trained groups in the order in which the backward pass completes their gradients.
func (n *Network) Backwards() iter.Seq[*Group] {
	names := func(h Half) (groups []string) {
		for _, a := range h.Adapters {
			groups = append(groups, a.Group)
		}
		return slices.Concat(groups, []string{h.Table}, h.Layers, []string{h.Norm})
	}
	forwards := slices.Concat(names(n.route.Encoder), names(n.route.Decoder), []string{n.route.Head})
	return func(yield func(*Group) bool) {
		for i, name := range slices.Backward(forwards) {
			if g := n.Params.named[name]; g != nil && g.grads.Len() > 0 && slices.Index(forwards, name) == i && !yield(g) {
				return
			}
		}
	}
}

// EncoderLayer declares an encoder layer, which is an LSTM or a Transformer layer as c says.
func (c Config) EncoderLayer(g *Group, _ int) Block {
	if c.Recurrent {
		return newLSTMEncoderLayer(g, c)
	}
	return NewEncoderLayer(g, c)
}

// DecoderLayer declares the decoder layer at the given depth, counted from 0. It is an LSTM or a Transformer layer as c
// says.
func (c Config) DecoderLayer(g *Group, depth int) Block {
	if c.Recurrent {
		return newLSTMDecoderLayer(g, c, depth == 0)
	}
	return NewDecoderLayer(g, c)
}

// run embeds tokens at the given positions and applies a stack's blocks to them.
func (n *Network) run(s *stack, c *Context, ids, positions tensor.Tensor) *autograd.Var {
	scale := float32(math.Sqrt(float64(n.Config.Width)))
	if n.Config.Unscaled {
		scale = 1
	}
	c.PositionBias = s.relative.bias(c.Tape)
	c.Self.Unscaled, c.Cross.Unscaled = n.Config.UnscaledAttention, n.Config.UnscaledAttention
	start := c.Mark()
	x := c.AddPositions(s.embed(c.Tape, ids), n.Config.sinusoids(positions), scale)
	c.Release(start, x)
	return s.path.Apply(c, Stream{Branch: x}).Sum(c)
}

// decode runs the decoder, and returns the states that are the input of the output head.
func (n *Network) decode(c *Context, ids, positions tensor.Tensor) *autograd.Var {
	states := n.run(&n.decoder, c, ids, positions)
	if n.Config.ScaledOutput {
		return c.Scale(states, float32(1/math.Sqrt(float64(n.Config.Width))))
	}
	return states
}

// encoded is the encoder's output. memory has a row for each token. summary has the final state of each sentence, and
// is nil unless the encoder is an LSTM.
type encoded struct{ memory, summary *autograd.Var }

func (n *Network) encode(t *autograd.Tape, source Sequences, dropout float32) encoded {
	c := &Context{Tape: t, DropoutRate: dropout, Self: source.Against(t, source, n.Config.Heads)}
	memory := n.run(&n.encoder, c, source.IDs, source.Positions)
	return encoded{memory, c.State}
}

// An Objective holds the settings of the training loss. Smoothing is for the softmax head, and VMF for the vMF head.
type Objective struct {
	Dropout   float32
	Smoothing float32
	VMF       VMFLoss
}

// Loss runs the network on a batch, with teacher forcing.
func (n *Network) Loss(t *autograd.Tape, b Batch, o Objective) autograd.Loss {
	t.StartAtRow(b.sourceBefore)
	if b.MaskedPositions != nil {
		return n.maskedLoss(t, b, o)
	}
	if n.adaptation != nil {
		n, b = n.shortlisted(t, b)
	}
	source, target := Pack(t, b.Source), Pack(t, b.DecoderInput)
	known := n.encode(t, source, o.Dropout)
	t.StartAtRow(b.labelsBefore)
	c := &Context{
		Tape: t, DropoutRate: o.Dropout,
		Self:   target.Against(t, target, n.Config.Heads),
		Memory: known.memory, Summary: known.summary,
		Cross: target.Against(t, source, n.Config.Heads),
	}
	c.Self.Causal = true
	return n.head.Loss(t, n.decode(c, target.IDs, target.Positions), Pack(t, b.Labels).IDs, o)
}

func (n *Network) maskedLoss(t *autograd.Tape, b Batch, o Objective) autograd.Loss {
	source := Pack(t, b.Source)
	var rows []int32
	for i, places := range b.MaskedPositions {
		for _, place := range places {
			rows = append(rows, source.Offsets[i]+place)
		}
	}
	states := t.Gather(n.encode(t, source, o.Dropout).memory, t.Indices(rows))
	return n.head.Loss(t, states, t.Indices(slices.Concat(b.Labels...)), o)
}
