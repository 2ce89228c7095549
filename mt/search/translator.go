// Package search turns lines of text into their translations, by greedy or beam search.
//
// A translation depends on neither its batch nor the number of threads. A
// [Translator] serves one goroutine at a time.
package search

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// The limits of [Options].
const (
	MaxBeam  = 64
	MaxBatch = 4096
)

// Options steer a search. Zero asks for the default.
type Options struct {
	Beam  int // 1 is greedy; the default is 5 under a softmax head and 1 under vMF
	Batch int // sentences searched together; the default is 64
}

// Check reports options that are out of range.
func (o Options) Check() error {
	if o.Beam < 0 || o.Beam > MaxBeam {
		return fmt.Errorf("a beam of %d is not between 1 and %d", o.Beam, MaxBeam)
	}
	if o.Batch < 0 || o.Batch > MaxBatch {
		return fmt.Errorf("a batch of %d is not between 1 and %d", o.Batch, MaxBatch)
	}
	return nil
}

// A Translation is the output for one line.
type Translation struct {
	Text   string `json:"text"`
	Tokens int    `json:"tokens"` // that the model wrote
	Cut    bool   `json:"cut"`    // the model had not finished when it reached the length limit
}

// A Translator runs one model, and keeps its working memory from call to call.
type Translator struct {
	model   *model.Model
	decoder decoder
}

// NewTranslator returns a translator for a model whose weights are on the device.
func NewTranslator(d tensor.Device, m *model.Model) *Translator {
	target := m.Target.Tokenizer
	penalty := make([]float32, target.Size())
	for id := range int32(target.Size()) {
		if id == tokenize.BOS || strings.ContainsAny(target.Decode([]int32{id}), "\n\r\x00") {
			penalty[id] = float32(math.Inf(-1))
		}
	}
	return &Translator{m, m.Network.NewDecoder(d, tensor.From(d, penalty, 1, len(penalty)))}
}

// A part is what the model sees at once: a line, or a piece of a long one.
type part struct {
	line   int
	source []int32
	best   hypothesis
}

// Translate returns one translation for each line, in valid UTF-8 and without
// line breaks. A blank line gives an empty one.
func (t *Translator) Translate(ctx context.Context, lines []string, o Options) ([]Translation, error) {
	if err := o.Check(); err != nil {
		return nil, err
	}
	source, longest := t.model.Source.Tokenizer, min(max(t.model.Card.LongestSource, 32), 1024)
	var parts []*part
	for i, line := range lines {
		for _, tokens := range split(source, encode(source, strings.TrimSpace(line)), longest) {
			parts = append(parts, &part{line: i, source: tokens})
		}
	}
	if err := t.search(ctx, parts, o); err != nil {
		return nil, err
	}
	translations, texts := make([]Translation, len(lines)), make([][]string, len(lines))
	for _, p := range parts {
		texts[p.line] = append(texts[p.line], t.model.Target.Tokenizer.Decode(p.best.tokens))
		translations[p.line].Tokens += len(p.best.tokens)
		translations[p.line].Cut = translations[p.line].Cut || !p.best.ended
	}
	for i, text := range texts {
		translations[i].Text = strings.ToValidUTF8(join(text), "\uFFFD")
	}
	return translations, nil
}

// encode takes a line as it is, unless the model knows it better with its accents
// composed and its no-break spaces plain, which is how most training text comes.
func encode(t *tokenize.Tokenizer, line string) []int32 {
	tokens := t.Encode(line)
	if plain := norm.NFC.String(strings.ReplaceAll(line, "\u00a0", " ")); plain != line {
		if other := t.Encode(plain); len(other) < len(tokens) {
			return other
		}
	}
	return tokens
}

// search fills in the best hypothesis of each part.
func (t *Translator) search(ctx context.Context, parts []*part, o Options) error {
	const maxRows = 1 << 15 // bounds the key/value cache, whatever the batch
	width := cmp.Or(o.Beam, 5)
	if o.Beam == 0 && t.model.Network.Config.Head == nn.VMF {
		width = 1
	}
	// Sentences of like length finish together, which keeps the products wide.
	waiting := slices.SortedStableFunc(slices.Values(parts), func(a, b *part) int { return cmp.Compare(len(b.source), len(a.source)) })
	for len(waiting) > 0 {
		size := min(cmp.Or(o.Batch, 64), len(waiting), max(1, maxRows/(width*t.limit(waiting[0]))))
		sources, limits := make([][]int32, size), make([]int, size)
		for i, p := range waiting[:size] {
			sources[i], limits[i] = p.source, t.limit(p)
		}
		best, err := beamSearch(ctx, t.decoder, sources, limits, width)
		if err != nil {
			return err
		}
		for i, h := range best {
			waiting[i].best = h
		}
		waiting = waiting[size:]
	}
	return nil
}

// limit allows twice the length that the training text leads one to expect.
func (t *Translator) limit(p *part) int {
	return int(2*min(max(t.model.Card.LengthRatio, 1), 8)*float64(len(p.source))) + 10
}
