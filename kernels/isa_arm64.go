package kernels

import (
	"runtime"

	"golang.org/x/sys/cpu"
)

// native returns the dispatch tables of the assembly kernels that this CPU supports, slowest first. Every feature that
// a table needs is checked.
//
// These kernels have not been timed on Arm hardware, so the choices of precision are unmeasured.
func native() (list []*table) {
	if !cpu.ARM64.HasFP || !cpu.ARM64.HasASIMD {
		return nil
	}
	if list = append(list, &neon); !cpu.ARM64.HasASIMDDP {
		return list
	}
	dot := neon.withDot()
	if list = append(list, dot); hasBF16() {
		list = append(list, dot.withBF16())
	}
	return list
}

func (t table) withDot() *table {
	t.isa, t.tiles[Int8], t.decoding = NEONDot, tileInt8NEONDot, Int8
	return &t
}

func (t table) withBF16() *table {
	t.isa, t.tiles[BF16], t.narrow = NEONBF16, tileBF16NEONBF16, narrowNEONBF16
	// According to the peak rates published by github.com/pigirons/cpufp, BFDOT has twice the throughput of FMLA on
	// Neoverse V1 and Qualcomm Oryon, but only 0.6 times its throughput on an Apple M4.
	if runtime.GOOS != "darwin" {
		t.training = BF16
	}
	return &t
}

// neon is the baseline table. It decodes in F32, because without SDOT an Int8 multiplication takes as many instructions
// as an F32 one.
var neon = table{
	isa: NEON, training: F32, decoding: F32,
	nr: 16, tiles: [...]tileKernel{tileF32NEON, tileBF16NEON, tileInt8NEON}, weightNorm: maxAbsNEON, weightLimit: 127,
	pack: packNEON, pair: pairNEON, square: 8, transpose: transposeNEON, fetch: fetchNEON,

	dot: dotNEON, sum: sumNEON, max: maxNEON, maxAbs: maxAbsNEON, deviation: deviationNEON, add: addNEON, mul: mulNEON,
	axpy: axpyNEON, affine: affineNEON, expSum: expSumNEON, normalise: normaliseNEON,
	normSums: normSumsNEON, normGrad: normGradNEON, dropout: dropoutNEON, addDropout: addDropoutNEON, adam: adamNEON,
	dequantise: dequantiseNEON, lstm: lstmNEON, lstmGrad: lstmGradNEON,
	activations: [...]activationKernels{
		ReLU: {reluNEON, reluGradNEON}, Swish: {swishNEON, swishGradNEON}, GELU: {geluNEON, geluGradNEON},
		GELUTanh: {geluTanhNEON, geluTanhGradNEON}, Sigmoid: {sigmoidNEON, sigmoidGradNEON}, Tanh: {tanhNEON, tanhGradNEON},
	},

	narrow: narrowNEON, widen: widenNEON, quantise: quantiseNEON, skipBelow: skipBelowNEON,
	softmax: softmaxNEON, softmaxGrad: softmaxGradNEON,
	lookup:     lookupKernels[float32]{scoreF32NEON, mixF32NEON},
	lookupBF16: lookupKernels[BFloat]{scoreBF16NEON, mixBF16NEON},
}
