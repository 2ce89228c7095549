package kernels

import "fmt"

// A task multiplies a band of rows of the left operand by some columns of the packed right one.
const (
	mr = 6       // rows in a strip, whose sums are in registers
	mc = 16 * mr // rows in a band

	// taskSteps is the least work that is worth handing to another thread, in products of two words.
	taskSteps = 1 << 17
)

// An Epilogue says what else a product does: c = Activation(a·b + Bias), or c += a·b.
type Epilogue struct {
	Accumulate bool      // add to c; excludes Bias and Int8
	Bias       []float32 // one value for each column
	Activation Activation

	// The sum of each row of a transposed a is added to RowSums, if that is not nil.
	// It is the gradient of a bias, taken while that of the weights has it in cache.
	RowSums []float32
}

// Gemm sets c = a·b on all the pool's threads; c is row-major and overlaps neither
// operand. Threads divide the output and never the sum. In F32 no matrix is narrow.
func (p *Pool) Gemm(c, a, b Matrix, precision Precision, e Epilogue) {
	checkProduct(&c, &a, b.Rows, b.Cols, precision, &e)
	b.check()
	switch {
	case precision == F32 && p.gemmSparse(c, a, b, e):
		p.addRowSums(e.RowSums, a, precision)
	case c.Rows > mc || a.Transposed || c.Len() == 0 || b.Rows == 0:
		p.Pack(&p.right, b, precision)
		p.Apply(c, a, &p.right, e)
	default: // one band uses each block, so it is packed where it is used, and never leaves the cache
		cols := blockWidth(2 * precision.words(b.Rows)) // half a block, as it is in the cache twice
		p.For(ceilDiv(c.Cols, cols), func(worker, task int) {
			w, j := p.Workspace(worker), task*cols
			block := b.Block(0, j, b.Rows, min(cols, b.Cols-j))
			w.right.lay(block, precision)
			for slice := range w.right.slices {
				w.pack(&w.right, &block, slice, 0, block.Cols)
			}
			t := band{c: c.Block(0, j, c.Rows, block.Cols), a: a, b: &w.right, Epilogue: e.block(0, j, c.Rows, block.Cols)}
			if b.Transposed && j+cols < b.Cols {
				t.next = b.Block(0, j+cols, b.Rows, 1).words()
			}
			w.multiply(&t)
		})
	}
}

// Apply is [Pool.Gemm] with a right operand that is packed already.
func (p *Pool) Apply(c, a Matrix, b *Packed, e Epilogue) {
	b.check()
	checkProduct(&c, &a, b.rows, b.cols, b.precision, &e)
	if c.Cols == 0 {
		p.addRowSums(e.RowSums, a, b.precision)
	}
	p.eachBand(a, b, panelGroup, func(w *Workspace, i, j, m, n int) {
		w.multiply(&band{c: c.Block(i, j, m, n), a: a.Block(i, 0, m, a.Cols), b: b, first: j, Epilogue: e.block(i, j, m, n)})
	})
}

// eachBand runs work on the m×n blocks at (i, j) that make up a·b. It cuts the columns,
// at multiples of grain, only if the rows give too few tasks for the threads.
func (p *Pool) eachBand(a Matrix, b *Packed, grain int, work func(w *Workspace, i, j, m, n int)) {
	rows, cols := p.partition(a, b, grain)
	across := ceilDiv(b.cols, cols)
	p.For(ceilDiv(a.Rows, rows)*across, func(worker, task int) {
		i, j := task/across*rows, task%across*cols
		work(p.Workspace(worker), i, j, min(rows, a.Rows-i), min(cols, b.cols-j))
	})
}

func (p *Pool) partition(a Matrix, b *Packed, grain int) (rows, cols int) {
	m := max(a.Rows, 1)
	rows = roundUp(ceilDiv(m, ceilDiv(m, mc)), mr)
	if a.Transposed { // its bands are whole cache lines
		rows = panelGroup
	}
	// A product of few rows waits for its weights as long as a whole strip computes.
	tasks := min(max(m, mr)*b.cols*b.precision.words(b.rows)/taskSteps, p.Threads())
	panels := max(1, ceilDiv(b.cols, grain))
	for rows > mr && ceilDiv(m, rows)*panels < tasks { // a small result, such as the gradient of narrow weights
		rows = roundUp(rows/2, mr)
	}
	down, across := ceilDiv(m, rows), 1
	for down*across < tasks || tasks > 1 && down*across%tasks != 0 && down*across < 4*tasks {
		across++
	}
	return rows, ceilDiv(panels, across) * grain
}

func (k *Packed) check() {
	if k.table != active {
		panic("kernels: the right operand is not packed, or is packed for another instruction set")
	}
}

func checkProduct(c, a *Matrix, k, n int, precision Precision, e *Epilogue) {
	switch {
	case a.Cols != k || c.Rows != a.Rows || c.Cols != n:
		panic(fmt.Sprintf("kernels: Gemm: %d×%d times %d×%d into %d×%d", a.Rows, a.Cols, k, n, c.Rows, c.Cols))
	case e.Bias != nil && (e.Accumulate || len(e.Bias) != n):
		panic(fmt.Sprintf("kernels: Gemm: a bias of %d for %d columns, or with Accumulate", len(e.Bias), n))
	case e.RowSums != nil && (!a.Transposed || len(e.RowSums) != a.Rows):
		panic(fmt.Sprintf("kernels: Gemm: %d sums for %d rows, or of an operand that is not transposed", len(e.RowSums), a.Rows))
	case c.Transposed || precision == Int8 && (a.Transposed || e.Accumulate) || precision == F32 && (a.Narrow != nil || c.Narrow != nil):
		panic(fmt.Sprintf("kernels: Gemm: operands or an epilogue that a product in %s does not take", precision))
	}
	a.check()
	c.check()
}

// block returns the epilogue of the m×n block at (i, j).
func (e Epilogue) block(i, j, m, n int) Epilogue {
	if e.Bias != nil {
		e.Bias = e.Bias[j : j+n]
	}
	if e.RowSums != nil && j == 0 {
		e.RowSums = e.RowSums[i : i+m]
	} else {
		e.RowSums = nil
	}
	return e
}

// addRowSums does the part of an epilogue that a product without bands has left.
func (p *Pool) addRowSums(sums []float32, a Matrix, precision Precision) {
	p.For(ceilDiv(len(sums), panelGroup), func(worker, task int) {
		i := task * panelGroup
		m := min(panelGroup, len(sums)-i)
		for first := 0; first < a.Cols; first += kc {
			left := p.Workspace(worker).leftOperand(a.Block(i, first, m, min(kc, a.Cols-first)), precision)
			left.addRowSums(sums[i:][:m], precision)
		}
	})
}

var zeros [nc]float32

// bias returns the values that n ≤ nc sums begin from, from column j.
func (e *Epilogue) bias(j, n int) []float32 {
	if e.Bias != nil {
		return e.Bias[j:][:n]
	}
	return zeros[:n]
}

func (e *Epilogue) floor() float32 {
	if e.Activation == ReLU {
		return 0
	}
	return negInf
}

// finish applies to a row of whole sums the activation that floor does not.
func (e *Epilogue) finish(row []float32) {
	if e.Activation.smooth() {
		Activate(row, row, e.Activation)
	}
}
