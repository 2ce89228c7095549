package tokenize

import (
	"cmp"
	"slices"
	"strings"
)

// minPairCount is subword-nmt's default: a pair seen once is not worth a merge.
const minPairCount = 2

// Counts holds the frequency of each word in a text.
type Counts map[string]int

// AddLine adds weight to the count of each word in line. As in subword-nmt,
// only the ASCII space parts words, and CR and LF are trimmed from the ends.
func (c Counts) AddLine(line string, weight int) {
	for word := range strings.SplitSeq(strings.Trim(line, lineEdges), " ") {
		if word != "" {
			c[word] += weight
		}
	}
}

// Learn returns the merges that subword-nmt learns from counts: the most
// frequent pair each time, ties going to the greatest. It stops short of the
// number asked for once no pair occurs twice. Words without a positive count
// are ignored. For joint BPE, count all the texts together.
func Learn(counts Counts, merges int) *Codes {
	l := newLearner()
	for word, count := range counts {
		if word != "" && count > 0 {
			l.addWord(piece{text: word}.symbols(), count)
		}
	}
	return newCodes(l.learn(merges), false)
}

// A learner keeps the count and the positions of every pair up to date, so a
// merge costs time in proportion to its own occurrences.
type learner struct {
	symbols symbolTable
	words   chain // every distinct word, end to end
	weights []int // the frequency of the word around each position
	pairs   map[pair]*pairStats
	risen   []*pairStats // pairs that may be more frequent than queue says
	queue   heap[bid]
}

type pairStats struct {
	pair      pair
	merge     merge
	count     int
	positions []int32 // includes places where the pair no longer stands
	risen     bool
}

// A bid is a pair's count when it was queued. A count that rises is queued
// again; one that falls is corrected only when its bid comes first.
type bid struct {
	count int
	stats *pairStats
}

func (b bid) before(other bid) bool {
	if b.count != other.count {
		return b.count > other.count
	}
	x, y := b.stats.merge, other.stats.merge
	return cmp.Or(strings.Compare(x.left, y.left), strings.Compare(x.right, y.right)) > 0
}

func newLearner() *learner {
	return &learner{pairs: map[pair]*pairStats{}, queue: heap[bid]{before: bid.before}}
}

func (l *learner) addWord(symbols []string, weight int) {
	prev := int32(none)
	for _, name := range symbols {
		i := int32(len(l.words))
		l.words = append(l.words, link{l.symbols.intern(name), prev, none})
		l.weights = append(l.weights, weight)
		if prev != none {
			l.words[prev].next = i
			l.count(prev)
		}
		prev = i
	}
}

func (l *learner) learn(limit int) []merge {
	var merges []merge
	for len(merges) < limit {
		best := l.mostFrequent()
		if best == nil {
			break
		}
		merges = append(merges, best.merge)
		l.mergeAll(best)
	}
	return merges
}

// mostFrequent returns the next pair to merge, or nil if none is worth it.
func (l *learner) mostFrequent() *pairStats {
	for _, stats := range l.risen {
		stats.risen = false
		l.enqueue(stats)
	}
	l.risen = l.risen[:0]
	for len(l.queue.items) > 0 {
		top := l.queue.pop()
		if top.count == top.stats.count {
			return top.stats
		}
		l.enqueue(top.stats)
	}
	return nil
}

func (l *learner) enqueue(stats *pairStats) {
	if stats.count >= minPairCount {
		l.queue.push(bid{stats.count, stats})
	}
}

func (l *learner) mergeAll(stats *pairStats) {
	symbol := l.symbols.intern(stats.merge.left + stats.merge.right)
	// Of overlapping occurrences, as in "a a a", the leftmost wins.
	slices.Sort(stats.positions)
	for _, i := range stats.positions {
		if !l.words.holds(i, stats.pair) {
			continue
		}
		prev := l.words[i].prev
		l.discount(prev)
		l.discount(i)
		l.discount(l.words[i].next)
		l.words.join(i, symbol)
		l.count(prev)
		l.count(i)
	}
}

// count records the pair at position i, if there is one.
func (l *learner) count(i int32) {
	p, ok := l.words.pairAt(i)
	if !ok {
		return
	}
	stats := l.pairs[p]
	if stats == nil {
		stats = &pairStats{pair: p, merge: merge{l.symbols.names[p.left], l.symbols.names[p.right]}}
		l.pairs[p] = stats
	}
	stats.count += l.weights[i]
	stats.positions = append(stats.positions, i)
	if !stats.risen {
		stats.risen = true
		l.risen = append(l.risen, stats)
	}
}

// discount undoes count.
func (l *learner) discount(i int32) {
	p, ok := l.words.pairAt(i)
	if !ok {
		return
	}
	stats := l.pairs[p]
	if stats.count -= l.weights[i]; stats.count == 0 {
		delete(l.pairs, p)
	}
}
