package eval

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

// The Arabic rows of Kumar et al.'s Table 1, for Doha, Beirut, Rabat and Tunis, and what follows from them.
func TestFairnessOfThePapersScores(t *testing.T) {
	for _, c := range []struct {
		name                                  string
		scores                                []float64
		macro, maxMin, weighted               float64
		alone, withMSA, byPopulation, mostMSA float64
	}{
		{"SUP", []float64{3.7, 1.8, 2.0, 1.3}, 2.200, 19.9, 1.979, .0842, .8113, .1010, .0365},
		{"UNSUP", []float64{0.2, 0.1, 0.1, 0.1}, 0.125, 21.1, 0.110, .0600, 1.8865, .1270, .0456},
		{"PIVOT", []float64{1.8, 2.1, 1.7, 1.1}, 1.675, 20.1, 1.751, .0235, .9812, .1039, .0386},
		{"SOFTMAX", []float64{14.5, 7.4, 4.9, 3.9}, 7.675, 17.3, 6.534, .1456, .1995, .0555, .0194},
		{"LangVarMT", []float64{20.1, 8.1, 7.4, 4.6}, 10.050, 16.6, 8.409, .1752, .1598, .0433, .0154},
	} {
		// A fifth population is that of Modern Standard Arabic.
		with := func(populations ...float64) Fairness {
			var all []Community
			for i, n := range populations {
				all = append(all, Community{Score: append(c.scores, 21.2)[i], Population: n, Standard: i == 4})
			}
			return must(FairnessOf(all, DefaultAlpha))
		}
		census := with(6.8, 24.6, 27.5, 11.6, 274)
		near(t, c.name+" macro average", census.Macro, c.macro, 1e-9)
		near(t, c.name+" max-min", census.MaxMin, c.maxMin, 1e-9)
		near(t, c.name+" weighted average", *census.Weighted, c.weighted, 1e-3)
		near(t, c.name+" dialects alone", with(0, 0, 0, 0).Entropy.Total, c.alone, 5e-5)
		near(t, c.name+" with MSA", with(0, 0, 0, 0, 0).Entropy.Total, c.withMSA, 5e-5)
		near(t, c.name+" by population", census.Entropy.Between, c.byPopulation, 5e-5)
		near(t, c.name+" mostly MSA", with(1, 1, 1, 1, 43.34).Entropy.Total, c.mostMSA, 5e-5)
		near(t, c.name+" within", census.Entropy.Within, 0, 0)
	}
}

func TestDecomposition(t *testing.T) {
	// Benefits of 1, 3 and 8 with shares of ¼, ¼ and ½ have a mean of 5, and a variance of 9 between groups and ½ within.
	for what, all := range map[string][]Community{
		"members":   {{Score: 1, Population: 1, Group: "g"}, {Score: 8, Population: 2}, {Score: 3, Population: 1, Group: "g"}},
		"sentences": {{Score: 2, Sentences: []float64{10, 30}}, {Score: 8, Sentences: []float64{0, 0}}},
	} {
		index := must(FairnessOf(all, 2)).Entropy
		near(t, what+" between", index.Between, 9.0/50, 1e-12)
		near(t, what+" within", index.Within, 0.5/50, 1e-12)
	}
}

func TestGroupsDoNotChangeTheTotal(t *testing.T) {
	community := rapid.Custom(func(t *rapid.T) Community {
		return Community{
			Score:      float64(rapid.IntRange(0, 100).Draw(t, "score")),
			Population: rapid.Float64Range(1, 1e9).Draw(t, "population"),
			Group:      rapid.SampledFrom([]string{"", "a", "b"}).Draw(t, "group"),
		}
	})
	rapid.Check(t, func(rt *rapid.T) {
		all := append(rapid.SliceOfN(community, 1, 8).Draw(rt, "communities"), Community{Score: 1, Population: 1e6})
		alpha := rapid.SampledFrom([]float64{0.5, 1, 2, 3}).Draw(rt, "alpha")
		grouped := must(FairnessOf(all, alpha)).Entropy
		for i := range all {
			all[i].Group = ""
		}
		want := must(FairnessOf(all, alpha)).Entropy.Between
		near(t, "total", grouped.Total, want, 1e-9*(1+want))
	})
}

func TestOrderOneIsTheLimit(t *testing.T) {
	all := []Community{{Score: 0}, {Score: 4}}
	near(t, "Theil's index", must(FairnessOf(all, 1)).Entropy.Total, math.Ln2, 1e-12)
	near(t, "beside it", must(FairnessOf(all, 1.0001)).Entropy.Total, math.Ln2, 1e-4)
}

func TestWhatIsUnknownIsLeftOut(t *testing.T) {
	if f := must(FairnessOf([]Community{{Population: 1}, {}}, 2)); f != (Fairness{}) {
		t.Errorf("no scores give %+v", f)
	}
	f := must(FairnessOf([]Community{{Score: 1, Population: 9}, {Score: 3, Standard: true}}, 2))
	if *f.Weighted != 1 || *f.Entropy != (Entropy{Total: 0.125, Between: 0.125}) {
		t.Errorf("a standard without a population gives %v and %+v", *f.Weighted, *f.Entropy)
	}
}

func TestBadCommunitiesAreRefused(t *testing.T) {
	for want, all := range map[string][]Community{
		"two languages":            {{}},
		"beside the standard":      {{Standard: true}, {Standard: true}},
		"a cannot have a score":    {{Name: "a", Score: math.NaN()}, {}},
		"score of -1":              {{Score: -1}, {}},
		"population of +Inf":       {{Population: math.Inf(1)}, {}},
		"sentence whose score is ": {{Sentences: []float64{-1}}, {}},
	} {
		if _, err := FairnessOf(all, 2); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
	for _, alpha := range []float64{0, -1, 11, math.NaN()} {
		if _, err := FairnessOf(slices.Repeat([]Community{{Score: 1}}, 2), alpha); err == nil {
			t.Errorf("took an order of %v", alpha)
		}
	}
}
