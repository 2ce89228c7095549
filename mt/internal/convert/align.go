package convert

import "strings"

// A cell is an entry of the alignment table. It holds the probability of the best alignment between a prefix of the first
// word, indexed by character, and a prefix of the second, indexed by byte.
type cell struct {
	p     float64
	begun int // where the outcome of the last character begins
}

// An aligner finds the most probable character alignment of two words, by dynamic programming as for edit distance. It
// reuses its table from call to call.
type aligner struct{ cells []cell }

// The probabilities of changes for which there is no rule.
const replaced, dropped, inserted = 2e-3, 1e-2, 2e-3

// align returns the probability of the best alignment between a respelling and a word that has boundary marks. It returns
// 0 if that probability is below least.
func (a *aligner) align(r respelling, word string, least float64) float64 {
	width := len(word) + 1
	a.cells = append(a.cells[:0], make([]cell, (len(r)+1)*width)...)
	a.cells[0].p = 1
	for i, outcomes := range r {
		from, to := a.cells[i*width:][:width], a.cells[(i+1)*width:][:width]
		alive, floor := false, least // cells below the floor are too far behind the row's best to continue
		for _, c := range from {
			floor = max(floor, c.p*1e-4)
		}
		offer := func(end int, p float64, begun int) {
			if p > max(to[end].p, least) {
				to[end], alive = cell{p, begun}, true
			}
		}
		// When an insertion or a deletion fits two positions equally well, this small bonus makes every word choose the
		// later one.
		later := 1 + float64(i)/1000
		inner, previous := i > 0 && i < len(r)-1, -1
		for j := range word {
			if previous >= 0 {
				if inner && from[previous].p >= floor {
					offer(j, from[previous].p*replaced, previous)
				}
				offer(j, to[previous].p*inserted*later, to[previous].begun)
			}
			if previous = j; from[j].p < floor || from[j].p == 0 {
				continue
			}
			if inner {
				offer(j, from[j].p*dropped*later, j)
			}
			for _, o := range outcomes {
				if o.text == "" || o.text[0] == word[j] && strings.HasPrefix(word[j:], o.text) {
					offer(j+len(o.text), from[j].p*o.probability, j)
				}
			}
		}
		if !alive {
			return 0
		}
	}
	return a.cells[len(a.cells)-1].p
}

// ends returns, in the memory of a slice, where the outcome of each character ends in the word that was last aligned.
func (a *aligner) ends(ends []int, word string) []int {
	width, end := len(word)+1, len(word)
	ends = append(ends[:0], make([]int, len(a.cells)/width-1)...)
	for i := len(ends) - 1; i >= 0; i-- {
		ends[i], end = end, a.cells[(i+1)*width+end].begun
	}
	return ends
}

// examples aligns two words under the current rules, and appends a training example for each character of the first: what
// it became in the second.
func (a *aligner) examples(all []example, r rules, from, to string) []example {
	chars, word, start := marked(from), opening+to+closing, 0
	if a.align(r.respell(chars), word, 0) == 0 {
		return all
	}
	for i, end := range a.ends(nil, word) {
		all, start = append(all, example{contexts: contextsOf(chars, i), char: chars[i], text: word[start:end]}), end
	}
	return all
}
