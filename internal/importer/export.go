package importer

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/safetensors"
	"github.com/kindred-mt/kindred/tokenize"
)

// ErrNotExportable reports a model that cannot be saved in the format of transformers. Its message is written to follow
// the model's name.
var ErrNotExportable = errors.New("cannot be exported")

// An exportable is one direction of a model with imported tokenisers. All its directions have the same weights.
type exportable struct {
	*model.Seq2Seq
	config         nn.Config
	source, target *tokenize.SentencePiece
}

// A layout is everything that an architecture exports for a model, apart from its weights.
type layout struct {
	tokens     []token    // one for each row of the embeddings
	embeddings embeddings // the tensor names of the embeddings that the model has
	files      map[string]io.WriterTo
}

// Export writes a model to a folder that is new or empty, with f32 weights. On an error it leaves none of its files.
func Export(m *model.Model, dir string) error {
	files, err := filesOf(m)
	if err != nil {
		return err
	}
	if entries, _ := os.ReadDir(dir); len(entries) > 0 {
		return fmt.Errorf("%s already holds %s; export to another folder", dir, entries[0].Name())
	}
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, content := range files {
		if err := atomicfile.To(filepath.Join(dir, name), content); err != nil {
			for name := range files {
				_ = os.Remove(filepath.Join(dir, name)) // the file may not have been written yet
			}
			return err
		}
	}
	return nil
}

func filesOf(m *model.Model) (map[string]io.WriterTo, error) {
	if len(m.Networks) == 0 {
		return nil, fmt.Errorf("%w, because it is a converter and has no network", ErrNotExportable)
	}
	if len(m.Chains()) > 0 {
		return nil, fmt.Errorf("%w, because it is a chain of several steps and not one network; adapt with --method respell to get a model that can be", ErrNotExportable)
	}
	if m.HasAdapters() {
		return nil, fmt.Errorf("%w, because each of its directions has weights of its own; train --init makes a model of one", ErrNotExportable)
	}
	s := exportable{Seq2Seq: usualDirection(m)}
	s.config = s.Network.Config
	s.source, _ = s.Source.Tokenizer.(*tokenize.SentencePiece)
	s.target, _ = s.Target.Tokenizer.(*tokenize.SentencePiece)
	imported := s.source != nil && s.target != nil && m.Networks[0].EndsSource && m.Networks[0].Tags == 0
	for _, a := range []architecture{marian{}, t5{}, m2m{}} {
		if !imported {
			break
		}
		l, err := a.describe(s)
		if errors.Is(err, ErrNotExportable) {
			continue
		} else if err != nil {
			return nil, err
		}
		l.files[safetensorsFile] = exportedWeights{s, a, l}
		if origin := m.Card.Origin; origin != nil {
			l.files[cardFile] = cardOf(*origin)
		}
		return l.files, nil
	}
	return nil, fmt.Errorf("%w: only an imported model can be, or one that was trained on from it", ErrNotExportable)
}

// usualDirection returns the direction that an export's settings name: one into the default target if there is one, and from
// the source that was last trained, or else from English. It takes only sides whose tokenisers have been loaded.
func usualDirection(m *model.Model) *model.Seq2Seq {
	from := "en"
	if history := m.Card.History; len(history) > 0 {
		from = history[len(history)-1].From
	}
	unloaded := func(s model.Side) bool { return s.Tokenizer == nil }
	for _, wanted := range [][2]string{{from, m.DefaultTarget}, {"", m.DefaultTarget}, {"", ""}} {
		for _, n := range m.Networks {
			source := findLanguage(slices.DeleteFunc(slices.Clone(n.Sources), unloaded), wanted[0])
			target := findLanguage(slices.DeleteFunc(slices.Clone(n.Targets), unloaded), wanted[1])
			if source != "" && target != "" {
				return m.Seq2Seq(source, target)
			}
		}
	}
	return m.Seq2Seq("", "")
}

// isDescribedBy reports whether the exported settings describe this model's network, ignoring its embeddings. c and err
// are the result of converting those settings back to a network.
func (s exportable) isDescribedBy(c nn.Config, err error) bool {
	c.SourceVocabSize, c.TargetVocabSize, c.Tied, c.SeparateOutput = s.config.SourceVocabSize, s.config.TargetVocabSize, s.config.Tied, s.config.SeparateOutput
	return err == nil && c == s.config
}

// exportedWeights is the file of weights. It is written one weight at a time.
type exportedWeights struct {
	exportable
	architecture architecture
	layout       layout
}

func (e exportedWeights) WriteTo(w io.Writer) (written int64, err error) {
	c := e.config
	c.SourceVocabSize, c.TargetVocabSize, c.Tied = len(e.layout.tokens), len(e.layout.tokens), e.sharesEmbedding()
	all, stream := e.architecture.links(c)
	all.linkEmbeddings(e.layout.embeddings, c, nil, nil, stream)

	weights := e.Weights()
	if e.config.Tied {
		weights[nn.SourceTable] = weights[nn.TargetTable]
	}
	file := safetensors.File{Metadata: map[string]string{"format": "pt"}, Tensors: map[string]safetensors.Entry{}}
	valuesOf := map[string]func() []float32{}
	for p := range nn.NewNetwork(c).Params.All() {
		l := all[p.Name]
		for i, name := range l.parts {
			file.Tensors[name] = safetensors.Entry{DType: "F32", Shape: l.partShape(p)}
			valuesOf[name] = func() []float32 {
				values, size := tensor.Download[float32](weights[p.Name]), p.Rows*p.Cols/len(l.parts)
				if _, own, _ := strings.Cut(p.Name, "."); nn.ByToken(own) {
					values = e.jointRows(p.Name, values, e.layout.tokens)
				}
				return l.reorder(p, values)[i*size:][:size]
			}
		}
	}
	header, names, err := file.Header()
	if err != nil {
		return 0, err
	}
	n, err := w.Write(header)
	for written = int64(n); len(names) > 0 && err == nil; names = names[1:] {
		n, err = w.Write(tensor.Bytes(valuesOf[names[0]]()))
		written += int64(n)
	}
	return written, err
}

type generationConfig struct {
	specialIDs
	Forbidden   [][]int `json:"bad_words_ids,omitzero"`
	ForcedStart *int    `json:"forced_bos_token_id,omitzero"`
	ForcedEnd   *int    `json:"forced_eos_token_id,omitzero"`
	Length      int     `json:"max_length"`
	Beam        int     `json:"num_beams"`
}

func jsonOf[T any](value T) *bytes.Buffer {
	var out bytes.Buffer
	encoder := json.NewEncoder(&out)
	encoder.SetEscapeHTML(false)
	encoder.SetIndent("", "  ")
	_ = encoder.Encode(value) // strings and numbers cannot fail
	return &out
}

// cardOf returns a model card that records the model's origin. Values are quoted as JSON strings, which are also valid
// YAML.
func cardOf(origin model.Origin) *bytes.Buffer {
	card := bytes.NewBufferString("---\n")
	if origin.Licence != "" {
		fmt.Fprintf(card, "license: %s", jsonOf(origin.Licence))
	}
	if origin.Revision != "" {
		fmt.Fprintf(card, "derived_from_revision: %s", jsonOf(origin.Revision))
	}
	fmt.Fprintf(card, "derived_from: %spipeline_tag: translation\n---\n\nA translation model, exported by Kindred.\n", jsonOf(origin.Name))
	return card
}
