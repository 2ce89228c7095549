package decode

import (
	"math"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize"
)

const begin, stop = tokenize.BOS, tokenize.EOS

func searchChain(t *testing.T, model chain, full bool) (job *Job, rows []int) {
	job = &Job{Source: []int32{begin}, Limit: 6, keepsOthers: true}
	return job, model.search(t, search.Options{Beam: 2, Batch: 1, FullBeam: full}, job).rows
}

func TestOnlyAFullBeamKeepsAHypothesisThatIsFarBehind(t *testing.T) {
	const a, b, c = 2, 3, 4
	model := chain{begin: {{a, 0.7}, {b, 0.3}}, a: {{stop, 0.35}, {c, 0.01}}, b: {{stop, 1}}}
	if job, rows := searchChain(t, model, false); !slices.Equal(job.Target, []int32{a}) || !slices.Equal(rows, []int{1, 1}) {
		t.Errorf("pruned: got %v in steps of %v", job.Target, rows)
	}
	if job, _ := searchChain(t, model, true); !slices.Equal(job.Target, []int32{b}) {
		t.Errorf("full: got %v", job.Target)
	}
}

func TestRecombinationSavesRowsAndKeepsTheNBestList(t *testing.T) {
	const a, b, w, x, y, z = 2, 3, 4, 5, 6, 7
	model := chain{begin: {{a, 0.6}, {b, 0.4}}, a: {{w, 1}}, b: {{w, 1}}, w: {{x, 1}}, x: {{y, 1}}, y: {{z, 0.5}}, z: {{stop, 1}}}
	job, rows := searchChain(t, model, false)
	if want := []int{1, 2, 2, 2, 1, 1}; !slices.Equal(rows, want) {
		t.Errorf("steps of %v hypotheses, want %v", rows, want)
	}
	full, _ := searchChain(t, model, true)
	alike := func(x, y Result) bool {
		return slices.Equal(x.Target, y.Target) && x.Ended == y.Ended && math.Abs(x.LogProb-y.LogProb) < 1e-6
	}
	if len(job.others) != 1 || !alike(job.Result, full.Result) || !slices.EqualFunc(job.others, full.others, alike) {
		t.Errorf("got %v and %v, want %v and %v", job.Result, job.others, full.Result, full.others)
	}
}

func TestAnUnlikelyEndIsPreferredToALoop(t *testing.T) {
	const a, b = 2, 3
	model := chain{begin: {{a, 1}}, a: {{b, 0.9}, {stop, 0.1}}, b: {{b, 1}}}
	if job, _ := searchChain(t, model, false); !job.Ended || !slices.Equal(job.Target, []int32{a}) {
		t.Errorf("got %+v", job.Result)
	}
}

func TestAnExpectedPhraseIsNotOfferedButIsStillRequired(t *testing.T) {
	s := Sentence{Constraints: Constraints{Phrases: []Phrase{{Spellings: []string{"cat"}, Expected: true}}}}
	if cs := newConstrainedSearch(s, detokenizer{}); len(cs.tokenizations) > 0 {
		t.Errorf("the search has banks for %v", cs.tokenizations)
	}
	if _, satisfied := s.Match("a dog"); satisfied {
		t.Error("a text without the phrase meets the constraints")
	}
}
