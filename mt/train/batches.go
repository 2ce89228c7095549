package train

import (
	"math/rand/v2"
	"slices"

	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tokenize"
)

// batches deals the batches of the current step.
func (t *trainer) batches() []nn.Batch {
	s, source := t.Settings, t.Model.Source.Tokenizer
	rng := rand.New(rand.NewPCG(^s.Seed, uint64(t.Step)))
	batches := make([]nn.Batch, s.Accumulate)
	for i := range batches {
		batches[i] = batchOf(t.stream.Batch(s.BatchTokens))
		if s.BPEDropout > 0 {
			for j, tokens := range batches[i].Source {
				batches[i].Source[j] = source.EncodeDropout(source.Decode(tokens), s.BPEDropout, rng)
			}
		}
	}
	t.Position = t.stream.Position
	return batches
}

// batchOf has the decoder read <s> and the target, and predict the target and </s>.
func batchOf(examples []corpus.Example) (b nn.Batch) {
	for _, e := range examples {
		target := slices.Concat([]int32{tokenize.BOS}, e.Target, []int32{tokenize.EOS})
		b.Source, b.Prefix, b.Next = append(b.Source, e.Source), append(b.Prefix, target[:len(target)-1]), append(b.Next, target[1:])
	}
	return b
}
