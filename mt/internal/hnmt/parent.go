package hnmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"math"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tensor"
)

// A parent is the released model at the root of a family.
type parent struct {
	key stage.Key
	// sources and targets have the parent's direction that each of the family's languages starts from.
	sources, targets map[string]*model.Seq2Seq
}

// openParent finds the directions that the tasks start from. A target that the parent lacks starts from the standard, and
// a source that it lacks starts from its only source.
func (f familyPipeline) openParent(ctx context.Context) (*parent, error) {
	path, err := f.ModelPath(ctx, f.Parent, f.tasks[0].From, cmp.Or(f.Standard, f.tasks[0].To), tensor.BF16)
	if err != nil {
		return nil, err
	}
	p := &parent{sources: map[string]*model.Seq2Seq{}, targets: map[string]*model.Seq2Seq{}}
	if p.key, err = stage.File(path); err != nil {
		return nil, err
	}
	open := f.NetworkOpener(path)
	var first *model.Seq2Seq
	for _, t := range f.tasks {
		var start *model.Seq2Seq
		for _, codes := range [][2]string{{t.From, t.To}, {t.From, f.Standard}, {"", t.To}, {"", f.Standard}} {
			if start, err = open(codes[0], codes[1]); !errors.Is(err, model.ErrDirection) {
				break
			}
		}
		if errors.Is(err, model.ErrDirection) {
			return nil, fmt.Errorf("%s has no start for %s: %w; --standard names the target to start from", f.Parent, t.Pair, err)
		}
		if err != nil {
			return nil, err
		}
		if err := lora.CheckParent(start); err != nil {
			return nil, pipeline.Usage(fmt.Errorf("%s: %w", f.Parent, err))
		}
		first = cmp.Or(first, start)
		sameDirection := first.Source.Language == start.Source.Language && first.Target.Language == start.Target.Language
		if !sameDirection && (start.Model.Card.Sharing != "" || len(start.Model.Chains()) > 0) {
			return nil, pipeline.Usage(fmt.Errorf("the directions of %s have different weights, so only one can be a parent; kindred family add gives a family more languages", f.Parent))
		}
		p.sources[t.From], p.targets[t.To] = cmp.Or(p.sources[t.From], start), cmp.Or(p.targets[t.To], start)
	}
	return p, nil
}

// adapterSettings fills in the defaults of a family on a parent.
func adapterSettings(s train.Settings, tasks []dataset.Task) train.Settings {
	s.Temperature = cmp.Or(s.Temperature, 1.5)
	if s.Patience <= 0 { // chrF keeps rising after the validation loss is at its best
		s.Average, s.Patience = cmp.Or(s.Average, 1), train.Off
	}
	return lora.Settings(s, tasks...)
}

// runOnParent trains the adapters of one sharing. That is one training for every sharing, so they all take the same steps.
// If the folder has spare text, training then goes on with synthetic pairs, and the better model is kept.
func (f familyPipeline) runOnParent(ctx context.Context, sharing family.Sharing) error {
	p, err := f.openParent(ctx)
	if err != nil {
		return err
	}
	var spares []spare
	if !f.RealOnly {
		if spares, err = f.spareText(p); err != nil {
			return err
		}
	}
	a := adapterRun{f, sharing, f.plans(p, sharing)}
	first := phase{name: string(sharing), tasks: f.tasks, settings: adapterSettings(f.Training, f.tasks)}
	if len(spares) > 0 {
		first.settings.Minutes /= 1 + syntheticShare + finalShare
	}
	first.key = stage.Join(pipeline.Revision, p.key, stage.Of(sharing), plansKey(a.plans), stage.Of(first.settings), tasksKey(f.tasks...))
	f.firstKey = first.key
	recipe := first.key
	if len(spares) > 0 {
		recipe = stage.Join(first.key, sparesKey(spares))
	}
	if done, err := f.UpToDate(recipe); done || err != nil {
		return err
	}
	if err := f.Begin(); err != nil {
		return err
	}
	path, err := a.train(ctx, first, "")
	if err == nil && len(spares) > 0 {
		path, err = a.trySyntheticPairs(ctx, p, spares, first, path, recipe)
	}
	if err != nil {
		return err
	}
	return f.PublishModel(path)
}

// An adapterRun runs the stages of one sharing on a parent.
type adapterRun struct {
	familyPipeline
	sharing family.Sharing
	plans   []lora.Plan
}

// A phase is one training of the adapters.
type phase struct {
	name     string
	key      stage.Key
	tasks    []dataset.Task
	settings train.Settings
}

// train runs a phase, from the model at the given path or else from the parent, and returns the path of the result.
func (a adapterRun) train(ctx context.Context, ph phase, from string) (string, error) {
	return a.Stage(ph.name+".kin", ph.key, func(j pipeline.Job) error {
		m, err := lora.New(a.Device, a.plans, a.tasks, ph.settings)
		if err != nil {
			return err
		}
		if from != "" {
			trained, err := openFamily(a.Pipeline, from)
			if err != nil {
				return err
			}
			lora.Resume(a.Device, m, trained)
		}
		m.Card.Recipe, m.Card.Sharing = string(ph.key), string(a.sharing)
		return a.Fit(ctx, j, trainer.Job{Model: m, FineTuning: true, Data: trainer.Pairs(ph.tasks...), SyntheticSources: from != "", Settings: ph.settings})
	})
}

// These are the lengths of the phase on synthetic and real pairs, and of the last on real pairs, as shares of the first.
const (
	syntheticShare = 0.375
	finalShare     = 0.125
)

// trySyntheticPairs goes on from the first phase's model, with synthetic pairs and then again without. It returns the path
// of whichever of the two models has the higher chrF++ on the validation pairs.
func (a adapterRun) trySyntheticPairs(ctx context.Context, p *parent, spares []spare, first phase, firstPath string, recipe stage.Key) (string, error) {
	mixed, err := a.withSyntheticPairs(ctx, p, spares)
	if err != nil {
		return "", err
	}
	kept, err := openFamily(a.Pipeline, firstPath)
	if err != nil {
		return "", err
	}
	steps := kept.Card.History[len(kept.Card.History)-1].Steps
	next := func(name string, before phase, tasks []dataset.Task, share, rate float64) phase {
		s := first.settings
		s.Steps, s.Epochs, s.Minutes, s.Rate = int(math.Ceil(share*float64(steps))), 0, share*s.Minutes, rate*s.Rate
		s.Seed = before.settings.Seed + 1 // for another order of the pairs
		return phase{name, stage.Join(before.key, stage.Of(s), tasksKey(tasks...)), tasks, s}
	}
	synthetic := next("synthetic", first, mixed, syntheticShare, 0.5)
	final := next("final", synthetic, a.tasks, finalShare, 0.25)
	path, err := a.train(ctx, synthetic, firstPath)
	if err != nil {
		return "", err
	}
	if path, err = a.train(ctx, final, path); err != nil {
		return "", err
	}
	tried, err := openFamily(a.Pipeline, path)
	if err != nil {
		return "", err
	}
	without, err := a.devScore(ctx, kept, first.key)
	if err != nil {
		return "", err
	}
	with, err := a.devScore(ctx, tried, final.key)
	if err != nil {
		return "", err
	}
	winner := "without"
	if with > without {
		kept, winner = tried, "with"
	}
	a.Progress.Notef("the mean chrF++ on the validation pairs is %.1f with synthetic pairs and %.1f without; the model %s them is kept", with, without, winner)
	return a.SoloStage("chosen.kin", stage.Join(recipe, final.key), func(j pipeline.Job) error {
		kept.Card.Recipe = string(recipe)
		_, err := kept.WriteTo(j.Result)
		return err
	})
}

// devScore returns a model's mean chrF++ over the tasks that have validation pairs.
func (a adapterRun) devScore(ctx context.Context, m *model.Model, key stage.Key) (float64, error) {
	const enoughPairs = 500
	sum, scored := 0.0, 0.0
	for _, t := range a.tasks {
		dev := t.Dev.Sample(enoughPairs)
		if dev.Len() == 0 {
			continue
		}
		steps := []model.Step{{Seq2Seq: m.Seq2Seq(t.From, t.To).Merged(a.Device)}}
		translations, err := a.Translations(ctx, model.Direction{From: t.From, To: t.To, Steps: steps}, key, dev.Source, search.Options{Beam: 1})
		if err != nil {
			return 0, err
		}
		result, err := eval.Corpus(eval.ChrF{WordOrder: 2}, translations, dev.Target)
		if err != nil {
			return 0, err
		}
		sum, scored = sum+result.Score, scored+1
	}
	return sum / scored, nil
}
