package eval

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func near(t *testing.T, what string, got, want, tolerance float64) {
	t.Helper()
	if math.IsNaN(got) || math.Abs(got-want) > tolerance {
		t.Errorf("%s = %v, want %v ± %v", what, got, want, tolerance)
	}
}

// wrongIn has 400 lines of one word, of which those from..to−1 are wrong. Its TER is their share.
func wrongIn(from, to int) *Counts {
	ref := slices.Repeat([]string{"right"}, 400)
	hyps := slices.Replace(slices.Clone(ref), from, to, slices.Repeat([]string{"wrong"}, to-from)...)
	return must(Count(TER{}, hyps, ref))
}

func TestIntervalOfAProportionIsTheBinomialOne(t *testing.T) {
	r := Bootstrap{Resamples: 4000}.Resample(wrongIn(0, 200))
	near(t, "score", r.Score, 50, 0)
	near(t, "mean", r.Interval.Mean, 50, 0.15)
	near(t, "margin", r.Interval.Margin(), 1.96*100*math.Sqrt(0.25/400), 0.3)
}

func TestPairedBootstrap(t *testing.T) {
	b := Bootstrap{Resamples: 4000}
	baseline := b.Resample(wrongIn(0, 200))
	p := func(from, to int) float64 { return must(b.Resample(wrongIn(from, to)).P(baseline)) }
	near(t, "the same output", p(0, 200), 1, 0)
	near(t, "the same score from other lines", p(200, 400), 1, 0)
	// The gain of 4 points is inside either interval, so only pairing shows it.
	near(t, "16 lines mended", p(16, 200), 1.0/4001, 0.001)
	// 110 lines mended and 90 broken: a gap of 5 ± 3.53 has a mean size of 5.25, and passes 10.25 with p = 0.068.
	near(t, "more mended than broken", p(110, 290), 0.068, 0.015)
	near(t, "the other way round", must(baseline.P(b.Resample(wrongIn(110, 290)))), p(110, 290), 0)
}

func TestOnlyLikeResamplesArePaired(t *testing.T) {
	lines := slices.Repeat([]string{"a"}, 400)
	baseline := Bootstrap{}.Resample(wrongIn(0, 1))
	for what, other := range map[string]*Resampled{
		"seed":      Bootstrap{Seed: 1}.Resample(wrongIn(0, 2)),
		"resamples": Bootstrap{Resamples: 10}.Resample(wrongIn(0, 2)),
		"lines":     Bootstrap{}.Resample(must(Count(TER{}, lines[1:], lines[1:]))),
		"metric":    Bootstrap{}.Resample(must(Count(ChrF{}, lines, lines))),
	} {
		if _, err := other.P(baseline); err == nil {
			t.Errorf("paired despite another %s", what)
		}
	}
}

func TestEveryMetricResamplesAndRepeats(t *testing.T) {
	random := rand.New(rand.NewPCG(1, 1))
	var hyps, refs []string
	for range 50 {
		hyps, refs = append(hyps, numbers(random.IntN(5), 12)), append(refs, numbers(0, 8+random.IntN(8)))
	}
	for _, m := range append([]Metric{LemmaBLEU{Lemmas: &Lemmas{}}}, sampleMetrics...) {
		counts := must(Count(m, hyps, refs))
		r, want := Bootstrap{Seed: 7}.Resample(counts), mustScore(t, m, hyps, refs)
		if r.Score != want.Score || r.Signature != strings.Replace(want.Signature, "|", "|bs:1000|seed:7|", 1) {
			t.Errorf("resampling turns %v into %v", want, r.Result)
		}
		if r.Interval.Low >= r.Score || r.Interval.High <= r.Score {
			t.Errorf("%s: %v is outside %v", r.Name, r.Score, r.Interval)
		}
		if again, other := (Bootstrap{Seed: 7}).Resample(counts), (Bootstrap{Seed: 8}).Resample(counts); again.Interval != r.Interval || other.Interval == r.Interval {
			t.Errorf("%s: %v, then %v, and %v with another seed", r.Name, r.Interval, again.Interval, other.Interval)
		}
	}
}

func TestSentenceScores(t *testing.T) {
	for _, m := range []Metric{BLEU{}, LemmaBLEU{Lemmas: &Lemmas{}}, ChrF{}} {
		got := must(Count(m, []string{"a b", "", "c"}, []string{"a b", " ", "d"})).SentenceScores()
		if !slices.Equal(got, []float64{100, 0}) {
			t.Errorf("%s: %v", m.Name(), got)
		}
	}
}
