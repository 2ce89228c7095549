package model

import (
	"maps"
	"slices"
	"strings"
	"unicode"
)

// An Alphabet holds the letters that a language writes, in lower case. It is only about scripts that have capitals, since
// a small text shows too little of one such as Chinese. The empty alphabet has every letter.
type Alphabet string

// AlphabetOf returns the letters of a text, except those so rare that they come from foreign names. It always includes a to z.
func AlphabetOf(text []string) Alphabet {
	const rarest = 50_000 // one letter in so many
	counts, total := map[rune]int{}, 0
	for _, line := range text {
		for _, r := range line {
			if r = unicode.ToLower(r); unicode.IsLower(r) {
				counts[r]++
				total++
			}
		}
	}
	for r := 'a'; r <= 'z'; r++ {
		counts[r] = total
	}
	maps.DeleteFunc(counts, func(_ rune, count int) bool { return count*rarest < total })
	return Alphabet(slices.Sorted(maps.Keys(counts)))
}

// Spells reports whether the alphabet has all the letters of a text.
func (a Alphabet) Spells(text string) bool {
	return a == "" || !strings.ContainsFunc(text, func(r rune) bool {
		r = unicode.ToLower(r)
		return unicode.IsLower(r) && !strings.ContainsRune(string(a), r)
	})
}
