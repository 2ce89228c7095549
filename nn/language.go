package nn

import (
	"slices"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// A Language tells a network that has one vocabulary for several languages which of them a sentence is in.
type Language struct {
	Row  int32         // of the table: it is added to every token's embedding, unless it is 0
	Bias tensor.Tensor // a fixed row that is added to the logits, where the language is written
}

// Between returns the network as it reads one language and writes another. It shares
// n's weights. It panics unless n is tied.
func (n *Network) Between(from, to Language) *Network {
	if !n.Config.Tied {
		panic("nn: Between: the network is not tied")
	}
	view := *n
	view.encoder.embed, view.decoder.embed = from.marking(n.encoder.embed), to.marking(n.decoder.embed)
	view.head = biasedHead{n.head.(softmaxHead), autograd.Constant(to.Bias)}
	return &view
}

type embedFunc = func(*autograd.Tape, tensor.Tensor) *autograd.Var

func (l Language) marking(embed embedFunc) embedFunc {
	if l.Row == 0 {
		return embed
	}
	return func(t *autograd.Tape, ids tensor.Tensor) *autograd.Var {
		rows := t.Indices(slices.Repeat([]int32{l.Row}, ids.Len()))
		return t.Residual(embed(t, ids), embed(t, rows), 0)
	}
}

// biasedHead is a softmax with a second bias.
type biasedHead struct {
	softmaxHead
	extra *autograd.Var
}

func (h biasedHead) summed(t *autograd.Tape) softmaxHead {
	return softmaxHead{h.embedder, h.weight, t.Residual(h.bias, h.extra, 0)}
}

func (h biasedHead) Loss(t *autograd.Tape, states *autograd.Var, next tensor.Tensor, o Objective) autograd.Loss {
	return h.summed(t).Loss(t, states, next, o)
}

func (h biasedHead) Logits(t *autograd.Tape, states *autograd.Var) (x, table, bias tensor.Tensor) {
	return h.summed(t).Logits(t, states)
}
