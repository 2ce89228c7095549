package decode

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"math/bits"
	"slices"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// WithDefaults returns the options with the defaults for a kind of head in place of zeros.
func WithDefaults(o search.Options, head nn.HeadKind) search.Options {
	if o.Beam == 0 && head == nn.VMF {
		o.Beam = 1
	}
	if o.Beam == 1 { // Each sentence has one row, so it takes more of them to make reading the weights worthwhile.
		o.Batch = cmp.Or(o.Batch, 192)
	}
	o.Beam, o.Batch = cmp.Or(o.Beam, 5), cmp.Or(o.Batch, 64)
	return o
}

// GroupSize returns how many sentences to pass to one call of Search, so that the given number of workers stay busy for
// nearly the whole call.
func GroupSize(o search.Options, workers int) int { return workers * max(1024, o.Batch) }

// A Job is one sentence to search, and then its result.
type Job struct {
	Source []int32 // not empty
	Start  []int32 // the decoder's input before Target, which must be the same for all the jobs of a search; by default, the start token
	Limit  int     // the most tokens that Target may have

	Result

	foreign     bool // the source has a letter that the target's alphabet lacks, as in a name such as "São Paulo"
	keepsOthers bool
	others      []Result           // the rest of the n-best list, best first
	constrained *constrainedSearch // nil in an unconstrained search
}

// A Result is a translation in tokens.
type Result struct {
	Target  []int32 // without the end token
	Ended   bool    // it ended with the end token, not at the job's limit
	LogProb float64
}

func (r Result) score() float64 { return partial{length: len(r.Target), logProb: r.LogProb}.score() }

func (j *Job) decoderStart() []int32 {
	if len(j.Start) == 0 {
		return []int32{tokenize.BOS}
	}
	return j.Start
}

// width returns how many hypotheses the job has at a time.
func (j *Job) width(beam int) int {
	if j.constrained != nil {
		return j.constrained.width(beam)
	}
	return beam
}

// size returns the most rows of the KV cache that the job can need.
func (j *Job) size(beam int) nn.Size {
	return nn.Size{Source: len(j.Source), Target: len(j.decoderStart()) + j.width(beam)*j.Limit}
}

// A Searcher finds the best target tokens for source tokens, and keeps its
// working memory from call to call. The network's weights may change between calls.
type Searcher struct {
	network   *nn.Network
	precision tensor.DType
	penalty   tensor.Tensor

	devices []tensor.Device // the whole device, and then each of its lanes
	idle    []workerSet     // guarded by the turn; there is a second set once a search has run while another was suspended
}

// A workerSet has a worker for each of a searcher's devices, made when it is first needed.
type workerSet []*worker

// Unwanted are the tokens that a search avoids.
type Unwanted struct {
	Forbidden   []int32 // never written
	Discouraged []int32 // written only where the network is sure of them, as when it copies a name
}

// NewSearcher returns a searcher for a network whose weights are on the device. The zero precision is the device's fastest.
func NewSearcher(d tensor.Device, n *nn.Network, precision tensor.DType, unwanted Unwanted) *Searcher {
	const discouragement = 4 // in nats
	penalty := make([]float32, n.Config.TargetVocabSize)
	for _, token := range unwanted.Discouraged {
		penalty[token] = -discouragement
	}
	for _, token := range unwanted.Forbidden {
		penalty[token] = float32(math.Inf(-1))
	}
	_, fastest := d.Fastest()
	devices := append([]tensor.Device{d}, d.Lanes()...)
	return &Searcher{n, cmp.Or(precision, fastest), tensor.From(d, penalty, 1, len(penalty)), devices, nil}
}

// Precision returns the data type of the operands of the searcher's matrix products.
func (s *Searcher) Precision() tensor.DType { return s.precision }

// Workers returns the number of decoding workers, each of which searches a batch of its own.
func (s *Searcher) Workers() int { return len(s.devices) - 1 }

// Search fills in the result of each job. Calls may be concurrent if their contexts have the same [Scheduler].
func (s *Searcher) Search(ctx context.Context, jobs []*Job, o search.Options) error {
	// With few sentences, a step's time goes into reading the weights, so one worker uses all the threads to do that.
	// With more, it is faster to give each thread its own worker, since those never wait for one another.
	const enoughForWorkers = 8
	if err := o.Check(); err != nil || len(jobs) == 0 {
		return err
	}
	if i := slices.IndexFunc(jobs, func(j *Job) bool { return len(j.Source) == 0 || j.Limit < 0 }); i >= 0 {
		return fmt.Errorf("job %d has no source, or a negative limit", i)
	}
	o = WithDefaults(o, s.network.Config.Head)
	first, workers := 1, min(s.Workers(), len(jobs))
	if len(jobs) < enoughForWorkers {
		first, workers, o.Batch = 0, 1, min(o.Batch, enoughForWorkers)
	}
	mostRows := maxCacheRows
	if s.isLarge() {
		first, workers, mostRows = 0, 1, min(mostRows, s.affordableRows(o.Beam))
	}
	q, capacity := newQueue(jobs, workers, o.Beam), cacheSizeFor(jobs, workers, mostRows, o)
	t := turnFor(ctx)
	defer t.release()
	for !q.isDone() {
		if err := t.acquire(ctx); err != nil {
			return err
		}
		set := s.takeWorkers()
		own := set[first : first+workers]
		err := runWorkers(ctx, t, own, func(ctx context.Context, i int, resumed bool) error {
			if !resumed {
				own[i] = s.emptyWorker(own[i], first+i, capacity)
			}
			return own[i].run(ctx, q, o, t)
		})
		if t.held {
			s.idle = append(s.idle, set)
		}
		if t.release(); err != nil {
			return err
		}
	}
	return nil
}

// runWorkers calls run for all the workers together. While that leaves beams in progress, it suspends the search and
// then resumes the workers.
func runWorkers(ctx context.Context, t *turn, workers workerSet, run func(ctx context.Context, i int, resumed bool) error) error {
	for resumed := false; ; resumed = true {
		err := parallel.Together(ctx, len(workers), func(ctx context.Context, i int) error { return run(ctx, i, resumed) })
		if err != nil || !slices.ContainsFunc(workers, func(w *worker) bool { return w.active > 0 }) {
			return err
		}
		if err := t.suspend(ctx); err != nil {
			return err
		}
	}
}

// takeWorkers returns the most recently used of the idle sets, or a new one.
func (s *Searcher) takeWorkers() workerSet {
	last := len(s.idle) - 1
	if last < 0 {
		return make(workerSet, len(s.devices))
	}
	set := s.idle[last]
	s.idle = slices.Delete(s.idle, last, last+1)
	return set
}

// cacheSizeFor returns the size of a worker's KV cache. The cache always has room for the largest job. Up to a limit,
// it also has room for a full batch of ordinary sentences, or for the worker's share of the jobs if that is less. Long
// sentences therefore make smaller batches.
func cacheSizeFor(jobs []*Job, workers, mostRows int, o search.Options) (capacity nn.Size) {
	const ordinaryLimit, fewestRows = 80, 1 << 12
	for _, job := range jobs {
		capacity = larger(capacity, job.size(o.Beam))
	}
	// Rounding up to a power of two lets the next call reuse the cache.
	count := min(o.Batch, (len(jobs)+workers-1)/workers)
	share := func(rows int) int { return 1 << bits.Len(uint(count*nn.RowsFor(rows)-1)) }
	rows := min(max(o.Batch*o.Beam*ordinaryLimit, fewestRows), mostRows)
	batch := nn.Size{Source: rows / (2 * o.Beam), Target: rows} // A job's length limit is at least twice its source.
	return larger(capacity, nn.Size{Source: min(batch.Source, share(capacity.Source)), Target: min(batch.Target, share(capacity.Target))})
}

// emptyWorker returns a worker with an empty batch for device i. It reuses the given worker, unless that is nil or its
// KV cache is too small.
func (s *Searcher) emptyWorker(w *worker, i int, capacity nn.Size) *worker {
	if w != nil {
		if capacity = larger(capacity, w.capacity); capacity == w.capacity {
			w.reset()
			return w
		}
	}
	decoder := s.network.NewDecoder(s.devices[i], s.precision, s.penalty, capacity)
	return &worker{decoder: decoder, vocabulary: s.network.Config.TargetVocabSize, capacity: capacity}
}
