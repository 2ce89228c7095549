package train

import (
	"errors"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// Settings are the hyperparameters of a training. A zero field gets a default, which may depend on the size of the data.
// [Off] turns off something that is on by default.
type Settings struct {
	Steps       int     `json:"steps"`  // updates; overrides Epochs
	Epochs      float64 `json:"epochs"` // passes over the data
	BatchTokens int     `json:"batch_tokens"`
	Accumulate  int     `json:"accumulate"` // gradient accumulation: the number of batches in one update
	MaxTokens   int     `json:"max_tokens"` // a pair with a longer side is skipped

	Optimiser   Optimiser `json:"optimiser"`
	Rate        float64   `json:"rate"` // the peak learning rate
	Warmup      int       `json:"warmup"`
	Decay       nn.Decay  `json:"decay"`
	WeightDecay float64   `json:"weight_decay"`
	Clip        float64   `json:"clip"`

	Dropout    float64    `json:"dropout"`
	BPEDropout float64    `json:"bpe_dropout"` // on the source side
	Smoothing  float64    `json:"label_smoothing"`
	VMFLoss    nn.VMFLoss `json:"vmf_loss"`

	ValidateEvery int    `json:"validate_every"` // steps
	Patience      int    `json:"patience"`       // validations without a better loss before stopping
	Seed          uint64 `json:"seed"`

	// The fields below are left out of the JSON while they are zero, as in the checkpoints of versions that lacked them.

	Average int          `json:"average,omitzero"` // checkpoint averaging: keep the mean weights of the last N validations, not the best
	DType   tensor.DType `json:"dtype,omitzero"`   // the precision of matrix products, F32 or BF16; sums and weights are always F32

	// Copying is the share of pairs that get a made-up name on both sides, which teaches the model to copy words that it
	// does not know. Concatenation is the share of pairs that are joined into longer ones.
	Copying       float64 `json:"copying,omitzero"`
	Concatenation float64 `json:"concatenation,omitzero"`

	// Minutes limits the time of the whole training. If training is too slow to finish in that time, the learning-rate
	// schedule is shortened to meet the deadline. The weights then depend on the machine's speed.
	Minutes float64 `json:"minutes,omitzero"`

	Temperature float64 `json:"temperature,omitzero"` // a task is sampled in proportion to size^(1/Temperature)
	Mix         int     `json:"mix,omitzero"`         // how many tasks are sampled for each batch
	// InTurn trains on one task at a time, for a whole epoch each, instead of sampling tasks. A round is one epoch of
	// every task. Validation follows each round, and Patience counts the rounds without a better training loss.
	InTurn bool `json:"in_turn,omitzero"`
}

// Off is the value of Warmup, WeightDecay, Clip, Dropout, BPEDropout, Smoothing, Copying, Concatenation or Patience that means none.
const Off = -1

// Optimiser names an optimiser.
type Optimiser string

// The optimisers.
const (
	Adam  Optimiser = "adam"
	RAdam Optimiser = "radam"
	Muon  Optimiser = "muon" // for the matrices of linear layers, with Adam for the other weights
)

// ErrDiverged reports a loss or a gradient that is not finite.
var ErrDiverged = errors.New("the loss is not finite; a lower learning rate may help")
