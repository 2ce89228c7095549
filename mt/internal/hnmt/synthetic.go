package hnmt

import (
	"context"
	"fmt"
	"maps"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/progress"
)

// These bound the lines of each kind from which a task's synthetic pairs are made.
const (
	fewestSpareLines = 200
	mostSpareLines   = 20_000
)

// A spare is the text that a task could learn from besides its pairs.
type spare struct {
	task      int
	sources   []string // monolingual text in its source language
	targets   []string // monolingual text in its target language
	standard  []string // monolingual text in the standard, which only informs the converter
	relatives []relative
}

// hasMonolingual reports whether there is enough monolingual text to make pairs from.
func (s spare) hasMonolingual() bool { return len(s.sources)+len(s.targets) >= fewestSpareLines }

// spareText returns the spare text of the tasks that have enough of it. It leaves out a task without validation pairs,
// since nothing could show a gain, and one whose target the parent writes, since that needs no converter.
func (f familyPipeline) spareText(p *parent) (spares []spare, err error) {
	mono := map[string][]string{}
	for _, code := range slices.Sorted(maps.Keys(f.monoFiles)) {
		if mono[code], err = f.ReadSentences(f.monoFiles[code], code); err != nil {
			return nil, err
		}
	}
	var heldOut []string
	for _, t := range f.tasks {
		heldOut = slices.Concat(heldOut, t.Dev.Source, t.Dev.Target)
	}
	for i, t := range f.tasks {
		standard := langcode.Spelling(p.targets[t.To].Target.Language)
		if t.Dev.Len() == 0 || t.OnDisk != nil || langcode.Same(standard, t.To) || !langcode.Same(p.targets[t.To].Source.Language, t.From) {
			continue
		}
		s := spare{i, unseen(mono[t.From], t.Train.Source, heldOut), unseen(mono[t.To], t.Train.Target, heldOut), mono[standard], f.relativesOf(t, heldOut)}
		s.relatives = slices.DeleteFunc(s.relatives, func(r relative) bool { return r.spare.Len() < fewestSpareLines })
		if s.hasMonolingual() || len(s.relatives) > 0 {
			spares = append(spares, s)
		}
	}
	return spares, nil
}

// unseen returns a sample of the distinct lines of a text that the other texts lack.
func unseen(text []string, others ...[]string) []string {
	return dataset.Sample(dataset.Distinct(text, append(slices.Concat(others...), "")), mostSpareLines)
}

func sparesKey(spares []spare) stage.Key {
	var keys []stage.Key
	for _, s := range spares {
		keys = append(keys, stage.Of(s.task), stage.Text(s.sources), stage.Text(s.targets), stage.Text(s.standard))
		for _, r := range s.relatives {
			keys = append(keys, r.key())
		}
	}
	return stage.Join(keys...)
}

// withSyntheticPairs returns the task of each spare, with the pairs that its text gives.
func (f familyPipeline) withSyntheticPairs(ctx context.Context, p *parent, spares []spare) (tasks []dataset.Task, err error) {
	drafts, err := f.drafts(ctx, p, spares)
	if err != nil {
		return nil, err
	}
	for i, s := range spares {
		t, mixed := f.tasks[s.task], f.tasks[s.task]
		for _, r := range s.relatives {
			pairs, err := f.convertedPairs(ctx, t, r, s.targets)
			if err != nil {
				return nil, err
			}
			mixed.Train = mixed.Train.Plus(pairs)
			f.Progress.Notef("%s gains %d synthetic pairs from those in %s", t.Pair, pairs.Len(), r.language)
		}
		if s.hasMonolingual() {
			pairs, err := f.monolingualPairs(ctx, t, s, drafts[i])
			if err != nil {
				return nil, err
			}
			mixed.Train = mixed.Train.Plus(pairs)
			f.Progress.Notef("%s gains %d synthetic pairs from text in %s, and %d from text in %s", t.Pair, len(s.sources), t.From, len(s.targets), t.To)
		}
		tasks = append(tasks, mixed)
	}
	return tasks, nil
}

// monolingualPairs makes pairs from a task's monolingual text.
//
// The parent's drafts of the task's sources are in the standard. With the real targets, that is standard-variety pairs, from
// which a converter learns. A spare source then gets its target from the parent and the converter. A spare target gets a
// source in the standard from the converter, so that the decoder learns from real text.
func (f familyPipeline) monolingualPairs(ctx context.Context, t dataset.Task, s spare, drafts map[string]string) (dataset.Parallel, error) {
	inStandard := func(sources []string) (lines []string) {
		for _, source := range sources {
			lines = append(lines, drafts[source])
		}
		return lines
	}
	paired, drafted := dataset.Parallel{Source: inStandard(t.Train.Source), Target: t.Train.Target}, dataset.Parallel{Source: s.sources, Target: inStandard(s.sources)}
	texts := convert.Texts{
		Standard: slices.Concat(paired.Source, drafted.Target, s.standard), Variety: slices.Concat(paired.Target, s.targets),
		Parallel: paired, IntoStandard: drafted.Plus(dataset.Parallel{Source: t.Train.Source, Target: paired.Source}),
	}
	key := stage.Join(pipeline.Revision, stage.Text(texts.Standard), stage.Text(texts.Variety), pipeline.PairsKey(texts.IntoStandard))
	made, err := f.Lines(fmt.Sprintf("synthetic-%s.gz", t.Pair), key, len(s.sources)+len(s.targets), func(report progress.Func) ([]string, error) {
		return f.converted(ctx, texts, drafted.Target, s.targets, report)
	})
	if err != nil {
		return dataset.Parallel{}, err
	}
	return dataset.Parallel{Source: slices.Concat(s.sources, made[len(s.sources):]), Target: slices.Concat(made[:len(s.sources)], s.targets)}, nil
}

// drafts returns the parent's translation of each real and spare source, for each of the spares that has monolingual
// text. A line that tasks share is translated once.
func (f familyPipeline) drafts(ctx context.Context, p *parent, spares []spare) (drafts []map[string]string, err error) {
	known := map[langcode.Pair]map[string]string{}
	drafts = make([]map[string]string, len(spares))
	for at, s := range spares {
		if !s.hasMonolingual() {
			continue
		}
		t := f.tasks[s.task]
		start := p.targets[t.To]
		pair := langcode.Pair{From: start.Source.Language, To: start.Target.Language}
		if known[pair] == nil {
			known[pair] = map[string]string{}
		}
		lines := slices.Compact(slices.Sorted(slices.Values(slices.Concat(t.Train.Source, s.sources))))
		lines = slices.DeleteFunc(lines, func(line string) bool { _, done := known[pair][line]; return done })
		translations, err := f.TranslateText(ctx, pipeline.Translating{Stage: "drafts", Model: start, Key: stage.Join(p.key, stage.Of(pair)), Beam: 1, Filter: true}, lines)
		if err != nil {
			return nil, err
		}
		for i, line := range lines {
			known[pair][line] = translations[i]
		}
		drafts[at] = known[pair]
	}
	return drafts, nil
}

// converted learns a converter, and returns some lines of the standard in the variety, followed by some of the variety in
// the standard.
func (f familyPipeline) converted(ctx context.Context, texts convert.Texts, standard, variety []string, report progress.Func) ([]string, error) {
	lexicon, err := convert.Learn(ctx, texts, f.Threads, report)
	if err != nil {
		return nil, err
	}
	there, err := convert.Lines(ctx, lexicon.ToVariety, standard, f.Threads)
	if err != nil {
		return nil, err
	}
	back, err := convert.Lines(ctx, lexicon.ToStandard, variety, f.Threads)
	return slices.Concat(there, back), err
}
