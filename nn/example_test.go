package nn_test

import (
	"fmt"
	"log"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// A two-layer network learns exclusive or.
func Example() {
	device := cpu.New(0)
	defer device.Close()

	var params nn.Params
	group := params.Group("xor")
	hidden, out := nn.NewLinear(group, "hidden", 2, 16, tensor.ReLU), nn.NewLinear(group, "out", 16, 2, tensor.Identity)
	params.Allocate(device, 1)

	x := autograd.Constant(tensor.From(device, []float32{0, 0, 0, 1, 1, 0, 1, 1}, 4, 2))
	labels := tensor.From(device, []int32{0, 1, 1, 0}, 1, 4)

	tape := autograd.NewTape(device)
	optimiser := nn.NewOptimiser(device, &params, nn.Adam{Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-8})
	for step := range uint64(200) {
		tape.Train(1, step)
		tape.Backward(tape.CrossEntropy(hidden.Apply(tape, x), out.Weight, out.Bias, labels, 0), 1.0/4)
		if _, err := optimiser.Step(0.02); err != nil {
			log.Panic(err)
		}
	}

	tape.Infer()
	logits := tensor.Download[float32](out.Apply(tape, hidden.Apply(tape, x)).Value)
	for i := range 4 {
		fmt.Println(i/2, i%2, logits[2*i+1] > logits[2*i])
	}
	// Output:
	// 0 0 false
	// 0 1 true
	// 1 0 true
	// 1 1 false
}
