package model

import (
	"encoding/json"
	"fmt"
	"hash/crc32"
	"io"
	"maps"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/jsonsize"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/safetensors"
	"github.com/kindred-mt/kindred/tokenize"
)

// WriteTo writes the model as a .kin file, with each weight in the type that it has, and adapters in bf16.
// It writes nothing if any value is not finite, and holds no copy of the weights.
func (m *Model) WriteTo(w io.Writer) (int64, error) { return m.WriteCheckpoint(w, "", nil) }

// WriteCheckpoint is [Model.WriteTo] that also stores a trainer's state, which is JSON, and its tensors.
func (m *Model) WriteCheckpoint(w io.Writer, trainer string, tensors map[string]tensor.Tensor) (int64, error) {
	streams, buffer := map[string]stream{}, new(streamBuffer)
	for p := range m.Params.All() {
		streams[p.Name] = buffer.ofTensor(p.Value)
		if trainer == "" && p.Rows > 1 && m.isAdapter(p) {
			streams[p.Name] = buffer.ofRows(tensor.BF16, p.Rows, p.Cols, func(first int, dst []float32) error { return OwnRows(p, first, dst) })
		}
	}
	for name, t := range tensors {
		streams[name] = buffer.ofTensor(t)
	}
	return m.write(w, trainer, streams)
}

// WriteFrom writes a model whose weights have been declared but have no values, and stores its large matrices in the given
// type. The callback rows must fill dst with whole rows of weight p, beginning at row first. Each weight's rows are
// requested in order, in two passes, since the checksums precede the data in the file.
func (m *Model) WriteFrom(w io.Writer, dtype tensor.DType, rows func(p *nn.Param, first int, dst []float32) error) (int64, error) {
	streams, buffer := map[string]stream{}, new(streamBuffer)
	for p := range m.Params.All() {
		stored := tensor.F32
		if isLargeMatrix(p) {
			stored = dtype
		}
		streams[p.Name] = buffer.ofRows(stored, p.Rows, p.Cols, func(first int, dst []float32) error { return rows(p, first, dst) })
	}
	return m.write(w, "", streams)
}

// OwnRows is the callback of [Model.WriteFrom] for weights that have their values.
func OwnRows(p *nn.Param, first int, dst []float32) error {
	copy(dst, tensor.Download[float32](p.Value.Slice(first, first+len(dst)/p.Cols)))
	return nil
}

// isLargeMatrix reports whether p is an embedding or a linear map. The other weights (biases, gains and
// position biases) always stay in f32.
func isLargeMatrix(p *nn.Param) bool {
	return p.Rows > 1 && (strings.HasSuffix(p.Name, ".table") || strings.HasSuffix(p.Name, ".weight"))
}

func (m *Model) write(w io.Writer, trainer string, streams map[string]stream) (int64, error) {
	description, err := m.describe(streams)
	if err != nil {
		return 0, fmt.Errorf("the model cannot be saved: %w", err)
	}
	file := safetensors.File{
		Metadata: map[string]string{formatKey: formatVersion, modelKey: string(description)},
		Tensors:  map[string]safetensors.Entry{},
	}
	if m.HasAdapters() {
		file.Metadata[formatKey] = adapterVersion
	}
	if trainer != "" {
		file.Metadata[trainerKey] = trainer
	}
	sums := map[string]uint32{}
	for _, name := range slices.Sorted(maps.Keys(streams)) {
		hash := crc32.New(castagnoli)
		if err := streams[name].copyTo(hash); err != nil {
			return 0, fmt.Errorf("%s: %w", name, err)
		}
		file.Tensors[name], sums[name] = streams[name].entry, hash.Sum32()
	}
	encoded, _ := json.Marshal(sums) // encoding a map of integers cannot fail
	file.Metadata[checksumsKey] = string(encoded)
	file.Metadata[headerSumKey] = headerSum(&file)

	start, names, err := file.Header()
	if err != nil {
		return 0, err
	}
	counter := &countingWriter{to: w}
	_, err = counter.Write(start)
	for i := 0; i < len(names) && err == nil; i++ {
		err = streams[names[i]].copyTo(counter)
	}
	return counter.written, err
}

// describe returns the model's header as JSON, and adds its tokenisers and converters to the streams. It refuses a
// model that the reader would reject.
func (m *Model) describe(streams map[string]stream) ([]byte, error) {
	h := header{m.Card, m.Networks, m.chains, m.DefaultTarget, map[string]tokenizerKind{}}
	for _, n := range m.Networks {
		for _, s := range slices.Concat(n.Sources, n.Targets) {
			// Sides may share a vocabulary, and only some of them may have its tokeniser loaded.
			if h.Vocabularies[s.Vocabulary] != "" || s.Tokenizer == nil {
				continue
			}
			h.Vocabularies[s.Vocabulary] = bpe
			if _, imported := s.Tokenizer.(*tokenize.SentencePiece); imported {
				h.Vocabularies[s.Vocabulary] = sentencePiece
			}
			text, err := json.Marshal(s.Tokenizer)
			if err == nil {
				err = checkTokenizerSize(text)
			}
			if err != nil {
				return nil, fmt.Errorf("the vocabulary of %s: %w", s.Language, err)
			}
			streams[tokenizerName(s.Vocabulary)] = streamOfBytes(text)
		}
	}
	for name, converter := range m.converters {
		streams[converterName(name)] = streamOfBytes(converter)
	}
	if err := h.check(); err != nil {
		return nil, err
	}
	description, err := json.Marshal(h)
	if err != nil {
		return nil, err
	}
	return description, jsonsize.Check(description, maxRecords)
}

type countingWriter struct {
	to      io.Writer
	written int64
}

func (c *countingWriter) Write(data []byte) (int, error) {
	n, err := c.to.Write(data)
	c.written += int64(n)
	return n, err
}
