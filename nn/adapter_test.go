package nn

import (
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// adapted returns a random parent, and the same with adapters whose vocabularies have two more tokens.
func adapted(d tensor.Device, c Config) (parent, n *Network) {
	parent = NewNetwork(c)
	parent.Params.Allocate(d, 1)
	route, source, target := c.Route(""), int32(c.SourceVocabSize), int32(c.TargetVocabSize)
	route.Encoder.Adapters = []Adapter{{"in", 2, []int32{source, source + 1}}}
	route.Decoder.Adapters = []Adapter{{"root", 3, []int32{2, 5, target, target + 1}}, {"leaf", 2, []int32{5, 7}}, {"tag", 0, []int32{1}}}
	n = new(Params).NewNetwork(c, route)
	bindTo(n.Params.Only(func(group string) bool { return parent.Params.named[group] != nil }), weightsOf(parent))
	n.Params.Allocate(d, 2)
	n.ScaleAdapterRates(nil)
	return parent, n
}

func weightsOf(n *Network) map[string]tensor.Tensor {
	weights := map[string]tensor.Tensor{}
	for p := range n.Params.All() {
		weights[p.Name] = p.Value
	}
	return weights
}

func bindTo(p *Params, weights map[string]tensor.Tensor) {
	_ = p.Bind(func(p *Param) (tensor.Tensor, error) { return weights[p.Name], nil })
}

func lossOf(d tensor.Device, n *Network, b Batch) float64 {
	return n.Loss(autograd.NewTape(d), b, Objective{}).Score().Loss
}

func TestAdaptersLearnAndMergeIntoTheirParent(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	for _, name := range []string{string(Softmax), postNormTied, t5, mt5, m2m} {
		c := smallConfig(name)
		parent, n := adapted(d, c)
		batch := randomBatch(rand.New(rand.NewPCG(1, 1)), 6, c.TargetVocabSize+2)
		old := randomBatch(rand.New(rand.NewPCG(2, 2)), 6, c.TargetVocabSize)
		before, parentBefore := lossOf(d, n, batch), lossOf(d, parent, old)
		tape, optimiser := autograd.NewTape(d), NewOptimiser(d, &n.Params, Adam{Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-9})
		for step := range uint64(40) {
			tape.Train(1, step)
			tape.Backward(n.Loss(tape, batch, Objective{}), 1)
			if _, err := optimiser.Step(0.02); err != nil {
				t.Fatal(err)
			}
		}
		after := lossOf(d, n, batch)
		if after > 0.8*before || lossOf(d, parent, old) != parentBefore {
			t.Errorf("%s: the loss went from %v to %v, or the parent changed", name, before, after)
		}
		c.Tied, c.SourceVocabSize, c.TargetVocabSize = false, c.SourceVocabSize+2, c.TargetVocabSize+2
		merged := NewNetwork(c)
		bindTo(&merged.Params, n.Merged(d, c.SourceVocabSize, c.TargetVocabSize))
		if got := lossOf(d, merged, batch); math.Abs(got-after) > 1e-4*after {
			t.Errorf("%s: the merged network has a loss of %v, and the one with adapters %v", name, got, after)
		}
	}
}

func TestTheSampledSoftmaxEstimatesTheWholeAndIsTheSameForPartsOfABatch(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	c := smallConfig(t5)
	c.SourceVocabSize, c.TargetVocabSize = 20_000, 20_000
	parent, n := adapted(d, c)
	batch := randomBatch(rand.New(rand.NewPCG(1, 1)), 6, c.TargetVocabSize)
	got, want := lossOf(d, n, batch), lossOf(d, parent, batch)
	if got == want || math.Abs(got-want) > 0.01*want {
		t.Errorf("the sampled loss is %v, and the exact one %v", got, want)
	}
	if parts := lossOf(d, n, batch.Part(0, 2)) + lossOf(d, n, batch.Part(2, 6)); math.Abs(parts-got) > 1e-6*got {
		t.Errorf("the parts have a loss of %v, and the whole %v", parts, got)
	}
	if drawn, period := (shortlist{3, 4}).sample(20_000, 1); period < 2 || len(drawn) > 20_000/2 || slices.Contains(drawn, 3) {
		t.Errorf("drew %d tokens, each for %d", len(drawn), period)
	}
}

func TestEachWeightMovesAtItsOwnRate(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	var params Params
	g := params.Group("g")
	g.New("slow", 1, 3, Init{})
	g.New("fast", 1, 2, Init{})
	params.Allocate(d, 1)
	g.params[1].RateScale = 4
	tensor.Upload(g.grads, []float32{1, 1, 1, 1, 1})
	g.Reach()
	if _, err := NewOptimiser(d, &params, Adam{}).Step(0.5); err != nil {
		t.Fatal(err)
	}
	want := []float32{-0.5, -0.5, -0.5, -2, -2}
	if got := tensor.Download[float32](g.weights); !slices.EqualFunc(got, want, func(a, b float32) bool { return math.Abs(float64(a-b)) < 1e-5 }) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestRateFactorsReachOnlyTheirAdaptersUpdates(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	_, n := adapted(d, smallConfig(t5))
	before := map[string]float64{}
	for p := range n.Params.All() {
		before[p.Name] = p.RateScale
	}
	n.ScaleAdapterRates(map[string]RateFactors{"root": {LowRank: 2, Rows: 4}})
	for p := range n.Params.All() {
		factor := 1.0
		switch {
		case !strings.HasPrefix(p.Name, "root."):
		case strings.HasSuffix(p.Name, ".rows"):
			factor = 4
		case !strings.HasSuffix(p.Name, ".down"):
			factor = 2
		}
		if want := factor * before[p.Name]; p.RateScale != want {
			t.Errorf("%s has the rate %g, want %g", p.Name, p.RateScale, want)
		}
	}
}
