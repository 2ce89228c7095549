package decode

import (
	"cmp"
	"context"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize"
)

// A Sentence is text that the model reads at once, and the constraints for its translation.
type Sentence struct {
	Text string
	Constraints
	// Forced asks for constrained decoding. Otherwise the search is an ordinary one, which is quicker, and its
	// hypotheses are only checked against the constraints.
	Forced bool
}

// A Hypothesis is one translation of a [Sentence].
type Hypothesis struct {
	Text    string
	Matches []Match // where it has the required phrases, in the order of the text
	Valid   bool    // it is well-formed, and meets the constraints

	WellFormed bool // it is not empty, does not repeat itself and has lost no letter (see unknown.go)

	Tokens  int // the number of tokens that the model wrote
	LogProb float64
	Cut     bool // it was cut at the length limit

	Changes []search.Change // the words that a converter has since rewritten
}

// Check matches a hypothesis against the constraints, and sets its fields Matches and Valid.
func (c *Constraints) Check(h *Hypothesis) {
	h.Matches, h.Valid = c.Match(h.Text)
	h.Valid = h.Valid && h.WellFormed
}

// NBest returns the n-best list of each sentence, which has at least one hypothesis. The valid hypotheses come before
// the others, and the first entry is the best.
func (t *Translator) NBest(ctx context.Context, sentences []Sentence, o search.Options) ([][]Hypothesis, error) {
	if i := slices.IndexFunc(sentences, func(s Sentence) bool { return len(s.Phrases) > MaxPhrases }); i >= 0 {
		return nil, fmt.Errorf("sentence %d has over %d phrases", i, MaxPhrases)
	}
	jobs, nbest := make([]*Job, len(sentences)), make([][]Hypothesis, len(sentences))
	if err := parallel.EachLine(ctx, t.Workers(), len(jobs), func(i int) { jobs[i] = t.newJob(sentences[i]) }); err != nil {
		return nil, err
	}
	if err := t.search(ctx, jobs, o); err != nil {
		return nil, err
	}
	if err := parallel.EachLine(ctx, t.Workers(), len(jobs), func(i int) { nbest[i] = t.nbestOf(sentences[i], jobs[i]) }); err != nil {
		return nil, err
	}
	return nbest, nil
}

func (t *Translator) newJob(s Sentence) *Job {
	tokens := encode(t.model.Source.Tokenizer, s.Text)
	if len(tokens) == 0 {
		tokens = []int32{tokenize.EOS}
	}
	job := t.jobFor(tokens)
	if job.keepsOthers = true; s.Forced {
		job.constrained = newConstrainedSearch(s, t.detokenizer)
		job.Limit += job.constrained.tokens()
	}
	return job
}

func (t *Translator) nbestOf(s Sentence, job *Job) (nbest []Hypothesis) {
	repetition := repetitionLimitFor(s.Text)
	for _, r := range slices.Insert(job.others, 0, job.Result) {
		text, complete := replaceUnknowns(t.detokenizer.text(r.Target), s.Text, true)
		h := Hypothesis{Text: strings.ReplaceAll(text, unknownMark, "\ufffd"), Tokens: len(r.Target), LogProb: r.LogProb, Cut: !r.Ended}
		h.WellFormed = h.Text != "" && !repetition.exceededBy(h.Text, 0) && complete
		s.Check(&h)
		nbest = append(nbest, h)
	}
	return validFirst(nbest)
}

func validFirst(nbest []Hypothesis) []Hypothesis {
	fault := func(h Hypothesis) int {
		if h.Valid {
			return 0
		}
		return 1
	}
	slices.SortStableFunc(nbest, func(x, y Hypothesis) int { return cmp.Compare(fault(x), fault(y)) })
	return nbest
}
