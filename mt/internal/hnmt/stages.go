package hnmt

import (
	"context"
	"fmt"

	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
)

// A familyPipeline runs the stages of one sharing.
type familyPipeline struct {
	*familyRun
	*pipeline.Pipeline
}

// train makes the model of one sharing in an output folder.
func (f *familyRun) train(ctx context.Context, run pipeline.Run, sharing family.Sharing) error {
	p := familyPipeline{f, pipeline.New(run)}
	defer p.Close()
	return p.run(ctx, sharing)
}

func (f familyPipeline) run(ctx context.Context, sharing family.Sharing) error {
	if f.Parent != "" {
		return f.runOnParent(ctx, sharing)
	}
	systems := f.systems(sharing)
	keys := make([]stage.Key, len(systems))
	for i, s := range systems {
		keys[i] = f.key(s)
	}
	recipe := keys[len(keys)-1]
	if sharing == family.Bilingual {
		recipe = stage.Join(keys...)
	}
	if done, err := f.UpToDate(recipe); done || err != nil {
		return err
	}
	if err := f.Begin(); err != nil {
		return err
	}
	var paths []string
	for i, s := range systems {
		path, err := f.Stage(s.name+".kin", keys[i], func(j pipeline.Job) error { return f.fit(ctx, j, s, keys[i], paths) })
		if err != nil {
			return err
		}
		paths = append(paths, path)
	}
	if sharing == family.Bilingual {
		return f.bundle(paths, recipe)
	}
	return f.PublishModel(paths[len(paths)-1])
}

// fit trains a system. If its span begins partway through the schedule, it is initialised from the last of the
// earlier results, which is the trunk.
func (f familyPipeline) fit(ctx context.Context, j pipeline.Job, s system, key stage.Key, earlier []string) error {
	vocabs, err := f.vocabulariesOf(ctx, s)
	if err != nil {
		return err
	}
	m := f.design(s).build(f.Device, s.tasks, vocabs, s.settings.Seed)
	m.Card.Recipe = string(key)
	if s.span.From > 0 {
		trunk, err := openFamily(f.Pipeline, earlier[len(earlier)-1])
		if err != nil {
			return err
		}
		branch(f.Device, m, trunk, s.tasks)
	}
	return f.Fit(ctx, j, trainer.Job{Model: m, Data: trainer.Pairs(s.tasks...), Settings: s.settings, Span: s.span})
}

func (f familyPipeline) vocabulariesOf(ctx context.Context, s system) (vocabularies, error) {
	switch {
	case f.Paper:
		if err := f.learnWords(ctx); err != nil {
			return vocabularies{}, err
		}
		return wordVocabularies(f.words, s.tasks, s.sharing, f.Merges), nil
	case s.sharing == family.Bilingual:
		return jointSubwords(s.name, s.tasks, f.Merges), nil
	}
	return jointSubwords(everyone, s.tasks, f.Merges), nil
}

// bundle combines the bilingual models into one model file, and copies that into the output folder.
func (f familyPipeline) bundle(paths []string, recipe stage.Key) error {
	path, err := f.SoloStage(string(family.Bilingual)+".kin", recipe, func(j pipeline.Job) error {
		all := &model.Model{}
		for _, path := range paths {
			one, err := openFamily(f.Pipeline, path)
			if err != nil {
				return err
			}
			all.Include(one)
		}
		all.Card.Recipe = string(recipe)
		_, err := all.WriteTo(j.Result)
		return err
	})
	if err != nil {
		return err
	}
	return f.PublishModel(path)
}

func openFamily(p *pipeline.Pipeline, path string) (*model.Model, error) {
	file, err := p.OpenFile(path)
	if err != nil {
		return nil, err
	}
	if file.Card().Sharing == "" {
		return nil, fmt.Errorf("%s is a model of one pair, and this needs a family model", path)
	}
	return file.Model(p.Device)
}
