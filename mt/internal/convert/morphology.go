package convert

import (
	"slices"
	"unicode/utf8"
)

// Two words count as forms of one if they share a stem of at least this many letters, and their endings have at most this many.
const shortestStem, longestEnding = 4, 3

// proposeByAnalogy derives candidates from the other forms of a word. If Bokmål "begynner" is known to be "byrjar" in
// Nynorsk, "begynne" may be "byrja", or another word of the Nynorsk text that begins so.
func (d *direction) proposeByAnalogy(u *unit) {
	const neighbours, forms = 3, 5
	chars := []rune(u.text)
	at, _ := slices.BinarySearch(d.sorted, u.text)
	for _, relative := range d.sorted[max(at-neighbours, 0):min(at+neighbours+1, len(d.sorted))] {
		other, stem := []rune(relative), 0
		for stem < min(len(chars), len(other)) && chars[stem] == other[stem] {
			stem++
		}
		if relative == u.text || stem < shortestStem || max(len(chars), len(other))-stem > longestEnding {
			continue
		}
		known := d.table[relative][0]
		if known.word() == unknown {
			continue
		}
		respelling := d.rules.respell(marked(relative))
		if respelling.text() == known.text {
			continue // the spelling rules find the forms of a regular word
		}
		ending, translated := utf8.RuneCountInString(respelling[stem+1:].text()), []rune(known.text)
		derived := []string{string(translated[:max(len(translated)-ending, min(3, len(translated)))]) + u.respelling[stem+1:].text()}
		if kept := len(translated) - max(ending, 1); kept >= 3 {
			for _, word := range d.to.trie.beginningWith(string(translated[:kept]), longestEnding+1, forms) {
				derived = append(derived, d.to.Tokens[word])
			}
		}
		for _, text := range derived {
			c := d.propose(u, text)
			c.analogy = max(c.analogy, known.weight)
		}
	}
}

// proposeCompounds translates a word in two parts, if it begins or ends with a known word. The other part is translated
// if it is a known word too, and otherwise respelled.
func (d *direction) proposeCompounds(u *unit) {
	const shortestPart, splits, guessed = 3, 2, 0.3
	chars, found := []rune(u.text), 0
	propose := func(first, head choice) {
		if text := first.text + head.text; len(head.states) <= 1 && isWord(text) {
			c := d.propose(u, text)
			c.compound = max(c.compound, first.weight*head.weight)
		}
	}
	// modifier translates the word up to a place, if that is a known word, perhaps with a linking letter.
	modifier := func(at int) (first choice, isKnown bool) {
		for link := range 2 {
			if known := d.table[string(chars[:at-link])]; known != nil && len(known[0].states) == 1 && at-link >= shortestPart {
				return choice{text: known[0].text + u.respelling[at+1-link:at+1].text(), weight: known[0].weight}, true
			}
		}
		return choice{text: u.respelling[:at+1].text(), weight: guessed}, false
	}
	for at := shortestPart - 1; at <= len(chars)-shortestPart && found < splits; at++ {
		heads := d.table[string(chars[at:])]
		if heads == nil {
			continue
		}
		if first, isKnown := modifier(at); isKnown || len(chars)-at >= shortestStem {
			found++
			for _, head := range heads[:min(len(heads), 2)] {
				propose(first, head)
			}
		}
	}
	for at := len(chars) - shortestPart; at >= shortestStem && found == 0; at-- {
		if first, isKnown := modifier(at); isKnown && first.weight > 0.5 {
			found++
			propose(first, choice{text: u.respelling[at+1:].text(), weight: guessed})
		}
	}
}
