package report

import (
	"math"
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestLogAxis(t *testing.T) {
	a := logAxis([]float64{1000, 10500, 32000})
	equal(t, "marks", each(a.marks, markLabel), []string{"1K", "2K", "5K", "10K", "20K", "50K"})
	equal(t, "of no text", logAxis([]float64{0, 0}).marks, []float64{1, 2})
	equal(t, "a decade of two", points(logAxis([]float64{1e4, 1e6}).share(1e5)), "0.50")
}

func TestTwelveSystemsHaveTheirOwnColours(t *testing.T) {
	colours := each(seriesOf(make([]string, 12)), series.Colour)
	equal(t, "colours", len(slices.Compact(slices.Sorted(slices.Values(colours)))), 12)
}

func TestPlotsStayInTheirFramesAndNamesApart(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		p, lowest, most := plot{LogX: rapid.Bool().Draw(t, "log"), Small: rapid.Bool().Draw(t, "small")}, 0.0, 12
		if p.Small {
			lowest, most = -1e9, 2
		}
		at := rapid.Custom(func(t *rapid.T) point {
			return point{float64(rapid.IntRange(0, 1e7).Draw(t, "x")), rapid.Float64Range(lowest, 100).Draw(t, "y")}
		})
		p.Lines = each(rapid.SliceOfN(rapid.SliceOfN(at, 1, 4), 1, most).Draw(t, "lines"), func(ps []point) line { return line{Points: ps} })
		d := p.Drawing()
		for i, s := range d.Strokes {
			for _, dot := range append(s.Dots, label{point: point{0, s.Label.Y}}) {
				if !within(dot.X+0.01, d.Width+0.02) || !within(dot.Y+0.01, d.Height+0.02) {
					t.Fatalf("%v is outside the frame", dot)
				}
			}
			for _, other := range d.Strokes[:i] {
				if math.Abs(other.Label.Y-s.Label.Y) < nameHeight-0.01 {
					t.Fatalf("names at %v and %v", other.Label, s.Label)
				}
			}
		}
	})
}
