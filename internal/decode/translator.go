package decode

import (
	"context"
	"slices"
	"strings"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// A Translator runs one network, and keeps its working memory from call to call.
type Translator struct {
	model       *model.Seq2Seq
	searcher    *Searcher
	anyLetter   *Searcher // does not discourage the letters that the target's alphabet lacks; nil if there are none
	detokenizer detokenizer
}

// NewTranslator returns a translator for a network whose weights are on the device. The zero precision is the device's fastest.
func NewTranslator(d tensor.Device, m *model.Seq2Seq, precision tensor.DType) *Translator {
	w, unwanted := newDetokenizer(m.Target.Tokenizer), Unwanted{}
	for id := range int32(m.Network.Config.TargetVocabSize) {
		if isTag := int(id) >= len(w.texts); isTag || id != tokenize.EOS && m.Target.Tokenizer.Special(id) || strings.ContainsAny(w.texts[id], "\n\r\x00") {
			unwanted.Forbidden = append(unwanted.Forbidden, id)
		} else if !m.Target.Alphabet.Spells(w.texts[id]) {
			unwanted.Discouraged = append(unwanted.Discouraged, id)
		}
	}
	t := &Translator{model: m, searcher: NewSearcher(d, m.Network, precision, unwanted), detokenizer: w}
	if len(unwanted.Discouraged) > 0 {
		t.anyLetter = NewSearcher(d, m.Network, precision, Unwanted{Forbidden: unwanted.Forbidden})
	}
	return t
}

// search fills in the result of each job, with the searcher that it needs.
func (t *Translator) search(ctx context.Context, jobs []*Job, o search.Options) error {
	var plain, foreign []*Job
	for _, job := range jobs {
		if job.foreign {
			foreign = append(foreign, job)
		} else {
			plain = append(plain, job)
		}
	}
	if err := t.searcher.Search(ctx, plain, o); err != nil || len(foreign) == 0 {
		return err
	}
	return t.anyLetter.Search(ctx, foreign, o)
}

// Workers returns the number of decoding workers, each of which searches a batch of its own.
func (t *Translator) Workers() int { return t.searcher.Workers() }

// GroupSize returns how many lines to pass to one call of Translate, so that every worker stays busy for nearly the
// whole call.
func (t *Translator) GroupSize(o search.Options) int { return GroupSize(o, t.Workers()) }

// Translate returns one translation for each line, without constraints. It is valid UTF-8 and has no line breaks. A
// blank line gives an empty translation.
func (t *Translator) Translate(ctx context.Context, lines []string, o search.Options) ([]search.Translation, error) {
	workers, parts, translations := t.searcher.Workers(), make([][]*Job, len(lines)), make([]search.Translation, len(lines))
	if err := parallel.EachLine(ctx, workers, len(lines), func(i int) { parts[i] = t.partsOf(lines[i]) }); err != nil {
		return nil, err
	}
	if err := t.search(ctx, slices.Concat(parts...), o); err != nil {
		return nil, err
	}
	if err := parallel.EachLine(ctx, workers, len(lines), func(i int) { translations[i] = t.assemble(parts[i]) }); err != nil {
		return nil, err
	}
	return translations, nil
}

// partsOf returns one job for a line, or several if the line is too long for the model.
func (t *Translator) partsOf(line string) (parts []*Job) {
	for _, tokens := range encodeInParts(t.model.Source.Tokenizer, line, t.Longest()) {
		parts = append(parts, t.jobFor(tokens))
	}
	return parts
}

// jobFor returns the job for a sentence's tokens. Its length limit is about twice the expected length of the
// translation.
func (t *Translator) jobFor(tokens []int32) *Job {
	ratio := min(max(t.model.Target.LengthRatio, 1), 8)
	job := &Job{Source: t.model.EncoderInput(tokens), Start: t.model.DecoderStart(), Limit: int(2*ratio*float64(len(tokens))) + 10}
	job.foreign = t.anyLetter != nil && !t.model.Target.Alphabet.Spells(t.model.Source.Tokenizer.Decode(tokens))
	return job
}

// assemble makes a line's translation from those of its parts.
func (t *Translator) assemble(parts []*Job) (whole search.Translation) {
	texts := make([]string, len(parts))
	for i, part := range parts {
		texts[i] = t.model.Target.Tokenizer.Decode(part.Target)
		whole.Tokens += len(part.Target)
		whole.Cut = whole.Cut || !part.Ended
		whole.UnknownToken = whole.UnknownToken || hasUnknown(t.model.Source.Tokenizer, part.Source) || hasUnknown(t.model.Target.Tokenizer, part.Target)
	}
	whole.Text = strings.ToValidUTF8(joinParts(texts), "\uFFFD")
	return whole
}

func hasUnknown(codec tokenize.Codec, tokens []int32) bool {
	return slices.ContainsFunc(tokens, func(id int32) bool { return tokenize.IsUnknown(codec, id) })
}

// encode returns the tokens of a line. It composes accents (NFC) and replaces no-break spaces if that gives fewer
// tokens, which shows that the model's training text was spelt so.
func encode(t tokenize.Codec, line string) []int32 {
	tokens := t.Encode(line)
	if plain := norm.NFC.String(strings.ReplaceAll(line, "\u00a0", " ")); plain != line {
		if other := t.Encode(plain); len(other) < len(tokens) {
			return other
		}
	}
	return tokens
}
