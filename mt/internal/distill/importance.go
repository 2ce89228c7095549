package distill

import (
	"cmp"
	"context"
	"errors"
	"math"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// unitScores has a number for each feed-forward unit, under the name of its layer, such as "encoder.0".
type unitScores map[string][]float64

// feedOut names the weights by which a layer's feed-forward units add to the residual stream, a column for each.
const feedOut = "feed.out.weight"

// importanceOfUnits estimates how much the loss would change if a feed-forward unit were removed. To first order, that is
// |Σᵢ wᵢ·∂loss/∂wᵢ| over the unit's outgoing weights (Molchanov et al., 2019). It is summed over small batches of a sample of
// the pairs, so that changes of opposite sign seldom cancel. The network must be trainable.
func importanceOfUnits(ctx context.Context, d tensor.Device, m *model.Seq2Seq, pairs dataset.Parallel, s train.Settings, report progress.Func) (unitScores, error) {
	const batchTokens, fewestPairs, mostPairs = 256, 300, 2000
	sample := pairs.Sample(min(max(pairs.Len()/50, fewestPairs), mostPairs))
	examples, _ := sample.Encode(m.Source.Tokenizer, m.Target.Tokenizer, cmp.Or(s.MaxTokens, trainer.DefaultMaxTokens))
	if len(examples) == 0 {
		return nil, errors.New("the lines are too long to train on; put one sentence on a line, or raise the limit on tokens")
	}
	tape, scores := autograd.NewTape(d), unitScores{}
	fastest, _ := d.Fastest()
	tape.SetPrecision(cmp.Or(s.DType, fastest))
	for done := 0; done < len(examples) && ctx.Err() == nil; {
		var batch trainer.MicroBatch
		batch.Add(m, examples[done:][:dataset.Fill(examples[done:], batchTokens)])
		tape.Train(0, 0)
		tape.Backward(m.Network.Loss(tape, batch.Batch, nn.Objective{VMF: nn.Released}), 1)
		for p := range m.Network.Params.All() {
			if layer, own := splitName(p.Name); own == feedOut {
				scores.add(layer, p)
				d.Clear(p.Grad())
			}
		}
		done += len(batch.Source)
		report.Send(progress.Event{Done: int64(done), Total: int64(len(examples))})
	}
	return scores, ctx.Err()
}

// add adds |Σᵢ wᵢⱼ·gᵢⱼ| to the score of each unit j of a layer, where w is its outgoing weights and g is their gradient.
func (s unitScores) add(layer string, w *nn.Param) {
	weights, gradient, sums := tensor.Download[float32](w.Value), tensor.Download[float32](w.Grad()), make([]float32, w.Cols)
	for row := 0; row < len(weights); row += w.Cols {
		for j := range sums {
			sums[j] += weights[row+j] * gradient[row+j]
		}
	}
	if s[layer] == nil {
		s[layer] = make([]float64, w.Cols)
	}
	for j, sum := range sums {
		s[layer][j] += math.Abs(float64(sum))
	}
}
