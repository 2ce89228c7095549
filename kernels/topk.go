package kernels

import (
	"fmt"
	"math"
	"slices"
)

// A Choice is one result of [Pool.TopK]: a value and the column in which it was found.
type Choice struct {
	Value  float32
	Column int32
}

// A blockSum holds the maximum, top, of one block of a row of logits z, and Σ exp(z − top) over that block.
type blockSum struct{ top, sum float32 }

// TopK finds the k greatest values in each row of log softmax(a·b + bias), best first, with ties going to the lower
// column. They are returned as rows of k, valid until the next call. Each micro-tile of logits is examined while it is
// in the L1 cache, so the logits are never stored.
func (p *Pool) TopK(a Matrix, b *Packed, bias []float32, k int) []Choice {
	b.check()
	a.check()
	if a.Cols != b.rows || a.Cols == 0 || a.Transposed || k < 1 || k > b.cols || bias != nil && len(bias) != b.cols || b.precision == F32 && a.Narrow != nil {
		panic(fmt.Sprintf("kernels: TopK: the best %d of %d×%d times %d×%d with a bias of %d", k, a.Rows, a.Cols, b.rows, b.cols, len(bias)))
	}
	_, cols := p.partition(a, b, b.width)
	parts, blocks := ceilDiv(b.cols, cols), ceilDiv(b.cols, b.width)
	p.choices, p.blockSums = resize(p.choices, (parts+1)*a.Rows*k), resize(p.blockSums, a.Rows*blocks)
	best := func(part, row int) []Choice { return p.choices[(part*a.Rows+row)*k:][:k] }

	p.eachRowBlock(a, b, b.width, func(w *Workspace, top, left, m, n int) {
		t := rowBlock{c: Matrix{Rows: m, Cols: n}, a: a.Block(top, 0, m, a.Cols), b: b, first: left, Epilogue: Epilogue{Bias: bias}.block(top, left, m, n)}
		t.take = func(i, j int, microTile Matrix) {
			for r := range microTile.Rows {
				z, row := microTile.Row(r), top+i+r
				high := max(active.max(z), -math.MaxFloat32) // a block may be all −∞
				choose(best(1+left/cols, row), j, z, high, left+j)
				p.blockSums[row*blocks+(left+j)/b.width] = blockSum{high, active.expSum(z, z, -high)}
			}
		}
		w.multiply(&t)
	})

	const rowsPerTask = 32
	p.For(ceilDiv(a.Rows, rowsPerTask), func(worker, task int) {
		for row := task * rowsPerTask; row < min(a.Rows, (task+1)*rowsPerTask); row++ {
			merged, seen := best(0, row), 0
			for part := range parts {
				for _, c := range best(1+part, row)[:min(k, cols, b.cols-part*cols)] {
					insert(merged, seen, c)
					seen++
				}
			}
			logSum := p.Workspace(worker).logSum(p.blockSums[row*blocks:][:blocks])
			for i := range merged {
				merged[i].Value -= logSum
			}
		}
	})
	return p.choices[:a.Rows*k]
}

func resize[T Choice | blockSum | uint64 | int32](list []T, n int) []T {
	return slices.Grow(list[:0], n)[:n]
}

// choose merges the logits z into best, a sorted list of the greatest values so far. seen is the number of logits
// considered before z, top is the greatest value of z, and column is the column of z[0].
func choose(best []Choice, seen int, z []float32, top float32, column int) {
	last := &best[len(best)-1]
	for j := 0; j < len(z); {
		if seen+j >= len(best) {
			if !(top > last.Value) {
				return
			}
			j += active.skipBelow(z[j:][:(len(z)-j)/run*run], last.Value)
		}
		for end := min(j+run, len(z)); j < end; j++ {
			if seen+j < len(best) || z[j] > last.Value {
				insert(best, seen+j, Choice{z[j], int32(column + j)})
			}
		}
	}
}

// insert adds c to the sorted list best, if it is good enough. seen is the number of choices that were considered before
// it.
func insert(best []Choice, seen int, c Choice) {
	at := min(seen, len(best))
	for ; at > 0 && c.Value > best[at-1].Value; at-- {
		if at < len(best) {
			best[at] = best[at-1]
		}
	}
	if at < len(best) {
		best[at] = c
	}
}

// logSum returns log Σ exp over all the blocks of a row.
func (w *Workspace) logSum(blocks []blockSum) float32 {
	tops, sums := w.Floats(len(blocks)), w.Floats(len(blocks))
	for i, b := range blocks {
		tops[i], sums[i] = b.top, b.sum
	}
	top := Max(tops)
	ExpSum(tops, tops, -top)
	return top + float32(math.Log(float64(Dot(tops, sums))))
}

// skipBelowGeneric returns the index of the first value above bar, rounded down to a multiple of run, or len(x) if
// there is none.
func skipBelowGeneric(x []float32, bar float32) int {
	for i, v := range x {
		if v > bar {
			return i / run * run
		}
	}
	return len(x)
}
