package convert

import "slices"

// commonestWords is the number of a language's commonest tokens among which its articles are sought.
const commonestWords = 30

// withArticles adds the articles that the other language puts before a word's translation, where this language has
// none. Spanish "su" is "el so" or "la so" in Asturian, and the language model chooses between the two.
func (s *side) withArticles(u *unit, choices []choice) []choice {
	const leastCount, leastOtherCount, leastWeight, discount = 30, 20, 0.15, 0.3
	if u.count < leastCount || u.name {
		return choices
	}
	weights := map[id]float64{}
	for _, c := range choices {
		if last := c.states[len(c.states)-1]; s.to.countOf(last) >= leastOtherCount {
			weights[last.word] += c.weight
		}
	}
	for _, word := range heaviestFirst(weights) {
		if weights[word] < leastWeight {
			break
		}
		for _, article := range s.articlesBefore(u, word) {
			text := s.to.Tokens[article] + " " + s.to.Tokens[word]
			choices = append(slices.DeleteFunc(choices, func(c choice) bool { return c.text == text }), s.to.choiceOf(text, discount*weights[word]))
		}
	}
	return choices
}

// articlesBefore returns the common words that stand before a unit's translation far more often than the unit's own
// neighbours explain, and that otherwise stand before the same kinds of word as it does. It returns none unless together
// they precede a good part of its occurrences.
func (s *side) articlesBefore(u *unit, translation id) (articles []id) {
	const leastShare, leastExcess, leastCosine, leastTotal = 0.05, 8, 0.5, 0.34
	explained, total := s.translatedPredecessors(u), 0.0
	for word := range min(commonestWords, id(len(s.to.Tokens))) {
		share := float64(s.to.model.tables[0].words.at(word, translation)) / s.to.Counts[translation]
		if share > max(leastShare, leastExcess*explained[word]) && isWord(s.to.Tokens[word]) && s.to.followerCosine(word, translation) > leastCosine {
			if total += share; !s.isContraction(word) {
				articles = append(articles, word)
			}
		}
	}
	if total < leastTotal {
		return nil
	}
	return articles
}

// translatedPredecessors returns, for each of the other language's commonest words, the share of a unit's occurrences in
// which it ends the translation of the word before.
func (s *side) translatedPredecessors(u *unit) (shares [commonestWords]float64) {
	for _, at := range u.places {
		if before := s.text[at-1]; before != unknown {
			for _, c := range s.table[s.from.Tokens[before]] {
				if last := c.states[len(c.states)-1].word; last != unknown && last < commonestWords {
					shares[last] += c.weight / float64(len(u.places))
				}
			}
		}
	}
	return shares
}

// isContraction reports whether a word of the other language often begins the translation of a phrase, without translating
// either of its words. It then holds a preposition too, as Galician "do" does.
func (s *side) isContraction(word id) bool {
	const leastShare = 0.01
	var count float64
	for _, u := range s.units[len(s.from.Tokens):] {
		translatesIt := func(part id) bool {
			return slices.ContainsFunc(s.units[part].choices, func(c choice) bool { return c.word() == word && c.weight > 0.1 })
		}
		for _, c := range u.choices {
			if c.states[0].word == word && c.weight > 0.3 && !slices.ContainsFunc(u.words, translatesIt) {
				count += c.weight * u.expected
			}
		}
	}
	return count > leastShare*s.to.Counts[word]
}
