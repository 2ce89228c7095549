package search

import (
	"cmp"
	"context"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tokenize"
)

// A decoder is the part of [nn.Decoder] that a search uses.
type decoder interface {
	Start(sources [][]int32, capacity int)
	Step(extensions []nn.Extension, k int) (tokens []int32, logProbs []float32)
}

// A hypothesis is the beginning of a translation.
type hypothesis struct {
	tokens  []int32
	logProb float64
	ended   bool // by its own end token, not by the length limit
}

// score is the log-probability for each token, the end included; a plain sum would favour short output.
func (h hypothesis) score() float64 { return h.logProb / float64(len(h.tokens)+1) }

// A beam is the search for one sentence.
type beam struct {
	width, limit   int
	live, finished []hypothesis
}

// beamSearch returns the best translation of each source, of at most its limit
// in tokens. A width of 1 is greedy search.
func beamSearch(ctx context.Context, d decoder, sources [][]int32, limits []int, width int) ([]hypothesis, error) {
	beams, extensions, capacity := make([]beam, len(sources)), make([]nn.Extension, len(sources)), 0
	for i, limit := range limits {
		beams[i] = beam{width: width, limit: limit, live: []hypothesis{{}}}
		extensions[i] = nn.Extension{Parent: i, Token: tokenize.BOS}
		capacity += width * (limit + 1)
	}
	d.Start(sources, capacity)
	k := width + 1 // one of a hypothesis's continuations may be the end
	for len(extensions) > 0 {
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		tokens, logProbs := d.Step(extensions, k)
		extensions = nil
		row := 0
		for i := range beams {
			rows := len(beams[i].live)
			for _, e := range beams[i].advance(tokens[row*k:][:rows*k], logProbs[row*k:][:rows*k], k) {
				extensions = append(extensions, nn.Extension{Parent: row + e.Parent, Token: e.Token})
			}
			row += rows
		}
	}
	best := make([]hypothesis, len(beams))
	for i, b := range beams {
		if len(b.finished) > 0 {
			best[i] = slices.MaxFunc(b.finished, func(a, b hypothesis) int { return cmp.Compare(a.score(), b.score()) })
		}
	}
	return best, nil
}

// advance takes k continuations of each live hypothesis, and keeps the best.
func (b *beam) advance(tokens []int32, logProbs []float32, k int) (kept []nn.Extension) {
	type candidate struct {
		nn.Extension
		logProb float64
	}
	var candidates []candidate
	for i, token := range tokens {
		parent := b.live[i/k]
		empty := token == tokenize.EOS && len(parent.tokens) == 0
		if logProb := parent.logProb + float64(logProbs[i]); !empty && logProb > math.Inf(-1) {
			candidates = append(candidates, candidate{nn.Extension{Parent: i / k, Token: token}, logProb})
		}
	}
	slices.SortStableFunc(candidates, func(a, b candidate) int { return cmp.Compare(b.logProb, a.logProb) })

	var next []hypothesis
	for rank, c := range candidates {
		prefix := b.live[c.Parent].tokens
		switch {
		case c.Token == tokenize.EOS && rank < b.width:
			b.finished = append(b.finished, hypothesis{prefix, c.logProb, true})
		case c.Token != tokenize.EOS && len(prefix) < b.limit && len(next) < b.width:
			next = append(next, hypothesis{tokens: append(slices.Clip(prefix), c.Token), logProb: c.logProb})
			kept = append(kept, c.Extension)
		}
	}
	if len(next) == 0 && len(b.finished) == 0 {
		b.finished = b.live // out of room: the best beginning is all there is
	}
	if b.live = next; b.settled() {
		b.live, kept = nil, nil
	}
	return kept
}

// settled reports whether enough hypotheses have ended, and the best live one is no better than the best of them.
func (b *beam) settled() bool {
	if len(b.live) == 0 || len(b.finished) < b.width {
		return len(b.live) == 0
	}
	leader := b.live[0].logProb / float64(len(b.live[0].tokens))
	return slices.ContainsFunc(b.finished, func(h hypothesis) bool { return h.score() >= leader })
}
