package kernels

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"
)

func (m Matrix) at(i, j int) *float32 {
	if m.Transposed {
		i, j = j, i
	}
	return &m.Data[i*m.Stride+j]
}

// plainGemm is a product on one thread that skips no zeros.
func plainGemm(c, a, b Matrix, e Epilogue) {
	checkGemm(c, a, b, e)
	new(Workspace).gemm(c, a, b, e)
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

// checkProduct compares one product with float64. The bits of form choose the layouts and the epilogue.
func checkProduct(t *testing.T, pool *Pool, m, n, k int, form uint8) {
	t.Helper()
	rng := rand.New(rand.NewPCG(uint64(m*n+k), uint64(form)))
	a, b, c := strided(t, rng, m, k, form&1 != 0), strided(t, rng, k, n, form&2 != 0), strided(t, rng, m, n, false)
	e := Epilogue{Accumulate: form&4 != 0, ReLU: form&8 != 0}
	if form&16 != 0 && !e.Accumulate {
		e.Bias = randomise(rng, guarded(t, n))
	}
	want := make([]float64, len(c.Data))
	for i := range want {
		want[i] = math.NaN()
	}
	for i := range m {
		for j := range n {
			var sum float64
			if e.Accumulate {
				sum = float64(*c.at(i, j))
			} else if *c.at(i, j) = nan; e.Bias != nil {
				sum = float64(e.Bias[j])
			}
			for p := range k {
				sum += float64(*a.at(i, p)) * float64(*b.at(p, j))
			}
			if e.ReLU {
				sum = max(sum, 0)
			}
			want[i*c.Stride+j] = sum
		}
	}
	if form&32 != 0 {
		b = Pack(b)
	}
	pool.Gemm(c, a, b, e)
	for i, got := range c.Data {
		if !near(float64(got), want[i], 1e-7*float64(k+4)) {
			t.Fatalf("%d×%d×%d, form %06b: c[%d,%d] = %v, want %v", m, n, k, form, i/c.Stride, i%c.Stride, got, want[i])
		}
	}
}

func TestGemmAtAwkwardSizes(t *testing.T) {
	pool := NewPool(3)
	defer pool.Close()
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(1, 2))
		for _, m := range []int{0, 1, 2, 3, 4, 5, 6, 7, 13, 25} {
			for _, n := range []int{0, 1, 7, 8, 9, 15, 16, 17, 33, 48, 63, 64, 65, 130} {
				for _, k := range []int{0, 1, 3, 4, 9, 33} {
					checkProduct(t, pool, m, n, k, uint8(rng.IntN(64)))
				}
			}
		}
		for form := range uint8(64) {
			checkProduct(t, pool, 26, 67, 35, form)
		}
		for _, form := range []uint8{0b011000, 0b000101, 0b000010, 0b101111} {
			checkProduct(t, pool, mc+7, 19, kc+3, form)
			checkProduct(t, pool, 27, nc+21, kc+1, form)
		}
	})
}

func FuzzGemm(f *testing.F) {
	pool := NewPool(2)
	defer pool.Close()
	f.Add(uint8(7), uint16(300), uint16(270), uint8(3))
	f.Fuzz(func(t *testing.T, m uint8, n, k uint16, form uint8) {
		checkProduct(t, pool, int(m), int(n%600), int(k%600), form)
	})
}

func TestGemmBitsDependOnNeitherThreadsNorBatch(t *testing.T) {
	const m, n, k = 70, 150, 270
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(3, 4))
		a, b := strided(t, rng, m, k, false), strided(t, rng, k, n, true)
		alone, packed := Dense(make([]float32, m*n), m, n), Pack(b)
		for i := range m {
			plainGemm(alone.Block(i, 0, 1, n), a.Block(i, 0, 1, k), packed, Epilogue{})
		}
		for _, threads := range []int{1, 2, 7} {
			pool, c := NewPool(threads), Dense(make([]float32, m*n), m, n)
			pool.Gemm(c, a, b, Epilogue{})
			pool.Close()
			if !slices.Equal(c.Data, alone.Data) {
				t.Errorf("%d threads give other bits than one row at a time", threads)
			}
		}
	})
}

func TestReLUKeepsNaN(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		c := Dense([]float32{0}, 1, 1)
		plainGemm(c, Dense([]float32{nan}, 1, 1), Dense([]float32{1}, 1, 1), Epilogue{ReLU: true})
		if !math.IsNaN(float64(c.Data[0])) {
			t.Errorf("got %v: a diverged run would go unnoticed", c.Data[0])
		}
	})
}

func TestGemmRefusesBadShapes(t *testing.T) {
	square, short := Dense(make([]float32, 4), 2, 2), Dense(make([]float32, 3), 2, 2)
	mustPanic(t, "2×2 times 1×4", func() { plainGemm(square, square, Dense(square.Data, 1, 4), Epilogue{}) })
	mustPanic(t, "does not fit", func() { plainGemm(square, short, square, Epilogue{}) })
}

func BenchmarkGemm(b *testing.B) {
	pool := NewPool(0)
	defer pool.Close()
	for _, s := range [][3]int{{1024, 1024, 1024}, {4096, 2048, 512}, {4096, 256, 256}, {4096, 8000, 256}, {32, 2048, 512}, {1500, 128, 128}} {
		m, n, k := s[0], s[1], s[2]
		rng := rand.New(rand.NewPCG(1, 1))
		x, w, y := Dense(randomise(rng, Aligned(m*k)), m, k), Dense(randomise(rng, Aligned(n*k)), n, k), Dense(randomise(rng, Aligned(m*n)), m, n)
		out := Aligned(max(m*n, m*k, n*k))
		for _, pass := range []struct {
			name string
			a, b Matrix
		}{{"forward", x, w.T()}, {"dInput", y, w}, {"dWeight", y.T(), x}} {
			b.Run(fmt.Sprintf("%dx%dx%d/%s", m, n, k, pass.name), func(b *testing.B) {
				for b.Loop() {
					pool.Gemm(Dense(out, pass.a.Rows, pass.b.Cols), pass.a, pass.b, Epilogue{})
				}
				b.ReportMetric(2e-9*float64(m)*float64(n*k)*float64(b.N)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
	}
}

func BenchmarkGemmAfterReLU(b *testing.B) {
	const tokens, hidden, width = 4096, 1024, 256
	pool := NewPool(0)
	defer pool.Close()
	rng := rand.New(rand.NewPCG(1, 1))
	random := func(rows, cols int) Matrix { return Dense(randomise(rng, Aligned(rows*cols)), rows, cols) }
	for _, zeros := range []float32{0, 0.5, 0.85} {
		h, w, y := thin(rng, random(tokens, hidden), zeros), random(hidden, width), random(tokens, width)
		out := Aligned(tokens * width)
		for name, operands := range map[string][2]Matrix{"hw": {h, w}, "hwT": {h, Dense(w.Data, width, hidden).T()}, "hTy": {h.T(), y}, "yTh": {y.T(), h}} {
			b.Run(fmt.Sprintf("%s/zeros=%v", name, zeros), func(b *testing.B) {
				for b.Loop() {
					pool.Gemm(Dense(out, operands[0].Rows, operands[1].Cols), operands[0], operands[1], Epilogue{})
				}
				b.ReportMetric(2e-9*tokens*hidden*width*float64(b.N)/b.Elapsed().Seconds(), "GFLOP/s")
			})
		}
	}
}

// thin sets a share of m to zero.
func thin(rng *rand.Rand, m Matrix, share float32) Matrix {
	for i := range m.Rows {
		for j := range m.Cols {
			if rng.Float32() < share {
				*m.at(i, j) = 0
			}
		}
	}
	return m
}

func TestSkippingZerosChangesNoSum(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(5, 6))
		for form := range 32 {
			m, n, k := []int{64, 67, 300}[rng.IntN(3)], []int{64, 320}[rng.IntN(2)], []int{64, 71, 130}[rng.IntN(3)]
			if form&4 != 0 {
				m, n = n, m
			}
			a, b := strided(t, rng, m, k, form&1 != 0), strided(t, rng, k, n, form&2 != 0)
			if operand := []Matrix{a, b}[form>>2&1]; !thin(rng, operand, []float32{0.6, 0.98}[rng.IntN(2)]).mostlyZero() {
				t.Fatal("the operand does not count as sparse")
			}
			e := Epilogue{Accumulate: form>>3 == 1}
			if form>>3 == 2 {
				e.Bias = randomise(rng, guarded(t, n))
			}
			got := Dense(randomise(rng, guarded(t, m*n)), m, n)
			want, pool := Dense(slices.Clone(got.Data), m, n), NewPool(1+form%3)
			pool.Gemm(got, a, b, e)
			pool.Close()
			plainGemm(want, a, b, e)
			if !slices.Equal(got.Data, want.Data) {
				t.Fatalf("%d×%d×%d, form %05b: differs from the dense product", m, n, k, form)
			}
		}
	})
}
