package trainer

import (
	"cmp"
	"errors"
	"math"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// A Stepper makes the optimiser steps of a training. The benchmark uses a Stepper directly, without the training loop.
type Stepper struct {
	settings  train.Settings
	tape      *autograd.Tape
	optimiser *nn.Optimiser
	world     *ranks.World // its ranks all get the same micro-batches, and each computes a share of them
}

// A MicroBatch is the input of one forward and backward pass: a batch, and the network to run it through.
type MicroBatch struct {
	Network *nn.Network
	nn.Batch
}

// An Update is the outcome of one step.
type Update struct {
	tensor.Score       // its Rows are the target tokens
	SourceTokens       int
	Rate, GradientNorm float64
}

// NewStepper returns a stepper that takes the settings as they are, with no defaults: a zero DType is F32.
func NewStepper(d tensor.Device, p *nn.Params, s train.Settings) *Stepper {
	stepper := &Stepper{settings: s, tape: autograd.NewTape(d), optimiser: nn.NewOptimiser(d, p, adamOf(s))}
	stepper.setPrecision(cmp.Or(s.DType, tensor.F32))
	return stepper
}

func (s *Stepper) setPrecision(precision tensor.DType) {
	s.tape.SetPrecision(precision)
	s.optimiser.Precision = precision
}

// Update makes one optimiser step, numbered from 1, on the mean loss over all the target tokens of the micro-batches. It
// changes only the weights that their networks use.
func (s *Stepper) Update(step int, rate float64, micro ...MicroBatch) (Update, error) {
	u, tokens := Update{Rate: rate}, 0
	for _, b := range micro {
		for i := range b.Labels {
			u.SourceTokens, tokens = u.SourceTokens+len(b.Source[i]), tokens+len(b.Labels[i])
		}
	}
	if weight := 1 / float32(tokens); s.world.Size() == 1 {
		u.Score = s.backward(step, weight, micro, func() {})
	} else {
		u.Score = s.sharedBackward(step, weight, micro)
	}
	if !finite(u.Loss) {
		return u, train.ErrDiverged
	}
	var err error
	if u.GradientNorm, err = s.optimiser.Step(u.Rate); errors.Is(err, nn.ErrNotFinite) {
		err = train.ErrDiverged
	}
	return u, err
}

// backward runs the forward and backward passes on this rank's share of the micro-batches, and accumulates their
// gradients. It calls watch during the last backward pass, as gradients become complete.
func (s *Stepper) backward(step int, weight float32, micro []MicroBatch, watch func()) (score tensor.Score) {
	most := max(s.settings.Accumulate*max(s.settings.Mix, 1), len(micro)) // this gives every pass of the training its own dropout seed
	parts := shareOf(s.world, micro)
	for i, p := range parts {
		s.tape.Train(s.settings.Seed, uint64(step*most+p.number))
		if loss := p.Network.Loss(s.tape, p.Batch, objectiveOf(s.settings)); i < len(parts)-1 {
			score = score.Plus(s.tape.Backward(loss, weight))
		} else {
			score = score.Plus(s.tape.BackwardWatched(loss, weight, watch))
		}
	}
	return score
}

// Score returns the loss on a batch, without dropout.
func (s *Stepper) Score(b MicroBatch) tensor.Score {
	s.tape.Infer()
	return b.Network.Loss(s.tape, b.Batch, objectiveOf(s.settings)).Score()
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
