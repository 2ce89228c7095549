package convert

import "testing"

// The figures are those that real texts gave.
func TestAMonthOrANumberDoesNotBecomeItsNeighbour(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	member := func(text string, weight, prob, letters, cosine, fit float64) candidate {
		return candidate{choice: choice{text, []state{{word: 1}}, weight}, prob: prob, letters: letters, cosine: cosine, fit: fit}
	}
	for _, c := range []struct {
		word                  string
		rivalCosine, rivalFit float64
		candidates            []candidate
		want                  string
	}{
		{"февраля", 0.47, 6.9, []candidate{member("травня", 0.73, 0.44, 0.43, 0.6, 7.7)}, ""},
		{"минут", 0.41, 4.6, []candidate{member("хвилин", 0.98, 0.97, 0.15, 0.44, 5.1)}, "хвилин"},
		{"junio", 0.41, 4.9, []candidate{member("xunu", 0.6, 0.83, 0.8, 0.43, 4.9), member("xunetu", 0.23, 0.03, 0.67, 0.42, 4.8)}, "xunu"},
		{"soixante", 0.26, 2.4, []candidate{member("setanta", 0.52, 0.52, 0.75, 0.27, 3), member("seissanta", 0.42, 0.43, 0.78, 0.21, 2.3)}, ""},
	} {
		u := &unit{text: c.word, respelling: rules{}.respell(marked(c.word)), count: 40, expected: 40, rivalCosine: c.rivalCosine, rivalFit: c.rivalFit, candidates: c.candidates}
		got := ""
		for _, choice := range d.safeChoices(u) {
			got += choice.text
		}
		if got != c.want {
			t.Errorf("%s may become %q, want %q", c.word, got, c.want)
		}
	}
}
