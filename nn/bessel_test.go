package nn

import (
	"fmt"
	"math"
	"testing"

	"github.com/kindred-mt/kindred/internal/shared"
)

func relative(got, want float64) float64 { return math.Abs(got-want) / math.Abs(want) }

func TestNormaliserMeetsMpmath(t *testing.T) {
	lines, worst := shared.Lines(t, "golden/vmf.tsv")[1:], 0.0
	for _, line := range lines {
		var dim int
		var kappa, wantN, wantSlope float64
		if _, err := fmt.Sscan(line, &dim, &kappa, &wantN, &wantSlope); err != nil {
			t.Fatal(err)
		}
		n, slope := VMFNormaliser(dim, kappa)
		off := max(relative(n, wantN), relative(slope, wantSlope))
		if worst = max(worst, off); !(off <= 1e-9) {
			t.Errorf("dim %d, κ %v: %v and %v, want %v and %v", dim, kappa, n, slope, wantN, wantSlope)
		}
	}
	t.Logf("%d values, off by at most %.1e", len(lines), worst)
}

// In three dimensions C(κ) = κ/(4π·sinh κ).
func TestNormaliserHasItsClosedForm(t *testing.T) {
	for _, kappa := range []float64{0.1, 1, 30, 499.9, 500, 1e4, 1e12} {
		n, slope := VMFNormaliser(3, kappa)
		wantN, wantSlope := math.Log(2*math.Pi/kappa)+kappa+math.Log1p(-math.Exp(-2*kappa)), 1/math.Tanh(kappa)-1/kappa
		if !(max(relative(n, wantN), relative(slope, wantSlope)) <= 1e-12) {
			t.Errorf("κ %v: %v and %v, want %v and %v", kappa, n, slope, wantN, wantSlope)
		}
	}
}

func TestNormaliserIsStableEverywhere(t *testing.T) {
	for _, dim := range []int{2, 5, 300, 4096, 1 << 20} {
		below, slopeBelow := VMFNormaliser(dim, math.Nextafter(500, 0))
		above, slopeAbove := VMFNormaliser(dim, 500)
		if !(max(relative(below, above), relative(slopeBelow, slopeAbove)) <= 1e-11) {
			t.Errorf("dim %d: the two methods disagree where they meet: %v, %v and %v, %v", dim, below, slopeBelow, above, slopeAbove)
		}
		last := math.Inf(-1)
		for _, kappa := range []float64{0, 1e-300, 1e-8, 1, 1e3, 1e8, 1e38, 1e300} {
			n, slope := VMFNormaliser(dim, kappa)
			if !(n >= last && n < math.Inf(1) && slope >= 0 && slope <= 1) {
				t.Errorf("dim %d, κ %v: %v with slope %v", dim, kappa, n, slope)
			}
			last = n
		}
	}
}

func TestLossValues(t *testing.T) {
	const origin = -427.6068405 // N(0) in 300 dimensions
	for _, c := range []struct {
		loss                VMFLoss
		kappa, cosine, want float64
	}{
		{Released, math.Sqrt(300), 0.5, -427.98007 - origin},
		{Paper2019, 10, 0.5, -427.4402657 - origin - 0.5 + 0.2},
		{Surrogate, 100, 0.2, -677.213639 - (150 - 148*math.Log(298))},
		{Cosine, 7, 0.25, 0.75},
	} {
		if got, _, _ := c.loss.At(300, c.kappa, c.cosine); math.Abs(got-c.want) > 1e-5 {
			t.Errorf("%s: %v, want %v", c.loss, got, c.want)
		}
	}
}
