package prose

import (
	"cmp"
	"context"
	"slices"

	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/search"
)

// search finds the accepted hypotheses of each sentence. It first searches without constraints, which is quick and lets
// the model write quantities in its own way. A sentence with no acceptable hypothesis is searched again by constrained
// decoding, which forces only the terms that the model left out. If that fails, it forces them all in a full beam, and
// then in a wider one.
func (t *Translator) search(ctx context.Context, sentences []*sentence, o search.Options) error {
	const lastBeam = 10
	if err := t.hint(ctx, sentences, (*sentence).elements, o); err != nil {
		return err
	}
	// An unconstrained search would hardly keep several unknown words, and a wide beam is wasted on such a sentence.
	if err := t.decode(ctx, where(sentences, func(s *sentence) bool { return s.Forced }), cmp.Or(o.Beam, 1), o); err != nil {
		return err
	}
	free := where(sentences, func(s *sentence) bool { return !s.Forced })
	if err := t.decode(ctx, free, o.Beam, o); err != nil {
		return err
	}
	failed := where(free, func(s *sentence) bool { return !s.isDone() })
	if err := t.findSubstitutes(ctx, failed, o); err != nil {
		return err
	}
	failed = where(failed, func(s *sentence) bool { return !s.isDone() })
	for _, s := range failed {
		s.learnSpellings(s.nbest[0])
		s.unforced = list.Map(s.nbest[0].Matches, func(m decode.Match) int { return m.Phrase })
		s.expectTerms(s.unforced)
		s.Forced, s.nbest, s.accepted = true, nil, nil
	}
	if err := t.decode(ctx, failed, o.Beam, o); err != nil {
		return err
	}
	o.FullBeam = true
	expecting := where(failed, (*sentence).expectsTerms)
	for _, s := range expecting {
		s.expectTerms(nil)
	}
	if err := t.decode(ctx, where(expecting, (*sentence).hasFailed), o.Beam, o); err != nil {
		return err
	}
	if err := t.decode(ctx, where(sentences, (*sentence).hasFailed), max(o.Beam, lastBeam), o); err != nil {
		return err
	}
	// A wider beam only adds alternatives, so asking for them does not change the best translation.
	few := where(sentences, func(s *sentence) bool { return len(s.accepted) > 0 && len(s.accepted) <= o.Alternatives })
	return t.decode(ctx, few, max(o.Beam, o.Alternatives+1), o)
}

// decode searches each sentence, and adds the hypotheses that pass the checks to its accepted ones.
func (t *Translator) decode(ctx context.Context, sentences []*sentence, beam int, o search.Options) error {
	asked := make([]decode.Sentence, len(sentences))
	for i, s := range sentences {
		asked[i] = s.request()
	}
	nbest, err := t.model.NBest(ctx, asked, search.Options{Beam: beam, Batch: o.Batch, FullBeam: o.FullBeam})
	if err != nil {
		return err
	}
	return parallel.EachLine(ctx, t.model.Workers(), len(sentences), func(i int) {
		writer{sentences[i], t.language}.accept(nbest[i], o.Alternatives)
	})
}

// An accepted hypothesis has passed the checks of [writer.write], which gave its finished text.
type accepted struct {
	decode.Hypothesis
	finished search.Translation
}

// accept makes nbest the sentence's n-best list, and accepts its hypotheses until there are enough alternatives. It
// skips those that fail the checks or repeat an earlier one. One that is too short comes after all the others.
func (w writer) accept(nbest []decode.Hypothesis, alternatives int) {
	w.nbest = nbest
	short := func(h decode.Hypothesis) int {
		if isTooShort(h.Text, w.Text) {
			return 1
		}
		return 0
	}
	for _, h := range slices.SortedStableFunc(slices.Values(nbest), func(a, b decode.Hypothesis) int { return cmp.Compare(short(a), short(b)) }) {
		if len(w.accepted) > alternatives {
			break
		}
		text, ok := w.write(h)
		if ok && !slices.ContainsFunc(w.accepted, func(a accepted) bool { return a.finished.Text == text.Text }) {
			w.accepted = append(w.accepted, accepted{h, text})
		}
	}
}

// expectTerms leaves the glossary terms among the given phrases to the model, and has all other phrases forced.
func (s *sentence) expectTerms(phrases []int) {
	for i := range s.Phrases {
		s.Phrases[i].Expected = !s.Phrases[i].Once && slices.Contains(phrases, i)
	}
}

func (s *sentence) expectsTerms() bool {
	return slices.ContainsFunc(s.Phrases, func(p decode.Phrase) bool { return p.Expected })
}

func (s *sentence) hasFailed() bool { return len(s.accepted) == 0 }

// wasForced reports whether the model wrote a phrase only under constrained decoding.
func (s *sentence) wasForced(phrase int) bool {
	return s.Forced && !slices.Contains(s.unforced, phrase)
}

// needsModel reports whether the sentence has words other than glossary terms.
func (s *sentence) needsModel() bool { return slices.ContainsFunc(s.atoms, atom.isLanguage) }

func (s *sentence) isDone() bool { return len(s.accepted) > 0 && !s.accepted[0].Cut }

// where returns the sentences that meet a condition.
func where(sentences []*sentence, meets func(*sentence) bool) []*sentence {
	return slices.DeleteFunc(slices.Clone(sentences), func(s *sentence) bool { return !meets(s) })
}
