package decode

import (
	"math"
	"slices"
)

// Most of a full beam is spent on hypotheses that cannot win. Unless the options ask for a full beam, two rules leave
// places empty, and so save rows of the decoder:
//
//   - Threshold pruning (Freitag and Al-Onaizan, 2017) drops a hypothesis that is much less likely than the best.
//   - Recombination (Zhang et al., 2018) drops one that ends in the same tokens as a likelier one, since the two would
//     probably go on alike. It stays in the n-best list, with the likelier one's continuation.
//
// Both look only at one sentence's beam, so a translation still does not depend on its batch.

// sharedEnding is how many last tokens two hypotheses must share to be recombined. It and the margin were chosen on the
// dev sets of FLORES, with t5-small, and of l10n-nb, with a tiny model.
const sharedEnding = 3

// margin returns how far a hypothesis's log-probability may lie below the best. In a beam of n, a hypothesis must be at
// least 1/n as likely as the best, so a wider beam is also more tolerant.
func (b *beam) margin() float64 {
	if b.full {
		return math.Inf(1)
	}
	return math.Log(float64(b.width))
}

// threshold returns the least log-probability that the finished hypotheses allow a continuation. They compete as if they
// had gone on at their mean log-probability.
func (b *beam) threshold() float64 {
	least := math.Inf(-1)
	for _, h := range b.finished {
		least = max(least, h.score()*float64(b.live[0].length+1)-b.margin())
	}
	return least
}

// A merge records that a hypothesis was recombined with a likelier one of the same length.
type merge struct{ kept, dropped partial }

// recombine reports whether h ends like kept, which is likelier and equally long. If so, it records the merge.
func (b *beam) recombine(kept, h partial) bool {
	if b.full || h.length <= sharedEnding {
		return false
	}
	x, y := b.backPointers[kept.last], b.backPointers[h.last]
	for range sharedEnding {
		if x.token != y.token {
			return false
		}
		x, y = b.backPointers[x.previous], b.backPointers[y.previous]
	}
	b.merges = append(b.merges, merge{kept, h})
	return true
}

// recombined returns the variants of a finished hypothesis that begin with a hypothesis which was merged into it.
func (b *beam) recombined(whole partial) (variants []Result) {
	path := make([]int, whole.length)
	for i, at := whole.length-1, whole.last; i >= 0; i-- {
		path[i], at = at, int(b.backPointers[at].previous)
	}
	tokens := b.trace(whole).Target
	for _, m := range b.merges {
		if n := m.kept.length; n <= len(path) && path[n-1] == m.kept.last {
			target := slices.Concat(b.trace(m.dropped).Target, tokens[n:])
			variants = append(variants, Result{target, whole.ended, whole.logProb - m.kept.logProb + m.dropped.logProb})
		}
	}
	return variants
}
