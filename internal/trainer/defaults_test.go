package trainer

import (
	"testing"

	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
)

// Stage results are keyed by the settings as the user gave them. If a default here changes, raise pipeline.Revision, or
// results of the old default will be reused.
func TestDefaults(t *testing.T) {
	want := train.Settings{
		Steps: 5682, Epochs: 16, BatchTokens: 1408, Accumulate: 1,
		Optimiser: train.Adam, Rate: 3e-3, Warmup: 473, Decay: nn.LinearDecay, WeightDecay: 0.05, Clip: 1,
		Dropout: 0.1, Smoothing: 0.1, VMFLoss: nn.Released, ValidateEvery: 284, Patience: 8,
	}
	config := nn.Config{Width: 128, Head: nn.Softmax}
	if got := withDefaults(train.Settings{}, config, 500_000, 1, false); got != want {
		t.Errorf("got %+v", got)
	}
	if got := withDefaults(train.Settings{Dropout: train.Off}, config, 500_000, 1, true); got.Epochs != 5 || got.Rate != 1.5e-3 || got.Dropout != 0 {
		t.Errorf("fine-tuning without dropout: %+v", got)
	}
	muon := train.Settings{Optimiser: train.Muon}
	if got := withDefaults(muon, config, 500_000, 1, false); got.Steps != 3788 || got.Rate != 6e-3 {
		t.Errorf("with Muon: %+v", got)
	}
	if got := withDefaults(muon, config, 15_000, 1, false); got.Steps < fewestAugmentedSteps {
		t.Errorf("with Muon, a small corpus has too few steps to be augmented: %+v", got)
	}
	if MergesFor(2e6) != 4000 || MergesFor(1e9) != 24000 || PresetFor(2e6) != train.Tiny || PresetFor(1e8) != train.Small || PresetFor(1e9) != train.Base {
		t.Error("the sizes of vocabulary or network have changed")
	}
}
