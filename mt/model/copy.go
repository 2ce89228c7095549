package model

import (
	"maps"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// Trainable returns a model by itself that translates as m does, and whose weights can be trained. Those
// of the frozen groups, such as "encoder.0", are m's own and stay as they are. m may be a direction of a family.
func (m *Model) Trainable(d tensor.Device, frozen func(group string) bool) *Model {
	c := &Model{Source: m.Source, Target: m.Target, Conventions: m.Conventions, Network: nn.NewNetwork(m.Network.Config), Card: m.Card}
	c.Writes, c.Card.History, c.Card.Sharing = maps.Clone(m.Writes), slices.Clone(m.Card.History), ""
	weights := m.Weights()
	if m.route != nil {
		weights = plainNames(weights, *m.route)
	}
	_ = c.Network.Params.Only(frozen).Bind(func(p *nn.Param) (tensor.Tensor, error) { return weights[p.Name], nil })
	c.Network.Params.Allocate(d, 0)
	for p := range c.Network.Params.All() {
		if !p.Bound() {
			d.Copy(p.Value, weights[p.Name])
		}
	}
	return c
}

// plainNames renames the weights along a route through a family, as a model by itself has them.
func plainNames(weights map[string]tensor.Tensor, r nn.Route) map[string]tensor.Tensor {
	plain := map[string]tensor.Tensor{
		nn.SourceTable: weights[r.Encoder.Table+".table"], nn.TargetTable: weights[r.Decoder.Table+".table"],
	}
	for _, layer := range slices.Concat(r.Encoder.Layers, r.Decoder.Layers) {
		place, _, _ := strings.Cut(layer, "/") // as in "encoder.0"
		stack, _, _ := strings.Cut(place, ".")
		for name, w := range weights {
			switch own, ok := strings.CutPrefix(name, layer+"."); {
			case !ok:
			case nn.ByToken(own):
				plain["target."+own] = w
			case strings.HasPrefix(own, "norm."):
				plain[stack+"."+own] = w
			default:
				plain[place+"."+own] = w
			}
		}
	}
	return plain
}
