package decode

import (
	"context"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
)

// A decoder is the part of [nn.Decoder] that a search uses.
type decoder interface {
	Fits(nn.Size) int
	Add(sources [][]int32, targets []int, start int32)
	Predict(k int) (tokens []int32, logProbs []float32)
	Score(extensions []nn.Extension) (logProbs []float32)
	Extend(extensions []nn.Extension)
}

// A worker is a decoding worker. It does continuous batching: one step of its decoder advances the beams of many
// sentences, and a sentence that finishes is replaced by a waiting one while the others go on.
type worker struct {
	decoder    decoder
	vocabulary int
	capacity   nn.Size // the size of the decoder's KV cache
	beams      []beam  // beams[:active] are in progress, in the order of the decoder's rows
	active     int
	load       int // the number of source tokens in the active beams
	extensions []nn.Extension
}

// reset empties the batch and the KV cache, since the last search may have been interrupted.
func (w *worker) reset() {
	w.decoder.Extend(nil)
	w.active, w.load = 0, 0
}

// run takes jobs from the queue and searches them, until the queue is empty or the turn is over. If the search may be
// suspended, run leaves its beams in progress for the next call, and otherwise it finishes them. The options must have
// their defaults filled in.
func (w *worker) run(ctx context.Context, q *queue, o search.Options, t *turn) error {
	for over := false; ctx.Err() == nil; over = t.isOver() {
		if !over {
			w.refill(q, o)
		}
		if w.active == 0 || over && t.maySuspend() {
			return nil
		}
		w.step(q)
	}
	return ctx.Err()
}

// refill adds waiting jobs to the batch. It waits until the KV cache has room for enough of them to make a pass of the
// encoder efficient.
func (w *worker) refill(q *queue, o search.Options) {
	const worthwhile = 256 // source tokens
	if w.active == o.Batch {
		return
	}
	jobs := q.take(w.load, func(largest nn.Size) int {
		n := min(o.Batch-w.active, w.decoder.Fits(largest))
		if n < w.active && n*largest.Source < worthwhile {
			return 0
		}
		return n
	})
	if len(jobs) == 0 {
		return
	}
	sources, targets := make([][]int32, len(jobs)), make([]int, len(jobs))
	for i, job := range jobs {
		if w.active == len(w.beams) {
			w.beams = append(w.beams, beam{})
		}
		w.beams[w.active].start(job, o)
		w.active, w.load = w.active+1, w.load+len(job.Source)
		sources[i], targets[i] = job.Source, job.size(o.Beam).Target
	}
	w.decoder.Add(sources, targets, jobs[0].decoderStart()[0])
}

// step advances every beam by a token, and retires those that are done.
func (w *worker) step(q *queue) {
	beams := w.beams[:w.active]
	k := 0
	for i := range beams {
		k = min(max(k, beams[i].choices()), w.vocabulary)
	}
	tokens, logProbs := w.decoder.Predict(k)
	w.scoreProposals(beams)
	w.extensions, w.active = w.extensions[:0], 0
	row, done := 0, 0
	for i := range beams {
		b := &beams[i]
		rows := len(b.live)
		switch {
		case len(b.forced) > 0:
			w.extensions, b.forced = append(w.extensions, nn.Extension{Parent: row, Token: b.forced[0]}), b.forced[1:]
		case b.constrained == nil:
			w.extensions = b.advance(w.extensions, row, tokens[row*k:], logProbs[row*k:], k)
		default:
			w.extensions = b.advanceConstrained(w.extensions, row, tokens[row*k:], logProbs[row*k:], k)
		}
		if row += rows; len(b.live) == 0 {
			done, b.Job = done+len(b.Source), nil
			continue
		}
		if i != w.active {
			beams[w.active], beams[i] = beams[i], beams[w.active]
		}
		w.active++
	}
	w.decoder.Extend(w.extensions)
	if done > 0 {
		w.load -= done
		q.finish(done)
	}
}

// scoreProposals gets the log-probabilities of the tokens that all the constrained beams propose, in one call of the
// decoder.
func (w *worker) scoreProposals(beams []beam) {
	asked, row := w.extensions[:0], 0
	for i := range beams {
		if b := &beams[i]; b.constrained != nil {
			for _, p := range b.propose() {
				asked = append(asked, nn.Extension{Parent: row + p.parent, Token: p.token})
			}
		}
		row += len(beams[i].live)
	}
	if w.extensions = asked; len(asked) == 0 {
		return
	}
	logProbs := w.decoder.Score(asked)
	for i := range beams {
		if g := beams[i].constrained; g != nil {
			g.logProbs, logProbs = logProbs[:len(g.proposals)], logProbs[len(g.proposals):]
		}
	}
}
