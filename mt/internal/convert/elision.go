package convert

import (
	"math"
	"strings"
	"unicode/utf8"
)

// An elision is the form that a word takes before a vowel, as Catalan has "d'" for "de", and "a l'" for "al".
type elision struct {
	form   string
	clitic state // the last token of the form
}

// avoidedLift is the lift below which a word counts as avoiding a first letter after it.
const avoidedLift = 0.33

// findElisions pairs each clitic with the frequent words that are spelled nearly like it, and that avoid what follows it.
func (m *languageModel) findElisions() map[id]elision {
	found := map[id]elision{}
	for clitic := range m.frequent {
		if !m.proclitic[clitic] {
			continue
		}
		for word := range m.frequent {
			if form := m.elidedForm(word, clitic); form != "" && found[word].form == "" && m.avoidsFollowers(word, clitic) {
				found[word] = elision{form, m.states[clitic]}
			}
		}
	}
	return found
}

// elidedForm returns what a word would be with a clitic in it, or "" if their spellings are too different. A word that
// begins with another, and stands where that does, is a contraction. Only its second part is then elided.
func (m *languageModel) elidedForm(word, clitic id) string {
	const leastShare = 0.05
	full, short := m.Tokens[word], strings.TrimSuffix(m.Tokens[clitic], "'")
	before, ends := strings.CutSuffix(full, short)
	if first := m.id(before); ends && first != unknown && first < m.frequent && m.predecessorCosine(word, first) > m.predecessorCosine(word, clitic) {
		if float64(m.tables[0].words.at(first, clitic)) < leastShare*m.Counts[word] {
			return ""
		}
		return before + " " + m.Tokens[clitic]
	}
	extra := utf8.RuneCountInString(full) - utf8.RuneCountInString(short)
	if m.Clitics[full] == 0 && (extra == 1 && (ends || strings.HasPrefix(full, short)) || extra == -1 && strings.HasPrefix(short, full)) {
		return m.Tokens[clitic]
	}
	return ""
}

// predecessorCosine compares the classes of the tokens before two frequent words, by the cosine of the roots of their shares.
func (m *languageModel) predecessorCosine(a, b id) (sum float64) {
	for class, count := range m.classCounts {
		lifts := m.tables[0].classLift[class*m.classes:]
		sum += count / m.total * math.Sqrt(float64(lifts[a]*lifts[b]))
	}
	return sum
}

// avoidsFollowers reports whether a frequent word avoids the first letters of many of the words that follow a clitic.
func (m *languageModel) avoidsFollowers(word, clitic id) bool {
	const leastShare = 0.33
	var avoided, total float32
	for _, next := range m.tables[0].words[clitic] {
		if s := m.states[next.key]; s.initial != 0 {
			if total += next.weight; m.liftOfInitial(m.states[word], s) < avoidedLift {
				avoided += next.weight
			}
		}
	}
	return avoided > leastShare*total
}

// misplacesClitic reports whether the first of two tokens is a clitic that the text does not join to words like the second.
func (m *languageModel) misplacesClitic(a, b state) bool {
	switch {
	case a.word == unknown || a.word >= m.frequent || !m.proclitic[a.word]:
		return false
	case b.word != unknown && b.word < m.frequent:
		return m.lift(0, a, b) < avoidedLift/3
	}
	return m.bigramCount(a, b) == 0 && (b.initial == 0 || m.liftOfInitial(a, b) < 1)
}

// elides reports whether a word takes its elided form before another. If the text has the two together, it decides.
func (m *languageModel) elides(word state, e elision, next state) bool {
	if m.misplacesClitic(e.clitic, next) {
		return false
	}
	if full, elided := m.bigramCount(word, next), m.bigramCount(e.clitic, next); full > 0 || next.initial == 0 {
		return elided > full
	}
	return m.liftOfInitial(word, next) < avoidedLift
}

// elide puts the ordinary words of a path in their elided forms, where the next word calls for that.
func (r *Rewriter) elide(l *lattice, path []*arc) []*arc {
	for i := 1; i < len(path); i++ {
		a, next := path[i-1], path[i]
		last := a.states[len(a.states)-1]
		e, found := r.to.elisions[last.word]
		if found && !r.cautious && l.ordinary[a.end-1] && l.text[l.spans[a.end-1].end:l.spans[next.start].start] == " " &&
			isWord(l.spans[next.start].token) && r.to.model.elides(last, e, next.states[0]) {
			text := a.text[:strings.LastIndexByte(a.text, ' ')+1] + e.form
			path[i-1] = &arc{choice: r.to.choiceOf(text, a.weight), start: a.start, end: a.end}
		}
	}
	return path
}
