package hnmt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/progress"
)

// A relative is a larger task, whose targets can be converted into the language of a scarce one.
type relative struct {
	language string
	spare    dataset.Parallel // its pairs whose sources the scarce task lacks
	shared   dataset.Parallel // the two tasks' translations of the same sources, with the relative's first
}

// relativesOf returns the nearest tasks that have t's source language and at least twice its pairs. A target that is no
// nearer to t's than the source is does not count, and no held-out source is used.
func (f *familyRun) relativesOf(t dataset.Task, heldOut []string) (relatives []relative) {
	const most = 3
	layout, _ := f.tree.Layout(f.languages, family.MaxLayers) // the languages have been checked
	language := func(code string) family.Language { return layout.Languages[slices.Index(f.languages, code)] }
	nearness := func(code string) int { return language(t.To).Similarity(language(code)) }
	larger := slices.DeleteFunc(slices.Clone(f.tasks), func(r dataset.Task) bool {
		return r.From != t.From || r.Train.Len() < 2*t.Train.Len() || nearness(r.To) <= nearness(t.From)
	})
	slices.SortStableFunc(larger, func(a, b dataset.Task) int { return cmp.Compare(nearness(b.To), nearness(a.To)) })

	own := bySource(t.Train)
	for _, task := range larger[:min(most, len(larger))] {
		r, theirs := relative{language: task.To}, bySource(task.Train)
		for _, source := range unseen(task.Train.Source, t.Train.Source, heldOut) {
			r.spare.Add(source, theirs[source])
		}
		for _, source := range dataset.Distinct(t.Train.Source, nil) {
			if target, ok := theirs[source]; ok {
				r.shared.Add(target, own[source])
			}
		}
		relatives = append(relatives, r)
	}
	return relatives
}

// bySource returns the last translation of each source.
func bySource(pairs dataset.Parallel) map[string]string {
	targets := make(map[string]string, pairs.Len())
	for i, source := range pairs.Source {
		targets[source] = pairs.Target[i]
	}
	return targets
}

func (r relative) key() stage.Key {
	return stage.Join(pipeline.PairsKey(r.spare), pipeline.PairsKey(r.shared))
}

// convertedPairs returns a relative's spare pairs, with their targets converted into the language of task t. The converter
// learns from the two tasks' targets, and from further text in t's language.
func (f familyPipeline) convertedPairs(ctx context.Context, t dataset.Task, r relative, text []string) (dataset.Parallel, error) {
	texts := convert.Texts{Standard: r.spare.Target, Variety: slices.Concat(dataset.Distinct(t.Train.Target, r.shared.Target), text), Parallel: r.shared}
	key := stage.Join(pipeline.Revision, r.key(), stage.Text(texts.Variety))
	targets, err := f.Lines(fmt.Sprintf("converted-%s-%s.gz", r.language, t.To), key, r.spare.Len(), func(report progress.Func) ([]string, error) {
		return f.converted(ctx, texts, r.spare.Target, nil, report)
	})
	return dataset.Parallel{Source: r.spare.Source, Target: targets}, err
}
