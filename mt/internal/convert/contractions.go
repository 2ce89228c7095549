package convert

import (
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// contractions are the words that a language writes in place of two others, as Galician has "nos" for "en os". A key is
// the two words, delimited by a space.
type contractions map[string]string

// findContractions starts from the phrases that a table translates by one word. Those show what a word becomes at the
// start of a contraction, as "en" becomes "n" in "na" and "nun", and so suggest its other contractions.
func (s *side) findContractions(table map[string][]choice) contractions {
	const longestBeginning = 4
	phrases, avoided := s.units[len(s.from.Tokens):], map[string]bool{}
	for _, u := range phrases {
		avoided[u.literal] = avoided[u.literal] || u.broken > clearlyBroken
	}
	found := contractions{}
	try := func(first, second, whole string) bool {
		pair := first + " " + second
		is := s.to.contracts(s.to.id(first), s.to.id(second), s.to.id(whole), avoided[pair])
		if is && found[pair] == "" {
			found[pair] = whole
		}
		return is
	}
	var beginnings [][2]string // a word, and what it becomes
	for _, u := range phrases {
		firsts, wholes := table[s.from.Tokens[u.words[0]]], table[u.text]
		if firsts == nil || wholes == nil {
			continue
		}
		for _, second := range table[s.from.Tokens[u.words[1]]] {
			whole, end := withoutMarks(wholes[0].text), withoutMarks(second.text)
			beginning, isRegular := strings.CutSuffix(whole, end)
			_, initial := utf8.DecodeRuneInString(end)
			isShortened := len(end) > initial && strings.HasSuffix(whole, end[initial:]) && sharedBytes(whole, end) == 0 // as Asturian "en la" is "na"
			if (isRegular || isShortened) && utf8.RuneCountInString(beginning) <= longestBeginning && try(firsts[0].text, second.text, wholes[0].text) {
				if b := [2]string{firsts[0].text, beginning}; isRegular && beginning != "" && !slices.Contains(beginnings, b) {
					beginnings = append(beginnings, b)
				}
			}
		}
	}
	for _, b := range beginnings {
		for word, second := range s.to.Tokens {
			if word < functionWords || avoided[b[0]+" "+second] {
				try(b[0], second, b[1]+second)
			}
		}
	}
	return found
}

// contracts reports whether the text has a word much more often than it has two others side by side, and before the same
// kinds of word as the second. If the text is known to avoid the two, the word may have a second use, with other neighbours.
func (l *language) contracts(first, second, whole id, avoided bool) bool {
	const mostApart, leastCount = 0.25, 5
	if first == unknown || first >= functionWords || second == unknown || whole == unknown || whole == first || whole == second {
		return false
	}
	leastCosine := 0.5
	if avoided {
		leastCosine = 0.25
	}
	apart := float64(l.model.tables[0].words.at(first, second))
	return l.Counts[whole] >= leastCount && apart < mostApart*l.Counts[whole] && l.followerCosine(second, whole) > leastCosine
}

// followerCosine compares the classes of the tokens that follow two words, by the cosine of the roots of their shares.
func (l *language) followerCosine(a, b id) (sum float64) {
	shares := func(word id) []float64 {
		all := make([]float64, l.model.classes)
		for _, next := range l.model.tables[0].words[word] {
			all[l.model.states[next.key].class] += float64(next.weight) / l.Counts[word]
		}
		return all
	}
	others := shares(b)
	for class, share := range shares(a) {
		sum += math.Sqrt(share * others[class])
	}
	return sum
}

// addContractions adds an arc for each pair of translations of a token and the one before that the language contracts.
func (r *Rewriter) addContractions(l *lattice, at int) {
	if len(r.contractions) == 0 {
		return
	}
	for _, a := range l.arcs[at-1] {
		if last := a.states[len(a.states)-1].word; a.end != at || last == unknown || last >= functionWords {
			continue
		}
		cut := strings.LastIndexByte(a.text, ' ') + 1
		for _, b := range l.arcs[at] {
			second, _, _ := strings.Cut(b.text, " ")
			if whole, is := r.contractions[a.text[cut:]+" "+second]; is {
				c := r.to.choiceOf(a.text[:cut]+whole+b.text[len(second):], a.weight*b.weight)
				l.arcs[at-1] = append(l.arcs[at-1], arc{c, at - 1, b.end, a.score + b.score + contractionBonus})
			}
		}
	}
}
