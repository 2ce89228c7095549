package hnmt

import (
	"cmp"
	"context"
	"maps"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
)

// FamilyOptions are the inputs of [Train].
type FamilyOptions struct {
	pipeline.Run
	FamilyData
	FamilyRecipe
	Sharing family.Sharing // along the tree if empty
}

// Train trains one model for many pairs of languages, and writes it to Out/model.kin.
func Train(ctx context.Context, o FamilyOptions) error {
	sharing := cmp.Or(o.Sharing, family.AlongTree)
	if err := cmp.Or(o.Validate(), o.check(), checkSharing(sharing), o.CheckApartFrom(o.Parent)); err != nil {
		return pipeline.Usage(err)
	}
	data, err := o.open()
	if err != nil {
		return err
	}
	f, err := newFamilyRun(data, o.FamilyRecipe, o.Progress)
	if err != nil {
		return err
	}
	return f.train(ctx, o.Run, sharing)
}

// A familyRun is the inputs that all five systems have in common, read and checked.
type familyRun struct {
	FamilyRecipe

	tasks     []dataset.Task
	tree      *family.Tree
	languages []string
	whole     nn.Config              // the architecture for all the tasks together
	words     map[string]*vocabulary // each language's words and vectors in the paper's recipe, once they have been learned
	wordsKey  stage.Key              // a hash of the data and the tree, on which words depends

	monoFiles map[string][]string // on a parent, the paths of each language's monolingual text
	firstKey  stage.Key           // on a parent, the key of the last sharing's training on real pairs
}

func newFamilyRun(data *corpusFolder, r FamilyRecipe, report progress.Func) (_ *familyRun, err error) {
	f := &familyRun{FamilyRecipe: r}
	if f.tree, err = data.tree(); err != nil {
		return nil, err
	}
	codes := map[string]bool{}
	for _, pair := range data.pairs {
		codes[pair.From], codes[pair.To] = true, true
	}
	f.languages = slices.Sorted(maps.Keys(codes))
	if _, err := f.tree.Layout(f.languages, family.MaxLayers); err != nil {
		return nil, err
	}
	if data.onParent = r.Parent != ""; data.onParent && !r.RealOnly {
		data.findMono(append(slices.Clone(f.languages), langcode.Spelling(r.Standard)))
		f.monoFiles = data.mono
	}
	if f.tasks, err = data.tasks(report); err != nil {
		return nil, err
	}
	f.whole = r.architecture(f.tasks...)
	if r.Paper {
		f.wordsKey = stage.Join(stage.Of(f.layout(family.MaxLayers).Nodes[0]), tasksKey(f.tasks...))
	}
	return f, nil
}

func (f *familyRun) layout(layers int) *family.Layout {
	layout, _ := f.tree.Layout(f.languages, layers) // the languages and the number have been checked
	return layout
}

// A system is one training: of a whole family, of its trunk (shared multilingual pretraining), or of one task by itself.
type system struct {
	name     string
	sharing  family.Sharing
	tasks    []dataset.Task
	settings train.Settings
	span     trainer.Span
}

func (f *familyRun) design(s system) design {
	c := f.whole
	if s.sharing == family.Bilingual && !f.Paper { // in the paper's recipe all tasks have the same vectors
		c = f.architecture(s.tasks...)
	}
	return design{
		Architecture: c, Sharing: s.sharing, Layout: f.layout(c.EncoderLayers),
		Tagged: f.LanguageToken || !f.Paper, MaxTokens: cmp.Or(s.settings.MaxTokens, trainer.DefaultMaxTokens),
	}
}

func (f *familyRun) key(s system) stage.Key {
	d := f.design(s)
	key := stage.Join(pipeline.SoftmaxRevision, stage.Of(d.Architecture), stage.Of(d.Sharing), stage.Of(d.Tagged), stage.Of(f.Merges), stage.Of(s.settings), stage.Of(s.span), tasksKey(s.tasks...))
	if s.sharing == family.AlongTree {
		key = stage.Join(key, stage.Of(d.Layout.Nodes[0]))
	}
	if f.Paper {
		key = stage.Join(key, f.wordsKey)
	}
	return key
}

// systems returns the trainings that are needed for one kind of sharing, in order.
func (f *familyRun) systems(sharing family.Sharing) (systems []system) {
	whole := system{name: string(sharing), sharing: sharing, tasks: f.tasks, settings: f.settings()}
	switch {
	case sharing == family.Bilingual:
		return f.bilingualSystems(whole)
	case f.Paper:
		return []system{whole}
	}
	trunk := system{"trunk", family.OneToOne, f.tasks, whole.settings, trainer.Span{To: trunkShare}}
	// In the trunk all tasks use the same layers, so mixing them in a batch is free. After branching, each further task in
	// a batch would cost a pass and an update of its own layers.
	whole.settings.Mix, whole.span = cmp.Or(f.Training.Mix, 1), trainer.Span{From: trunkShare, To: 1}
	return []system{trunk, whole}
}

// bilingualSystems returns one system for each task. Any limit on steps or time is divided among them by their sizes.
func (f *familyRun) bilingualSystems(whole system) (systems []system) {
	total := 0.0
	weight := func(t dataset.Task) float64 { return math.Pow(float64(pipeline.SideBytes(t.Dataset())), 0.7) } // the default length of a training grows in the same way
	for _, t := range f.tasks {
		total += weight(t)
	}
	for _, t := range f.tasks {
		s, share := whole.settings, weight(t)/total
		s.Temperature, s.Mix = 0, 0
		s.Minutes, s.Steps = s.Minutes*share, int(math.Ceil(float64(s.Steps)*share))
		systems = append(systems, system{name: t.String(), sharing: family.Bilingual, tasks: []dataset.Task{t}, settings: s})
	}
	return systems
}
