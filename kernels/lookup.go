package kernels

import "fmt"

// lookupKernels are the two multiplications in attention from one query to keys and values in scattered rows of a KV
// cache, for all heads at once. p holds the scores, with a row for each key and a column for each head. The argument
// lanes is the row stride of p.
type lookupKernels[E float32 | BFloat] struct {
	// score sets p[j·lanes + h] to the dot product of head h of q and of keys[rows[j]·stride:].
	score func(p, q []float32, keys []E, rows []int32, stride, width, lanes int)
	// mix adds p[j·lanes + h] times head h of values[rows[j]·stride:] to head h of y, in the order of j.
	mix func(y, p []float32, values []E, rows []int32, stride, width, lanes int)
}

// Lookup is paged attention, for decoding: it is like [Workspace.Attend], but attends only to the listed rows of K and
// V, which may lie anywhere in the KV cache. K and V have the same type. next lists the rows that the following call
// will read, which are prefetched meanwhile.
//
//go:noinline
func (w *Workspace) Lookup(y Matrix, a *Attention, rows, next []int32) {
	a.check(&y)
	for _, row := range rows {
		if uint(row) >= uint(a.K.Rows) {
			panic(fmt.Sprintf("kernels: Lookup: row %d of %d", row, a.K.Rows))
		}
	}
	full, halved := active.lookup, active.lookupBF16
	if a.width()%run != 0 {
		full, halved = portable.lookup, portable.lookupBF16
	}
	// A batch's KV cache is larger than the CPU's caches, so attention is bound by the wait for memory.
	w.indices = w.indices[:0]
	for j, row := range next {
		if j >= len(rows) || row != rows[j] { // the hypotheses of a beam share most rows
			w.indices = append(w.indices, row)
		}
	}
	ahead := prefetcher{a, w.indices, ceilDiv(len(w.indices), 2*y.Rows*ceilDiv(max(len(rows), 1), a.chunkRows()))}
	for i := range y.Rows {
		seen := rows
		if a.Causal {
			seen = rows[:min(i+1, len(rows))]
		}
		q, out, position := w.Read(&a.Q, i), w.OutputRow(&y, i), len(rows)-y.Rows+i
		if a.K.Narrow != nil {
			halved.attend(w, out, q, a.K.Narrow, a.V.Narrow, a, seen, position, &ahead)
		} else {
			full.attend(w, out, q, a.K.Data, a.V.Data, a, seen, position, &ahead)
		}
		y.Set(i, out)
	}
}

func (k lookupKernels[E]) attend(w *Workspace, y, q []float32, keys, values []E, a *Attention, rows []int32, position int, ahead *prefetcher) {
	if len(rows) == 0 || len(values) == 0 {
		panic("kernels: Lookup: no keys, or keys and values of two types")
	}
	lanes, width, chunk := roundUp(a.Heads, run), a.width(), a.chunkRows()
	p := Grow(&w.weights, len(rows)*lanes)
	clear(p)
	for j := 0; j < len(rows); j += chunk {
		ahead.fetchSome()
		k.score(p[j*lanes:], q, keys, rows[j:min(j+chunk, len(rows))], a.K.Stride, width, lanes)
	}
	if a.Bias.Rows > 0 {
		a.addQueryBias(scratchMatrix{p, lanes}, len(rows), position)
	}
	active.softmax(p, len(rows), lanes, a.scale())
	clear(y)
	for j := 0; j < len(rows); j += chunk {
		ahead.fetchSome()
		k.mix(y, p[j*lanes:], values, rows[j:min(j+chunk, len(rows))], a.V.Stride, width, lanes)
	}
}

// chunkRows returns how many keys or values are read between two calls of [prefetcher.fetchSome]. The kernels take four at
// a time, and narrow ones need more than that to outweigh the calls.
func (a *Attention) chunkRows() int { return 4 * max(1, 1024/a.Q.Cols) }

// A prefetcher loads rows of the KV cache a few at a time, so that arithmetic goes on while they arrive.
type prefetcher struct {
	a    *Attention
	rows []int32
	step int
}

func (f *prefetcher) fetchSome() {
	n := min(f.step, len(f.rows))
	for _, row := range f.rows[:n] {
		f.a.K.fetchRows(int(row), 1)
		f.a.V.fetchRows(int(row), 1)
	}
	f.rows = f.rows[n:]
}

func lookupGeneric[E float32 | BFloat](value func(E) float32) lookupKernels[E] {
	return lookupKernels[E]{
		score: func(p, q []float32, keys []E, rows []int32, stride, width, lanes int) {
			for j, row := range rows {
				for column := 0; column < len(q); column += width {
					var sum float32
					for i, key := range keys[int(row)*stride+column:][:width] {
						sum += q[column+i] * value(key)
					}
					p[j*lanes+column/width] = sum
				}
			}
		},
		mix: func(y, p []float32, values []E, rows []int32, stride, width, lanes int) {
			for j, row := range rows {
				for column := 0; column < len(y); column += width {
					weight := p[j*lanes+column/width]
					for i, v := range values[int(row)*stride+column:][:width] {
						y[column+i] += weight * value(v)
					}
				}
			}
		},
	}
}
