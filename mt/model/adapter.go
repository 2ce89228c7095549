package model

import (
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// HasAdapters reports whether the model is a frozen parent with adapters on top.
func (m *Model) HasAdapters() bool {
	return slices.ContainsFunc(m.Networks, func(n Network) bool { return n.Adapters != nil })
}

// AdaptersOf returns the adapters on a side's path.
func (n *Network) AdaptersOf(s *Side) (path []nn.Adapter) {
	for _, i := range s.Adapters {
		path = append(path, n.Adapters[i])
	}
	return path
}

// Merged returns the direction as a model of its own, in which the adapters have been added to the parent's weights. That
// model is read-only, and decodes as fast as the parent. A direction without adapters is returned as it is.
func (s *Seq2Seq) Merged(d tensor.Device) *Seq2Seq {
	if s.spec.Adapters == nil {
		return s
	}
	n := s.networksToCopy(true)[0]
	n.Sources, n.Adapters, n.Architecture.Tied = []Side{*s.Source}, nil, false
	if slices.ContainsFunc(s.spec.AdaptersOf(s.Target), func(a nn.Adapter) bool { return slices.Contains(a.Tokens, tokenize.BOS) }) {
		n.Architecture.FixedStart = false
	}
	n.Sources[0].detach("source", nil)
	n.Targets[0].detach("target", nil)
	m := &Model{Card: s.Model.Card, Networks: []Network{n}}
	merged := m.Seq2Seq("", "")
	weights := s.Network.Merged(d, merged.Network.Config.SourceVocabSize, merged.Network.Config.TargetVocabSize)
	_ = m.Params.Bind(func(p *nn.Param) (tensor.Tensor, error) { return weights[p.Name], nil }) // it cannot fail
	return merged
}

// Spec returns the description of the direction's network, without its languages.
func (s *Seq2Seq) Spec() Network {
	n := *s.spec
	n.Architecture, n.Sources, n.Targets = s.Network.Config, nil, nil
	return n
}

// isAdapter reports whether a weight belongs to an adapter.
func (m *Model) isAdapter(p *nn.Param) bool {
	return slices.ContainsFunc(m.Networks, func(n Network) bool {
		return slices.ContainsFunc(n.Adapters, func(a nn.Adapter) bool { return strings.HasPrefix(p.Name, a.Group+".") })
	})
}

// checkAdapters reports whatever would make a network's adapters unsafe to declare.
func (n *Network) checkAdapters() error {
	const maxRank, maxPath = 1 << 12, 64
	if n.Adapters != nil && (!n.Architecture.Adaptable() || n.Scope != "" || n.Sources[0].Nodes != nil) {
		return errors.New("a network of this kind cannot have adapters")
	}
	groups := map[string]bool{}
	for _, a := range n.Adapters {
		rising := slices.IsSorted(a.Tokens) && len(slices.Compact(slices.Clone(a.Tokens))) == len(a.Tokens)
		if a.Rank < 0 || a.Rank > maxRank || !rising || len(a.Tokens) > 0 && a.Tokens[0] < 0 || groups[a.Group] {
			return fmt.Errorf("the adapter %.70q is not valid", a.Group)
		}
		groups[a.Group] = true
	}
	for _, s := range slices.Concat(n.Sources, n.Targets) {
		missing := slices.ContainsFunc(s.Adapters, func(i int) bool { return i < 0 || i >= len(n.Adapters) })
		if missing || len(s.Adapters) > maxPath || len(s.Adapters) == 0 && n.Adapters != nil {
			return fmt.Errorf("the language %.70q does not fit its network's adapters", s.Language)
		}
	}
	return nil
}

// checkAdaptedVocabulary returns an error unless a side's vocabulary has the parent's tokens and those of its adapters.
func (n *Network) checkAdaptedVocabulary(s *Side, parentTokens int) error {
	size := s.Tokenizer.Size() + n.Tags
	outside := func(a nn.Adapter) bool { return len(a.Tokens) > 0 && int(a.Tokens[len(a.Tokens)-1]) >= size }
	if size < parentTokens || slices.ContainsFunc(n.AdaptersOf(s), outside) {
		return fmt.Errorf("the adapters of %.70q do not fit its vocabulary", s.Language)
	}
	return nil
}
