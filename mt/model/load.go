package model

import (
	"bytes"
	"cmp"
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

// Model returns the whole model, with read-only weights.
func (f *File) Model(d tensor.Device) (*Model, error) {
	l := f.newLoader(d)
	for i := range l.model.Networks {
		n := &l.model.Networks[i]
		for j := range max(len(n.Sources), len(n.Targets)) { // visits every source and target without loading every direction
			if _, err := l.seq2Seq(n, &n.Sources[j%len(n.Sources)], &n.Targets[j%len(n.Targets)]); err != nil {
				return nil, err
			}
		}
	}
	for _, c := range l.model.chains {
		for _, step := range c.Steps {
			if _, err := l.step(step, "", ""); err != nil {
				return nil, err
			}
		}
	}
	return l.model, nil
}

// Direction returns the steps from one language to another, with read-only weights, and reads no other part of the file.
// Adapters are merged into their parent.
// The codes may be in any spelling, and either may be empty if only one of the model's languages fits.
func (f *File) Direction(d tensor.Device, from, to string) (Direction, error) {
	l := f.newLoader(d)
	chosen, err := l.model.choose(from, to)
	if err != nil {
		return Direction{}, directionError{fmt.Errorf("%s %w", f.name, err)}
	}
	card := l.model.Card
	direction := Direction{From: chosen.from, To: chosen.to, ZeroShot: card.Sharing != "" && !card.trainedPairs()[[2]string{chosen.from, chosen.to}]}
	for _, stored := range l.model.stepsOf(chosen.offer) {
		step, err := l.step(stored, chosen.from, chosen.to)
		if err != nil {
			return Direction{}, err
		}
		if step.Seq2Seq != nil {
			step.Seq2Seq = step.Seq2Seq.Merged(d)
		}
		direction.Steps = append(direction.Steps, step)
	}
	return direction, nil
}

// Inspect checks a file's header, tokenisers and weights and its converters' checksums, and returns the model. It does
// not check the trainer's tensors in a checkpoint; [File.Verify] does. The file is closed on return, so the model's
// weights and converters must not be read.
func Inspect(path string) (*Model, error) {
	file, err := Open(path)
	if err != nil {
		return nil, err
	}
	defer file.Close()
	device := cpu.New(1)
	defer device.Close()
	return file.Model(device)
}

// A loader fills in a model from its file, one direction at a time.
type loader struct {
	file       *File
	device     tensor.Device
	model      *Model
	tokenizers map[string]tokenize.Codec // those read so far, by the name of their vocabulary
}

func (f *File) newLoader(d tensor.Device) *loader {
	h := f.header
	m := &Model{Card: h.Card, Networks: slices.Clone(h.Networks), DefaultTarget: h.DefaultTarget, chains: h.Chains, converters: map[string][]byte{}}
	for i, n := range m.Networks {
		m.Networks[i].Sources, m.Networks[i].Targets = slices.Clone(n.Sources), slices.Clone(n.Targets)
	}
	return &loader{f, d, m, map[string]tokenize.Codec{}}
}

// step loads one step of a direction: a converter or a network. For a network it uses the source from and the target to,
// and falls back to the first source or target if the network lacks that language.
func (l *loader) step(s chainStep, from, to string) (step Step, err error) {
	if s.Converter != "" {
		step.Converter, err = l.file.bytes(converterName(s.Converter))
		l.model.converters[s.Converter] = step.Converter
		return step, err
	}
	n := &l.model.Networks[s.Network]
	step.Seq2Seq, err = l.seq2Seq(n, cmp.Or(findSide(n.Sources, from), &n.Sources[0]), cmp.Or(findSide(n.Targets, to), &n.Targets[0]))
	return step, err
}

func (l *loader) seq2Seq(n *Network, source, target *Side) (*Seq2Seq, error) {
	if err := l.readTokenizers(source, target); err != nil {
		return nil, err
	}
	config := n.config(source, target)
	if err := cmp.Or(config.Check(), checkTokens(config, source, target),
		n.checkAdaptedVocabulary(source, config.SourceVocabSize), n.checkAdaptedVocabulary(target, config.TargetVocabSize)); err != nil {
		return nil, l.file.damaged(err)
	}
	s := l.model.declare(n, source, target)
	return s, s.Network.Params.Bind(func(p *nn.Param) (tensor.Tensor, error) { return l.file.Tensor(l.device, p.Name, p.Rows, p.Cols) })
}

// readTokenizers sets the tokenisers of two sides. Parsing them takes most of the loading time, so the two are parsed
// concurrently, or only once if their stored bytes are equal.
func (l *loader) readTokenizers(source, target *Side) (err error) {
	stored := func(s *Side) []byte {
		name := tokenizerName(s.Vocabulary)
		if text, ok := l.file.migrated[name]; ok {
			return text
		}
		return l.file.content.Tensors[name].Data
	}
	source.Tokenizer, target.Tokenizer = l.tokenizers[source.Vocabulary], l.tokenizers[target.Vocabulary]
	switch {
	case source.Tokenizer != nil && target.Tokenizer != nil:
		return nil
	case bytes.Equal(stored(source), stored(target)):
		err = l.parseTokenizer(source)
		target.Tokenizer = source.Tokenizer
	default:
		other := make(chan error)
		go func() { other <- l.parseTokenizer(target) }()
		err = cmp.Or(l.parseTokenizer(source), <-other)
	}
	l.tokenizers[source.Vocabulary], l.tokenizers[target.Vocabulary] = source.Tokenizer, target.Tokenizer
	return err
}

// parseTokenizer sets a side's tokeniser, unless it has one.
func (l *loader) parseTokenizer(s *Side) error {
	if s.Tokenizer != nil {
		return nil
	}
	name := tokenizerName(s.Vocabulary)
	if err := checkTokenizerSize(l.file.content.Tensors[name].Data); err != nil {
		return l.file.damaged(fmt.Errorf("%.200q: %w", name, err))
	}
	text, err := l.file.bytes(name)
	if err != nil {
		return err
	}
	switch kind := l.file.header.Vocabularies[s.Vocabulary]; kind {
	case bpe:
		t := new(tokenize.Tokenizer)
		s.Tokenizer, err = t, t.UnmarshalJSON(text)
	case sentencePiece:
		t := new(tokenize.SentencePiece)
		s.Tokenizer, err = t, t.UnmarshalJSON(text)
	default:
		err = fmt.Errorf("the vocabulary %.70q has a tokeniser of the unknown kind %.20q", s.Vocabulary, kind)
	}
	if err != nil {
		return l.file.damaged(err)
	}
	return nil
}
