package kernels

import "fmt"

// A product keeps a kc×nc block of the right operand packed in the L2 cache and
// runs strips of mr rows of the left operand, read in place, across it. The
// sizes come from BenchmarkGemm on an AMD Zen 3, which has 512 KiB of L2.
const (
	mr = 6
	kc = 256
	nc = 256
	mc = 16 * mr // rows of a transposed left operand that are packed at a time

	fewRows   = 4 * mr  // up to here the right operand is not worth packing
	fewSteps  = 32      // up to this k a transposed left operand is not worth packing
	taskFlops = 1 << 18 // the least work that is worth handing to another thread
)

// An Epilogue says what else a product does: c = ReLU(a·b + Bias), or c += a·b.
type Epilogue struct {
	Accumulate bool      // add to c; excludes Bias
	Bias       []float32 // one value for each column
	ReLU       bool
}

// Gemm sets c = a·b on all the pool's threads; c is row-major and overlaps
// neither operand. Threads divide the output and never the sum.
func (p *Pool) Gemm(c, a, b Matrix, e Epilogue) {
	checkGemm(c, a, b, e)
	if p.gemmSparse(c, a, b, e) {
		return
	}
	rows, cols := partition(c.Rows, c.Cols, a.Cols, p.Threads())
	down := ceilDiv(c.Rows, rows)
	p.For(down*ceilDiv(c.Cols, cols), func(worker, task int) {
		i, j := task%down*rows, task/down*cols
		m, n := min(rows, c.Rows-i), min(cols, c.Cols-j)
		p.Workspace(worker).gemm(c.Block(i, j, m, n), a.Block(i, 0, m, a.Cols), b.Block(0, j, b.Rows, n), e.columns(j, n))
	})
}

// partition picks the block of the output that makes one task. Every task packs
// its own operands, so blocks stay as large and as square as the threads allow.
func partition(m, n, k, threads int) (rows, cols int) {
	m, n = max(m, 1), max(n, 1)
	down, across := 1, ceilDiv(n, nc)
	for threads > 1 && 2*m*n*k/(down*across) >= 2*taskFlops {
		tasks := down * across
		even := tasks%threads == 0 || tasks >= 8*threads
		if even && (m/down < 1024 || tasks >= 8*threads) {
			break
		}
		wide := m/down < n/across && n/(across+1) >= active.nr
		if !wide && m/down <= mr {
			break
		}
		if wide {
			across++
		} else {
			down++
		}
	}
	return ceilDiv(ceilDiv(m, down), mr) * mr, ceilDiv(ceilDiv(n, across), active.nr) * active.nr
}

func checkGemm(c, a, b Matrix, e Epilogue) {
	if a.Cols != b.Rows || c.Rows != a.Rows || c.Cols != b.Cols {
		panic(fmt.Sprintf("kernels: Gemm: %d×%d times %d×%d into %d×%d", a.Rows, a.Cols, b.Rows, b.Cols, c.Rows, c.Cols))
	}
	if c.Transposed || c.packedFor != nil || a.packedFor != nil {
		panic("kernels: Gemm: the result must be row-major, and only the right operand may be packed")
	}
	if e.Bias != nil && (e.Accumulate || len(e.Bias) != c.Cols) {
		panic(fmt.Sprintf("kernels: Gemm: a bias of %d for %d columns, or with Accumulate", len(e.Bias), c.Cols))
	}
	a.check()
	b.check()
	c.check()
}

func (e Epilogue) columns(j, n int) Epilogue {
	if e.Bias != nil {
		e.Bias = e.Bias[j : j+n]
	}
	return e
}

var zeros [nc]float32

// start returns the values that the sums of c begin from.
func (e Epilogue) start(c Matrix) Matrix {
	switch {
	case e.Accumulate:
		return c
	case e.Bias != nil:
		return Matrix{Data: e.Bias, Cols: c.Cols}
	}
	return Matrix{Data: zeros[:], Cols: c.Cols}
}

func (e Epilogue) floor() float32 {
	if e.ReLU {
		return 0
	}
	return negInf
}

func (w *Workspace) gemm(c, a, b Matrix, e Epilogue) {
	m, k := c.Rows, a.Cols
	for j := 0; j < c.Cols && m > 0; j += nc {
		n := min(nc, c.Cols-j)
		out := c.Block(0, j, m, n)
		start := e.columns(j, n).start(out)
		if k == 0 {
			emptyProduct(out, start, e.floor())
			continue
		}
		depth := ceilDiv(k, ceilDiv(k, kc))
		for p := 0; p < k; p += depth {
			steps, floor := min(depth, k-p), negInf
			if p+steps == k {
				floor = e.floor()
			}
			w.block(out, start, a.Block(0, p, m, steps), b.Block(p, j, steps, n), floor)
			start = out
		}
	}
}

func emptyProduct(c, start Matrix, floor float32) {
	for i := range c.Rows {
		for j, v := range start.Row(i) {
			c.Row(i)[j] = max(v, floor)
		}
	}
}

// block multiplies all the rows of a by one block b of at most kc×nc.
func (w *Workspace) block(c, start, a, b Matrix, floor float32) {
	packedA, packedB := w.operands()
	if b.packedFor == nil && (b.Transposed || c.Rows > fewRows) {
		b = pack(packedB, b)
	}
	k, slim := a.Cols, panelStride(a.Cols, slimStride)
	for i := 0; i < c.Rows; i += mr {
		left, aRow, aStep := a.Data[i:], 1, a.Stride
		if !a.Transposed {
			left, aRow, aStep = a.Data[i*a.Stride:], a.Stride, 1
		} else if k > fewSteps {
			if i%mc == 0 {
				active.packSlim(packedA, left, min(mc, c.Rows-i), k, a.Stride, slim)
			}
			left, aStep = packedA[i%mc/mr*slim:], slimStride
		}
		strip(&c, &start, &b, i, left, aRow, aStep, floor)
	}
}

//go:noinline
func strip(c, start, b *Matrix, i int, a []float32, aRow, aStep int, floor float32) {
	bStep, bPanel := b.Stride, active.nr
	if b.packedFor != nil {
		bStep, bPanel = active.nr, b.Stride
	}
	tile := active.tiles[min(mr, c.Rows-i)-1]
	tile(c.Data[i*c.Stride:], start.Data[i*start.Stride:], a, b.Data, c.Cols, b.Rows, c.Stride, start.Stride, aRow, aStep, bStep, bPanel, floor)
}
