package hnmt

import (
	"cmp"
	"context"
	"errors"
	"fmt"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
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
	if s.Steps == 0 { // several tasks take as many epochs as one, since adapters soon fit a few thousand pairs
		s.Epochs = cmp.Or(s.Epochs, 5)
	}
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
