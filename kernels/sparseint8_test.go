package kernels

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"testing"
)

// afterReLU returns a matrix in which about the given share of the values is positive, and the rest is zero.
func afterReLU(rng *rand.Rand, rows, cols int, density float32) Matrix {
	m := Dense(make([]float32, rows*cols), rows, cols)
	for i := range m.Data {
		if rng.Float32() < density {
			m.Data[i] = rng.Float32()
		}
	}
	return m
}

func TestApplyRowsGivesTheBitsOfTheDenseProduct(t *testing.T) {
	pool := NewPool(3)
	defer pool.Close()
	eachISA(t, func(t *testing.T) {
		if active.combine == nil {
			t.Skip("no sparse Int8 kernel")
		}
		rng := rand.New(rand.NewPCG(1, 2))
		for _, size := range [][2]int{{64, 64}, {128, 320}, {nc + 64, 128}} {
			const m = 9
			n, k := size[0], size[1]
			a, dense := afterReLU(rng, m, k, 0.1), new(Packed)
			clear(a.Row(1))
			copy(a.Row(2), slices.Repeat([]float32{1}, k))
			randomise(rng, a.Row(3)) // with negative values
			pool.Pack(dense, strided(t, rng, k, n, true), Int8)
			rows := pool.PackRows(dense)
			for _, e := range []Epilogue{{}, {Activation: ReLU}, {Bias: randomise(rng, guarded(t, n)), Activation: Swish}} {
				got, want := Dense(randomise(rng, guarded(t, m*n)), m, n), Dense(make([]float32, m*n), m, n)
				pool.ApplyRows(got, a, rows, e)
				if pool.Apply(want, a, dense, e); !slices.Equal(got.Data, want.Data) {
					t.Errorf("%d columns of %d, with activation %d: the products differ", n, k, e.Activation)
				}
			}
		}
	})
}

func TestOnlySparseNonNegativeOperandsSuitRowPacked(t *testing.T) {
	rng := rand.New(rand.NewPCG(3, 4))
	sparse, signed := afterReLU(rng, 5, 128, 0.1), afterReLU(rng, 5, 128, 0.1)
	signed.Data[200] = -1
	if SuitsRowPacked(sparse, 64) != (active.combine != nil) {
		t.Error("a sparse operand suits exactly the instruction sets that have the kernel")
	}
	if SuitsRowPacked(signed, 64) || SuitsRowPacked(afterReLU(rng, 5, 128, 0.5), 64) || SuitsRowPacked(sparse, 65) || SuitsRowPacked(afterReLU(rng, 5, 100, 0.1), 64) {
		t.Error("a signed or dense operand, or an awkward shape, was accepted")
	}
}

// The second product of a feed-forward layer of the preset base, in a decoding step.
func BenchmarkSparseInt8(b *testing.B) {
	const m, n, k = 64, 512, 2048
	if active.combine == nil {
		b.Skip("no sparse Int8 kernel")
	}
	meter, dense, c := newMeter(b, 1), new(Packed), activations(m, n, F32)
	meter.Pack(dense, activations(n, k, F32).T(), Int8)
	rows := meter.PackRows(dense)
	full := activations(m, k, F32)
	meter.run(b, "dense", Int8, 2*m*n*k, func() { meter.Apply(c, full, dense, Epilogue{}) })
	for _, density := range []float32{0.05, 0.1, 0.2, 0.3} {
		a := afterReLU(rand.New(rand.NewPCG(2, 2)), m, k, density)
		meter.run(b, fmt.Sprint(density), Int8, 2*m*n*k, func() { meter.ApplyRows(c, a, rows, Epilogue{}) })
	}
}
