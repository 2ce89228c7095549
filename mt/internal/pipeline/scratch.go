package pipeline

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"sync"
	"time"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/tokenvec"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// Scratch holds all the inputs and settings of a model that is trained from scratch.
type Scratch struct {
	Recipe
	From, To   string
	Head       nn.HeadKind
	Pairs      dataset.Dataset
	Dev        dataset.Parallel
	VectorText []string // more text in the target language, for a vMF head's vectors
}

// CheckHead reports a head that does not exist or does not go with the recipe.
func (s Scratch) CheckHead() error {
	switch {
	case s.Head != nn.Softmax && s.Head != nn.VMF:
		return Usage(fmt.Errorf("unknown head %q: choose %s or %s", s.Head, nn.Softmax, nn.VMF))
	case s.Head != nn.Softmax && s.JointVocabulary:
		return Usage(fmt.Errorf("a joint vocabulary needs a %s head, and this model would have a %s head", nn.Softmax, s.Head))
	}
	return nil
}

// Key returns the model's cache key. For a softmax head it ignores the settings that only a vMF head uses, so that methods
// with a softmax head can share one model.
func (s Scratch) Key() stage.Key {
	revision := Revision
	if s.Head != nn.VMF {
		revision, s.VectorDim, s.Training.VMFLoss, s.VectorText = SoftmaxRevision, 0, "", nil
	}
	return stage.Join(revision, stage.Of([]string{s.From, s.To, string(s.Head)}), stage.Of(s.Recipe),
		DatasetKey(s.Pairs), PairsKey(s.Dev), stage.Text(s.VectorText))
}

// FromScratch trains a new model and writes it as the stage's result. A zero deadline means none.
func (p *Pipeline) FromScratch(ctx context.Context, j Job, s Scratch, deadline time.Time) error {
	m, err := p.newModel(ctx, s)
	if err != nil {
		return err
	}
	m.Model.Card.Recipe = string(s.Key())
	if s.Head == nn.Softmax && !m.Network.Config.Recurrent {
		s.Training.Optimiser = cmp.Or(s.Training.Optimiser, train.Muon)
	}
	return p.Fit(ctx, j, trainer.Job{Model: m.Model, Data: PairsFor(m, s.Pairs, s.Dev), Settings: s.Training, Deadline: deadline})
}

// sides learns BPE for each language or for both together, given the mean size of their texts.
func (s Scratch) sides(size int) (source, target model.Side) {
	source.Language, target.Language = s.From, s.To
	sourceText, targetText := tokenize.Text{Lines: s.Pairs.InMemory.Source}, tokenize.Text{Lines: s.Pairs.InMemory.Target}
	if s.JointVocabulary {
		source.Tokenizer = tokenize.Train(cmp.Or(s.Merges, trainer.MergesFor(2*size)), sourceText, targetText)
		target.Tokenizer = source.Tokenizer
		return source, target
	}
	merges := cmp.Or(s.Merges, trainer.MergesFor(size))
	var group sync.WaitGroup
	group.Go(func() { source.Tokenizer = tokenize.Train(merges, sourceText) })
	if s.Pairs.OnDisk != nil { // with a large corpus, learning both at once would raise the run's peak memory
		group.Wait()
	}
	target.Tokenizer = tokenize.Train(merges, targetText)
	group.Wait()
	return source, target
}

// newModel learns BPE and, for a vMF head, the target's vectors, and returns a model with random weights.
func (p *Pipeline) newModel(ctx context.Context, s Scratch) (*model.Seq2Seq, error) {
	size := SideBytes(s.Pairs)
	config, err := trainer.Architecture(cmp.Or(s.Preset, trainer.PresetFor(size)))
	if err != nil {
		return nil, err
	}
	if s.Head == nn.Softmax && trainer.TeachesCopying(s.Training) && s.Pairs.InMemory.SameScript() {
		s.JointVocabulary = true // a name then has the same tokens on both sides, and is far easier to copy
	}
	config.PostNorm, config.Tied = s.PostNorm, s.JointVocabulary
	if s.Attention {
		const headWidth = 64
		config.Heads = config.Width / headWidth
	}
	source, target := s.sides(size)
	if config.Head = s.Head; s.Head == nn.Softmax {
		return model.New(p.Device, source, target, config, 0, s.Training.Seed), nil
	}
	config.VectorDim = cmp.Or(s.VectorDim, min(config.Width, 300))
	vectors, err := p.Vectors(ctx, target, slices.Concat(s.Pairs.InMemory.Target, s.VectorText), config.VectorDim, s.Training.Seed, nil)
	if err != nil {
		return nil, err
	}
	m := model.New(p.Device, source, target, config, 0, s.Training.Seed)
	tensor.Upload(m.Weights()[nn.TargetTable], tokenvec.Table(target.BPE(), vectors.Model))
	return m, nil
}
