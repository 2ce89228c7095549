package kernels

import (
	"fmt"
	"strings"
)

// ISA names an instruction set that has kernels.
type ISA string

// The instruction sets, slowest first.
const (
	Portable ISA = "portable"
	AVX2     ISA = "avx2"
	AVX512   ISA = "avx512"
)

// A table holds one instruction set's kernels, which check nothing. Each
// field's contract is that of the Go function in portable.
type table struct {
	isa ISA

	nr        int // columns in a tile of a product, and in a packed panel
	tiles     [mr]tileKernel
	packWide  packKernel // panels of nr columns
	packSlim  packKernel // panels of mr columns, slimStride apart
	transpose func(dst, src []float32, cols, dstStride, srcStride int)
	fetch     func(src []float32, rows, cols, srcStride int)

	// Skipping zeros is only a shortcut, so these are nil unless it has been measured to pay.
	sift   siftKernel
	sparse sparseKernel

	dot        func(x, y []float32) float32
	sum        func(x []float32) float32
	max        func(x []float32) float32
	deviation  func(x []float32, mean float32) float32
	add        func(dst, x, y []float32)
	axpy       func(y, x []float32, a float32)
	affine     func(dst, x []float32, a, b float32)
	expSum     func(dst, x []float32, shift float32) float32
	reluGrad   func(dy, y []float32)
	normalise  func(dst, x, gain, bias []float32, mean, scale float32)
	normSums   func(dGain, dBias, dy, x, gain []float32, mean, scale float32) (plain, weighted float32)
	normGrad   func(dx, dy, x, gain []float32, mean, scale, plain, weighted float32)
	dropout    func(dst, x []float32, key, first uint32, threshold, scale float32)
	addDropout func(dst, x, base []float32, key, first uint32, threshold, scale float32)
	adam       func(w, g, m, v []float32, gradScale, beta1, rest1, beta2, rest2, keep, rate, rootScale, epsilon float32)

	softmax     func(p []float32, rows, cols int, scale float32)
	softmaxGrad func(dp, p []float32, rows, cols int, scale float32)
}

var (
	tables = append([]*table{&portable}, native()...)
	active = tables[len(tables)-1]
)

// Available lists the instruction sets that this CPU runs, slowest first.
func Available() []ISA {
	list := make([]ISA, len(tables))
	for i, t := range tables {
		list[i] = t.isa
	}
	return list
}

// Active returns the instruction set in use.
func Active() ISA { return active.isa }

// Use switches the process to an instruction set. No kernel may be running,
// and matrices packed earlier must be packed again.
func Use(isa ISA) error {
	for _, t := range tables {
		if strings.EqualFold(string(t.isa), string(isa)) {
			active = t
			return nil
		}
	}
	return fmt.Errorf("no %q kernels on this CPU; it runs %v", isa, Available())
}
