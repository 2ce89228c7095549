package unsup

import (
	"context"
	"strings"

	"github.com/kindred-mt/kindred/mt/fasttext"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/variety"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// LearnVectors fills the table of a model from [NewModel] with skip-gram vectors of all the texts together.
// They are of whole tokens, with no character n-grams, so only shared tokens tie the languages together.
func LearnVectors(ctx context.Context, m *model.Model, seed uint64, report progress.Func, texts ...Text) error {
	t := m.Target.BPE()
	var lines []string
	tokens := 0
	for _, text := range texts {
		for _, line := range text.Lines {
			var pieces []string
			for _, id := range t.Encode(line) {
				pieces = append(pieces, t.Piece(id))
			}
			lines, tokens = append(lines, strings.Join(pieces, " ")), tokens+len(pieces)+1
		}
	}
	o := fasttext.Defaults()
	o.Dim, o.MinCount, o.MinN, o.MaxN, o.Buckets = m.Network.Config.Width, 1, 0, 0, 0
	o.Epochs, o.Subsample = min(max(15_000_000/tokens, 5), 20), min(max(500/float64(tokens), 1e-4), 1e-2)
	o.Seed, o.Threads = seed, 1 // which makes the result repeatable
	o.Progress = func(done, total int64) { report.Send(progress.Event{Done: done, Total: total}) }
	vectors, err := fasttext.Train(ctx, lines, o)
	if err == nil {
		tensor.Upload(m.Weights()[nn.TargetTable].Slice(0, t.Size()), variety.Table(t, vectors))
	}
	return err
}
