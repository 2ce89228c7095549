package kernels

import "math"

// A rowBlock is one task of a matrix multiplication: c = a·b for some rows of a, and for the columns of b that begin at
// column first.
type rowBlock struct {
	c, a  Matrix
	b     *Packed
	first int
	Epilogue
	next []word // what to prefetch when b has only one block

	// If take is set, c has no memory, and each finished micro-tile is passed to take with its position (i, j) in c.
	take func(i, j int, microTile Matrix)
}

// A leftOperand is a row block's part of a, for one slice of the inner dimension, in the form that a tileKernel reads.
type leftOperand struct {
	words     []word
	steps     int
	row, step int
	inPlace   bool
}

// A block is the part of the packed right operand that stays in the L2 cache while all the micro-tiles of a row block
// use it.
type block struct {
	words        []word
	panel, slice int
	first, cols  int // its columns, counted within the row block

	ahead     []word // the part of the next block that has not been prefetched yet
	aheadStep int
}

// streamLead is the prefetch distance, in words, of a product with too few rows to hide the loading of a whole block.
// It gains a quarter with AVX2 on a Zen 5. AVX-512's panels are wider than the one cache line that a step prefetches.
const streamLead = 4096

// multiply computes a row block. It multiplies every micro-tile by one block of b, which stays in the L2 cache, and
// meanwhile prefetches the next block.
func (w *Workspace) multiply(t *rowBlock) {
	b, m := t.b, t.c.Rows
	if b.rows == 0 {
		w.emptyProduct(t)
	}
	nr, microTiles := active.nr, ceilDiv(m, mr)
	for slice := range b.slices {
		first, rows := b.span(slice)
		a := w.leftOperand(t.a.Block(0, first, m, rows), b.precision)
		if t.RowSums != nil {
			a.addRowSums(t.RowSums, b.precision)
		}
		for j := 0; j < t.c.Cols; j += b.width {
			k := block{words: b.from(slice, t.first+j), panel: b.panel, slice: slice, first: j, cols: min(b.width, t.c.Cols-j)}
			panels := ceilDiv(k.cols, nr)
			if microTiles > 2 {
				k.ahead, k.aheadStep = k.words[panels*b.panel:], min(ceilDiv(nr, microTiles), cacheLine)
				if t.next != nil {
					k.ahead = t.next
				}
			} else if nr == cacheLine {
				k.ahead, k.aheadStep = k.words[min(streamLead, len(k.words)):], nr
			}
			narrowing := active.narrowTile != nil && b.precision == BF16 && b.slices == 1 && t.c.Narrow != nil &&
				!t.Accumulate && !t.Activation.smooth() && k.cols == panels*nr && t.c.Stride%2 == 0
			for i := 0; i < m; i += mr {
				if next := min(mr, m-i-mr); j == 0 && a.inPlace && next > 0 {
					active.fetch(a.words[(i+mr)*a.row:], next, a.steps, a.row)
				}
				if narrowing {
					t.narrowMicroTile(&a, &k, i)
				} else {
					w.microTile(t, &a, &k, i)
				}
				k.ahead = k.ahead[min(len(k.ahead), panels*a.steps*k.aheadStep):]
			}
		}
	}
}

// ones holds, for F32 and for BF16, the word in which every value is 1.
var ones = [...]word{F32: 1, BF16: math.Float32frombits(0x3f803f80)}

// addRowSums adds the sum of each row of a, which was transposed, to sums. It computes them as the product of a row of
// ones and aᵀ.
func (a *leftOperand) addRowSums(sums []float32, precision Precision) {
	active.tiles[precision](sums, sums, ones[precision:], a.words, sums, 1, len(sums), a.steps, 0, 0, 0, 0, a.step, active.nr, 0, negInf)
}

func (w *Workspace) emptyProduct(t *rowBlock) {
	for i := range t.c.Rows {
		row := w.Read(&t.c, i)
		for j := range row {
			if !t.Accumulate {
				row[j] = t.bias(j, 1)[0]
			}
			row[j] = max(row[j], t.floor())
		}
		t.finish(row)
		t.c.Set(i, row)
	}
}

func (w *Workspace) leftOperand(a Matrix, precision Precision) leftOperand {
	steps := precision.words(a.Cols)
	switch {
	case a.Transposed:
		stride := roundUp(a.Rows, panelGroup) + cacheLine // an odd number of cache lines spreads a micro-tile over the cache's sets
		words := Matrix{Data: Grow(&w.left, steps*stride), Rows: steps, Cols: a.Rows, Stride: stride}
		if a = a.T(); precision == BF16 {
			w.pair(words.Data, a, stride, active.nr)
		} else {
			words.CopyFrom(&a)
		}
		return leftOperand{words: words.Data, steps: steps, row: 1, step: stride}
	case precision == Int8:
		words, scales := scratchWords(&w.left, a, Int8), Grow(&w.rowScales, a.Rows)
		for i := range a.Rows {
			scales[i], _ = quantise(recast[byte](words.Row(i)), w.Read(&a, i), active.maxAbs, 127, active.leftZero)
		}
		return leftOperand{words: words.Data, steps: steps, row: steps, step: 1}
	}
	words := floatWords(&w.left, a, precision)
	return leftOperand{words: words.Data, steps: steps, row: words.Stride, step: 1, inPlace: precision == F32 || a.Narrow != nil}
}

// microTile multiplies the micro-tile that begins at row i of the row block by one block of b. After the last slice of
// the inner dimension, it applies the epilogue.
//
//go:noinline
func (w *Workspace) microTile(t *rowBlock, a *leftOperand, k *block, i int) {
	b, j := t.b, k.first
	m, n, last := min(mr, t.c.Rows-i), k.cols, k.slice == b.slices-1

	// The sums go straight into c if that is f32. Otherwise they are accumulated in scratch memory.
	sums, out := Matrix{Rows: m, Cols: n}, Matrix{Rows: m, Cols: n, Stride: t.c.Stride}
	if t.c.Narrow != nil {
		out.Narrow = t.c.Narrow[i*t.c.Stride+j:]
	}
	switch {
	case t.c.Data != nil:
		sums.Data, sums.Stride = t.c.Data[i*t.c.Stride+j:], t.c.Stride
	case b.slices == 1:
		sums.Data, sums.Stride = Grow(&w.sums, m*n), n
	default:
		sums.Data, sums.Stride = Grow(&w.sums, t.c.Len())[i*t.c.Cols+j:], t.c.Cols
	}

	start, startRow, floor := sums.Data, sums.Stride, negInf
	switch {
	case b.precision == Int8:
		start, startRow = b.offsets[t.first+j:], 0
	case k.slice > 0:
	case !t.Accumulate:
		start, startRow = t.bias(j, n), 0
	case t.c.Narrow != nil:
		sums.CopyFrom(&out)
	}
	if last {
		floor = t.floor()
	}
	if last && t.c.Narrow != nil { // prefetch the output while the sums are computed
		out.fetchRows(0, m)
	}
	k.run(active.tiles[b.precision], sums.Data, start, sums.Stride, startRow, a, i, m, floor)
	if !last {
		return
	}

	for r := range m {
		row := sums.Data[r*sums.Stride:][:n]
		if b.precision == Int8 {
			active.dequantise(row, b.scales[t.first+j:], t.bias(j, n), w.rowScales[i+r], floor)
		}
		t.finish(row)
	}
	if t.take != nil {
		t.take(i, j, sums)
	} else if t.c.Narrow != nil {
		out.CopyFrom(&sums)
	}
}

// narrowMicroTile is a fast path of microTile, whose kernel rounds the sums to bf16 as it stores them.
//
//go:noinline
func (t *rowBlock) narrowMicroTile(a *leftOperand, k *block, i int) {
	out := recast[word](t.c.Narrow[i*t.c.Stride+k.first:])
	k.run(active.narrowTile, out, t.bias(k.first, k.cols), t.c.Stride/2, 0, a, i, min(mr, t.c.Rows-i), t.floor())
}

// run calls a micro-kernel to multiply m rows of a, from row i, by the block.
func (k *block) run(tile tileKernel, c, start []word, cRow, startRow int, a *leftOperand, i, m int, floor float32) {
	ahead, aheadStep := k.ahead, k.aheadStep
	if len(ahead) == 0 {
		ahead, aheadStep = k.words, 0
	}
	tile(c, start, a.words[i*a.row:], k.words, ahead, m, k.cols, a.steps, cRow, startRow, a.row, a.step, active.nr, k.panel, aheadStep, floor)
}
