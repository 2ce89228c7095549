package report

import (
	"encoding/json"
	"math"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
)

func TestMain(m *testing.M) { property.Main(m) }

var randomStudy = rapid.Custom(func(t *rapid.T) FamilyStudy {
	code, score := rapid.StringMatching(`[a-c<&]{1,2}`), rapid.Float64Range(0, 100)
	tasks := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Task {
		return Task{code.Draw(t, "from"), code.Draw(t, "to"), rapid.IntRange(0, 1e6).Draw(t, "pairs"), 1, rapid.IntRange(0, 6).Draw(t, "similarity")}
	}), 1, 30).Draw(t, "tasks")
	scores := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) Score {
		return Score{score.Draw(t, "BLEU"), score.Draw(t, "chrF")}
	}), len(tasks), len(tasks))
	return FamilyStudy{Tasks: tasks, Systems: rapid.SliceOfN(rapid.Custom(func(t *rapid.T) System {
		return System{Name: code.Draw(t, "name"), Scores: scores.Draw(t, "scores")}
	}), 1, 5).Draw(t, "systems")}
})

func TestEveryAnalysisCountsEachTaskOnce(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := analyse(t, randomStudy.Draw(t, "study"))
		if len(r.BySize) > sizeBins || len(r.Histogram) > histogramBins {
			t.Fatalf("%d bins of size and %d of BLEU", len(r.BySize), len(r.Histogram))
		}
		for i, system := range r.Systems {
			for _, groups := range [][]Group{r.ByResources, r.BySource, r.ByTarget, r.BySize, r.BySimilarity} {
				var all []Score
				for _, g := range groups {
					all = append(all, slices.Repeat(g.Means[i:i+1], g.Tasks)...)
				}
				if len(all) != len(r.Study.Tasks) || math.Abs(mean(all).BLEU-system.TaskMean.BLEU) > 1e-9 {
					t.Fatalf("%+v do not add up to %+v", groups, system)
				}
			}
			binned := 0
			for _, bin := range r.Histogram {
				binned += bin.Tasks[i]
			}
			if binned != len(r.Study.Tasks) {
				t.Fatalf("the histogram holds %d tasks", binned)
			}
		}
	})
}

func TestEveryReportCanBeWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := analyse(t, randomStudy.Draw(t, "study"))
		data, err := json.Marshal(r)
		if err != nil {
			t.Fatal(err)
		}
		var read FamilyReport
		if err := json.Unmarshal(data, &read); err != nil || !reflect.DeepEqual(&read, r) {
			t.Fatalf("%s reads back as %+v, %v", data, read, err)
		}
		if _, text := render(t, r); strings.Contains(text, "NaN") || strings.Contains(text, "Inf") {
			t.Fatal(text)
		}
	})
}

var randomVarietyStudy = rapid.Custom(func(t *rapid.T) VarietyStudy {
	names := func(most int) []string {
		return rapid.SliceOfNDistinct(rapid.StringMatching(`[a<|]{1,2}`), 1, most, rapid.ID).Draw(t, "names")
	}
	text := func(n int) []string {
		return rapid.SliceOfN(rapid.StringMatching(`([abب|<*]{1,2} ){0,6}`), n, n).Draw(t, "text")
	}
	loss := rapid.SampledFrom([]float64{0, 3, -400, 1e300, math.NaN()})
	curve := rapid.SliceOfN(rapid.Custom(func(t *rapid.T) CurvePoint {
		return CurvePoint{rapid.IntRange(0, 1e6).Draw(t, "step"), loss.Draw(t, "training"), loss.Draw(t, "dev")}
	}), 0, 3)
	population := rapid.SampledFrom([]float64{0, 5e6})

	s := VarietyStudy{Baseline: names(1)[0]}
	if rapid.Bool().Draw(t, "standard") {
		s.StandardSet = &StandardSet{population.Draw(t, "population"), text(2), text(2)}
	}
	for _, language := range names(2) {
		v := Variety{Language: language, Population: population.Draw(t, "population"), Sources: text(2), References: text(2)}
		for lines := range rapid.IntRange(1, 2).Draw(t, "samples") {
			v.Samples = append(v.Samples, Sample{text(lines), each(names(3), func(name string) VarietySystem {
				return VarietySystem{Name: name, Outputs: text(2), Curve: curve.Draw(t, "curve")}
			})})
		}
		s.Varieties = append(s.Varieties, v)
	}
	return s
})

func TestEveryVarietyReportCanBeWritten(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		r := judged(t, randomVarietyStudy.Draw(t, "study"))
		data, err := json.Marshal(r)
		if err != nil {
			t.Fatal(err)
		}
		var read VarietyReport
		if err := json.Unmarshal(data, &read); err != nil || !reflect.DeepEqual(&read, r) {
			t.Fatalf("%s reads back as %+v, %v", data, read, err)
		}
		render(t, r)
		markdown := written(t, r.WriteMarkdown)
		for _, text := range []string{written(t, r.WriteHTML), written(t, r.WriteText), markdown} {
			if strings.Contains(text, "NaN") || strings.Contains(text, "Inf") || strings.Contains(text, "ZgotmplZ") {
				t.Fatal(text)
			}
		}
		for block := range strings.SplitSeq(strings.ReplaceAll(markdown, `\|`, ""), "\n\n") {
			bars := each(strings.Split(strings.TrimSpace(block), "\n"), func(line string) int { return strings.Count(line, "|") })
			if slices.Min(bars) != slices.Max(bars) {
				t.Fatalf("the rows differ in width:\n%s", block)
			}
		}
	})
}
