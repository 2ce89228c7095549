package kernels

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

var precisions = []Precision{F32, BF16, Int8}

func (m Matrix) index(i, j int) int {
	if m.Transposed {
		i, j = j, i
	}
	return i*m.Stride + j
}

func (m Matrix) at(i, j int) float64 {
	if m.Narrow != nil {
		return float64(m.Narrow[m.index(i, j)].Float32())
	}
	return float64(m.Data[m.index(i, j)])
}

// plainGemm is an F32 product on one thread that skips no zeros.
func plainGemm(c, a, b Matrix, e Epilogue) {
	pool, packed := NewPool(1), new(Packed)
	pool.Pack(packed, b, F32)
	pool.Apply(c, a, packed, e)
}

// strided returns a random matrix with NaN in the gaps between its rows.
func strided(t *testing.T, rng *rand.Rand, rows, cols int, transposed bool) Matrix {
	if transposed {
		return strided(t, rng, cols, rows, false).T()
	}
	m := Matrix{Rows: rows, Cols: cols, Stride: cols + rng.IntN(3)}
	m.Data = guarded(t, max(0, (rows-1)*m.Stride+cols))
	for i := range m.Data {
		m.Data[i] = nan
	}
	for i := range rows {
		randomise(rng, m.Row(i))
	}
	return m
}

// narrowedIf returns m in BF16, if asked, ending at an unreadable page.
func narrowedIf(t *testing.T, asked bool, m Matrix) Matrix {
	if asked && len(m.Data) > 0 {
		m.Narrow = recast[BFloat](guarded(t, len(m.Data)))[len(m.Data):]
		narrowGeneric(m.Narrow, m.Data)
		m.Data = nil
	}
	return m
}

// rounded returns the rows of m as a product in a precision sees them, where norm and limit give the scale of Int8.
func rounded(m Matrix, precision Precision, norm func([]float32) float32, limit float32) [][]float64 {
	rows := make([][]float64, m.Rows)
	for i := range rows {
		values := make([]float32, m.Cols)
		for j := range values {
			values[j] = float32(m.at(i, j))
		}
		top := norm(values)
		for j := range m.Cols {
			v := m.at(i, j)
			switch precision {
			case BF16:
				v = float64(toBFloat(float32(v)).Float32())
			case Int8:
				v = math.RoundToEven(float64(float32(v)*(limit/top))) * float64(top/limit)
			}
			rows[i] = append(rows[i], v)
		}
	}
	return rows
}

// A form chooses the layouts and the epilogue of a product. Bits that a precision does not take are ignored.
type form uint16

const (
	leftTransposed form = 1 << iota
	rightTransposed
	accumulating
	biased
	prepacked
	leftNarrow
	rightNarrow
	resultNarrow
	activated // two bits, which hold an Activation
	_
	allForms
)

func (f form) has(bit form) bool { return f&bit != 0 }

func (f form) in(precision Precision) form {
	switch precision {
	case F32:
		f &^= leftNarrow | rightNarrow | resultNarrow
	case Int8:
		f = f&^(leftTransposed|accumulating|rightNarrow) | rightTransposed
	}
	if f.has(accumulating) {
		f &^= biased
	}
	return f
}

// compareProduct compares one product with float64 arithmetic on the rounded operands.
func compareProduct(t *testing.T, pool *Pool, m, n, k int, precision Precision, f form) {
	t.Helper()
	f = f.in(precision)
	rng := rand.New(rand.NewPCG(uint64(m*n+k), uint64(f)))
	a := narrowedIf(t, f.has(leftNarrow), strided(t, rng, m, k, f.has(leftTransposed)))
	b := narrowedIf(t, f.has(rightNarrow), strided(t, rng, k, n, f.has(rightTransposed)))
	c := strided(t, rng, m, n, false)
	for i := 0; !f.has(accumulating) && i < len(c.Data); i++ {
		c.Data[i] = nan
	}
	want, tolerance := slices.Repeat([]float64{math.NaN()}, len(c.Data)), 1e-7*float64(k+4)
	if c = narrowedIf(t, f.has(resultNarrow), c); c.Narrow != nil {
		tolerance += 1.0 / 256
	}
	e := Epilogue{Accumulate: f.has(accumulating), Activation: Activation(f / activated % 4)}
	if f.has(biased) {
		e.Bias = randomise(rng, guarded(t, n))
	}
	if a.Transposed {
		e.RowSums = guarded(t, m)
	}
	wantSums := make([]float64, m)
	columns := rounded(b.T(), precision, active.weightNorm, active.weightLimit)
	for i, row := range rounded(a, precision, maxAbsGeneric, 127) {
		for _, v := range row {
			wantSums[i] += v
		}
		for j, column := range columns {
			var sum float64
			if e.Accumulate {
				sum = c.at(i, j)
			} else if e.Bias != nil {
				sum = float64(e.Bias[j])
			}
			for p, v := range row {
				sum += v * column[p]
			}
			want[c.index(i, j)], _ = e.Activation.exactly(sum)
		}
	}
	if packed := new(Packed); f.has(prepacked) {
		pool.Pack(packed, b, precision)
		pool.Apply(c, a, packed, e)
	} else {
		pool.Gemm(c, a, b, precision, e)
	}
	for i, got := range e.RowSums {
		if !near(float64(got), wantSums[i], tolerance) {
			t.Fatalf("%d×%d×%d in %s, form %010b: row %d sums to %v, want %v", m, n, k, precision, f, i, got, wantSums[i])
		}
	}
	for i := range want {
		if got := c.at(0, i); !near(got, want[i], tolerance) {
			t.Fatalf("%d×%d×%d in %s, form %010b: c[%d,%d] = %v, want %v", m, n, k, precision, f, i/c.Stride, i%c.Stride, got, want[i])
		}
	}
}

func TestGemmAtAwkwardSizes(t *testing.T) {
	pool := NewPool(7)
	defer pool.Close()
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		random := func() form { return form(rng.IntN(int(allForms))) }
		for _, precision := range precisions {
			for _, m := range []int{0, 1, 2, 3, 4, 5, 6, 7, 13} {
				for _, n := range []int{0, 1, 7, 8, 9, 15, 16, 17, 32, 33, 48, 63, 64, 65, 130} {
					for _, k := range []int{0, 1, 2, 3, 4, 9, 34} {
						compareProduct(t, pool, m, n, k, precision, random())
					}
				}
			}
			for range 48 {
				compareProduct(t, pool, 20, 67, 35, precision, random())
			}
			for range 6 {
				compareProduct(t, pool, mc+37, 19, 66, precision, random())
				compareProduct(t, pool, 14, nc+21, 40, precision, random())
				compareProduct(t, pool, 7, 66, 2*wholeSum+3, precision, random())
			}
			for m := 1; m <= 2*mr+1; m++ { // whole panels, which may be rounded in the kernel
				compareProduct(t, pool, m, 2*panelGroup, 10+m, precision, random()&^accumulating|resultNarrow)
			}
			compareProduct(t, pool, 64, 64, 2*wholeSum+2, precision, leftTransposed|leftNarrow|rightNarrow|accumulating|prepacked)
		}
	})
}

// Operands at the ends of their range must not saturate a sum of bytes.
func TestInt8DoesNotSaturate(t *testing.T) {
	const k = 1 << 16
	eachISA(t, func(t *testing.T) {
		ones, c := Dense(slices.Repeat([]float32{1}, k), 1, k), Dense([]float32{0}, 1, 1)
		want := k * rounded(ones, Int8, active.weightNorm, active.weightLimit)[0][0]
		if NewPool(1).Gemm(c, ones, ones.T(), Int8, Epilogue{}); !near(c.at(0, 0), want, 1e-6) {
			t.Errorf("got %v, want %v", c.at(0, 0), want)
		}
	})
}

// The worst case for sums in 16 bits: the left operand is at one end of its range exactly where a column's weights are positive.
func TestInt8DoesNotOverflowShortSums(t *testing.T) {
	const n, k = 2 * panelGroup, 62
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		a, weights, c := Dense(make([]float32, 2*n*k), 2*n, k), Dense(make([]float32, n*k), n, k), Dense(make([]float32, 2*n*n), 2*n, n)
		for j := range n {
			for p := range k {
				sign := float32(1)
				if rng.IntN(n) < j {
					sign = -1
				}
				weights.Row(j)[p], a.Row(j)[p], a.Row(n + j)[p] = sign*(1+float32(j%3)*rng.Float32()), sign, -sign
			}
		}
		NewPool(1).Gemm(c, a, weights.T(), Int8, Epilogue{})
		for j, column := range rounded(weights, Int8, active.weightNorm, active.weightLimit) {
			var want float64
			for _, v := range column {
				want += math.Abs(v)
			}
			if !near(c.at(j, j), want, 1e-5) || !near(c.at(n+j, j), -want, 1e-5) {
				t.Fatalf("column %d: got %v and %v, want ±%v", j, c.at(j, j), c.at(n+j, j), want)
			}
		}
	})
}

func FuzzGemm(f *testing.F) {
	pool := NewPool(2)
	defer pool.Close()
	f.Add(uint8(7), uint16(300), uint16(270), uint8(1), uint16(3))
	f.Fuzz(func(t *testing.T, m uint8, n, k uint16, precision uint8, bits uint16) {
		compareProduct(t, pool, int(m), int(n%600), int(k%2200), Precision(precision%3), form(bits))
	})
}

func TestGemmBitsDependOnNeitherThreadsNorBatch(t *testing.T) {
	const m, n, k = 100, 150, 70
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		a, b := strided(t, rng, m, k, false), strided(t, rng, k, n, true)
		for _, precision := range precisions {
			for _, e := range []Epilogue{{}, {Activation: Swish}, {Activation: GELU}} {
				alone, single := Dense(make([]float32, m*n), m, n), NewPool(1)
				for i := range m {
					single.Gemm(alone.Block(i, 0, 1, n), a.Block(i, 0, 1, k), b, precision, e)
				}
				for _, threads := range []int{1, 2, 7} {
					pool, c := NewPool(threads), Dense(make([]float32, m*n), m, n)
					pool.Gemm(c, a, b, precision, e)
					pool.Close()
					if !slices.Equal(c.Data, alone.Data) {
						t.Errorf("in %s with activation %d, %d threads give other bits than one row at a time", precision, e.Activation, threads)
					}
				}
			}
		}
	})
}

func TestActivationsKeepNaN(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		for a := range GELU + 1 {
			c := Dense([]float32{0}, 1, 1)
			plainGemm(c, Dense([]float32{nan}, 1, 1), Dense([]float32{1}, 1, 1), Epilogue{Activation: a})
			if !math.IsNaN(float64(c.Data[0])) {
				t.Errorf("activation %d gave %v: a diverged run would go unnoticed", a, c.Data[0])
			}
		}
	})
}

func TestGemmRefusesBadShapes(t *testing.T) {
	square, short := Dense(make([]float32, 4), 2, 2), Dense(make([]float32, 3), 2, 2)
	mustPanic(t, "2×2 times 1×4", func() { plainGemm(square, square, Dense(square.Data, 1, 4), Epilogue{}) })
	mustPanic(t, "does not fit", func() { plainGemm(square, short, square, Epilogue{}) })
}
