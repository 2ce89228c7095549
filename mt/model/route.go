package model

import (
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// route names the groups of weights that one direction passes through.
func (n *Network) route(c nn.Config, source, target *Side) nn.Route {
	if source.Nodes == nil {
		r := c.Route(n.Scope)
		r.Encoder.Adapters, r.Decoder.Adapters = n.AdaptersOf(source), n.AdaptersOf(target)
		return r
	}
	decoder := target.Groups(true)
	return nn.Route{Encoder: source.Groups(false), Decoder: decoder, Head: decoder.Norm} // each final decoder layer has its own output head
}

// Groups names the groups of weights on a language's path through a family. The encoder climbs
// from a source's own node to the root, and the decoder descends from the root to a target's.
func (s Side) Groups(isTarget bool) nn.Half {
	stack, nodes := "decoder", slices.Clone(s.Nodes)
	if !isTarget {
		stack = "encoder"
		slices.Reverse(nodes)
	}
	h := nn.Half{Table: vocabularyGroup(s.Vocabulary)}
	for i, node := range nodes {
		h.Layers = append(h.Layers, fmt.Sprintf("%s.%d/%s", stack, i, node))
	}
	h.Norm = h.Layers[len(nodes)-1]
	return h
}

func vocabularyGroup(name string) string { return "vocabulary/" + name }

// Weights returns the tensors that the network computes with. They have the names that
// they would have in a model of this direction alone, such as "encoder.0.self.qkv.weight".
func (s *Seq2Seq) Weights() map[string]tensor.Tensor {
	weights, route := map[string]tensor.Tensor{}, s.spec.route(s.Network.Config, s.Source, s.Target)
	for p := range s.Network.Params.All() {
		weights[plainName(strings.TrimPrefix(p.Name, s.spec.Scope), route)] = p.Value
	}
	return weights
}

// plainName returns the name that a family's weight would have in a model of one pair, without the
// node or vocabulary that owns it.
func plainName(name string, r nn.Route) string {
	switch {
	case !strings.Contains(name, "/"):
		return name
	case name == r.Decoder.Table+".table":
		return nn.TargetTable
	case name == r.Encoder.Table+".table":
		return nn.SourceTable
	}
	for _, layer := range slices.Concat(r.Encoder.Layers, r.Decoder.Layers) {
		place, _, _ := strings.Cut(layer, "/") // as in "encoder.0"
		stack, _, _ := strings.Cut(place, ".")
		switch own, ok := strings.CutPrefix(name, layer+"."); {
		case !ok:
		case nn.ByToken(own):
			return "target." + own
		case strings.HasPrefix(own, "norm."):
			return stack + "." + own
		default:
			return place + "." + own
		}
	}
	return name
}
