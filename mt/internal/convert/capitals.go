package convert

import (
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/tokenize"
)

// findCapitals returns, in alphabetical order, the translations of words in lower case that the other text always
// capitalises, as Afrikaans does the months.
func (s *side) findCapitals() (words []string) {
	const leastCount, mostRarer = 5, 20
	for _, u := range s.units[:len(s.from.Tokens)] {
		if u.count < leastCount || s.from.Capitalised[u.words[0]] || s.from.nouns && s.to.nouns {
			continue
		}
		for _, c := range u.candidates {
			// A word that is much rarer there, or does not translate back, is probably a name that only looks the same.
			if c.word() != unknown && s.to.proper[c.word()] && min(c.weight, c.backWeight()) > 0.5 && c.cognate() && mostRarer*c.other.count > u.expected {
				words = append(words, c.text)
			}
		}
	}
	slices.Sort(words)
	return slices.Compact(words)
}

// recase adds or removes the capital of a word within a sentence, where the two languages' customs differ.
func (r *Rewriter) recase(l *lattice, a *arc, written string) string {
	source := l.spans[a.start].token
	if a.end != a.start+1 || l.kept[a.start] || beginsSentence(l.spans, a.start) || r.fixed[source] != nil {
		return written
	}
	if _, found := slices.BinarySearch(r.capitals, a.text); found && !hasCapital(written) {
		return tokenize.CasedLike("A", written)
	}
	if r.from.nouns && !r.to.nouns && written != strings.ToUpper(written) && r.isCommonNoun(l, a) {
		return strings.ToLower(written)
	}
	return written
}

// isCommonNoun reports whether an arc's word, in a language that capitalises its nouns, is no name.
func (r *Rewriter) isCommonNoun(l *lattice, a *arc) bool {
	source, target := l.spans[a.start].token, a.word()
	switch {
	case target != unknown && r.to.Capitalised[target]:
		return false
	case a.text != source: // a name would not have been changed
		return true
	}
	return r.to.countOf(a.states[0]) >= 3 && r.from.id(source) != unknown && !l.hasUnforcedCapital(a.start-1) && !l.hasUnforcedCapital(a.start+1)
}
