package mt

import (
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// deviceOr returns the caller's device, or else the CPU. Closing the result leaves the caller's open.
func deviceOr(given tensor.Device, threads int) tensor.Device {
	if given == nil {
		return cpu.New(threads)
	}
	return borrowed{given}
}

type borrowed struct{ tensor.Device }

func (borrowed) Close() {}
