package convert

import (
	"bufio"
	"cmp"
	"fmt"
	"io"
	"math"
	"slices"
)

// A Lexicon rewrites text in both directions.
type Lexicon struct {
	ToVariety, ToStandard *Rewriter
	// Cognates is the fraction of the variety's running words that were paired with a similarly spelled word of the standard.
	Cognates float64
	// Mixed says that the variety's text uses the standard's forms beside its own, so that ToVariety changes only the
	// words that this text avoids.
	Mixed bool

	listed []listing // the standard's words and phrases, by falling frequency
}

// A listing is a word or phrase of the dictionary, and how often its text has it.
type listing struct {
	text  string
	count float64
}

func (l *learner) lexicon() *Lexicon {
	var alike, words float64
	for _, u := range l.sides[variety].units {
		if !u.isPhrase() && u.choices != nil {
			words += u.count
			if slices.ContainsFunc(u.candidates, func(c candidate) bool { return c.weight > 0.5 && c.other != nil && c.cognate() }) {
				alike += u.count
			}
		}
	}
	var listed []listing
	for _, u := range l.sides[standard].units {
		listed = append(listed, listing{u.text, u.count})
	}
	slices.SortStableFunc(listed, func(a, b listing) int { return cmp.Compare(b.count, a.count) })
	mixed := l.sides[standard].retention() > mixedRetention
	return &Lexicon{l.sides[standard].rewriter(mixed), l.sides[variety].rewriter(false), alike / max(words, 1), mixed, listed}
}

// rewriter returns the side's direction, with only its safe choices or, if cautious, only its necessary ones.
func (s *side) rewriter(cautious bool) *Rewriter {
	const mostCohesion = 3
	r := &Rewriter{direction: s.direction, cohesion: map[string]float64{}, foreign: foreignLetters(s.from, s.to.vocabulary), cautious: cautious}
	r.table = map[string][]choice{}
	choicesOf := func(u *unit) []choice {
		switch {
		case u.isPhrase() && cautious:
			return nil
		case u.isPhrase():
			return s.safePhraseChoices(u, r.table) // which has all the words by now
		case cautious:
			return s.necessaryChoices(u)
		}
		return s.withArticles(u, r.withoutNeedlessChanges(u.text, s.safeChoices(u)))
	}
	if !cautious {
		r.enclitics, r.variants = s.findEnclitics(), s.findVariants()
	}
	for i := range s.units {
		u := &s.units[i]
		if u.choices == nil {
			continue
		}
		if choices := s.withObserved(u, choicesOf(u)); len(choices) > 0 {
			r.table[u.text] = choices
		}
		if m := s.own.model; u.isPhrase() && r.table[u.text] != nil {
			r.cohesion[u.text] = min(math.Log(m.lift(0, m.states[u.words[0]], m.states[u.words[1]])), mostCohesion)
		}
	}
	r.contractions, r.capitals = s.findContractions(r.table), s.findCapitals()
	r.index()
	return r
}

// WriteTSV lists the translations of each word and phrase of the standard, by falling frequency. A row has the two, the
// probability that the second translates the first, and their counts. A count of 0 marks a form that the variety's text lacks.
func (l *Lexicon) WriteTSV(w io.Writer) error {
	r, out := l.ToVariety, bufio.NewWriter(w)
	fmt.Fprintln(out, "standard\tvariety\tshare\tstandard_count\tvariety_count")
	for _, u := range l.listed {
		for _, c := range r.table[u.text] {
			fmt.Fprintf(out, "%s\t%s\t%.2f\t%.0f\t%.0f\n", u.text, c.text, c.weight, u.count, r.to.countOf(c.states[len(c.states)-1]))
		}
	}
	return out.Flush()
}
