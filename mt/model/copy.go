package model

import (
	"cmp"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/remap"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// Changes say how a copy of a network differs from the original.
type Changes struct {
	// Language, if it is set, renames the target and drops the model's other directions.
	Language string
	// Source and Target, if they are set, replace the tokenisers, and [remap.Rows] maps the embeddings to the new
	// vocabularies. A tied embedding is untied unless both sides get the same tokeniser. One from [tokenize.Shrink] must
	// have kept the tokens of each side's Prefix and Start.
	Source, Target tokenize.Codec
	// Frozen reports whether a group of weights, such as "encoder.0", is shared with the
	// original and cannot be trained. If it is nil, every weight is copied.
	Frozen func(group string) bool
}

// Copy returns the direction as a separate model, whose weights can be trained. The copy keeps the model's other directions
// if they use exactly the same weights, and has this direction's target as its default.
func (s *Seq2Seq) Copy(d tensor.Device, c Changes) *Seq2Seq {
	m := &Model{Card: s.Model.Card, Networks: s.networksToCopy(c.Language != "")}
	m.Card.History, m.Card.Sharing = slices.Clone(m.Card.History), ""
	if c.Language != "" {
		m.Networks[0].Targets[0].Language = c.Language
	} else {
		m.DefaultTarget = s.Target.Language
	}
	for i := range m.Networks {
		n := &m.Networks[i]
		n.Architecture, n.Scope = s.Network.Config, ""
		n.Architecture.Tied = n.Architecture.Tied && c.Source == c.Target
		for j := range n.Sources {
			n.Sources[j].Prefix = respelled(n.Sources[j].Prefix, s.Source.Tokenizer, c.Source)
			n.Sources[j].detach("source", c.Source)
		}
		for j := range n.Targets {
			n.Targets[j].Prefix = respelled(n.Targets[j].Prefix, s.Source.Tokenizer, c.Source)
			n.Targets[j].Start = respelled(n.Targets[j].Start, s.Target.Tokenizer, c.Target)
			n.Targets[j].Alphabet = "" // Training may teach it other letters.
			n.Targets[j].detach("target", c.Target)
		}
	}
	copied := m.Seq2Seq(s.Source.Language, cmp.Or(c.Language, s.Target.Language))

	weights := s.remappedWeights(d, c)
	if c.Frozen != nil {
		_ = m.Params.Only(c.Frozen).Bind(func(p *nn.Param) (tensor.Tensor, error) { return weights[p.Name], nil }) // it cannot fail
	}
	m.Params.Allocate(d, 0)
	for p := range m.Params.All() {
		if !p.Bound() {
			d.Copy(p.Value, weights[p.Name])
		}
	}
	return copied
}

// respelled returns a side's prefix or start tokens in a new vocabulary, or unchanged if that is nil.
func respelled(tokens []int32, from, to tokenize.Codec) []int32 {
	if to == nil {
		return tokens
	}
	return remap.Tokens(tokens, from, to)
}

// networksToCopy returns the networks that a copy keeps. Their lists of sides are cloned, so
// that the caller may change them.
func (s *Seq2Seq) networksToCopy(oneTarget bool) (networks []Network) {
	if oneTarget || s.Source.Nodes != nil {
		n := *s.spec
		n.Sources, n.Targets = []Side{*s.Source}, []Side{*s.Target}
		if interchangeable(s.spec.Sources) {
			n.Sources = slices.Clone(s.spec.Sources)
		}
		return []Network{n}
	}
	for _, n := range s.Model.Networks {
		if n.Scope == s.spec.Scope {
			n.Sources, n.Targets = slices.Clone(n.Sources), slices.Clone(n.Targets)
			networks = append(networks, n)
		}
	}
	return networks
}

// detach removes a side's path through a family and renames its vocabulary. It also replaces
// the tokeniser, unless t is nil.
func (s *Side) detach(vocabulary string, t tokenize.Codec) {
	s.Vocabulary, s.Nodes, s.Adapters, s.Tokenizer = vocabulary, nil, nil, cmp.Or(t, s.Tokenizer)
}

// remappedWeights returns the network's weights. Those that are indexed by token, such as embeddings, are
// remapped to the new vocabularies in c.
func (s *Seq2Seq) remappedWeights(d tensor.Device, c Changes) map[string]tensor.Tensor {
	weights := s.Weights()
	if s.Network.Config.Tied {
		weights[nn.SourceTable] = weights[nn.TargetTable]
	}
	for name, w := range weights {
		group, own, _ := strings.Cut(name, ".")
		from, to := s.Target.Tokenizer, c.Target
		if group == "source" {
			from, to = s.Source.Tokenizer, c.Source
		}
		if to == nil || !nn.ByToken(own) {
			continue
		}
		width := w.Len() / (from.Size() + s.spec.Tags)
		values := remap.Rows(tensor.Download[float32](w), width, from, to)
		if w.Rows() == 1 { // a bias has a column for each token
			weights[name] = tensor.From(d, values, 1, len(values))
		} else {
			weights[name] = tensor.From(d, values, len(values)/width, width)
		}
	}
	return weights
}
