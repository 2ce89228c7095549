package kernels

import "math"

// These are the block sizes of a packed operand, in words. They were tuned with BenchmarkGemm on an AMD Zen 5.
const (
	blockWords = 64 << 10 // the current block and the next one fit in the L2 cache beside the other operands
	nc         = 512      // the most columns in a block: mr rows of that many accumulators stay in L1
	kc         = 512      // the depth of a block, when the inner dimension exceeds wholeSum and is cut into slices
	wholeSum   = 1024

	panelGroup = 64 // a number of columns that is a whole number of panels on every instruction set
	stagedRows = 16 // rows that are converted at a time, to stay in L1
)

// A Packed is the right operand of a matrix multiplication, converted to that multiplication's precision and laid out
// in the order in which the micro-kernel reads it. The inner dimension is cut into slices, and each slice into panels
// of nr columns. Weights that do not change are packed only once. The zero value is ready for [Pool.Pack].
type Packed struct {
	table      *table
	precision  Precision
	rows, cols int
	depth      int // words in one slice of the inner dimension
	width      int // columns in a block
	slices     int
	panel      int // words from one panel to the next

	words   []word
	scales  []float32 // in Int8, each column's quantisation scale
	offsets []word    // in Int8, each column's correction for the leftZero that is added to the left operand
	memory  []word
}

// Pack makes dst a packed copy of b, and reuses dst's memory. Int8 needs a transposed b, such as the weights of a
// linear layer. b may be in bf16 only if the precision is BF16.
func (p *Pool) Pack(dst *Packed, b Matrix, precision Precision) {
	dst.lay(b, precision)
	slices, cols := dst.slices, panelGroup
	if !b.Transposed { // reading whole rows is fastest, so the tasks are as wide as they can be
		cols = roundUp(max(1, ceilDiv(b.Cols, ceilDiv(2*p.Threads(), max(1, slices)))), panelGroup)
	}
	across := ceilDiv(b.Cols, cols)
	p.For(slices*across, func(worker, task int) {
		j := task % across * cols
		p.Workspace(worker).pack(dst, &b, task/across, j, min(cols, b.Cols-j))
	})
}

// lay checks that b can be packed in a precision, and allocates the layout for it.
func (k *Packed) lay(b Matrix, precision Precision) {
	b.check()
	if precision == Int8 && !b.Transposed || precision != BF16 && b.Narrow != nil {
		panic("kernels: Pack: int8 needs a transposed operand, and only bf16 takes a narrow one")
	}
	k.allocate(b.Rows, b.Cols, precision)
}

// allocate chooses the layout of a rows×cols operand, and makes room for it.
func (k *Packed) allocate(rows, cols int, precision Precision) {
	k.table, k.precision, k.rows, k.cols = active, precision, rows, cols
	if k.depth = max(1, precision.words(rows)); k.depth > wholeSum && precision != Int8 {
		k.depth = ceilDiv(k.depth, ceilDiv(k.depth, kc))
	}
	k.width, k.slices = blockWidth(k.depth), ceilDiv(precision.words(rows), k.depth)
	// One cache line of padding after each panel keeps the panels' rows from competing for the same cache set.
	k.panel = roundUp(k.depth*active.nr, cacheLine) + cacheLine
	size := k.slices * ceilDiv(k.cols, active.nr) * k.panel
	if size+2*cols > len(k.memory) {
		k.memory = Aligned(size + 2*cols + len(k.memory)/4)
	}
	k.words, k.scales, k.offsets = k.memory[:size], k.memory[size:][:cols], k.memory[size+cols:][:cols]
}

func blockWidth(depth int) int {
	return min(max(blockWords/max(depth, 1)/panelGroup, 1)*panelGroup, nc)
}

// span returns the first row and the number of rows of one slice of the inner dimension.
func (k *Packed) span(slice int) (first, rows int) {
	first = slice * k.depth << k.precision
	return first, min(k.depth<<k.precision, k.rows-first)
}

// from returns the packed words that start at column j of a slice. j must be the first column of a panel.
func (k *Packed) from(slice, j int) []word {
	return k.words[(slice*ceilDiv(k.cols, active.nr)+j/active.nr)*k.panel:]
}

// pack fills n columns of one slice of dst, from column j.
func (w *Workspace) pack(dst *Packed, b *Matrix, slice, j, n int) {
	first, rows := dst.span(slice)
	src, nr := b.Block(first, j, rows, n), active.nr
	switch {
	case b.Transposed:
		w.packColumns(dst, src.T(), slice, j)
	case dst.precision == BF16:
		w.pair(dst.from(slice, j), src, nr, dst.panel)
	default:
		active.pack(dst.from(slice, j), src.Data, n, rows, src.Stride, dst.panel)
	}
}

// packColumns packs the rows of src as columns of one slice of dst, starting at column j.
func (w *Workspace) packColumns(dst *Packed, src Matrix, slice, j int) {
	nr := active.nr
	for done, height := 0, min(stagedRows, nr); done < src.Rows; done += height {
		at, count := j+done, min(height, src.Rows-done)
		columns := dst.inWords(&w.staged, src.Block(done, 0, count, src.Cols), at)
		transpose(dst.from(slice, at)[at%nr:], columns.Data, count, columns.Cols, nr, columns.Stride)
	}
}

// inWords converts columns of the operand to words in k's precision. Each row of the argument is one such column,
// starting with column j. In Int8, inWords also stores the columns' scales and offsets.
func (k *Packed) inWords(scratch *[]word, columns Matrix, j int) Matrix {
	if k.precision != Int8 {
		return floatWords(scratch, columns, k.precision)
	}
	words := scratchWords(scratch, columns, Int8)
	for i := range columns.Rows {
		unit, sum := quantise(recast[byte](words.Row(i)), columns.Row(i), active.weightNorm, active.weightLimit, 0)
		k.scales[j+i], k.offsets[j+i] = unit, math.Float32frombits(uint32(-int32(active.leftZero)*int32(sum)))
	}
	return words
}

// floatWords returns a row-major m as rows of F32 or BF16 words, in place if it can.
func floatWords(scratch *[]word, m Matrix, precision Precision) Matrix {
	switch {
	case precision == F32:
		return m
	case m.Narrow != nil && m.Cols%2 == 0 && m.Stride%2 == 0:
		return Matrix{Data: recast[word](m.Narrow), Rows: m.Rows, Cols: m.Cols / 2, Stride: m.Stride / 2}
	}
	words := scratchWords(scratch, m, BF16)
	for i := 0; m.Cols%2 == 1 && i < m.Rows; i++ {
		words.Row(i)[words.Cols-1] = 0
	}
	halves := Matrix{Narrow: recast[BFloat](words.Data), Rows: m.Rows, Cols: m.Cols, Stride: 2 * words.Stride}
	halves.CopyFrom(&m)
	return words
}

func scratchWords(scratch *[]word, m Matrix, precision Precision) Matrix {
	cols := precision.words(m.Cols)
	return Dense(Grow(scratch, m.Rows*cols), m.Rows, cols)
}

// pair does the work of a pairKernel for any row-major src, in f32 or bf16 and of any shape.
//
//go:noinline
func (w *Workspace) pair(dst []word, src Matrix, dstStep, dstPanel int) {
	done, n := 0, roundUp(src.Cols, active.nr)
	if src.Narrow != nil && src.Cols == n && src.Rows > 1 {
		done = src.Rows &^ 1
		active.pair(dst, src.Narrow, n, done/2, src.Stride, dstStep, dstPanel)
	}
	for ; done < src.Rows; done += stagedRows {
		part := src.Block(done, 0, min(stagedRows, src.Rows-done), src.Cols)
		staged := Matrix{Narrow: recast[BFloat](Grow(&w.staged, stagedRows*n/2)), Rows: part.Rows, Cols: part.Cols, Stride: n}
		src.fetchRows(done+stagedRows, stagedRows)
		staged.CopyFrom(&part)
		clear(staged.Narrow[part.Rows*n : roundUp(part.Rows, 2)*n])
		active.pair(dst[done/2*dstStep:], staged.Narrow, n, ceilDiv(part.Rows, 2), n, dstStep, dstPanel)
	}
}

// transpose sets dst[j,i] = src[i,j] for a rows×cols source.
//
//go:noinline
func transpose(dst, src []word, rows, cols, dstStride, srcStride int) {
	square := active.square
	if rows < square || cols < square {
		transposeAny(dst, src, rows, cols, dstStride, srcStride)
		return
	}
	// If the size is not a multiple of the block's, the last block overlaps the one before it.
	whole, last := cols/square*square, cols-square
	for i := 0; i < rows; i += square {
		top := min(i, rows-square)
		to, from := dst[top:], src[top*srcStride:]
		active.transpose(to, from, whole, dstStride, srcStride)
		if whole < cols {
			active.transpose(to[last*dstStride:], from[last:], square, dstStride, srcStride)
		}
	}
}
