package model

import (
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// A Model is everything that a .kin file holds.
type Model struct {
	Card     Card
	Networks []Network
	// DefaultTarget is the language to write when the user names none and the model has several.
	DefaultTarget string
	// Params are the weights. [Model.Seq2Seq] declares those of a direction when it is first asked for.
	// Networks share every weight that has the same name.
	Params nn.Params

	chains     []chain                // if there are any, they are the model's only directions
	converters map[string][]byte      // in the stored form of package convert, by name
	declared   map[string]*nn.Network // by architecture and route
}

// A Network is an encoder-decoder that translates each of its sources into each of its targets.
type Network struct {
	// Architecture need not have the sizes of the vocabularies, which the sides' tokenisers decide.
	Architecture nn.Config `json:"architecture"`
	Sources      []Side    `json:"sources"`
	Targets      []Side    `json:"targets"`
	// Tags is the number of extra embedding rows after each vocabulary's tokens. They are used for language tags, and for
	// the mask token of a masked language model.
	Tags int `json:"tags,omitzero"`
	// EndsSource says that the end token is appended to each source sentence.
	EndsSource bool `json:"ends_source,omitzero"`
	// Scope is the prefix of the names of the network's weights. It keeps the networks of a chain apart.
	Scope string `json:"scope,omitzero"`
	// Adapters is set if the network is a frozen parent with adapters on top. Architecture then has the sizes of the parent's
	// vocabularies, which those of the sides may extend.
	Adapters []nn.Adapter `json:"adapters,omitzero"`
}

// A Side is one source or target language of a network.
type Side struct {
	Language string `json:"language"`
	// Vocabulary is the name under which the file stores Tokenizer. Sides with the same name share a tokeniser.
	Vocabulary string         `json:"vocabulary"`
	Tokenizer  tokenize.Codec `json:"-"`
	// Nodes is set in a language family. It names the node of the tree that owns each layer, root first.
	Nodes []string `json:"nodes,omitzero"`
	// Adapters are the indices of the network's adapters that this language uses, root first.
	Adapters []int `json:"adapters,omitzero"`

	// Prefix is the source tokens that the encoder reads before the sentence when this side is
	// chosen, such as T5's "translate English to French:". The target's come before the source's.
	Prefix []int32 `json:"prefix,omitzero"`
	// Tag is the number of the language tag that selects this target, and is put at the start of the encoder's input. It
	// counts from 1 among the network's Tags, and 0 means no tag.
	Tag int `json:"tag,omitzero"`
	// Start is the forced decoder prefix for this target, such as M2M-100's end token followed by a language tag. The
	// default is the start token alone.
	Start []int32 `json:"start,omitzero"`

	// Longest is the length, in tokens, of the longest input that the network should be given in this source language.
	Longest int `json:"longest,omitzero"`
	// LengthRatio is the usual number of tokens of this target for each source token.
	LengthRatio float64 `json:"length_ratio,omitzero"`
	// Alphabet is set for a target that adapters have taught to a parent. Decoding avoids tokens with other letters.
	Alphabet Alphabet `json:"alphabet,omitzero"`
}

// BPE returns the side's tokeniser if it is Kindred's own, and otherwise nil.
func (s Side) BPE() *tokenize.Tokenizer {
	t, _ := s.Tokenizer.(*tokenize.Tokenizer)
	return t
}

// A Seq2Seq is the part of a model that translates one language into another with one network.
type Seq2Seq struct {
	Model          *Model
	Source, Target *Side
	Network        *nn.Network

	spec *Network
}

// New returns a model of one language pair with random weights, ready to train. Its embeddings have tags
// extra rows; see [Network.Tags].
func New(d tensor.Device, source, target Side, c nn.Config, tags int, seed uint64) *Seq2Seq {
	source.Vocabulary, target.Vocabulary = "source", "target"
	m := &Model{Networks: []Network{{Architecture: c, Sources: []Side{source}, Targets: []Side{target}, Tags: tags}}}
	s := m.Seq2Seq(source.Language, target.Language)
	m.Params.Allocate(d, seed)
	return s
}

// Seq2Seq returns the network from one language to another, or nil if there is none.
// The languages are spelled as in the sides, and an empty one stands for the first that fits.
func (m *Model) Seq2Seq(from, to string) *Seq2Seq {
	for i := range m.Networks {
		n := &m.Networks[i]
		if source, target := findSide(n.Sources, from), findSide(n.Targets, to); source != nil && target != nil {
			return m.declare(n, source, target)
		}
	}
	return nil
}

func findSide(sides []Side, language string) *Side {
	if i := slices.IndexFunc(sides, func(s Side) bool { return language == "" || s.Language == language }); i >= 0 {
		return &sides[i]
	}
	return nil
}

// declare adds the weights of one direction to the model's, unless an earlier call has.
func (m *Model) declare(n *Network, source, target *Side) *Seq2Seq {
	config := n.config(source, target)
	route := n.route(config, source, target)
	key := fmt.Sprintf("%v %#v", config, route)
	if m.declared == nil {
		m.declared = map[string]*nn.Network{}
	}
	if m.declared[key] == nil {
		m.declared[key] = m.Params.NewNetwork(config, route)
	}
	return &Seq2Seq{Model: m, Source: source, Target: target, Network: m.declared[key], spec: n}
}

// config returns the network's architecture with the vocabularies of one direction.
func (n *Network) config(source, target *Side) nn.Config {
	c := n.Architecture
	if n.Adapters != nil {
		return c
	}
	c.SourceVocabSize, c.TargetVocabSize = source.Tokenizer.Size()+n.Tags, target.Tokenizer.Size()+n.Tags
	if source.Nodes != nil {
		c.Tied = source.Vocabulary == target.Vocabulary && !c.FixedInputs
	}
	return c
}

// EncoderInput returns what the encoder reads for the tokens of a sentence.
func (s *Seq2Seq) EncoderInput(sentence []int32) []int32 {
	var tag, end []int32
	if s.Target.Tag > 0 {
		tag = []int32{int32(s.Source.Tokenizer.Size() + s.Target.Tag - 1)}
	}
	if s.spec.EndsSource {
		end = []int32{tokenize.EOS}
	}
	return slices.Concat(tag, s.Target.Prefix, s.Source.Prefix, sentence, end)
}

// DecoderStart returns the forced decoder prefix, which has at least one token.
func (s *Seq2Seq) DecoderStart() []int32 {
	if len(s.Target.Start) == 0 {
		return []int32{tokenize.BOS}
	}
	return s.Target.Start
}

// Include adds the networks of a family to m, with their weights and their history. Weights of the same name must be equal.
func (m *Model) Include(family *Model) {
	history := slices.Concat(m.Card.History, family.Card.History)
	m.Card, m.Networks = family.Card, append(m.Networks, family.Networks...)
	m.Card.History = history
	for i := range history {
		history[i].Validations = nil // the learning curves of hundreds of trainings would not fit in a header
	}
	m.Params.Include(&family.Params)
}
