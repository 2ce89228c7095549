package hnmt

import (
	"cmp"
	"context"
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
)

// AddOptions are the inputs of [Add].
type AddOptions struct {
	pipeline.Run
	FamilyData        // only the tasks whose source or target the model lacks are used
	Model      string // a family model whose layers are shared along the tree, or that has a parent
	Training   train.Settings
}

// Add writes to Out/model.kin a copy of a family model that has more sources or
// targets. It trains only their new layers, so every direction that the model had gives the same output.
func Add(ctx context.Context, o AddOptions) error {
	if err := cmp.Or(o.Validate(), trainer.Check(o.Training), o.CheckApartFrom(o.Model)); err != nil {
		return pipeline.Usage(err)
	}
	p := pipeline.New(o.Run)
	defer p.Close()
	g := graft{MaxTokens: cmp.Or(o.Training.MaxTokens, trainer.DefaultMaxTokens), Threads: o.Threads}
	var err error
	if g.Family, err = openFamily(p, o.Model); err != nil {
		return err
	}
	if sharing := g.Family.Card.Sharing; sharing != string(family.AlongTree) && (!g.Family.HasAdapters() || len(g.Family.Networks) > 1) {
		return fmt.Errorf("%s has %.20q sharing, and a language can only be added to one that shares along the tree", o.Model, sharing)
	}
	if g.Tree, err = o.tree(); err != nil {
		return err
	}
	tasks, err := o.lacking(g.Family)
	if err != nil {
		return err
	}
	origin, err := stage.File(o.Model)
	if err != nil {
		return err
	}
	if g.Family.HasAdapters() {
		return o.addAdapters(ctx, p, g.Family, g.Tree, tasks, origin)
	}
	paths, err := g.newPaths(tasks)
	if err != nil {
		return err
	}
	settings := FamilyRecipe{Training: o.Training}.settings()
	if g.Family.Networks[0].Architecture.FixedInputs { // fixed vectors are for whole words, so BPE-dropout is off by default
		settings.BPEDropout = o.Training.BPEDropout
	}
	key := stage.Join(pipeline.SoftmaxRevision, origin, stage.Of(paths), stage.Of(settings), tasksKey(tasks...))
	g.Words = func(code string, text []string) (*vocabulary, error) {
		return wordVectors(ctx, p, code, text, 0, g.Family.Networks[0].Architecture.VectorDim, o.Training.Seed)
	}
	return p.Deliver("added.kin", key, func(j pipeline.Job) error {
		if err := g.grow(ctx, p.Device, paths, tasks); err != nil {
			return err
		}
		for _, s := range paths {
			j.Report.Notef("%s", s)
		}
		g.Family.Card.Recipe = string(key)
		return p.Fit(ctx, j, trainer.Job{Model: g.Family, Data: trainer.Pairs(tasks...), Settings: settings})
	})
}

// lacking returns the tasks whose source or target the model lacks.
func (o AddOptions) lacking(f *model.Model) ([]dataset.Task, error) {
	data, err := o.open()
	if err != nil {
		return nil, err
	}
	data.onParent = f.HasAdapters()
	tasks, err := data.tasks(o.Progress)
	if err != nil {
		return nil, err
	}
	respellTasks(f, tasks)
	if tasks = newTasks(f, tasks); len(tasks) == 0 {
		return nil, fmt.Errorf("there is no language to add in %s: %s already translates %s", joinPairs(data.pairs), o.Model, f)
	}
	return tasks, nil
}

// respellTasks spells the tasks' languages as the model does. An older version may have had another canonical code
// for a language, such as sr-latin for sr-Latn, and that language must not be added a second time.
func respellTasks(f *model.Model, tasks []dataset.Task) {
	sides := slices.Concat(f.Networks[0].Sources, f.Networks[0].Targets)
	stored := func(code string) string {
		if i := slices.IndexFunc(sides, func(s model.Side) bool { return langcode.Same(s.Language, code) }); i >= 0 {
			return sides[i].Language
		}
		return code
	}
	for i, t := range tasks {
		tasks[i].From, tasks[i].To = stored(t.From), stored(t.To)
	}
}
