package kernels

import (
	"math"
	"math/rand/v2"
	"testing"
)

// attendFloat64 returns y, dq, dk and dv from the definitions, each as rows of the head's width.
func attendFloat64(h *Head, dy Matrix) (results [4][]float64) {
	width, scale := h.Q.Cols, 1/math.Sqrt(float64(h.Q.Cols))
	for i, rows := range []int{h.Q.Rows, h.Q.Rows, h.K.Rows, h.K.Rows} {
		results[i] = make([]float64, rows*width)
	}
	dot := func(a, b []float32) (sum float64) {
		for i := range a {
			sum += float64(a[i]) * float64(b[i])
		}
		return sum
	}
	add := func(result, row int, a float64, x []float32) {
		for i, v := range x {
			results[result][row*width+i] += a * float64(v)
		}
	}
	for i := range h.Q.Rows {
		var weights []float64
		var sum, mean float64
		for j := 0; j < h.K.Rows && (j <= i || !h.Causal); j++ {
			weights = append(weights, math.Exp(scale*dot(h.Q.Row(i), h.K.Row(j))))
			sum, mean = sum+weights[j], mean+weights[j]*dot(dy.Row(i), h.V.Row(j))
		}
		for j, weight := range weights {
			ds := scale * weight / sum * (dot(dy.Row(i), h.V.Row(j)) - mean/sum)
			add(0, i, weight/sum, h.V.Row(j))
			add(1, i, ds, h.K.Row(j))
			add(2, j, ds, h.Q.Row(i))
			add(3, j, weight/sum, dy.Row(i))
		}
	}
	return results
}

func TestAttentionAtAwkwardSizes(t *testing.T) {
	eachISA(t, func(t *testing.T) {
		rng, w := rand.New(rand.NewPCG(7, 8)), new(Workspace)
		for i, size := range [][3]int{{1, 1, 1}, {1, 9, 32}, {7, 7, 3}, {16, 16, 64}, {17, 5, 20}, {5, 33, 65}, {35, 35, 8}, {270, 3, 4}, {2, 2, 260}} {
			queries, keys, width := size[0], size[1], size[2]
			random := func(rows int) Matrix { return strided(t, rng, rows, width, false) }
			h, dy := &Head{Q: random(queries), K: random(keys), V: random(keys), Causal: i%2 == 0}, random(queries)
			want, got := attendFloat64(h, dy), [4]Matrix{random(queries), random(queries), random(keys), random(keys)}
			for j := range keys * width { // dk is added to
				want[2][j] += float64(*got[2].at(j/width, j%width))
			}
			w.Attend(got[0], h)
			w.AttendGrad(Target{Matrix: got[1]}, Target{got[2], true}, Target{Matrix: got[3]}, dy, h)
			for r, name := range []string{"y", "dq", "dk", "dv"} {
				for j, expected := range want[r] {
					if value := *got[r].at(j/width, j%width); !near(float64(value), expected, 1e-5) {
						t.Fatalf("size %v: %s[%d] = %v, want %v", size, name, j, value, expected)
					}
				}
			}
		}
	})
}
