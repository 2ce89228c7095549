package hnmt

import (
	"context"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
)

// addAdapters adds languages to a family on a parent. Each follows the whole path of its nearest relative, which stays
// frozen, and then has one adapter of its own.
func (o AddOptions) addAdapters(ctx context.Context, p *pipeline.Pipeline, m *model.Model, tree *family.Tree, tasks []dataset.Task, origin stage.Key) error {
	paths := func(h half, known []model.Side) (paths []lora.Path, err error) {
		for _, code := range h.languages {
			if find(known, code) != nil {
				continue
			}
			relative, err := nearestRelative(tree, code, known)
			if err != nil {
				return nil, err
			}
			role, start := "source", m.Seq2Seq(relative, "")
			if h.isTarget {
				role, start = "target", m.Seq2Seq("", relative)
			}
			p.Progress.Notef("the %s %s starts from %s", role, code, relative)
			text, node := h.text(code), h.ownNode(code, defaultRank)
			node.Pieces = lora.PiecesFor(text) / 2
			paths = append(paths, lora.Path{Language: code, Nodes: []lora.Node{node}, Text: text, Start: start})
		}
		return paths, nil
	}
	var plan lora.Plan
	var err error
	sources, targets := languagesOf(tasks)
	if plan.Sources, err = paths(half{languages: sources, tasks: tasks}, m.Networks[0].Sources); err != nil {
		return err
	}
	if plan.Targets, err = paths(half{languages: targets, tasks: tasks, isTarget: true}, m.Networks[0].Targets); err != nil {
		return err
	}
	settings := adapterSettings(o.Training, tasks)
	key := stage.Join(pipeline.Revision, origin, plansKey([]lora.Plan{plan}), stage.Of(settings), tasksKey(tasks...))
	return p.Deliver("added.kin", key, func(j pipeline.Job) error {
		if err := lora.Add(p.Device, m, plan, tasks, settings); err != nil {
			return err
		}
		m.Card.Recipe = string(key)
		return p.Fit(ctx, j, trainer.Job{Model: m, FineTuning: true, Data: trainer.Pairs(tasks...), Settings: settings})
	})
}

// nearestRelative returns the first of the known languages that share the most families with a language.
func nearestRelative(tree *family.Tree, code string, known []model.Side) (relative string, err error) {
	codes := []string{code}
	for _, side := range known {
		codes = append(codes, side.Language)
	}
	layout, err := tree.Layout(codes, family.MaxLayers)
	if err != nil {
		return "", err
	}
	own := layout.Languages[0]
	return slices.MaxFunc(layout.Languages[1:], func(a, b family.Language) int { return own.Similarity(a) - own.Similarity(b) }).Given, nil
}
