package train

import (
	"testing"

	"github.com/kindred-mt/kindred/nn"
)

// Kept stages are keyed by the settings as given. If a default here changes,
// raise revision in package mt, or results of the old default will be reused.
func TestDefaults(t *testing.T) {
	want := Settings{
		Steps: 5682, Epochs: 16, BatchTokens: 1408, Accumulate: 1,
		Optimiser: Adam, Rate: 3e-3, Warmup: 473, Decay: nn.LinearDecay, WeightDecay: 0.05, Clip: 1,
		Dropout: 0.1, Smoothing: 0.1, VMFLoss: nn.Released, ValidateEvery: 284, Patience: 8,
	}
	config := nn.Config{Width: 128, Head: nn.Softmax}
	if got := (Settings{}).resolved(config, 500_000, 1, false); got != want {
		t.Errorf("got %+v", got)
	}
	if got := (Settings{Dropout: Off}).resolved(config, 500_000, 1, true); got.Epochs != 5 || got.Rate != 1.5e-3 || got.Dropout != 0 {
		t.Errorf("fine-tuning without dropout: %+v", got)
	}
	if MergesFor(2e6) != 4000 || MergesFor(1e9) != 24000 || PresetFor(2e6) != Tiny || PresetFor(1e8) != Small || PresetFor(1e9) != Base {
		t.Error("the sizes of vocabulary or network have changed")
	}
}
