package train

import (
	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/tensor"
)

// validate scores the validation pairs, and keeps the weights if they are the best so far.
func (t *trainer) validate() (*progress.Metrics, error) {
	var score tensor.Score
	for rest := t.dev; len(rest) > 0; {
		n := corpus.Fill(rest, t.Settings.BatchTokens)
		score, rest = score.Plus(t.Score(batchOf(rest[:n]))), rest[n:]
	}
	metrics := meanOf(score)
	switch {
	case !finite(metrics.Loss):
		return nil, ErrDiverged
	case t.BestStep == 0 || metrics.Loss < t.BestLoss:
		t.BestStep, t.BestLoss, t.Stale = t.Step, metrics.Loss, 0
		t.copyWeights(t.bestWeights(), t.Model.Weights())
	default:
		t.Stale++
	}
	return metrics, nil
}

func (t *trainer) bestWeights() map[string]tensor.Tensor {
	if t.best == nil {
		t.best = t.Model.Weights()
		for name, w := range t.best {
			t.best[name] = tensor.New(t.device, tensor.F32, w.Rows(), w.Cols())
		}
	}
	return t.best
}

func (t *trainer) copyWeights(dst, src map[string]tensor.Tensor) {
	for name, w := range src {
		t.device.Copy(dst[name], w)
	}
}
