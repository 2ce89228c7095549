package marian

import (
	"fmt"

	"github.com/kindred-mt/kindred/nn"
)

// A link says how one of Kindred's weights is made of Marian's tensors.
type link struct {
	parts      []string // of equal size, laid end to end
	aliases    []string // other names of the only part; a file may have any of them
	flat       bool     // a part has one dimension
	rows, cols order
}

// An order has, for each of Kindred's places, Marian's. Nil is the same order.
type order []int

func (o order) at(i int) int {
	if o == nil {
		return i
	}
	return o[i]
}

// each calls move with Kindred's and Marian's index of every value of a weight.
func (l link) each(p *nn.Param, move func(ours, theirs int)) {
	for row := range p.Rows {
		ours, theirs := row*p.Cols, l.rows.at(row)*p.Cols
		for col := range p.Cols {
			move(ours+col, theirs+l.cols.at(col))
		}
	}
}

// shape returns that of each part of a weight.
func (l link) shape(p *nn.Param) []int {
	if l.flat {
		return []int{p.Cols / len(l.parts)}
	}
	return []int{p.Rows / len(l.parts), p.Cols}
}

// links returns the link of each weight of an architecture, given the orders of its vocabularies.
func links(c nn.Config, source, target order) map[string]link {
	// Reordering the residual stream, wherever it is read or written, interleaves the sines and cosines.
	stream := make(order, c.Width)
	for i := range stream {
		stream[i] = i/2 + i%2*c.Width/2
	}
	all := map[string]link{
		nn.SourceTable: {parts: []string{encoderTable}, rows: source, cols: stream},
		nn.TargetTable: {parts: []string{decoderTable}, aliases: []string{outputTable}, rows: target, cols: stream},
		nn.TargetBias:  {parts: []string{biasName}, cols: target},
	}
	if c.Tied {
		all[nn.TargetTable] = link{parts: []string{sharedTable}, aliases: []string{encoderTable, decoderTable, outputTable}, rows: target, cols: stream}
	}
	for stack, layers := range map[string]int{"encoder": c.EncoderLayers, "decoder": c.DecoderLayers} {
		for i := range layers {
			l := layerLinks{all, fmt.Sprintf("%s.%d.", stack, i), fmt.Sprintf("model.%s.layers.%d.", stack, i), stream}
			l.reads("self.qkv", "self_attn.q_proj", "self_attn.k_proj", "self_attn.v_proj")
			l.writes("self", "self_attn.out_proj", "self_attn_layer_norm")
			l.reads("feed.in", "fc1")
			l.writes("feed", "fc2", "final_layer_norm")
			if stack == "decoder" {
				l.reads("cross.q", "encoder_attn.q_proj")
				l.reads("cross.kv", "encoder_attn.k_proj", "encoder_attn.v_proj")
				l.writes("cross", "encoder_attn.out_proj", "encoder_attn_layer_norm")
			}
		}
	}
	return all
}

// The tensors that have a row, or a column, for each token.
const (
	sharedTable  = "model.shared.weight"
	encoderTable = "model.encoder.embed_tokens.weight"
	decoderTable = "model.decoder.embed_tokens.weight"
	outputTable  = "lm_head.weight"
	biasName     = "final_logits_bias"
)

// layerLinks adds the links of one layer, whose names begin in two ways.
type layerLinks struct {
	all          map[string]link
	ours, theirs string
	stream       order
}

func (l layerLinks) names(suffix string, modules ...string) (names []string) {
	for _, module := range modules {
		names = append(names, l.theirs+module+suffix)
	}
	return names
}

// reads links a linear map from the stream.
func (l layerLinks) reads(name string, modules ...string) {
	l.all[l.ours+name+".weight"] = link{parts: l.names(".weight", modules...), cols: l.stream}
	l.all[l.ours+name+".bias"] = link{parts: l.names(".bias", modules...), flat: true}
}

// writes links a sublayer's linear map to the stream, and the norm after it.
func (l layerLinks) writes(sublayer, module, norm string) {
	l.all[l.ours+sublayer+".out.weight"] = link{parts: l.names(".weight", module), rows: l.stream}
	for name, theirs := range map[string]string{".out.bias": module + ".bias", ".norm.gain": norm + ".weight", ".norm.bias": norm + ".bias"} {
		l.all[l.ours+sublayer+name] = link{parts: l.names("", theirs), flat: true, cols: l.stream}
	}
}
