package trainer

import (
	"cmp"
	"errors"
	"fmt"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// maxSteps is the limit on any count of steps.
const maxSteps = 1 << 30

// Check reports a setting that is out of range.
func Check(s train.Settings) error {
	var problems []error
	within := func(name string, value, limit float64, mayBeOff bool) {
		if ok := value >= 0 && value <= limit || mayBeOff && value == train.Off; !ok {
			problems = append(problems, fmt.Errorf("%s is %v, not between 0 and %.10g", name, value, limit))
		}
	}
	within("the number of steps", float64(s.Steps), maxSteps, false)
	within("the number of epochs", s.Epochs, 1e5, false)
	within("the batch's size in tokens", float64(s.BatchTokens), 1<<17, false)
	within("the number of batches in an update", float64(s.Accumulate), 1024, false)
	within("the limit on a sentence's tokens", float64(s.MaxTokens), 1024, false)
	within("the learning rate", s.Rate, math.MaxFloat32, false)
	within("the warm-up", float64(s.Warmup), maxSteps, true)
	within("weight decay", s.WeightDecay, 10, true)
	within("the clipping norm", s.Clip, math.MaxFloat32, true)
	within("dropout", s.Dropout, 0.9, true)
	within("BPE-dropout", s.BPEDropout, 0.9, true)
	within("the share of pairs with a made-up name", s.Copying, 1, true)
	within("the share of pairs to concatenate", s.Concatenation, 1, true)
	within("label smoothing", s.Smoothing, 0.9, true)
	within("the interval between validations", float64(s.ValidateEvery), maxSteps, false)
	within("patience", float64(s.Patience), maxSteps, true)
	within("the number of validations to average", float64(s.Average), 1e4, false)
	within("the number of minutes", s.Minutes, 1e7, false)
	within("the number of draws in a batch", float64(s.Mix), 1024, false)
	if s.Temperature != 0 && !(s.Temperature >= 1 && s.Temperature <= 1000) {
		problems = append(problems, fmt.Errorf("the temperature is %v, not between 1 and 1000", s.Temperature))
	}
	if s.InTurn && (s.Temperature != 0 || s.Mix != 0 || s.Average != 0 || s.ValidateEvery != 0) {
		problems = append(problems, errors.New("when tasks are trained in turn, the temperature, the mix, averaging and the interval between validations do not apply"))
	}
	if s.DType != 0 && s.DType != tensor.F32 && s.DType != tensor.BF16 {
		problems = append(problems, fmt.Errorf("training cannot be in %s: choose %s or %s", s.DType, tensor.F32, tensor.BF16))
	}
	if !slices.Contains([]train.Optimiser{"", train.Muon, train.Adam, train.RAdam}, s.Optimiser) {
		problems = append(problems, fmt.Errorf("unknown optimiser %q: choose %s, %s or %s", s.Optimiser, train.Muon, train.Adam, train.RAdam))
	}
	if s.Decay != "" && s.Decay != nn.LinearDecay && s.Decay != nn.InverseSqrtDecay && s.Decay != nn.NoDecay {
		problems = append(problems, errors.New("unknown decay: choose linear, inverse-sqrt or none"))
	}
	return cmp.Or(append(problems, s.VMFLoss.Check())...)
}
