package trainer

import (
	"cmp"
	"encoding/json"
	"fmt"
	"math"

	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
)

// Architecture returns the network that a preset names, without vocabularies or head.
func Architecture(p train.Preset) (nn.Config, error) {
	switch p {
	case train.Tiny:
		return nn.Config{Width: 128, FeedForward: 256, Heads: 4, EncoderLayers: 4, DecoderLayers: 4}, nil
	case train.Small:
		return nn.Config{Width: 256, FeedForward: 1024, Heads: 4, EncoderLayers: 3, DecoderLayers: 3}, nil
	case train.Base:
		return nn.Config{Width: 512, FeedForward: 2048, Heads: 8, EncoderLayers: 6, DecoderLayers: 6}, nil
	case train.LSTM:
		return nn.Config{Recurrent: true, Width: 512, EncoderLayers: 5, DecoderLayers: 5}, nil
	}
	return nn.Config{}, fmt.Errorf("unknown preset %q: choose %s, %s, %s or %s", string(p), train.Tiny, train.Small, train.Base, train.LSTM)
}

// PresetFor picks a network size for a target text of the given number of bytes.
func PresetFor(bytes int) train.Preset {
	switch {
	case bytes < 8<<20:
		return train.Tiny
	case bytes < 256<<20:
		return train.Small
	}
	return train.Base
}

// MergesFor picks the number of BPE merges for a text of the given number of bytes. It is 4,000 for 2 MB, and reaches the
// LangVarMT paper's 24,000 at 72 MB.
func MergesFor(bytes int) int {
	return min(max(int(math.Round(math.Sqrt(8*float64(bytes))/100))*100, 200), 24000)
}

// fineTuningEpochs is the most epochs that fine-tuning takes by default, for each kind of head. Each value was the better
// of 5 and 10 on Nynorsk dev data.
var fineTuningEpochs = map[nn.HeadKind]float64{nn.Softmax: 5, nn.VMF: 10}

func peakRate(c nn.Config) float64 { return 3e-3 * math.Pow(128/float64(c.Width), 0.75) }

// FineTuningRate is the default peak rate for a network that is trained already.
func FineTuningRate(c nn.Config) float64 { return peakRate(c) / 2 }

// withDefaults fills in the settings that are zero. The defaults depend on the network and on the number of tokens in the
// training data.
func withDefaults(s train.Settings, c nn.Config, tokens, tasks int, fineTuning bool) train.Settings {
	s.BatchTokens = cmp.Or(s.BatchTokens, min(max(int(2*math.Sqrt(float64(tokens)))/64*64, 256), 4096))
	s.Accumulate = cmp.Or(s.Accumulate, 1)

	// A smaller corpus gets more epochs. Half a million tokens get 16.
	epochs, rate := min(max(16*math.Pow(5e5/float64(tokens), 0.3), 3), 100), peakRate(c)
	perEpoch := max(1, float64(tokens)/float64(s.BatchTokens*s.Accumulate))
	if fineTuning {
		epochs, rate = min(epochs, fineTuningEpochs[c.Head]), FineTuningRate(c)
	} else if s.Optimiser == train.Muon { // it needs fewer steps, but a training that had room for augmentation keeps it
		epochs, rate = max(epochs*2/3, min(epochs, fewestAugmentedSteps/perEpoch)), 2*rate
	}
	if tasks > 1 { // this makes a family train about as long as its tasks would one by one
		epochs = min(math.Round(1.6*epochs), 100)
	}
	if s.InTurn {
		epochs = 1000 // in effect no limit; the stopping rule ends the training
	}
	s.Steps = cmp.Or(s.Steps, int(min(math.Ceil(cmp.Or(s.Epochs, epochs)*perEpoch), maxSteps)))
	s.Epochs = math.Round(100*float64(s.Steps)/perEpoch) / 100
	s.Rate = cmp.Or(s.Rate, rate)
	s.Warmup = orOff(s.Warmup, min(s.Steps/12, 4000))
	s.Optimiser, s.Decay = cmp.Or(s.Optimiser, train.Adam), cmp.Or(s.Decay, nn.LinearDecay)
	s.WeightDecay, s.Clip = orOff(s.WeightDecay, 0.05), orOff(s.Clip, 1)
	s.Dropout, s.BPEDropout, s.Smoothing = orOff(s.Dropout, 0.1), orOff(s.BPEDropout, 0), orOff(s.Smoothing, 0.1)
	s.VMFLoss = cmp.Or(s.VMFLoss, nn.Released)
	if !s.InTurn {
		s.ValidateEvery = cmp.Or(s.ValidateEvery, min(max(s.Steps/20, 10), 2000))
	}
	if s.Patience = orOff(s.Patience, 8); s.Patience > 0 {
		s.Patience = max(s.Patience, s.Average-1) // see trainer.addToMean
	}
	return s
}

// fewestAugmentedSteps is the length of the shortest training that is augmented by default. A shorter one has no steps to
// spare.
const fewestAugmentedSteps = 2000

// TeachesCopying reports whether settings ask for copy augmentation in a training from scratch, or leave room for it by default.
func TeachesCopying(s train.Settings) bool {
	return s.Copying > 0 || s.Copying == 0 && (s.Steps == 0 || s.Steps >= fewestAugmentedSteps)
}

// LastSettings returns the settings of a model's last training, which are zero if its card has none that are valid.
func LastSettings(card model.Card) (s train.Settings) {
	if len(card.History) == 0 || json.Unmarshal(card.History[len(card.History)-1].Settings, &s) != nil || Check(s) != nil {
		return train.Settings{}
	}
	return s
}

// defaultAugmentation returns the defaults of Copying and Concatenation. Fine-tuning goes on as the model was last trained.
// The papers' recipes, which have fixed vectors or no pairs, are not augmented.
func (t *trainer) defaultAugmentation() (copying, concatenation float64) {
	if t.FineTuning {
		last := LastSettings(t.Model.Card)
		return last.Copying, last.Concatenation
	}
	_, hasPairs := t.Data.(pairs)
	if c := t.tasks[0].model.Network.Config; !hasPairs || c.Head == nn.VMF || c.FixedInputs || t.Settings.Steps < fewestAugmentedSteps {
		return 0, 0
	}
	return 0.2, 0.3
}

func orOff[T int | float64](value, fallback T) T { return max(cmp.Or(value, fallback), 0) }

// DefaultMaxTokens is the default of [train.Settings.MaxTokens].
const DefaultMaxTokens = 175

func adamOf(s train.Settings) nn.Adam {
	return nn.Adam{Rectified: s.Optimiser == train.RAdam, Muon: s.Optimiser == train.Muon, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-9, WeightDecay: s.WeightDecay, Clip: s.Clip}
}

func scheduleOf(s train.Settings) nn.Schedule {
	return nn.Schedule{Peak: s.Rate, Warmup: s.Warmup, Steps: s.Steps, Decay: s.Decay}
}

func objectiveOf(s train.Settings) nn.Objective {
	return nn.Objective{Dropout: float32(s.Dropout), Smoothing: float32(s.Smoothing), VMF: s.VMFLoss}
}
