package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"testing"

	"gonum.org/v1/gonum/mat"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

func dense(t tensor.Tensor) *mat.Dense {
	m := mat.NewDense(t.Rows(), t.Cols(), nil)
	for i, v := range tensor.Download[float32](t) {
		m.RawMatrix().Data[i] = float64(v)
	}
	return m
}

// muonDirection is the Newton-Schulz iteration as a function of each singular value.
func muonDirection(m *mat.Dense) *mat.Dense {
	var svd mat.SVD
	var u, v, result mat.Dense
	svd.Factorize(m, mat.SVDThin)
	svd.UTo(&u)
	svd.VTo(&v)
	values := svd.Values(nil)
	for i := range values {
		s := values[i] / mat.Norm(m, 2)
		for range 3 {
			s = 3.4445*s - 4.7750*s*s*s + 2.0315*math.Pow(s, 5)
		}
		values[i] = s
	}
	result.Product(&u, mat.NewDiagDense(len(values), values), v.T())
	return &result
}

func TestMuonFollowsItsDefinitionAndLeavesOtherWeightsToAdam(t *testing.T) {
	const rate, decay, momentum = 0.1, 0.5, 0.9
	train := func(threads int, muon bool, check func(w *autograd.Var, before, gradient *mat.Dense)) (matrices, biases []float32) {
		d, rng := cpu.New(threads), rand.New(rand.NewPCG(1, 2))
		defer d.Close()
		var params Params
		g := params.Group("g")
		layers := []Linear{NewLinear(g, "wide", 40, 7, tensor.Identity), NewLinear(g, "tall", 9, 33, tensor.Identity), NewLinear(g, "square", 16, 16, tensor.Identity)}
		params.Allocate(d, 1)
		optimiser := NewOptimiser(d, &params, Adam{Muon: muon, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-9, WeightDecay: decay})
		for range 3 {
			tensor.Uniform(g.Gradient(), rng, 0, 1)
			g.Reach()
			var before, gradients []*mat.Dense
			for _, l := range layers {
				before, gradients = append(before, dense(l.Weight.Value)), append(gradients, dense(l.Weight.Grad()))
			}
			if _, err := optimiser.Step(rate); err != nil || d.SumSquares([]tensor.Tensor{g.Gradient()}) != 0 {
				t.Fatalf("the step gave %v, or left a gradient", err)
			}
			for i, l := range layers {
				check(l.Weight, before[i], gradients[i])
			}
		}
		for _, l := range layers {
			matrices, biases = append(matrices, tensor.Download[float32](l.Weight.Value)...), append(biases, tensor.Download[float32](l.Bias.Value)...)
		}
		return matrices, biases
	}

	sums := map[*autograd.Var]*mat.Dense{}
	matrices, biases := train(1, true, func(w *autograd.Var, want, gradient *mat.Dense) {
		rows, cols := want.Dims()
		if sums[w] == nil {
			sums[w] = mat.NewDense(rows, cols, nil)
		}
		sum := sums[w]
		sum.Apply(func(i, j int, v float64) float64 { return momentum*v + gradient.At(i, j) }, sum)
		gradient.Apply(func(i, j int, v float64) float64 { return v + momentum*sum.At(i, j) }, gradient)
		direction, size := muonDirection(gradient), 0.3*math.Sqrt(float64(max(rows, cols)))
		want.Apply(func(i, j int, v float64) float64 { return (1-rate*decay)*v - rate*size*direction.At(i, j) }, want)
		if !mat.EqualApprox(dense(w.Value), want, 1e-4) {
			t.Errorf("a %d × %d matrix is not as Muon should leave it", rows, cols)
		}
	})
	unchecked := func(*autograd.Var, *mat.Dense, *mat.Dense) {}
	if threaded, _ := train(4, true, unchecked); !slices.Equal(matrices, threaded) {
		t.Error("the weights depend on the number of threads")
	}
	if _, byAdam := train(1, false, unchecked); !slices.Equal(biases, byAdam) {
		t.Error("the biases are not as Adam leaves them")
	}
}

func TestMuonLeavesAMatrixWithoutGradientAlone(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	var params Params
	l := NewLinear(params.Group("g"), "l", 4, 4, tensor.Identity)
	params.Allocate(d, 1)
	before := tensor.Download[float32](l.Weight.Value)
	params.Group("g").Reach()
	if _, err := NewOptimiser(d, &params, Adam{Muon: true, Epsilon: 1}).Step(1); err != nil || !slices.Equal(before, tensor.Download[float32](l.Weight.Value)) {
		t.Errorf("the step gave %v, or changed the weights", err)
	}
}
