package train

import (
	"cmp"
	"errors"
	"math"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// ErrDiverged reports a loss or a gradient that is not finite.
var ErrDiverged = errors.New("the loss is not finite; a lower learning rate may help")

// A Stepper makes the updates of a training. The benchmark runs one by itself.
type Stepper struct {
	settings  Settings
	tape      *autograd.Tape
	optimiser *nn.Optimiser
}

// A Lesson is a batch, and the network that learns from it.
type Lesson struct {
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
func NewStepper(d tensor.Device, p *nn.Params, s Settings) *Stepper {
	tape := autograd.NewTape(d)
	tape.SetPrecision(cmp.Or(s.DType, tensor.F32))
	return &Stepper{s, tape, nn.NewOptimiser(d, p, s.adam())}
}

// Update takes one step, counted from 1, down the mean loss over all the target tokens of
// the lessons. It touches only the weights on their paths.
func (s *Stepper) Update(step int, rate float64, lessons ...Lesson) (Update, error) {
	u, tokens := Update{Rate: rate}, 0
	for _, l := range lessons {
		for i := range l.Next {
			u.SourceTokens, tokens = u.SourceTokens+len(l.Source[i]), tokens+len(l.Next[i])
		}
	}
	most := max(s.settings.Accumulate*max(s.settings.Mix, 1), len(lessons)) // so that no two passes have one number
	for i, l := range lessons {
		s.tape.Train(s.settings.Seed, uint64(step*most+i))
		u.Score = u.Plus(s.tape.Backward(l.Network.Loss(s.tape, l.Batch, s.settings.objective()), 1/float32(tokens)))
	}
	if !finite(u.Loss) {
		return u, ErrDiverged
	}
	var err error
	if u.GradientNorm, err = s.optimiser.Step(u.Rate); errors.Is(err, nn.ErrNotFinite) {
		err = ErrDiverged
	}
	return u, err
}

// Score returns the loss on a lesson, without dropout.
func (s *Stepper) Score(l Lesson) tensor.Score {
	s.tape.Infer()
	return l.Network.Loss(s.tape, l.Batch, s.settings.objective()).Score()
}

func finite(x float64) bool { return !math.IsNaN(x) && !math.IsInf(x, 0) }
