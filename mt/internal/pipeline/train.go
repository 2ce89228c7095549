package pipeline

import (
	"cmp"
	"context"
	"time"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
)

// TrainOptions are the inputs of a training on sentence pairs.
type TrainOptions struct {
	Run
	Recipe
	From, To string
	Train    string      // the pairs: a corpus file, or the prefix of two text files
	Dev      string      // validation pairs in the same forms; if it is empty, some training pairs are held out
	Head     nn.HeadKind // softmax if empty

	MoreTrain, MoreDev []string // further corpora, which are read after Train and Dev

	Init   string   // a model to fine-tune instead of training from scratch: a .kin file, a released model's folder, or hf://ORG/NAME
	Freeze []string // its parts to leave as they are: "embeddings", "encoder", "decoder", or a layer such as "encoder.0"
	// Interpolate is how far the weights move from Init's to the fine-tuned ones, up to 1. If it is 0, they move as far as
	// they can without much forgetting.
	Interpolate float64
	// Rank, if it is positive, freezes Init and trains low-rank updates (LoRA) of that rank. [train.Off] trains all the
	// weights, and so does 0 unless they would not fit in memory.
	Rank int
}

// Train trains a model of one pair and writes it to Out/model.kin.
func Train(ctx context.Context, o TrainOptions) error {
	s := Scratch{Recipe: o.Recipe, From: o.From, To: o.To, Head: cmp.Or(o.Head, nn.Softmax)}
	if err := cmp.Or(o.Run.Validate(), o.Recipe.Validate(), langcode.CheckDistinct(o.From, o.To), o.checkInit(), o.checkRank(), s.CheckHead()); err != nil {
		return Usage(err)
	}
	var err error
	if s.Pairs, err = ReadDataset(corpusfile.Joined(append([]string{o.Train}, o.MoreTrain...), o.From, o.To, o.Progress), o.Train, o.Progress); err != nil {
		return err
	}
	if s.Dev, err = ReadPairs(Names(o.Dev, o.MoreDev...), o.From, o.To, o.Progress); err != nil {
		return err
	}
	p := New(o.Run)
	defer p.Close()
	if o.Init != "" {
		return p.fineTune(ctx, o, s.Pairs, s.Dev)
	}
	return p.Deliver(ModelFile, s.Key(), func(j Job) error { return p.FromScratch(ctx, j, s, time.Time{}) })
}

// PairsFor returns the data for training one direction. If there are no validation pairs, it holds some out.
func PairsFor(m *model.Seq2Seq, pairs dataset.Dataset, dev dataset.Parallel) trainer.Data {
	if dev.Len() == 0 {
		pairs, dev = pairs.HoldOut()
	}
	pair := langcode.Pair{From: m.Source.Language, To: m.Target.Language}
	return trainer.Pairs(dataset.Task{Pair: pair, Train: pairs.InMemory, OnDisk: pairs.OnDisk, Dev: dev})
}

// RunTrainer runs a training inside a stage, with its checkpoints in the stage's work folder.
func (p *Pipeline) RunTrainer(ctx context.Context, j Job, training trainer.Job) error {
	training.Dir, training.SaveEvery, training.Progress, training.Ranks = j.Work, p.SaveEvery, j.Report, p.Ranks
	return trainer.Run(ctx, p.Device, training)
}

// Fit is [Pipeline.RunTrainer] that also writes the model as the stage's result.
func (p *Pipeline) Fit(ctx context.Context, j Job, training trainer.Job) error {
	if err := p.RunTrainer(ctx, j, training); err != nil {
		return err
	}
	_, err := training.Model.WriteTo(j.Result)
	return err
}
