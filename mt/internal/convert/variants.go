package convert

import (
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

// A variant is an ending of the language that is read, and another that the language that is written uses in free
// variation with it. A Nynorsk infinitive may keep Bokmål's -e or take -a, but one text should not have both.
type variant struct {
	Own   string `json:"own"`
	Other string `json:"other"`
}

// restore returns a word's translation with the word's own ending, if the two end as the variant does. The stems must end
// alike too, or else a longer ending was replaced, as it is where "årene" becomes "åra".
func (v variant) restore(word, translation string) (text string, applies bool) {
	own, isOwn := strings.CutSuffix(word, v.Own)
	stem, isOther := strings.CutSuffix(translation, v.Other)
	if !isOwn || !isOther {
		return "", false
	}
	last, _ := utf8.DecodeLastRuneInString(own)
	chars := []rune(stem)
	return stem + v.Own, len(chars) >= utf8.RuneCountInString(own)-1 && slices.Contains(chars[max(len(chars)-2, 0):], last)
}

// mostVariants bounds the variants of a lexicon, since each is tried on every word.
const mostVariants = 100

// findVariants finds the changes of ending that the other text makes only sometimes, and between the same neighbours.
func (s *side) findVariants() (found []variant) {
	const leastCount, leastPairs, leastKept, leastCosine = 3, 20, 0.25, 0.3
	type evidence struct {
		words, kept          float64 // the words that change so, and the sum of the shares in which the other text keeps their ending
		pairs, before, after float64 // those of them that it has in both forms, and the sums of the cosines of the two's neighbours
	}
	all, m := map[variant]evidence{}, s.to.model
	for _, u := range s.units[:len(s.from.Tokens)] {
		for _, c := range u.choices {
			own, other, related := alternation(u.text, c.text)
			if !related || u.name || u.count < 2 || c.word() == unknown || c.weight < 0.15 {
				continue
			}
			e, same, changed := all[variant{own, other}], m.state(u.text), c.word()
			e.words, e.kept = e.words+1, e.kept+s.to.countOf(same)/(s.to.countOf(same)+m.Counts[changed])
			if min(same.word, changed) >= m.frequent && min(m.Counts[same.word], m.Counts[changed]) >= leastCount {
				before, after := m.tables[0].classWord, m.tables[0].wordClass
				e.pairs, e.before, e.after = e.pairs+1, e.before+cosine(before[same.word], before[changed]), e.after+cosine(after[same.word], after[changed])
			}
			all[variant{own, other}] = e
		}
	}
	for _, v := range slices.SortedFunc(maps.Keys(all), func(a, b variant) int { return strings.Compare(a.Own+" "+a.Other, b.Own+" "+b.Other) }) {
		if e := all[v]; isWord(v.Own) && isWord(v.Other) && e.pairs >= leastPairs && e.kept > leastKept*e.words && min(e.before, e.after) > leastCosine*e.pairs {
			found = append(found, v)
		}
	}
	return found[:min(len(found), mostVariants)]
}

// withoutNeedlessChanges gives a word's translations its own ending where that is a variant of theirs. It also
// discounts a similar word that the other text has less often than the word itself.
func (r *Rewriter) withoutNeedlessChanges(word string, choices []choice) (merged []choice) {
	const leastCount, discount = 3, 0.3
	asItIs := r.to.countOf(r.to.model.state(word))
	for _, c := range choices {
		for _, v := range r.variants {
			if text, applies := v.restore(word, c.text); applies {
				c = r.to.choiceOf(text, c.weight)
			}
		}
		if c.word() != unknown && asItIs >= leastCount && asItIs > r.to.Counts[c.word()] && commonLetters([]rune(word), []rune(c.text)) >= 3 {
			c.weight *= discount
		}
		if at := slices.IndexFunc(merged, func(known choice) bool { return known.text == c.text }); at >= 0 {
			merged[at].weight += c.weight
		} else {
			merged = append(merged, c)
		}
	}
	return likeliest(merged)
}
