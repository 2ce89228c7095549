package unsup

import (
	"context"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

const (
	firstDenoising, lastDenoising = 0.5, 0.1 // the fraction of a step's tokens that is for denoising, at the start and at the end
	tokenByToken                  = 0.4      // the fraction of the schedule in which the lexicons back-translate instead of the model
)

// A Translation generates the batches that train a model to translate in both directions. Each step has one target
// language. The model must recover some of its sentences from a noisy copy (denoising), and the rest from their
// translation into the other language (online back-translation).
type Translation struct {
	languages
	device tensor.Device
	model  *model.Seq2Seq

	// These translate from each language into the other.
	lexicons  [2]lexicon
	searchers [2]*decode.Searcher
}

// NewTranslation returns a generator for a model from [FromMaskedLM] or
// [FromVectors]. It skips the lines that have more than maxTokens.
func NewTranslation(d tensor.Device, m *model.Seq2Seq, maxTokens int, from, to Text) (*Translation, error) {
	both, err := readLanguages(d, m, maxTokens, from, to)
	if err != nil {
		return nil, err
	}
	t := &Translation{languages: both, device: d, model: m}
	for i, l := range both {
		l.Row, t.lexicons[i] = rowOf(m, fromTag+i), newLexicon(d, m, l, both[1-i])
	}
	return t, nil
}

// MicroBatches implements [trainer.Generator].
func (t *Translation) MicroBatches(step trainer.Step) []trainer.MicroBatch {
	own, rng := step.Number%2, step.Rand
	l, other := t.languages[own], t.languages[1-own]
	tokens := int(float64(step.Tokens) * (firstDenoising + (lastDenoising-firstDenoising)*step.Done))

	denoised, recovered := l.sample(rng, max(tokens, 1)), l.sample(rng, step.Tokens-tokens)
	var noisy, translated [][]int32
	for _, sentence := range denoised {
		noisy = append(noisy, addNoise(rng, sentence, rowOf(t.model, maskTag)))
	}
	if step.Done < tokenByToken {
		for _, sentence := range recovered {
			translated = append(translated, t.lexicons[own].translate(sentence))
		}
	} else {
		translated, _ = ranks.Divide(step.Ranks, recovered, func(share [][]int32) ([][]int32, error) { // the work returns no error, so neither does Divide
			return t.translate(own, share, step.DType), nil
		})
	}
	return []trainer.MicroBatch{t.batch(l, l, noisy, denoised), t.batch(other, l, translated, recovered)}
}

func (t *Translation) batch(from, to *language, sources, targets [][]int32) trainer.MicroBatch {
	examples := make([]dataset.Example, len(sources))
	for i := range examples {
		examples[i] = dataset.Example{Source: sources[i], Target: targets[i]}
	}
	batch := trainer.MicroBatch{Network: t.model.Network.Between(from.Language, to.Language)}
	batch.Add(t.model, examples)
	return batch
}

// translate translates sentences from language number own into the other, by greedy search with the current weights.
func (t *Translation) translate(own int, sentences [][]int32, precision tensor.DType) [][]int32 {
	if t.searchers[own] == nil {
		t.searchers[own] = t.newSearcher(t.languages[own], t.languages[1-own], precision)
	}
	jobs := make([]*decode.Job, len(sentences))
	for i, sentence := range sentences {
		jobs[i] = &decode.Job{Source: sentence, Limit: len(sentence)*13/10 + 5}
	}
	_ = t.searchers[own].Search(context.Background(), jobs, search.Options{Beam: 1, Batch: 256}) // fails only on bad jobs or options
	translations := slices.Clone(sentences)
	for i, job := range jobs {
		if len(job.Target) > 0 { // an empty output means that the weights have diverged, which the step will report
			translations[i] = job.Target
		}
	}
	return translations
}

// newSearcher returns a searcher that cannot write foreign tokens. Otherwise the model could learn to copy its input,
// which makes every round trip perfect.
func (t *Translation) newSearcher(from, to *language, precision tensor.DType) *decode.Searcher {
	var forbidden []int32
	for id := range int32(t.model.Network.Config.TargetVocabSize) {
		if id == tokenize.BOS || int(id) >= t.model.Target.Tokenizer.Size() || to.foreign(id) {
			forbidden = append(forbidden, id)
		}
	}
	return decode.NewSearcher(t.device, t.model.Network.Between(from.Language, to.Language), precision, decode.Unwanted{Forbidden: forbidden})
}

// Translator returns the model, with its current weights, as an ordinary translator from the first language into the
// second.
func (t *Translation) Translator() *model.Seq2Seq {
	return foldLanguages(t.device, t.model, t.languages[0].Language, t.languages[1].Language)
}
