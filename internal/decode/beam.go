package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tokenize"
)

// A partial is a hypothesis in a beam: the first tokens of a translation.
type partial struct {
	last, length int // the index of its last back-pointer, and its number of tokens
	logProb      float64
	ended        bool // it ended with the end token, not at the length limit
}

// score is the length-normalised log-probability, counting the end token. A plain sum would favour short output.
func (h partial) score() float64 { return h.logProb / float64(h.length+1) }

// A backPointer is a token and the index of the back-pointer before it, so hypotheses share their common prefix.
type backPointer struct{ token, previous int32 }

// A beam is the search for one sentence. A width of 1 is greedy search.
type beam struct {
	*Job
	width                 int
	full                  bool // nothing is pruned or recombined
	live, spare, finished []partial
	backPointers          []backPointer
	merges                []merge
	outranked             partial // the best hypothesis that would have ended but for the threshold, if there is one
	forced                []int32 // the rest of the job's Start, which the decoder has yet to read
}

// start begins a new search, and reuses the memory of the last one.
func (b *beam) start(job *Job, o search.Options) {
	width := o.Beam
	if job.constrained != nil {
		width = max(width, minConstrainedBeam)
	}
	*b = beam{
		Job: job, width: width, full: o.FullBeam, forced: job.decoderStart()[1:],
		live: append(b.live[:0], partial{}), spare: b.spare, finished: b.finished[:0], backPointers: b.backPointers[:0], merges: b.merges[:0],
	}
}

// choices returns how many continuations of each live hypothesis advance needs.
func (b *beam) choices() int {
	if b.constrained != nil {
		return b.width + spareChoices
	}
	if b.width == 1 && b.live[0].length > 0 {
		return 1 // If the best token is the end token, no other continuation can score higher.
	}
	return b.width + 1 // One extra is needed, since one continuation may be the end token.
}

// advance does one step of beam search. It gets the k best next tokens of each live hypothesis, best first, and
// appends the continuations that it keeps to kept. first is the decoder's row of the first live hypothesis.
func (b *beam) advance(kept []nn.Extension, first int, tokens []int32, logProbs []float32, k int) []nn.Extension {
	var taken [search.MaxBeam]uint8 // how many continuations of each hypothesis have been considered
	next, before, mayGrow := b.spare[:0], len(kept), b.live[0].length < b.Limit
	least := b.threshold()
	for rank := 0; rank < b.width || mayGrow && len(next) < b.width; {
		parent, logProb := b.likeliest(taken[:], logProbs, k)
		if parent < 0 || logProb < least && rank >= b.width {
			break
		}
		h, token := b.live[parent], tokens[parent*k+int(taken[parent])]
		taken[parent]++
		switch {
		case token == tokenize.EOS && h.length == 0:
			continue // A translation is never empty.
		case token == tokenize.EOS && rank < b.width:
			b.finish(partial{h.last, h.length, logProb, true}, least)
		case token != tokenize.EOS && mayGrow && logProb >= least:
			longer := b.extend(h, token, logProb)
			if !slices.ContainsFunc(next, func(likelier partial) bool { return b.recombine(likelier, longer) }) {
				next, kept = append(next, longer), append(kept, nn.Extension{Parent: first + parent, Token: token})
			}
		}
		rank, least = rank+1, max(least, logProb-b.margin())
	}
	return b.proceed(next, kept, before)
}

// finish adds a hypothesis to the finished ones. If its log-probability is below least, it is only a last resort, for when
// the likelier hypotheses never end.
func (b *beam) finish(h partial, least float64) {
	if h.logProb >= least {
		b.finished = append(b.finished, h)
	} else if !b.outranked.ended || h.score() > b.outranked.score() {
		b.outranked = h
	}
}

// extend returns a hypothesis with one more token.
func (b *beam) extend(h partial, token int32, logProb float64) partial {
	b.backPointers = append(b.backPointers, backPointer{token, int32(h.last)})
	return partial{last: len(b.backPointers) - 1, length: h.length + 1, logProb: logProb}
}

// proceed makes next the live hypotheses, whose extensions are kept[before:]. If the search is over, it drops those
// extensions instead.
func (b *beam) proceed(next []partial, kept []nn.Extension, before int) []nn.Extension {
	if len(next) == 0 && len(b.finished) == 0 && b.outranked.ended {
		b.finished = append(b.finished, b.outranked)
	} else if len(next) == 0 && len(b.finished) == 0 {
		b.finished = append(b.finished, b.live...) // The length limit was reached, so the result is an unfinished hypothesis.
	}
	if b.live, b.spare = next, b.live; b.settled() {
		b.conclude()
		return kept[:before]
	}
	return kept
}

// likeliest returns the hypothesis whose best remaining continuation is the likeliest, or −1 if none is possible.
func (b *beam) likeliest(taken []uint8, logProbs []float32, k int) (parent int, best float64) {
	parent, best = -1, math.Inf(-1)
	choices := min(k, b.choices()) // k depends on the other sentences of the batch
	for i, h := range b.live {
		if j := int(taken[i]); j < choices {
			if logProb := h.logProb + float64(logProbs[i*k+j]); logProb > best {
				parent, best = i, logProb
			}
		}
	}
	return parent, best
}

// settled is the stopping rule. It reports whether no hypothesis is live, or else whether at least width hypotheses
// have finished and the best live hypothesis scores no higher than the best finished one.
func (b *beam) settled() bool {
	if b.constrained != nil {
		return b.settledConstrained()
	}
	if len(b.live) == 0 || len(b.finished) < b.width {
		return len(b.live) == 0
	}
	best := slices.MaxFunc(b.live, func(x, y partial) int { return cmp.Compare(x.logProb, y.logProb) })
	leader := best.logProb / float64(best.length)
	return slices.ContainsFunc(b.finished, func(h partial) bool { return h.score() >= leader })
}

// conclude ranks the finished hypotheses and stores them in the job.
func (b *beam) conclude() {
	slices.SortStableFunc(b.finished, func(x, y partial) int { return cmp.Compare(y.score(), x.score()) })
	b.Result, b.others, b.live = b.trace(b.finished[0]), nil, b.live[:0]
	if b.keepsOthers {
		for _, h := range b.finished[1:] {
			b.others = append(b.others, b.trace(h))
		}
		b.others = append(b.others, b.recombined(b.finished[0])...)
		slices.SortStableFunc(b.others, func(x, y Result) int { return cmp.Compare(y.score(), x.score()) })
		b.others = b.others[:min(len(b.others), max(len(b.finished)-1, b.width))]
	}
}

// trace follows a hypothesis's back-pointers to collect its tokens.
func (b *beam) trace(h partial) Result {
	target := make([]int32, h.length)
	for i, at := h.length-1, int32(h.last); i >= 0; i-- {
		target[i], at = b.backPointers[at].token, b.backPointers[at].previous
	}
	return Result{target, h.ended, h.logProb}
}
