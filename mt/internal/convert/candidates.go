package convert

import (
	"math"
	"slices"
)

// proposeAll finds the candidates of a unit, by its spelling and by its contexts.
func (s *side) proposeAll(u *unit, index *contextIndex) {
	if u.candidates = nil; u.isPhrase() {
		s.proposeForPhrase(u)
	} else {
		s.proposeForWord(u)
	}
	for _, other := range index.nearest(u) {
		s.propose(u, other.text)
	}
	for _, c := range s.table[u.text] {
		if c.word() != unknown || s.other.phrases[c.text] != nil {
			s.propose(u, c.text)
		}
	}
	for i := range u.candidates {
		if c := &u.candidates[i]; c.word() != unknown {
			c.other = &s.other.units[c.word()]
		} else {
			c.other = s.other.phrases[c.text]
		}
	}
}

// proposeForWord finds the candidates that need no context: the word itself, its likeliest respellings, its cognates
// in the other text, and forms derived from the translations of other words.
func (d *direction) proposeForWord(u *unit) {
	const guesses, unseenGuesses, cognates = 8, 5, 4
	u.respelling, u.unseen = d.rules.respell(marked(u.text)), 1
	spellings := d.spellingOf(u.text, u.respelling).likeliest(guesses)
	u.surest = spellings[0].probability
	for rank, o := range spellings {
		seen := d.to.id(o.text) != unknown
		if isWord(o.text) && (seen || rank < unseenGuesses && o.probability > u.surest/50) {
			d.propose(u, o.text)
			u.unseen -= o.probability * truth(seen)
		}
	}
	d.propose(u, u.text)
	least := 5e-4 // a long and frequent word is worth a wider search
	if len(u.respelling) > 8 && u.expected > 2 {
		least = 5e-5
	}
	found := d.to.trie.search(u.respelling, least)
	for word := range found {
		found[word] *= math.Sqrt(min(d.to.Counts[word], u.expected+1) / d.to.wordlikeness[word].probability)
	}
	words := heaviestFirst(found)
	for _, word := range words[:min(len(words), cognates)] {
		d.propose(u, d.to.Tokens[word])
	}
	lookalikes := 4
	if known := d.table[u.text]; u.expected > 2 && (known == nil || known[0].weight < 0.9) { // the other text probably has a better one
		lookalikes = 7
	}
	for _, word := range d.to.grams.lookalikes(u.respelling.text(), u.expected, lookalikes) {
		d.propose(u, d.to.Tokens[word])
	}
	d.proposeByAnalogy(u)
	d.proposeCompounds(u)
}

// mirrorCandidates makes each unit a candidate of its own candidates, unless it is far too rare to matter to them, and
// then links the two directions of each pair.
func (l *learner) mirrorCandidates() {
	const mostCandidates = 60
	find := func(u *unit, c candidate) int {
		return slices.IndexFunc(c.other.candidates, func(back candidate) bool { return back.other == u })
	}
	l.eachInOrder(func(s *side, u *unit) {
		for _, c := range u.candidates {
			if c.other != nil && c.other.candidates != nil && len(c.other.candidates) < mostCandidates && 50*u.count > c.other.expected && find(u, c) < 0 {
				s.other.propose(c.other, u.text).other = u
			}
		}
	})
	l.eachInOrder(func(_ *side, u *unit) {
		for i, c := range u.candidates {
			if c.other == nil {
				continue
			}
			if at := find(u, c); at >= 0 {
				u.candidates[i].mirror = &c.other.candidates[at]
			}
		}
	})
}
