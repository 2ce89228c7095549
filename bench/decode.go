package bench

import (
	"context"
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// decodedLength is the number of tokens in each source, and the number that the search chooses for it.
const decodedLength = 24

// A DecodeResult is the speed of whole searches, the encoder included.
type DecodeResult struct {
	Preset           train.Preset `json:"preset"`
	Head             nn.HeadKind  `json:"head"`
	DType            tensor.DType `json:"dtype"`
	Beam             int          `json:"beam"`
	Batch            int          `json:"batch"`
	Threads          int          `json:"threads"`
	TargetTokensPerS float64      `json:"target_tokens_per_s"`
	Rate
	TokenBytes uint64 `json:"allocated_bytes_per_token"`
}

func (r DecodeResult) String() string {
	return fmt.Sprintf("%s, %s head, %s, beam %d, batch %d: %.0f target tokens/s; %v; %d bytes allocated a token",
		r.Preset, r.Head, r.DType, r.Beam, r.Batch, r.TargetTokensPerS, r.Rate, r.TokenBytes)
}

// Decode measures decoding speed on random sentences, and returns the best of four passes. Each pass has two batches
// for each thread. With a batch size of 1, all the threads work on one sentence at a time.
func Decode(ctx context.Context, d tensor.Device, preset train.Preset, head nn.HeadKind, dtype tensor.DType, o search.Options) (DecodeResult, error) {
	rng := rand.New(rand.NewPCG(1, 1))
	network, err := randomNetwork(d, preset, head, rng)
	if err != nil {
		return DecodeResult{}, err
	}
	searcher := endlessSearcher(d, network, dtype)

	const passes, fewest = 4, 16
	o = decode.WithDefaults(o, head)
	o.FullBeam = true // What pruning saves on random weights says nothing of a real model.
	count, atOnce := fewest, 1
	if o.Batch > 1 {
		count = max(fewest, 2*searcher.Workers()*o.Batch)
		atOnce = count
	}
	jobs, best := randomJobs(rng, count, network.Config.SourceVocabSize), 0.0
	var tokenBytes uint64 // in the last pass
	for range passes {
		bytes, start, tokens := allocated(), time.Now(), 0
		for group := range slices.Chunk(jobs, atOnce) {
			if err := searcher.Search(ctx, group, o); err != nil {
				return DecodeResult{}, err
			}
			for _, job := range group {
				tokens += len(job.Target) + 1
			}
		}
		best = max(best, float64(tokens)/time.Since(start).Seconds())
		tokenBytes = (allocated() - bytes) / uint64(tokens)
	}
	// A search has one hypothesis at its first step, and a whole beam at each later step.
	work, hypotheses := costOf(network.Config), float64(1+(decodedLength-1)*o.Beam)/decodedLength
	rate := rateOf(best*(work.source+hypotheses*(work.target+work.search)), time.Second, peakOf(d, searcher.Precision()))
	return DecodeResult{preset, head, searcher.Precision(), o.Beam, o.Batch, searcher.Workers(), math.Round(best), rate, tokenBytes}, nil
}

// endlessSearcher makes a network's weights read-only, and returns a searcher that never writes the end token, so that
// every job runs to its length limit.
func endlessSearcher(d tensor.Device, network *nn.Network, dtype tensor.DType) *decode.Searcher {
	_ = network.Params.Bind(func(p *nn.Param) (tensor.Tensor, error) { return readOnly(d, p.Value), nil })
	return decode.NewSearcher(d, network, dtype, decode.Unwanted{Forbidden: []int32{tokenize.BOS, tokenize.EOS}})
}

// randomJobs returns searches that take decodedLength steps. As in training, the end token counts as a target token, but a
// job's limit does not include it.
func randomJobs(rng *rand.Rand, count, vocabulary int) []*decode.Job {
	jobs := make([]*decode.Job, count)
	for i := range jobs {
		jobs[i] = &decode.Job{Limit: decodedLength - 1}
		for range decodedLength {
			jobs[i].Source = append(jobs[i].Source, rng.Int32N(int32(vocabulary)))
		}
	}
	return jobs
}
