package lora

import (
	"cmp"
	"fmt"
	"math"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/train"
)

// DefaultRank is the rank of the adapters of one direction.
const DefaultRank = 48

// SharedRows is the most known tokens whose rows the first adapter on a path updates.
const SharedRows = 8000

// PiecesFor returns the number of new pieces for a text in a language that the parent lacks.
func PiecesFor(text []string) int { return trainer.MergesFor(dataset.Bytes(text)) * 3 / 4 }

// CheckRank returns an error if a rank is neither 0, for the default, nor usable.
func CheckRank(rank int) error {
	if rank < 0 || rank > 512 {
		return fmt.Errorf("a rank of %d is not between 1 and 512", rank)
	}
	return nil
}

// Settings fills in the defaults that differ from those of other fine-tuning. The rate is relative to the size of the
// parent's weights, and there is no weight decay, which would shrink the rows of new tokens.
func Settings(s train.Settings, tasks ...dataset.Task) train.Settings {
	const bytesPerToken = 8 // counting both sides of a pair
	bytes := 0
	for _, t := range tasks {
		bytes += t.Dataset().Bytes()
	}
	s.Rate, s.WeightDecay = cmp.Or(s.Rate, 0.04), cmp.Or(s.WeightDecay, train.Off)
	s.BatchTokens = cmp.Or(s.BatchTokens, min(max(int(math.Sqrt(float64(bytes/bytesPerToken)))/64*64, 256), 1024))
	s.Copying, s.Concatenation = cmp.Or(s.Copying, train.Off), cmp.Or(s.Concatenation, train.Off)
	return s
}
