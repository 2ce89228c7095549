package cpu

import (
	"cmp"
	"slices"
	"sort"

	"github.com/kindred-mt/kindred/kernels"
)

// The sizes of a band, from training LSTMs of widths 128 and 512 on an AMD Zen 5.
const (
	mostSequences    = 66 // with more, the bands are too few to even out the threads
	widthPerSequence = 32 // a band needs a sequence for each such part of the width, or it waits for its weights
)

// A band is some sequences of a recurrence that take their steps together. They are ranked longest
// first, so those that reach a step are the first rows of state, and one product serves them all.
type band struct {
	sequences []sequence
	state     kernels.Matrix
	taken     int // steps
}

type sequence struct{ span, first, length int }

// deal shares sequences and the rows of their states among bands of about equal work.
// A single step, or too few sequences for a band on every thread, makes one band.
func deal(sequences []sequence, state *kernels.Matrix, threads int) []band {
	slices.SortFunc(sequences, func(a, b sequence) int { return cmp.Compare(b.length, a.length) })
	count, least := min(1, len(sequences)), max(3, state.Cols/2/widthPerSequence)
	if len(sequences) >= threads*least && sequences[0].length > 1 {
		count = max(threads, (len(sequences)+mostSequences-1)/mostSequences)
	}
	bands, first := make([]band, count), 0
	for i := range bands {
		b := &bands[i]
		for rank := i; rank < len(sequences); rank += count {
			b.sequences = append(b.sequences, sequences[rank])
		}
		b.state = rowsOf(state, first, len(b.sequences))
		first += b.state.Rows
	}
	return bands
}

// eachStep runs work once for each step of each band, in order within a band, and lends it a
// device. A lone band gets d. Several queue for the threads, so none waits for another's step.
func (d *Device) eachStep(bands []band, work func(d *Device, b *band, taken int)) {
	if len(bands) == 1 {
		for taken := range bands[0].steps() {
			work(d, &bands[0], taken)
		}
		return
	}
	for len(d.workers) < d.pool.Threads() {
		d.workers = append(d.workers, New(1))
	}
	ready := make(chan *band, len(bands))
	for i := range bands {
		ready <- &bands[i]
	}
	d.pool.For(d.pool.Threads(), func(worker, _ int) {
		for {
			select {
			case b := <-ready:
				work(d.workers[worker], b, b.taken)
				if b.taken++; b.taken < b.steps() {
					ready <- b
				}
			default: // each band that is left has a thread
				return
			}
		}
	})
}

func (b *band) steps() int { return b.sequences[0].length }

// reaching returns the hidden states of the sequences that have a given step.
func (b *band) reaching(step int) kernels.Matrix {
	n := sort.Search(len(b.sequences), func(i int) bool { return b.sequences[i].length <= step })
	return b.state.Block(0, 0, n, b.state.Cols/2)
}

// fetchAhead asks for a step's rows of the sequence after next, which lie too far away for the hardware to foresee.
func (b *band) fetchAhead(rank, step int, matrices ...*kernels.Matrix) {
	if rank += 2; rank < len(b.sequences) && 0 <= step && step < b.sequences[rank].length {
		for _, m := range matrices {
			rowsOf(m, b.sequences[rank].first+step, 1).Fetch()
		}
	}
}
