package convert

import (
	"iter"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// copiedNames returns the start and end of each name that a translation has copied from its source. A name is a capitalised
// word that occurs in both texts, together with any short words that join it to the next such word, as in "Rio de Janeiro".
func (r *Rewriter) copiedNames(source, translation string) (spans [][2]int) {
	const longestLink = len(" de los ")
	names, place, first := map[string]bool{}, 0, [2]int{}
	for start, end := range letterRuns(source) {
		word := source[start:end]
		capitalised := strings.ContainsFunc(word, unicode.IsUpper)
		// A sentence's first word is always capitalised. An ordinary word there counts only if it begins a
		// longer name, as in "Le Havre".
		switch place++; {
		case place == 1 && capitalised && r.isOrdinary(word):
			first = [2]int{start, end}
		case capitalised:
			if names[word] = true; place == 2 && first[1] > 0 && strings.Contains(translation, source[first[0]:end]) {
				names[source[first[0]:first[1]]] = true
			}
		}
	}
	for start, end := range letterRuns(translation) {
		switch last := len(spans) - 1; {
		case !names[translation[start:end]]:
		case last >= 0 && start-spans[last][1] <= longestLink && strings.Contains(source, translation[spans[last][0]:end]):
			spans[last][1] = end
		default:
			spans = append(spans, [2]int{start, end})
		}
	}
	return spans
}

// isOrdinary reports whether a word is in the input language's vocabulary and is usually written in lower case.
func (r *Rewriter) isOrdinary(word string) bool {
	id := r.from.id(fold(word))
	return id != unknown && !r.from.Capitalised[id]
}

// looksLikeName reports whether a word has a capital that is not explained by its place in the sentence, by its being a
// noun, or by its being an ordinary word in capitals.
func (r *Rewriter) looksLikeName(l *lattice, i int) bool {
	const commonNoun = 30 // where nouns have capitals, a word may be a name if it occurs less often than this, or before another capital
	if !hasCapital(l.written(i)) {
		return false
	}
	word := r.from.id(l.spans[i].token)
	emphasised := len(l.written(i)) > 2 && l.written(i) == strings.ToUpper(l.written(i))
	if word == unknown || !r.from.nouns && !beginsSentence(l.spans, i) && !emphasised {
		return true
	}
	return r.from.Capitalised[word] && (!r.from.nouns || r.from.Counts[word] < commonNoun || l.hasUnforcedCapital(i+1))
}

// choiceForName returns a word that looks like a name unchanged, unless the other language lacks one of its letters or
// clearly has its own form of it.
func (r *Rewriter) choiceForName(l *lattice, i int) choice {
	const certain = 0.97
	token := l.spans[i].token
	choices := r.choicesFor(token, !r.from.nouns && !beginsSentence(l.spans, i))
	best, alike := choices[0], similarity(token, choices[0].text) > 0.5
	if strings.ContainsAny(token, r.foreign) || alike && (r.to.id(token) == unknown && best.weight > certain || r.isRespelled(l, i, choices)) {
		return best
	}
	return r.unchanged(token)
}

// isRespelled reports whether a word with a capital is likely to be a noun, or the name of a well-known place, that
// the other language spells differently. A person's name is short, or stands beside another name, or is rare.
func (r *Rewriter) isRespelled(l *lattice, i int, choices []choice) bool {
	const short, long = 4, 8 // in letters
	token, best := l.spans[i].token, choices[0]
	letters := utf8.RuneCountInString(token)
	switch {
	case letters <= short || l.hasUnforcedCapital(i-1) || l.hasUnforcedCapital(i+1):
		return false
	case r.from.nouns && letters < long && !l.translated: // only the source tells a short noun from a name
		return false
	case slices.ContainsFunc(choices, func(c choice) bool { return c.text == token }):
		return false
	case best.word() != unknown:
		return best.weight > 0.4 && 10*r.to.countOf(r.to.model.state(token)) <= r.to.Counts[best.word()]
	}
	mayBeOrdinary := r.from.nouns || r.from.id(token) != unknown || beginsSentence(l.spans, i)
	return mayBeOrdinary && letters >= long && best.weight > 0.2 && r.to.id(token) == unknown
}

func (l *lattice) hasUnforcedCapital(i int) bool { return hasUnforcedCapital(l.text, l.spans, i) }

// foreignLetters returns the letters that are common in the names of one language, and all but absent from the other's.
func foreignLetters(from, to *vocabulary) string {
	const leastCount, ratio = 20, 25
	var counts [2]map[rune]float64
	var totals [2]float64
	for side, v := range [2]*vocabulary{from, to} {
		counts[side] = map[rune]float64{}
		for word, token := range v.Tokens {
			for _, letter := range token {
				if v.Capitalised[word] && unicode.IsLetter(letter) {
					counts[side][letter]++
					totals[side]++
				}
			}
		}
	}
	var letters []rune
	for _, letter := range slices.Sorted(maps.Keys(counts[0])) {
		if count := counts[0][letter]; count >= leastCount && count*totals[1] > ratio*(counts[1][letter]+1)*totals[0] {
			letters = append(letters, letter)
		}
	}
	return string(letters)
}

// letterRuns yields the start and end of each run of letters. An apostrophe ends a run, so the name in "d'Obama" is found.
func letterRuns(text string) iter.Seq2[int, int] {
	return func(yield func(int, int) bool) {
		start := -1
		for i, r := range text + " " {
			switch isLetter := unicode.IsLetter(r) || unicode.IsMark(r); {
			case isLetter && start < 0:
				start = i
			case !isLetter && start >= 0:
				if !yield(start, i) {
					return
				}
				start = -1
			}
		}
	}
}
