package model

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"hash/crc32"
	"maps"
	"slices"

	"github.com/kindred-mt/kindred/internal/jsonsize"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor/safetensors"
)

// These are the versions that are written. The earlier ones are read through [migrate].
const (
	formatVersion = "6"
	// adapterVersion marks a file with adapters, which a reader of version 6 would take for the parent alone.
	adapterVersion = "7"
)

// The keys of a file's metadata.
const (
	formatKey    = "kindred.format"
	modelKey     = "kindred.model"
	trainerKey   = "kindred.trainer"
	checksumsKey = "kindred.checksums"
	headerSumKey = "kindred.header_checksum"
)

// A header is a model without its weights, tokenisers and converters, which are stored as tensors.
type header struct {
	Card          Card                     `json:"card"`
	Networks      []Network                `json:"networks"`
	Chains        []chain                  `json:"chains,omitzero"`
	DefaultTarget string                   `json:"default_target,omitzero"`
	Vocabularies  map[string]tokenizerKind `json:"vocabularies"`
}

type tokenizerKind string

const (
	bpe           tokenizerKind = "bpe"
	sentencePiece tokenizerKind = "sentencepiece"
)

// These return the names of the byte tensors that hold a tokeniser and a converter.
func tokenizerName(vocabulary string) string { return vocabularyGroup(vocabulary) + ".tokenizer" }
func converterName(name string) string       { return "converter/" + name }

// These limit the number of JSON keys and values in one part of a file, which bounds the memory that decoding it can take.
// They are large enough for the largest vocabulary, and for a family whose header is of the maximum size.
const (
	maxStrings = 5 << 20 // for a tokeniser or the checksums, where each decodes to at most a string
	maxRecords = 1 << 19 // for the model's description, where each may decode to a whole struct
)

// decode unmarshals JSON, and refuses it if it has more than limit keys and values.
func decode[T any](text []byte, limit int, value *T) error {
	if err := jsonsize.Check(text, limit); err != nil {
		return err
	}
	return json.Unmarshal(text, value)
}

// checkTokenizerSize refuses a stored tokeniser that has more bytes than a header may, or more
// than maxStrings keys and values.
func checkTokenizerSize(text []byte) error {
	if len(text) > safetensors.MaxHeader {
		return fmt.Errorf("it has more than %d bytes", safetensors.MaxHeader)
	}
	return jsonsize.Check(text, maxStrings)
}

// check reports whatever would make the header unsafe to build networks from.
func (h *header) check() error {
	if len(h.Networks) == 0 && len(h.Chains) == 0 {
		return errors.New("it has no network and no converter")
	}
	for _, n := range h.Networks {
		if err := n.check(); err != nil {
			return err
		}
	}
	for _, c := range h.Chains {
		if err := c.check(h.Networks); err != nil {
			return err
		}
	}
	return nil
}

func (n *Network) check() error {
	const maxSides, maxPrefix = 1 << 12, 256
	c := n.Architecture
	c.SourceVocabSize, c.TargetVocabSize = 1, 1
	if err := c.Check(); err != nil {
		return err
	}
	if min(len(n.Sources), len(n.Targets)) == 0 || max(len(n.Sources), len(n.Targets), n.Tags) > maxSides || n.Tags < 0 {
		return fmt.Errorf("%d sources, %d targets and %d tags are not between 1 and %d each", len(n.Sources), len(n.Targets), n.Tags, maxSides)
	}
	inFamily := n.Sources[0].Nodes != nil
	if inFamily && c.Head != nn.Softmax {
		return errors.New("a family needs a softmax head")
	}
	checkSides := func(sides []Side, layers int) error {
		for _, s := range sides {
			fits := s.Nodes == nil && !inFamily || len(s.Nodes) == layers && inFamily
			if !fits || s.Tag < 0 || s.Tag > n.Tags || max(len(s.Prefix), len(s.Start)) > maxPrefix {
				return fmt.Errorf("the language %.70q does not fit its network", s.Language)
			}
		}
		return nil
	}
	return cmp.Or(checkSides(n.Sources, c.EncoderLayers), checkSides(n.Targets, c.DecoderLayers), n.checkAdapters())
}

// checkTokens returns an error if a direction's encoder prefix or forced decoder prefix has a token outside the vocabulary.
func checkTokens(c nn.Config, source, target *Side) error {
	outside := func(tokens []int32, size int) bool {
		return slices.ContainsFunc(tokens, func(id int32) bool { return id < 0 || int(id) >= size })
	}
	if outside(source.Prefix, c.SourceVocabSize) || outside(target.Prefix, c.SourceVocabSize) || outside(target.Start, c.TargetVocabSize) {
		return fmt.Errorf("the tokens that ask for %.70q to %.70q are outside the vocabulary", source.Language, target.Language)
	}
	return nil
}

func (c chain) check(networks []Network) error {
	const maxSteps = 8
	hasNetwork := false
	for _, s := range c.Steps {
		if s.Converter == "" && (s.Network < 0 || s.Network >= len(networks) || len(networks[s.Network].Targets) != 1) {
			return fmt.Errorf("the chain into %.70q has a step that is no network of one target", c.To)
		}
		hasNetwork = hasNetwork || s.Converter == ""
	}
	if !hasNetwork && len(c.Steps) != 1 || len(c.From) == 0 || len(c.Steps) > maxSteps {
		return fmt.Errorf("the chain into %.70q needs a source, and either one converter or at most %d steps with a network", c.To, maxSteps)
	}
	return nil
}

var castagnoli = crc32.MakeTable(crc32.Castagnoli)

// headerSum returns a checksum of all the other metadata and of each tensor's name, type and shape. Offsets are left out,
// since a wrong offset makes the tensor's own checksum fail.
func headerSum(f *safetensors.File) string {
	hash := crc32.New(castagnoli)
	for _, key := range slices.Sorted(maps.Keys(f.Metadata)) {
		if key != headerSumKey {
			fmt.Fprintf(hash, "%s\x00%s\x00", key, f.Metadata[key])
		}
	}
	for _, name := range slices.Sorted(maps.Keys(f.Tensors)) {
		fmt.Fprintf(hash, "%s\x00%s\x00%d\x00", name, f.Tensors[name].DType, f.Tensors[name].Shape)
	}
	return fmt.Sprintf("%08x", hash.Sum32())
}
