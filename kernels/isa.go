package kernels

import (
	"fmt"
	"strings"
)

// ISA names an instruction set that has kernels.
type ISA string

// These are the instruction sets, listed slowest first for each architecture.
const (
	Portable   ISA = "portable"
	AVX2       ISA = "avx2"
	AVX2VNNI   ISA = "avx2-vnni"
	AVX512     ISA = "avx512"
	AVX512VNNI ISA = "avx512-vnni"
	AVX512BF16 ISA = "avx512-bf16"
	NEON       ISA = "neon"
	NEONDot    ISA = "neon-dot"
	NEONBF16   ISA = "neon-bf16"
)

// A table is the dispatch table of one instruction set. Its kernels do not check their arguments. The table named
// portable holds the reference implementations, which define what each kernel must do.
type table struct {
	isa                ISA
	training, decoding Precision // the fastest precision for each

	nr          int // columns in a micro-tile and in a packed panel; it divides panelGroup
	tiles       [Int8 + 1]tileKernel
	weightNorm  func(column []float32) float32 // usually the greatest magnitude
	weightLimit float32                        // the greatest weightNorm of a column of quantised weights that the Int8 micro-kernel accepts
	leftZero    float32                        // the zero point of the left operand in Int8; 128 makes it unsigned, as x86 requires
	pack        packKernel
	pair        pairKernel
	square      int // the side of the square blocks that transpose works on
	transpose   func(dst, src []word, cols, dstStride, srcStride int)
	fetch       func(src []word, rows, cols, srcStride int)

	// These are optional fast paths. They are nil on instruction sets where they were not measured to be faster.
	narrowTile tileKernel // a BF16 micro-kernel that also rounds its result to bf16; it takes only whole panels
	sift       siftKernel
	sparse     sparseKernel
	combine    combineKernel

	dot        func(x, y []float32) float32
	sum        func(x []float32) float32
	max        func(x []float32) float32
	maxAbs     func(x []float32) float32
	deviation  func(x []float32, mean float32) float32
	add        func(dst, x, y []float32)
	mul        func(dst, x, y []float32)
	axpy       func(y, x []float32, a float32)
	affine     func(dst, x []float32, a, b float32)
	expSum     func(dst, x []float32, shift float32) float32
	normalise  func(dst, x, gain, bias []float32, mean, scale float32)
	normSums   func(dGain, dBias, dy, x, gain []float32, mean, scale float32) (plain, weighted float32)
	normGrad   func(dx, dy, x, gain []float32, mean, scale, plain, weighted float32)
	dropout    func(dst, x []float32, key, first uint32, threshold, scale float32)
	addDropout func(dst, x, base []float32, key, first uint32, threshold, scale float32)
	adam       func(w, g, m, v []float32, gradScale, beta1, rest1, beta2, rest2, keep, rate, rootScale, epsilon float32)
	dequantise func(sums, scales, bias []float32, rowScale, floor float32)
	lstm       func(hidden, cell, input, forget, candidate, output []float32)
	lstmGrad   func(dCell, dHidden, cell, before, input, forget, candidate, output []float32)

	activations [Tanh + 1]activationKernels

	// These kernels accept only lengths, column counts and head widths that are multiples of the constant run.
	narrow      func(dst []BFloat, x []float32)
	widen       func(dst []float32, x []BFloat)
	quantise    func(dst []byte, x []float32, scale, zero float32) (sum float32)
	skipBelow   func(x []float32, bar float32) int
	softmax     func(p []float32, rows, cols int, scale float32)
	softmaxGrad func(dp, p []float32, rows, cols int, scale float32)
	lookup      lookupKernels[float32]
	lookupBF16  lookupKernels[BFloat]
}

// run is a number of float32 values that fills a whole number of SIMD vectors on every instruction set.
const run = 16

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

// Fastest returns the fastest precisions for training and for decoding on the active instruction set.
func Fastest() (training, decoding Precision) { return active.training, active.decoding }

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
