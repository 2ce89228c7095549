package mt

import (
	"cmp"
	"context"
	"math"

	"github.com/kindred-mt/kindred/mt/cognate"
	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/stage"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/mt/variety"
)

// mixedStage is the name of the stage that fine-tunes on both kinds of pairs.
const mixedStage = "mixed"

// A respelling is the default method under way. It has two kinds of pairs. The standard's, with their targets put into the
// variety word for word, are faithful and cover much. The variety's own text, back-translated, has its true words and grammar.
type respelling struct {
	*adaptation
	lexicon   *cognate.Lexicon
	standard  corpus.Parallel
	respelled corpus.Parallel
}

func (a *adaptation) respell(ctx context.Context, j job) (err error) {
	r := &respelling{adaptation: a}
	if err := r.learnLexicon(ctx); err != nil {
		return err
	}
	j.report.Notef("%.0f%% of the words in %s have a cognate in %s", 100*r.lexicon.Cognates, a.Mono, a.Standard)
	if err := keepDictionary(j, r.lexicon.WriteTSV); err != nil {
		return err
	}
	r.respelled.Source = r.standard.Source
	if r.respelled.Target, err = r.lexicon.ToVariety.Lines(ctx, r.standard.Target, a.pipeline.Threads); err != nil {
		return err
	}
	if err := a.chooseVocabulary(r.respelled.Target); err != nil {
		return err
	}
	own := corpus.Parallel{Target: a.usable}
	if own.Source, err = r.backTranslate(ctx); err != nil {
		return err
	}
	if own.Source, err = r.backTranslateAgain(ctx, own); err != nil {
		return err
	}
	dev := a.dev
	if dev.Len() == 0 {
		own, dev = own.HoldOut()
	}
	mixed, err := r.mix(ctx, r.respelled.Plus(own).Plus(own), dev)
	if err != nil {
		return err
	}
	last := r.phase(mixed.Trainable(a.device, a.isFrozen), own, 2, 0.15)
	last.Dev, last.Settings.Rate = dev, cmp.Or(last.Settings.Rate, train.FineTuningRate(mixed.Network.Config))/5
	a.label(last.Model)
	return a.fit(ctx, j, last)
}

// backTranslate translates the variety's text, put into the standard's words if there is a lexicon yet.
func (r *respelling) backTranslate(ctx context.Context) (sources []string, err error) {
	text := r.script.Lines(r.usable)
	if r.lexicon != nil {
		if text, err = r.lexicon.ToStandard.Lines(ctx, r.usable, r.pipeline.Threads); err != nil {
			return nil, err
		}
	}
	return r.translateAll(ctx, backTranslationStage, r.reverse, text, r.Training.DType)
}

// backTranslateAgain teaches the reverse model to read the variety itself, and returns its sources for the variety's
// text. That takes real pairs, and a model that can change its source vocabulary; otherwise the sources stay.
func (r *respelling) backTranslateAgain(ctx context.Context, own corpus.Parallel) ([]string, error) {
	old := r.reverse.model
	if r.pairs.Len() == 0 || r.target.BPE() == nil || old.Source.BPE() == nil || old.Writes != nil || old.Network.Config.FixedInputs {
		return own.Source, nil
	}
	reverse := ancestor{key: stage.Join(r.key(), "reverse")}
	path, err := r.stage("adapted-reverse.kin", reverse.key, func(j job) error {
		child := variety.SwapSource(r.device, old, r.target)
		tuning := r.phase(child, r.respelled.Plus(own).Reversed(), 1.5, 0.25)
		tuning.Settings.BPEDropout = cmp.Or(tuning.Settings.BPEDropout, 0.1)
		return r.fit(ctx, j, tuning)
	})
	if err != nil {
		return nil, err
	}
	if reverse.model, err = r.open(path); err != nil {
		return nil, err
	}
	return r.translateAll(ctx, backTranslationStage, reverse, r.usable, r.Training.DType)
}

// mix returns the parent, fine-tuned on both kinds of pairs.
func (r *respelling) mix(ctx context.Context, pairs, dev corpus.Parallel) (*model.Model, error) {
	path, err := r.stage(mixedStage+".kin", r.key(), func(j job) error {
		tuning := r.phase(variety.SwapRows(r.device, r.parent.model, r.target, r.isFrozen), pairs, mixedEpochs, mixedShare)
		tuning.Dev = dev
		return r.fit(ctx, j, tuning)
	})
	if err != nil {
		return nil, err
	}
	return r.open(path)
}

// The default length of the mixed fine-tuning, and its part of a limit on time.
const mixedEpochs, mixedShare = 3, 0.6

// phase returns one of the fine-tunings, given its default length and its part of a limit on time.
// The steps or epochs that the user asks for are those of the mixed one, and the others keep in proportion.
func (r *respelling) phase(child *model.Model, pairs corpus.Parallel, epochs, share float64) train.Job {
	tuning := r.tuning(child, pairs)
	s := &tuning.Settings
	s.Steps, s.Minutes = int(math.Ceil(float64(s.Steps)*(share/mixedShare))), s.Minutes*share
	s.Epochs = epochs * cmp.Or(s.Epochs, mixedEpochs) / mixedEpochs
	return tuning
}
