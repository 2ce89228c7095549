package decode

import (
	"context"
	"errors"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

// So few tokens make random weights end their sentences at all sorts of lengths.
const fewTokens = 8

func randomSearcher(t *testing.T, d tensor.Device, precision tensor.DType) *Searcher {
	t.Cleanup(d.Close)
	n := nn.NewNetwork(nn.Config{Width: 32, FeedForward: 32, Heads: 2, EncoderLayers: 1, DecoderLayers: 2, SourceVocabSize: fewTokens, TargetVocabSize: fewTokens, Head: nn.Softmax})
	n.Params.Allocate(d, 1)
	return NewSearcher(d, n, precision, Unwanted{Forbidden: []int32{tokenize.BOS}})
}

func randomJobs(count int) (jobs []*Job) {
	rng := rand.New(rand.NewPCG(1, 1))
	for range count {
		job := &Job{Source: make([]int32, 1+rng.IntN(40)), Limit: 1 + rng.IntN(20)}
		for i := range job.Source {
			job.Source[i] = rng.Int32N(fewTokens)
		}
		jobs = append(jobs, job)
	}
	return jobs
}

func mustSearch(t *testing.T, s *Searcher, jobs []*Job, o search.Options) []*Job {
	t.Helper()
	if err := s.Search(t.Context(), jobs, o); err != nil {
		t.Fatal(err)
	}
	return jobs
}

func sameResults(a, b []*Job) bool {
	return slices.EqualFunc(a, b, func(a, b *Job) bool { return slices.Equal(a.Target, b.Target) && a.Ended == b.Ended })
}

func TestAResultDependsOnNeitherItsNeighboursNorTheThreads(t *testing.T) {
	const count = 48
	for _, precision := range []tensor.DType{tensor.F32, tensor.BF16, tensor.I8} {
		for _, width := range []int{1, 4} {
			alone, single := randomJobs(count), randomSearcher(t, cpu.New(1), precision)
			for job := range slices.Chunk(alone, 1) {
				mustSearch(t, single, job, search.Options{Beam: width})
			}
			for _, c := range []struct{ threads, batch, jobs int }{{1, 5, count}, {1, 64, count}, {3, 4, count}, {3, 2, 7}} {
				got := mustSearch(t, randomSearcher(t, cpu.New(c.threads), precision), randomJobs(c.jobs), search.Options{Beam: width, Batch: c.batch})
				if !sameResults(got, alone[:c.jobs]) {
					t.Errorf("%s, beam %d, %+v: other results than one at a time", precision, width, c)
				}
			}
		}
	}
}

func TestLongSentencesWaitForRoomInTheCache(t *testing.T) {
	long := func() []*Job {
		jobs := randomJobs(9)
		for i, job := range jobs {
			job.Source, job.Limit = slices.Repeat(job.Source[:1], 100+10*i), 8
		}
		return jobs
	}
	s := randomSearcher(t, cpu.New(1), tensor.F32)
	mustSearch(t, s, randomJobs(9), search.Options{Beam: search.MaxBeam, Batch: 1}) // leaves a cache too small for any of them
	one := mustSearch(t, s, long(), search.Options{Beam: search.MaxBeam, Batch: 1})
	all := mustSearch(t, s, long(), search.Options{Beam: search.MaxBeam, Batch: 4096})
	if !sameResults(one, all) || slices.ContainsFunc(all, func(j *Job) bool { return len(j.Target) == 0 }) {
		t.Error("a job was left undone, or depends on its batch")
	}
}

func TestAnImpossibleJobIsRefused(t *testing.T) {
	s := randomSearcher(t, cpu.New(1), tensor.F32)
	for _, job := range []*Job{{Limit: 3}, {Source: []int32{2}, Limit: -1}} {
		if s.Search(t.Context(), []*Job{job}, search.Options{}) == nil {
			t.Errorf("%+v was accepted", job)
		}
	}
}

func TestWorkersTakeEqualSharesOfTheLastJobs(t *testing.T) {
	var jobs []*Job
	for _, length := range []int{2, 9, 2, 3, 6, 2} {
		jobs = append(jobs, &Job{Source: make([]int32, length)})
	}
	q, plenty := newQueue(jobs, 2, 1), func(nn.Size) int { return 64 }
	if first, second := q.take(0, plenty), q.take(0, plenty); !slices.Equal(first, []*Job{jobs[1], jobs[4]}) || len(second) != 4 {
		t.Errorf("the workers took %d and %d jobs, want the 2 longest and the other 4", len(first), len(second))
	}
}

// A tripped device and its lanes call trip before each write to a cache.
type tripped struct {
	tensor.Device
	trip *func()
}

func (d tripped) Lanes() (lanes []tensor.Device) {
	for _, lane := range d.Device.Lanes() {
		lanes = append(lanes, tripped{lane, d.trip})
	}
	return lanes
}

func (d tripped) Scatter(dst, x, rows tensor.Tensor) {
	(*d.trip)()
	d.Device.Scatter(dst, x, rows)
}

func TestASearchThatIsCutShortSaysSoAndLeavesNoTrace(t *testing.T) {
	trip, o := func() {}, search.Options{Beam: 2, Batch: 4}
	s := randomSearcher(t, tripped{cpu.New(3), &trip}, tensor.F32)
	want := mustSearch(t, s, randomJobs(20), o)

	ctx, cancel := context.WithCancel(t.Context())
	trip = cancel
	if err := s.Search(ctx, randomJobs(20), o); !errors.Is(err, context.Canceled) {
		t.Errorf("a cancelled search returned %v", err)
	}

	trip = func() { panic("a worker's panic") }
	func() {
		defer func() {
			if cause := recover(); cause != "a worker's panic" {
				t.Errorf("the caller recovered %v", cause)
			}
		}()
		mustSearch(t, s, randomJobs(20), o)
	}()

	trip = func() {}
	if !sameResults(mustSearch(t, s, randomJobs(20), o), want) {
		t.Error("the next search gave other results")
	}
}

func TestAWorkerTakesNoMoreRoomThanItsShareOfTheJobs(t *testing.T) {
	jobs := slices.Repeat([]*Job{{Source: []int32{5, 6}, Limit: 14}}, 700)
	o := WithDefaults(search.Options{}, nn.Softmax)
	if capacity := cacheSizeFor(jobs, 64, maxCacheRows, o); capacity != (nn.Size{Source: 128, Target: 1024}) { // for 11 jobs of 8 and 72 rows
		t.Errorf("capacity for %+v", capacity)
	}
}
