package convert

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// These many of a language's commonest words are mostly prepositions and articles, which contractions are made of.
const (
	contractingWords = 60
	fusingWords      = 25 // in a contraction, these may keep no letter of their own, as "el" keeps none in Galician "co"
)

// safePhraseChoices returns the ranked candidates of a phrase that may be written. safe has the safe choices of each word.
func (d *direction) safePhraseChoices(u *unit, safe map[string][]choice) (choices []choice) {
	var forms [2][]string
	for i, word := range u.words {
		token := d.from.Tokens[word]
		forms[i] = []string{withoutMarks(token)}
		for rank, part := range safe[token] {
			if part.isLikely(rank) {
				forms[i] = append(forms[i], withoutMarks(part.text[strings.LastIndexByte(part.text, ' ')+1:]))
			}
		}
	}
	least := 0.25
	if d.isKeptByTheOtherText(u) {
		least = 0.5
		choices = append(choices, d.to.choiceOf(u.text, least))
	}
	for _, c := range u.candidates {
		if c.literal || c.weight <= least || c.text == u.text {
			continue
		}
		words := strings.Fields(withoutMarks(c.text))
		if len(words) > 1 && translatesEachWord(u, forms, words) || len(words) == 1 && !d.dropsAWord(u, c.text) && contractsBoth(u, forms, words[0]) {
			choices = append(choices, c.choice)
		}
	}
	return likeliest(choices)
}

// isLikely reports whether the choice at some rank among a word's is the best, or a strong alternative.
func (c choice) isLikely(rank int) bool { return rank == 0 || c.weight > 0.15 }

// isKeptByTheOtherText reports whether the other text has a phrase as it is, although it avoids its word-by-word
// translation. Dutch "een" is Afrikaans "'n", but both have "een van" for "one of".
func (d *direction) isKeptByTheOtherText(u *unit) bool {
	const leastCount, leastShare = 10, 0.2
	first, second := d.to.id(d.from.Tokens[u.words[0]]), d.to.id(d.from.Tokens[u.words[1]])
	return first != unknown && second != unknown && float64(d.to.model.tables[0].words.at(first, second)) >= max(leastCount, leastShare*u.expected)
}

// translatesEachWord reports whether each word of a phrase has a word of its own in a translation, which resembles one of
// its forms. Contexts alone would let "nine years" become "one year", and "in his" become "in my".
func translatesEachWord(u *unit, forms [2][]string, words []string) bool {
	const shortWord = 4 // in letters
	stands := func(source int, word string) bool {
		return slices.ContainsFunc(forms[source], func(form string) bool {
			least := 0.4
			if utf8.RuneCountInString(form) > shortWord {
				least = 0.6
			}
			initial, _ := utf8.DecodeRuneInString(form)
			return similarity(form, word) >= least && (u.words[source] < fusingWords || strings.HasPrefix(word, string(initial)))
		})
	}
	first, last := words[0], words[len(words)-1]
	return stands(0, first) && stands(1, last) || stands(0, last) && stands(1, first)
}

// dropsAWord reports whether a word is a likely translation of only one word of a phrase.
func (d *direction) dropsAWord(u *unit, translation string) bool {
	for i, word := range u.words {
		token := d.from.Tokens[word]
		if token == translation {
			return true
		}
		spellsBoth := similarity(u.text, translation) > max(similarity(token, translation), 0.6)
		for rank, part := range d.table[token] {
			if part.text == translation && (!spellsBoth && part.isLikely(rank) || u.words[1-i] >= contractingWords) {
				return true
			}
		}
	}
	return false
}

// contractsBoth reports whether a word resembles the forms of a phrase's words together, and has letters from each.
func contractsBoth(u *unit, forms [2][]string, word string) bool {
	shared := func(form string) int { return commonLetters([]rune(form), []rune(word)) }
	fuses, least := slices.Max(u.words) < fusingWords && u.broken > clearlyBroken, 0.65
	if fuses {
		least = 0.5
	}
	alone, together := 0, 0
	for _, first := range forms[0] {
		for _, second := range forms[1] {
			if alone = max(alone, shared(first), shared(second)); similarity(first+second, word) >= least {
				together = max(together, shared(first+second))
			}
		}
	}
	return slices.Min(u.words) < contractingWords && (together > alone || together > 0 && fuses)
}
