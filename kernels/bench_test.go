package kernels

import (
	"fmt"
	"math/rand/v2"
	"testing"
)

// A meter reports a benchmark's speed beside the peak that it measures on the same threads.
type meter struct {
	*Pool
	peaks map[Precision]float64
}

func newMeter(b *testing.B, threads int) meter {
	m := meter{NewPool(threads), map[Precision]float64{}}
	b.Cleanup(m.Close)
	return m
}

func (m meter) run(b *testing.B, name string, precision Precision, flops int, work func()) {
	b.Run(name, func(b *testing.B) {
		if m.peaks[precision] == 0 {
			m.peaks[precision] = m.Peak(precision)
		}
		work()
		b.ReportAllocs()
		for b.Loop() {
			work()
		}
		rate := 1e-9 * float64(flops) * float64(b.N) / b.Elapsed().Seconds()
		b.ReportMetric(rate, "GFLOP/s")
		b.ReportMetric(100*rate/m.peaks[precision], "%peak")
	})
}

// activations returns a random matrix of the type in which a product of that precision gets its activations.
func activations(rows, cols int, precision Precision) Matrix {
	m := Dense(randomise(rand.New(rand.NewPCG(1, 1)), Aligned(rows*cols)), rows, cols)
	if precision == F32 {
		return m
	}
	narrow := Matrix{Narrow: recast[BFloat](Aligned(ceilDiv(rows*cols, 2))), Rows: rows, Cols: cols, Stride: cols}
	narrow.CopyFrom(&m)
	return narrow
}

// The three products of a linear layer in training, as tokens×out×in, for layers of the presets.
func BenchmarkGemm(b *testing.B) {
	meter := newMeter(b, 0)
	for _, precision := range []Precision{F32, BF16} {
		for _, s := range [][3]int{{4096, 128, 128}, {4096, 256, 256}, {4096, 1024, 256}, {4096, 256, 1024}, {4096, 2048, 512}, {512, 10000, 128}, {512, 8000, 256}} {
			m, n, k := s[0], s[1], s[2]
			x, y, w := activations(m, k, precision), activations(m, n, precision), activations(n, k, F32)
			name := fmt.Sprintf("%s/%dx%dx%d/", precision, m, n, k)
			for _, pass := range []struct {
				name    string
				c, a, b Matrix
			}{{"forward", activations(m, n, precision), x, w.T()}, {"dInput", activations(m, k, precision), y, w}, {"dWeight", activations(n, k, F32), y.T(), x}} {
				meter.run(b, name+pass.name, precision, 2*m*n*k, func() { meter.Gemm(pass.c, pass.a, pass.b, precision, Epilogue{}) })
			}
		}
	}
}

func BenchmarkGemmAfterReLU(b *testing.B) {
	const tokens, hidden, width = 4096, 1024, 256
	meter := newMeter(b, 0)
	for _, zeros := range []float32{0, 0.5, 0.85} {
		h, w := thin(rand.New(rand.NewPCG(2, 2)), activations(tokens, hidden, F32), zeros), activations(width, hidden, F32)
		y := activations(tokens, width, F32)
		meter.run(b, fmt.Sprint("zeros=", zeros), F32, 2*tokens*hidden*width, func() { meter.Gemm(y, h, w.T(), F32, Epilogue{}) })
	}
}

// The products of a search step on one lane, with packed weights.
func BenchmarkDecoding(b *testing.B) {
	meter := newMeter(b, 1)
	for _, precision := range precisions {
		for _, s := range [][3]int{{1, 1024, 256}, {32, 256, 256}, {32, 1024, 256}, {32, 512, 2048}, {1, 8000, 256}, {32, 8000, 256}, {128, 24000, 512}} {
			m, n, k := s[0], s[1], s[2]
			x, y, w := activations(m, k, precision), activations(m, n, precision), new(Packed)
			meter.Pack(w, activations(n, k, F32).T(), precision)
			name, work := "Apply", func() { meter.Apply(y, x, w, Epilogue{}) }
			if n >= 8000 {
				name, work = "TopK", func() { meter.TopK(x, w, nil, 5) }
			}
			meter.run(b, fmt.Sprintf("%s/%s/%dx%dx%d", precision, name, m, n, k), precision, 2*m*n*k, work)
		}
	}
}

// The first product of a feed-forward layer of the base preset, in a search step on one lane.
func BenchmarkActivations(b *testing.B) {
	const m, n, k = 32, 2048, 512
	meter := newMeter(b, 1)
	for _, precision := range precisions {
		x, y, w := activations(m, k, precision), activations(m, n, precision), new(Packed)
		if precision == Int8 {
			x, y = activations(m, k, F32), activations(m, n, F32)
		}
		meter.Pack(w, activations(n, k, F32).T(), precision)
		for i, name := range []string{"Identity", "ReLU", "Swish", "GELU"} {
			meter.run(b, fmt.Sprint(precision, "/", name), precision, 2*m*n*k, func() { meter.Apply(y, x, w, Epilogue{Activation: Activation(i)}) })
		}
	}
}

// One sentence of the tiny and the base preset.
func BenchmarkAttention(b *testing.B) {
	const length = 16
	meter, w := newMeter(b, 1), new(Workspace)
	rows := []int32{0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15}
	for _, s := range [][2]int{{128, 4}, {512, 8}} {
		random := func() Matrix { return activations(length, s[0], BF16) }
		a, y, d := &Attention{Q: random(), K: random(), V: random(), Heads: s[1]}, random(), Target{Matrix: random()}
		product := 2 * length * length * s[0]
		meter.run(b, fmt.Sprint("Attend/", s[0]), F32, 2*product, func() { w.Attend(y, a) })
		meter.run(b, fmt.Sprint("AttendGrad/", s[0]), F32, 5*product, func() { w.AttendGrad(d, d, d, nil, y, a) })
		meter.run(b, fmt.Sprint("Lookup/", s[0]), F32, 2*product, func() { w.Lookup(y, a, rows, nil) })
	}
}

// These benchmarks work on one row of the small preset. Each counts as one multiply-add for each element.
func BenchmarkElementwiseKernels(b *testing.B) {
	const width = 256
	meter := newMeter(b, 1)
	for _, c := range elementwiseCases {
		var s [7][]float32
		for i := range s {
			s[i] = activations(1, width, F32).Data
		}
		meter.run(b, c.name, F32, 2*width, func() { c.run(s) })
	}
	x, words := activations(1, width, F32).Data, Aligned(width)
	meter.run(b, "quantise", F32, 2*width, func() { quantise(recast[byte](words), x, active.maxAbs, 127, 0) })
}
