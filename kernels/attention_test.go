package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

// attendFloat64 returns y, dq, dk and dv from the definitions, each as dense rows. Key j is in rows[j].
func attendFloat64(a *Attention, dy Matrix, rows []int32) (results [4][]float64) {
	width, cols := a.width(), a.Q.Cols
	scale := 1 / math.Sqrt(float64(width))
	for i, rows := range []int{a.Q.Rows, a.Q.Rows, a.K.Rows, a.K.Rows} {
		results[i] = make([]float64, rows*cols)
	}
	for first := 0; first < cols; first += width {
		dot := func(x Matrix, i int, y Matrix, j int) (sum float64) {
			for c := first; c < first+width; c++ {
				sum += x.at(i, c) * y.at(j, c)
			}
			return sum
		}
		add := func(result, i int, factor float64, x Matrix, j int) {
			for c := first; c < first+width; c++ {
				results[result][i*cols+c] += factor * x.at(j, c)
			}
		}
		for i := range a.Q.Rows {
			var weights []float64
			var sum, mean float64
			for j := 0; j < len(rows) && (j <= i || !a.Causal); j++ {
				weights = append(weights, math.Exp(scale*dot(a.Q, i, a.K, int(rows[j]))))
				sum, mean = sum+weights[j], mean+weights[j]*dot(dy, i, a.V, int(rows[j]))
			}
			for j, weight := range weights {
				row := int(rows[j])
				ds := scale * weight / sum * (dot(dy, i, a.V, row) - mean/sum)
				add(0, i, weight/sum, a.V, row)
				add(1, i, ds, a.K, row)
				add(2, row, ds, a.Q, i)
				add(3, row, weight/sum, dy, i)
			}
		}
	}
	return results
}

// eachAttention runs a test at awkward sizes and in both types. random makes a matrix as wide as the operands.
func eachAttention(t *testing.T, test func(t *testing.T, a *Attention, random func(rows int) Matrix, compare func(name string, got Matrix, want []float64))) {
	eachISA(t, func(t *testing.T) {
		rng := rand.New(rand.NewPCG(7, 8))
		for i, size := range [][4]int{{1, 1, 1, 1}, {1, 9, 32, 4}, {7, 7, 3, 3}, {16, 16, 64, 2}, {17, 5, 20, 1}, {5, 33, 65, 2}, {35, 35, 8, 1}, {nc + 9, 3, 4, 1}, {2, 2, nc + 16, 1}, {3, 4, 16, 17}} {
			queries, keys, width, heads := size[0], size[1], size[2], size[3]
			for narrow, tolerance := range []float64{1e-5, 1.0 / 250} {
				random := func(rows int) Matrix { return narrowedIf(t, narrow == 1, strided(t, rng, rows, width*heads, false)) }
				a := &Attention{Q: random(queries), K: random(keys), V: random(keys), Heads: heads, Causal: i%2 == 0}
				test(t, a, random, func(name string, got Matrix, want []float64) {
					for j, expected := range want {
						if value := got.at(j/got.Cols, j%got.Cols); !near(value, expected, tolerance) {
							t.Fatalf("size %v, narrow %d: %s[%d] = %v, want %v", size, narrow, name, j, value, expected)
						}
					}
				})
			}
		}
	})
}

func TestAttentionAtAwkwardSizes(t *testing.T) {
	w := new(Workspace)
	eachAttention(t, func(_ *testing.T, a *Attention, random func(int) Matrix, compare func(string, Matrix, []float64)) {
		queries, keys := a.Q.Rows, a.K.Rows
		dy, got := random(queries), [4]Matrix{random(queries), random(queries), random(keys), random(keys)}
		inOrder := make([]int32, keys)
		for j := range inOrder {
			inOrder[j] = int32(j)
		}
		want := attendFloat64(a, dy, inOrder)
		for j := range want[2] { // dk is added to
			want[2][j] += got[2].at(j/dy.Cols, j%dy.Cols)
		}
		w.Attend(got[0], a)
		w.AttendGrad(Target{Matrix: got[1]}, Target{got[2], true}, Target{Matrix: got[3]}, nil, dy, a)
		for r, name := range []string{"y", "dq", "dk", "dv"} {
			compare(name, got[r], want[r])
		}
	})
}

func TestLookupAtAwkwardSizes(t *testing.T) {
	w := new(Workspace)
	eachAttention(t, func(t *testing.T, a *Attention, random func(int) Matrix, compare func(string, Matrix, []float64)) {
		var rows []int32
		for j := a.K.Rows - 1; j >= 0; j -= 1 + j%2 {
			rows = append(rows, int32(j))
		}
		y := random(a.Q.Rows)
		w.Lookup(y, a, rows, []int32{0, int32(a.K.Rows - 1)})
		compare("y", y, attendFloat64(a, y, rows)[0])
		mustPanic(t, "Lookup: row", func() { w.Lookup(y, a, []int32{int32(a.K.Rows)}, nil) })
	})
}
