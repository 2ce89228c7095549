package cpu

import (
	"fmt"
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

func random(d *Device, rows, cols int) tensor.Tensor {
	t := tensor.New(d, tensor.F32, rows, cols)
	tensor.Uniform(t, rand.New(rand.NewPCG(uint64(rows), uint64(cols))), 0.1, 1)
	return t
}

func adopt(d *Device, w tensor.Tensor, dtype tensor.DType) tensor.Tensor {
	data := make([]byte, tensor.StoredSize(dtype, w.Rows(), w.Cols()))
	tensor.Encode(data, dtype, tensor.Download[float32](w), w.Cols())
	return tensor.Over(d.Adopt(data), dtype, w.Rows(), w.Cols())
}

// results runs every op that reads a weight matrix, and returns all their outputs.
func results(d *Device, w tensor.Tensor, precision tensor.DType) (all []float32) {
	const rows = 7
	var none tensor.Grad
	x, y, dx := random(d, rows, w.Cols()), random(d, rows, w.Rows()), random(d, rows, w.Cols())
	labels, best := tensor.From(d, []int32{0, 2, 1, 1, 0, 2, 2}, 1, rows), random(d, rows, 2)
	d.Linear(y, x, w, tensor.Tensor{}, tensor.ReLU, precision)
	d.TopK(tensor.New(d, tensor.I32, rows, 2), best, x, w, tensor.Tensor{}, precision)
	all = slices.Concat(tensor.Download[float32](y), tensor.Download[float32](best))
	if precision == tensor.I8 {
		return append(all, float32(d.CrossEntropy(none, none, none, x, w, tensor.Tensor{}, labels, 0.1, 1, precision).Loss))
	}
	d.Gather(dx, w, labels)
	d.LinearGrad(tensor.Grad{Tensor: dx}, none, none, y, tensor.Tensor{}, x, w, tensor.Identity, precision)
	score := d.CrossEntropy(tensor.Grad{Tensor: dx}, none, none, x, w, tensor.Tensor{}, labels, 0.1, 1, precision)
	return append(append(all, float32(score.Loss)), tensor.Download[float32](dx)...)
}

func eachISAAndShape(t *testing.T, test func(t *testing.T, d *Device, w tensor.Tensor)) {
	for _, isa := range kernels.Available() { // ends on the default
		if err := kernels.Use(isa); err != nil {
			t.Fatal(err)
		}
		for _, shape := range [][2]int{{4, 1}, {17, 30}, {131, 64}, {9, 2101}} {
			t.Run(fmt.Sprint(isa, shape), func(t *testing.T) {
				d := New(3)
				defer d.Close()
				test(t, d, random(d, shape[0], shape[1]))
			})
		}
	}
}

func TestStoredWeightsActAsTheirWidenedValues(t *testing.T) {
	eachISAAndShape(t, func(t *testing.T, d *Device, w tensor.Tensor) {
		for dtype, tolerance := range map[tensor.DType]float64{tensor.F32: 0, tensor.BF16: 1.1 / 256, tensor.I8: 1.1 / 254} {
			small, wide := adopt(d, w, dtype), tensor.New(d, tensor.F32, w.Rows(), w.Cols())
			d.Copy(wide, small)
			if !slices.Equal(tensor.Download[float32](small.Slice(1, 3)), tensor.Download[float32](wide.Slice(1, 3))) {
				t.Errorf("%s: Download and Copy disagree", dtype)
			}
			if !slices.EqualFunc(tensor.Download[float32](small), tensor.Download[float32](w), func(a, b float32) bool { return math.Abs(float64(a-b)) <= tolerance }) {
				t.Errorf("%s: the values are not near those that were encoded", dtype)
			}
			for _, precision := range []tensor.DType{tensor.F32, tensor.BF16, tensor.I8} {
				for first := range 2 { // a slice is packed for each op, and the whole only once
					got, want := results(d, small.Slice(first, w.Rows()), precision), results(d, wide.Slice(first, w.Rows()), precision)
					// Quantising the widened values again may move a scale by its last bit.
					exact := dtype != tensor.I8 || precision != tensor.I8
					if !slices.EqualFunc(got, want, func(a, b float32) bool { return a == b || !exact && math.Abs(float64(a-b)) < 1e-3 }) {
						t.Errorf("%s in a product of %s, from row %d: the results differ", dtype, precision, first)
					}
				}
			}
		}
	})
}

func TestTheFirstInputDoesNotChangeLaterProducts(t *testing.T) {
	const out, in = 64, 128
	d := New(2)
	defer d.Close()
	oneHot := make([]float32, in)
	oneHot[5] = 1
	w, sparse, dense := random(d, out, in), tensor.From(d, oneHot, 1, in), random(d, 3, in)
	product := func(x, w tensor.Tensor) []float32 {
		y := tensor.New(d, tensor.F32, x.Rows(), out)
		d.Linear(y, x, w, tensor.Tensor{}, tensor.Identity, tensor.I8)
		return tensor.Download[float32](y)
	}
	a, b := adopt(d, w, tensor.I8), adopt(d, w, tensor.I8)
	sparseFirst, denseSecond := product(sparse, a), product(dense, a)
	if !slices.Equal(product(dense, b), denseSecond) || !slices.Equal(product(sparse, b), sparseFirst) {
		t.Error("the results differ")
	}
	if (layoutOf(a, tensor.I8).sparse.packed != nil) != kernels.SuitsRowPacked(matrix(sparse), out) || layoutOf(b, tensor.I8).sparse.packed != nil {
		t.Error("the layouts do not follow the first inputs")
	}
}

func TestStoredInt8GivesTheBitsOfQuantisingOnLoading(t *testing.T) {
	eachISAAndShape(t, func(t *testing.T, d *Device, w tensor.Tensor) {
		if isa := kernels.Active(); isa == kernels.AVX2 || isa == kernels.AVX512 {
			t.Skip("without VNNI, stored weights are quantised again, more coarsely")
		}
		lane := d.Lanes()[0].(*Device)
		if !slices.Equal(results(lane, adopt(d, w, tensor.I8), tensor.I8), results(d, adopt(d, w, tensor.F32), tensor.I8)) {
			t.Error("the results differ")
		}
	})
}
