package tokenize

import "math/rand/v2"

// A merger applies a list of merges to words.
type merger struct {
	merges  []merge // in order of priority
	symbols symbolTable
	rules   map[pair]rule
}

// A rule is a merge in numbers.
type rule struct {
	pair         pair
	rank, result int32
}

func newMerger(merges []merge) merger {
	m := merger{merges: merges, rules: make(map[pair]rule, len(merges))}
	for rank, halves := range merges {
		p := pair{m.symbols.intern(halves.left), m.symbols.intern(halves.right)}
		if _, repeated := m.rules[p]; !repeated {
			m.rules[p] = rule{p, int32(rank), m.symbols.intern(halves.left + halves.right)}
		}
	}
	return m
}

// A match is a position at which a rule applied when it was found.
type match struct {
	rule
	at int32
}

func (m match) before(other match) bool {
	return m.rank < other.rank || m.rank == other.rank && m.at < other.at
}

// dropout is BPE-dropout (Provilkov et al., 2020). Its zero value drops nothing.
type dropout struct {
	p   float64
	rng *rand.Rand
}

func (d dropout) drops() bool { return d.p > 0 && d.rng.Float64() < d.p }

// apply merges the symbols of a word, which must not be empty, in place and in
// O(n log n) time. Each round takes the earliest rule that has a match left
// after dropout, and merges those matches from left to right.
func (m *merger) apply(symbols []string, drop dropout) []string {
	word := m.link(symbols)
	queue := heap[match]{make([]match, 0, len(word)), match.before}
	// Matches that a round makes or drops wait for the next, whatever their rank.
	waiting := make([]match, 0, len(word))
	for i := range word {
		waiting = m.appendMatch(waiting, word, int32(i))
	}
	for merged := true; merged; {
		for _, found := range waiting {
			queue.push(found)
		}
		waiting, merged = waiting[:0], false
		for rank := int32(none); len(queue.items) > 0 && (!merged || queue.items[0].rank == rank); {
			found := queue.pop()
			switch {
			case !word.holds(found.at, found.pair):
			case drop.drops():
				waiting = append(waiting, found)
			default:
				rank, merged = found.rank, true
				word.join(found.at, found.result)
				symbols[found.at] = m.symbols.names[found.result]
				waiting = m.appendMatch(waiting, word, word[found.at].prev)
				waiting = m.appendMatch(waiting, word, found.at)
			}
		}
	}
	kept := symbols[:0]
	for i := int32(0); i != none; i = word[i].next {
		kept = append(kept, symbols[i])
	}
	return kept
}

func (m *merger) link(symbols []string) chain {
	word := make(chain, len(symbols))
	for i, name := range symbols {
		symbol, known := m.symbols.numbers[name]
		if !known {
			symbol = none
		}
		word[i] = link{symbol, int32(i - 1), int32(i + 1)}
	}
	word[len(word)-1].next = none
	return word
}

func (m *merger) appendMatch(matches []match, word chain, at int32) []match {
	if p, ok := word.pairAt(at); ok {
		if r, ok := m.rules[p]; ok {
			return append(matches, match{r, at})
		}
	}
	return matches
}
