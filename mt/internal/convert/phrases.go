package convert

import (
	"cmp"
	"math"
	"slices"
)

// findPhrases makes a unit of each frequent pair of words that cannot be translated word by word, such as Spanish
// "de la", which is "da" in Galician.
func (s *side) findPhrases() {
	const leastCount, most = 6, 2000
	var phrases []unit
	for first, row := range s.own.model.tables[0].words {
		for _, second := range row {
			a, b := &s.units[first], &s.units[second.key]
			if second.weight < leastCount || a.choices == nil || b.choices == nil || a.name || b.name {
				continue
			}
			if phrase := s.newUnit(float64(second.weight), id(first), second.key); s.isBroken(&phrase) {
				phrases = append(phrases, phrase)
			}
		}
	}
	slices.SortStableFunc(phrases, func(a, b unit) int { return cmp.Or(cmp.Compare(b.count, a.count), cmp.Compare(a.text, b.text)) })
	s.units, s.phrases = append(s.units[:len(s.from.Tokens)], phrases[:min(len(phrases), most)]...), map[string]*unit{}
	phrases = s.units[len(s.from.Tokens):]
	numbers := map[[2]id]id{} // from 1, so that a missing pair gives unknown below
	for i, phrase := range phrases {
		numbers[[2]id(phrase.words)], s.phrases[phrase.text] = id(i)+1, &phrases[i]
	}
	s.samplePlaces(phrases, func(at int) id { return numbers[[2]id(s.text[at:])] - 1 })
}

// clearlyBroken is the measure of [side.isBroken] above which the other text avoids a word-by-word translation.
const clearlyBroken = 2.5

// isBroken reports whether the other text has the translations of a phrase's two words side by side much less often
// than expected. It records that measure in the phrase, with its word-by-word translation.
func (s *side) isBroken(phrase *unit) bool {
	const leastExpected, mostShare = 3, 0.2
	a, b := &s.units[phrase.words[0]], &s.units[phrase.words[1]]
	x, y, together := s.neighbours[phrase.words[0]][0], s.neighbours[phrase.words[1]][1], 0.0
	if x.word != unknown && y.word != unknown {
		together = float64(s.to.model.tables[0].words.at(x.word, y.word))
	}
	// If the other text has a word's translation less often, for being on other subjects, it has the phrase less often too.
	expected := phrase.expected * max(min(s.to.countOf(x)/a.expected, s.to.countOf(y)/b.expected, 1), 0.1)
	phrase.literal, phrase.broken = a.choices[0].text+" "+b.choices[0].text, math.Log((expected+1)/(together+1))
	return expected >= leastExpected && together < mostShare*expected
}

// proposeForPhrase finds the candidates that need no context: the phrase's word-by-word translation, and the
// translations of each word alone, since the other language may do without one of them.
func (s *side) proposeForPhrase(u *unit) {
	s.propose(u, u.literal).literal = true
	for _, word := range u.words {
		for _, c := range s.units[word].choices {
			if c.word() != unknown {
				part := s.propose(u, c.text)
				part.compound = max(part.compound, c.weight)
			}
		}
	}
}
