package adapt

import (
	"context"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/tensor"
)

// translate runs the parent or the reverse model on a text, and pairs each line with its translation. Under a time limit,
// lines that were not translated by the deadline are left out.
func (a *adaptation) translate(ctx context.Context, name string, by baseModel, text []string) (pairs dataset.Parallel, err error) {
	translations, err := a.translateLines(ctx, name, by, text)
	return a.translated(text, translations), err
}

// translated pairs each line with its translation. Under a time limit, an empty translation means that the deadline passed
// first, and its line is left out.
func (a *adaptation) translated(lines, translations []string) (pairs dataset.Parallel) {
	for i, translation := range translations {
		if translation != "" || a.minutes() == 0 {
			pairs.Add(lines[i], translation)
		}
	}
	return pairs
}

// translateLines returns a translation for each line, or an empty string if the deadline passed first.
func (a *adaptation) translateLines(ctx context.Context, name string, by baseModel, text []string) ([]string, error) {
	return a.p.TranslateText(ctx, pipeline.Translating{
		Stage: name, Model: by.model, Key: by.key, F32: a.Training.DType == tensor.F32, Minutes: a.minutes(), Deadline: a.deadline,
	}, text)
}

// backTranslate gives the variety's text synthetic sources. If a lexicon has been learned, it first converts the text into
// the standard's words. Otherwise the reverse model reads the text unchanged, apart from any transliteration.
var backTranslate = step{func(a *adaptation, ctx context.Context) (err error) {
	a.backTranslated, err = a.withSources(ctx, a.trainable)
	return err
}, 20}

func (a *adaptation) withSources(ctx context.Context, text []string) (pairs dataset.Parallel, err error) {
	standard := a.script.Lines(text)
	if a.lexicon != nil {
		if standard, err = convert.Lines(ctx, a.lexicon.toStandard, text, a.Threads); err != nil {
			return pairs, err
		}
	}
	sources, err := a.translateLines(ctx, backTranslationStage, a.reverse, standard)
	return a.translated(text, sources).Reversed(), err
}
