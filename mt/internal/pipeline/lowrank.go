package pipeline

import (
	"context"
	"errors"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/internal/sysmem"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
)

// checkRank checks the options of low-rank training.
func (o TrainOptions) checkRank() error {
	switch {
	case o.Rank == 0 || o.Rank == train.Off:
		return nil
	case o.Init == "":
		return errors.New("low-rank training needs a model to start from")
	case len(o.Freeze) > 0 || o.Interpolate != 0:
		return errors.New("low-rank training freezes the whole model, and does not interpolate")
	}
	return lora.CheckRank(o.Rank)
}

// chooseRank returns the rank of a fine-tuning, or 0 to train all the weights. That is the default unless they would not
// fit in memory.
func (p *Pipeline) chooseRank(o TrainOptions, start *model.Seq2Seq) (rank int, err error) {
	// A weight, its gradient, Adam's two moments, the best weight and the original are four bytes each.
	const bytesPerWeight, gibibyte = 24, 1 << 30
	if o.Rank > 0 {
		return o.Rank, lora.CheckParent(start)
	}
	needed, limit := bytesPerWeight*int64(start.Network.Params.Count()), sysmem.Limit()
	if o.Rank == 0 && len(o.Freeze) == 0 && o.Interpolate == 0 && lora.CheckParent(start) == nil && p.Ranks.Any(needed > limit/4*3) {
		p.Progress.Notef("training all the weights would take %.1f of %.1f GiB, so low-rank updates are trained instead; --rank 0 trains them all",
			float64(needed)/gibibyte, float64(limit)/gibibyte)
		return lora.DefaultRank, nil
	}
	return 0, nil
}

// tuneLowRank trains one adapter on the encoder of the starting model and one on its decoder. A side whose language the
// model did not have also gets new pieces.
func (p *Pipeline) tuneLowRank(ctx context.Context, f fineTuning, rank int, origin stage.Key, dev dataset.Parallel) error {
	if dev.Len() == 0 {
		f.pairs, dev = f.pairs.HoldOut()
	}
	task := dataset.Task{Pair: langcode.Pair{From: f.start.Source.Language, To: f.start.Target.Language}, Train: f.pairs.InMemory, OnDisk: f.pairs.OnDisk, Dev: dev}
	path := func(language string, text []string, isNew bool) []lora.Path {
		node := lora.Node{Name: language, Rank: rank}
		if isNew {
			node.Pieces, node.Rows = lora.PiecesFor(text), lora.SharedRows
		}
		return []lora.Path{{Language: language, Nodes: []lora.Node{node}, Text: text, Start: f.start}}
	}
	plan := lora.Plan{Sources: path(task.From, task.Train.Source, f.novelty == newSource), Targets: path(task.To, task.Train.Target, f.novelty == newTarget)}
	settings := lora.Settings(f.Training, task)
	key := stage.Join(Revision, origin, stage.Of(task.Pair), stage.Of(rank), stage.Of(settings), DatasetKey(f.pairs), PairsKey(dev))
	return p.Deliver(tunedFile, key, func(j Job) error {
		m, err := lora.New(p.Device, []lora.Plan{plan}, []dataset.Task{task}, settings)
		if err != nil {
			return err
		}
		m.Card.Recipe = string(key)
		return p.Fit(ctx, j, trainer.Job{Model: m, FineTuning: true, Data: trainer.Pairs(task), Settings: settings})
	})
}
