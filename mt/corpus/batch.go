package corpus

import (
	"context"
	"math/rand/v2"
	"slices"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/tokenize"
)

// An Example is a pair as tokens, with no start or end token.
type Example struct {
	Source, Target []int32
}

// Size is what an example takes of a batch: the tokens on its longer side, counting the target's end.
func (e Example) Size() int { return max(len(e.Source), len(e.Target)+1) }

// Skipped counts the pairs that cannot be trained on.
type Skipped struct {
	Empty    int `json:"empty"`
	Overlong int `json:"overlong"`
}

// Encode tokenises the pairs, skipping those with a side that is empty or has more than maxTokens.
// It uses GOMAXPROCS threads, and gives the same result on any number.
func (p Parallel) Encode(source, target tokenize.Codec, maxTokens int) (examples []Example, skipped Skipped) {
	all := make([]Example, p.Len())
	encode := func(i int) { all[i] = Example{source.Encode(p.Source[i]), target.Encode(p.Target[i])} }
	_ = parallel.EachLine(context.Background(), parallel.Threads(0), len(all), encode) // fails only if the context ends
	for _, e := range all {
		switch {
		case len(e.Source) == 0 || len(e.Target) == 0:
			skipped.Empty++
		case len(e.Source) > maxTokens || len(e.Target) > maxTokens:
			skipped.Overlong++
		default:
			examples = append(examples, e)
		}
	}
	return examples, skipped
}

// Lengths returns the most tokens in a source, and the number of target tokens for each source token.
func Lengths(examples []Example) (longestSource int, ratio float64) {
	var source, target int
	for _, e := range examples {
		longestSource, source, target = max(longestSource, len(e.Source)), source+len(e.Source), target+len(e.Target)
	}
	return longestSource, float64(target) / float64(max(source, 1))
}

// Fill returns how many of the first examples fit in a batch of the given size: at least one.
func Fill(examples []Example, tokens int) int {
	for i, e := range examples {
		if tokens -= e.Size(); tokens < 0 {
			return max(i, 1)
		}
	}
	return len(examples)
}

// A Position is a place in a [Stream], and all that is needed to resume it.
type Position struct {
	Epoch uint64 `json:"epoch"`
	Next  int    `json:"next"`
}

// A Stream deals examples without end, in a new order each epoch. Batches have
// no padding, so they are not sorted by length and each is a fair sample.
type Stream struct {
	Position
	examples, shuffled []Example
	seed               uint64
}

// NewStream returns a stream of at least one example, starting at a position.
func NewStream(examples []Example, seed uint64, at Position) *Stream {
	s := &Stream{Position: at, examples: examples, seed: seed}
	s.shuffle()
	return s
}

func (s *Stream) shuffle() {
	s.shuffled = append(s.shuffled[:0], s.examples...)
	rand.New(rand.NewPCG(s.seed, s.Epoch)).Shuffle(len(s.shuffled), func(i, j int) {
		s.shuffled[i], s.shuffled[j] = s.shuffled[j], s.shuffled[i]
	})
}

// Batch returns the next examples that fit in the given size: at least one, and
// no more than an epoch holds. It runs on into the next epoch, so none is small.
func (s *Stream) Batch(tokens int) (batch []Example) {
	for ; len(batch) < len(s.examples); s.Next++ {
		if s.Next >= len(s.shuffled) {
			s.Position = Position{Epoch: s.Epoch + 1}
			s.shuffle()
		}
		e := s.shuffled[s.Next]
		if tokens -= e.Size(); tokens < 0 && len(batch) > 0 {
			break
		}
		batch = append(batch, e)
	}
	return batch
}

// BatchInEpoch is [Stream.Batch] that stops at the end of the epoch. After an epoch's last batch, Epoch is the next.
func (s *Stream) BatchInEpoch(tokens int) []Example {
	rest := s.shuffled[min(s.Next, len(s.shuffled)-1):]
	batch := slices.Clone(rest[:Fill(rest, tokens)])
	if s.Next += len(batch); s.Next >= len(s.shuffled) {
		s.Position = Position{Epoch: s.Epoch + 1}
		s.shuffle()
	}
	return batch
}
