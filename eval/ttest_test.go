package eval

import (
	"math"
	"testing"

	"gonum.org/v1/gonum/floats/scalar"
)

// The finite values are those of scipy.stats.ttest_rel, version 1.10.1.
func TestPairedT(t *testing.T) {
	cycle := func(period int) []float64 {
		scores := make([]float64, 758)
		for i := range scores {
			scores[i] = float64(i%period + 1)
		}
		return scores
	}
	bilingual, nan := []float64{11.61, 11.26, 6.95, 5.62, 0.40}, math.NaN()
	for name, c := range map[string]struct {
		scores, baseline []float64
		want             TTest
	}{
		"two pairs":          {[]float64{3, 5}, []float64{2, 2}, TTest{2, 2, 0.2951672353008664}},
		"gain":               {[]float64{13.35, 12.51, 8.71, 7.33, 0.48}, bilingual, TTest{1.308, 4.071744520011821, 0.015201136866004229}},
		"loss":               {[]float64{10.22, 9.73, 5.46, 4.43, 0.29}, bilingual, TTest{-1.142, -4.31561452553467, 0.012490547592146064}},
		"level":              {[]float64{1, 2, 3}, []float64{3, 2, 1}, TTest{0, 0, 1}},
		"far tail":           {cycle(7), cycle(5), TTest{0.9973614775725593, 11.202763207107552, 4.6431468178302255e-27}},
		"one pair":           {[]float64{5}, []float64{2}, TTest{3, nan, nan}},
		"all zero":           {[]float64{0, 0}, []float64{0, 0}, TTest{0, nan, nan}},
		"spread of rounding": {[]float64{0.2, 0.3, 40.1}, []float64{0.1, 0.2, 40}, TTest{0.1, nan, nan}},
	} {
		near := func(got, want float64) bool { return scalar.Same(got, want) || scalar.EqualWithinRel(got, want, 1e-10) }
		got, err := PairedT(c.scores, c.baseline)
		if err != nil || !near(got.Difference, c.want.Difference) || !near(got.T, c.want.T) || !near(got.P, c.want.P) {
			t.Errorf("%s: got %+v, %v; want %+v", name, got, err, c.want)
		}
	}
}

func TestPairedTNeedsPairs(t *testing.T) {
	for _, scores := range [][]float64{nil, {1}} {
		if got, err := PairedT(scores, nil); err == nil {
			t.Errorf("%v against nothing gives %+v", scores, got)
		}
	}
}
