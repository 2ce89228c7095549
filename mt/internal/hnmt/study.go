package hnmt

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/progress"
)

// A Study is the inputs that the five sharings have in common, read once, so that package study can train and compare them.
type Study struct {
	Tasks []StudyTask
	Layer Layer

	run *familyRun
}

// A StudyTask is one direction of a study.
type StudyTask struct {
	langcode.Pair
	TrainPairs int
	Test       dataset.Parallel
	Similarity int // how many families of the tree both languages belong to
}

// NewStudy reads the training data, and the corpora of one part, "test" or "dev", to score on.
func NewStudy(data FamilyData, r FamilyRecipe, part string, report progress.Func) (*Study, error) {
	if err := r.check(); err != nil {
		return nil, pipeline.Usage(err)
	}
	c, err := data.open()
	if err != nil {
		return nil, err
	}
	references, err := c.references(part)
	if err != nil {
		return nil, err
	}
	s := &Study{Layer: Transformer}
	r.RealOnly = r.Parent != "" // synthetic pairs would let the sharings take different times
	if s.run, err = newFamilyRun(c, r, report); err != nil {
		return nil, err
	}
	if s.run.whole.Recurrent {
		s.Layer = LSTM
	}
	layout := s.run.layout(family.MaxLayers)
	for _, t := range s.run.tasks {
		similarity := languageIn(layout, t.From).Similarity(languageIn(layout, t.To))
		s.Tasks = append(s.Tasks, StudyTask{t.Pair, t.Dataset().Len(), references[t.Pair], similarity})
	}
	return s, nil
}

// Sharings lists the systems to compare. On a parent with one source language, an encoder for each source is the same as one
// for all, which leaves four. With one target, the same holds for decoders.
func (s *Study) Sharings() []family.Sharing {
	sources, targets := languagesOf(s.run.tasks)
	return slices.DeleteFunc(Sharings(), func(sharing family.Sharing) bool {
		return s.run.Parent != "" && (sharing == family.ManyToOne && len(sources) == 1 || sharing == family.OneToMany && len(targets) == 1)
	})
}

// Train makes the model of one sharing in an output folder. It returns the time that its trainings took, in this run or in earlier ones.
func (s *Study) Train(ctx context.Context, run pipeline.Run, sharing family.Sharing) (spent time.Duration, err error) {
	p := familyPipeline{s.run, pipeline.New(run)}
	defer p.Close()
	if err := p.run(ctx, sharing); err != nil {
		return 0, err
	}
	if s.run.Parent != "" {
		return p.Store.Spent(string(sharing)+".kin", s.run.firstKey), nil
	}
	for _, trained := range s.run.systems(sharing) {
		spent += p.Store.Spent(trained.name+".kin", s.run.key(trained))
	}
	return spent, nil
}

// references reads the "test" or "dev" corpus of every task.
func (c *corpusFolder) references(part string) (map[langcode.Pair]dataset.Parallel, error) {
	texts, err := c.read(part)
	if err != nil {
		return nil, err
	}
	mirror(c, texts)
	if lacking := slices.DeleteFunc(slices.Clone(c.pairs), func(p langcode.Pair) bool { return texts[p].Len() > 0 }); len(lacking) > 0 {
		scorable := joinPairs(slices.SortedFunc(maps.Keys(texts), comparePairs))
		return nil, fmt.Errorf("%s has no %s corpus for %s; it has one for %s", c.Data, part, joinPairs(lacking), scorable)
	}
	return texts, nil
}
