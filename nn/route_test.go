package nn

import (
	"math/rand/v2"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

func TestAStepTouchesOnlyItsOwnPath(t *testing.T) {
	d, rng := cpu.New(1), rand.New(rand.NewPCG(1, 1))
	defer d.Close()
	for _, recurrent := range []bool{false, true} {
		var all Params
		towards := func(leaf string) *Network {
			c := Config{Recurrent: recurrent, Width: 8, FeedForward: 8, Heads: 2, EncoderLayers: 1, DecoderLayers: 2, SourceVocabSize: 30, TargetVocabSize: 30, Head: Softmax}
			return all.NewNetwork(c, Route{Half{Table: "table", Layers: []string{"up"}, Norm: "up"}, Half{Table: "table", Layers: []string{"down", leaf}, Norm: leaf}, leaf})
		}
		common, rare := towards("common"), towards("rare")
		all.Allocate(d, 1)
		tape, optimiser := autograd.NewTape(d), NewOptimiser(d, &all, Adam{Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-9, WeightDecay: 0.1})
		step := func(n *Network) (changed []string) {
			before := map[*Param][]float32{}
			for p := range all.All() {
				before[p] = tensor.Download[float32](p.Value)
			}
			tape.Train(1, 1)
			tape.Backward(n.Loss(tape, randomBatch(rng, 3, 30), Objective{}), 1)
			if _, err := optimiser.Step(0.01); err != nil {
				t.Fatal(err)
			}
			for p := range all.All() {
				if group, _, _ := strings.Cut(p.Name, "."); !slices.Equal(before[p], tensor.Download[float32](p.Value)) {
					changed = append(changed, group)
				}
			}
			return slices.Compact(changed)
		}
		step(rare)
		step(common)
		if got := step(common); !slices.Equal(got, []string{"table", "up", "down", "common"}) {
			t.Errorf("the step changed %v", got)
		}
		for _, m := range optimiser.Moments {
			if want := map[string]int{"table": 3, "up": 3, "down": 3, "common": 2, "rare": 1}[m.Group]; m.Steps != want {
				t.Errorf("%s has had %d steps, want %d", m.Group, m.Steps, want)
			}
		}
	}
}
