package hnmt

import (
	"context"
	"math"
	"slices"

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
)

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
	finished []dataset.Task // the other tasks, whose adapters are frozen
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
			if err := lora.Resume(a.Device, m, trained, ph.finished); err != nil {
				return err
			}
		}
		m.Card.Recipe, m.Card.Sharing = string(ph.key), string(a.sharing)
		return a.Fit(ctx, j, trainer.Job{Model: m, FineTuning: true, Data: trainer.Pairs(ph.tasks...), SyntheticSources: from != "", Settings: ph.settings})
	})
}

// These are the lengths of the phase on synthetic and real pairs, and of the last on real pairs, as shares of the first.
// The last is shorter if its tasks have only a part of the family's pairs.
const (
	syntheticShare = 0.375
	finalShare     = 0.125
)

// trySyntheticPairs goes on training the tasks that have spare text, with synthetic pairs and then again without. It
// returns the path of whichever of the two models has the higher chrF++ on those tasks' validation pairs.
func (a adapterRun) trySyntheticPairs(ctx context.Context, p *parent, spares []spare, first phase, firstPath string, recipe stage.Key) (string, error) {
	mixed, err := a.withSyntheticPairs(ctx, p, spares)
	if err != nil {
		return "", err
	}
	kept, err := openFamily(a.Pipeline, firstPath)
	if err != nil {
		return "", err
	}
	var genuine, finished []dataset.Task
	for i, t := range a.tasks {
		if slices.ContainsFunc(spares, func(s spare) bool { return s.task == i }) {
			genuine = append(genuine, t)
		} else {
			finished = append(finished, t)
		}
	}
	steps := kept.Card.History[len(kept.Card.History)-1].Steps
	next := func(name string, before phase, tasks []dataset.Task, share, rate float64) phase {
		s := first.settings
		s.Steps, s.Epochs, s.Minutes, s.Rate = int(math.Ceil(share*float64(steps))), 0, share*s.Minutes, rate*s.Rate
		s.Seed = before.settings.Seed + 1 // for another order of the pairs
		return phase{name, stage.Join(before.key, stage.Of(s), tasksKey(tasks...)), tasks, finished, s}
	}
	synthetic := next("synthetic", first, mixed, syntheticShare, 1)
	part := float64(pairsIn(genuine)) / float64(pairsIn(a.tasks))
	final := next("final", synthetic, genuine, finalShare*math.Sqrt(part), 0.25)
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
	without, err := a.devScore(ctx, kept, first.key, genuine)
	if err != nil {
		return "", err
	}
	with, err := a.devScore(ctx, tried, final.key, genuine)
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

func pairsIn(tasks []dataset.Task) (n int) {
	for _, t := range tasks {
		n += t.Dataset().Len()
	}
	return n
}

// devScore returns a model's mean chrF++ on the validation pairs of some tasks.
func (a adapterRun) devScore(ctx context.Context, m *model.Model, key stage.Key, tasks []dataset.Task) (float64, error) {
	const enoughPairs = 500
	sum := 0.0
	for _, t := range tasks {
		dev := t.Dev.Sample(enoughPairs)
		steps := []model.Step{{Seq2Seq: m.Seq2Seq(t.From, t.To).Merged(a.Device)}}
		translations, err := a.Translations(ctx, model.Direction{From: t.From, To: t.To, Steps: steps}, key, dev.Source, search.Options{Beam: 1})
		if err != nil {
			return 0, err
		}
		result, err := eval.Corpus(eval.ChrF{WordOrder: 2}, translations, dev.Target)
		if err != nil {
			return 0, err
		}
		sum += result.Score
	}
	return sum / float64(len(tasks)), nil
}
