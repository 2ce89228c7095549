package kernels

import "github.com/klauspost/cpuid/v2"

// native returns the dispatch tables of the assembly kernels that this CPU supports, slowest first. Every feature that
// a table needs is checked, since a hypervisor may hide any one of them.
func native() (list []*table) {
	has := cpuid.CPU.Supports
	if !has(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.BMI1) {
		return nil
	}
	if list = append(list, &avx2); has(cpuid.AVXVNNI) {
		list = append(list, avx2.withVNNI(AVX2VNNI, tileInt8AVX2VNNI, combineAVX2VNNI))
	}
	if !has(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.BMI2) {
		return list
	}
	if list = append(list, &avx512); !has(cpuid.AVX512VNNI) {
		return list
	}
	vnni := avx512.withVNNI(AVX512VNNI, tileInt8AVX512VNNI, combineAVX512VNNI)
	if list = append(list, vnni); has(cpuid.AVX512BF16) {
		list = append(list, vnni.withBF16())
	}
	return list
}

func (t table) withVNNI(isa ISA, tile tileKernel, combine combineKernel) *table {
	t.isa, t.tiles[Int8], t.combine, t.weightNorm, t.weightLimit = isa, tile, combine, t.maxAbs, 127
	return &t
}

func (t table) withBF16() *table {
	t.isa, t.tiles[BF16], t.narrowTile, t.narrow = AVX512BF16, tileBF16AVX512BF16, tileNarrowAVX512BF16, narrowAVX512BF16
	// AMD issues VDPBF16PS as often as an FMA. Intel is reported to issue it at half that rate or less.
	if cpuid.CPU.VendorID == cpuid.AMD {
		t.training = BF16
	}
	return &t
}

// sevenBits is the greatest magnitude of a weight on AVX-512 without VNNI. It adds pairs of byte products in 16 bits, and
// weights of 7 bits keep that sum from overflowing.
const sevenBits = 63

var avx2 = table{
	isa: AVX2, training: F32, decoding: Int8,
	nr: 16, tiles: [...]tileKernel{tileF32AVX2, tileBF16AVX2, tileInt8AVX2}, weightNorm: shortSumNorm, weightLimit: shortSumLimit, leftZero: 128,
	pack: packAVX2, pair: pairAVX2, square: 8, transpose: transposeAVX2, fetch: fetchAVX2, sift: siftAVX2, sparse: sparseAVX2, combine: combineAVX2,

	dot: dotAVX2, sum: sumAVX2, max: maxAVX2, maxAbs: maxAbsAVX2, deviation: deviationAVX2, add: addAVX2, mul: mulAVX2,
	axpy: axpyAVX2, affine: affineAVX2, expSum: expSumAVX2, normalise: normaliseAVX2,
	normSums: normSumsAVX2, normGrad: normGradAVX2, dropout: dropoutAVX2, addDropout: addDropoutAVX2, adam: adamAVX2,
	dequantise: dequantiseAVX2, lstm: lstmAVX2, lstmGrad: lstmGradAVX2,
	activations: [...]activationKernels{
		ReLU: {reluAVX2, reluGradAVX2}, Swish: {swishAVX2, swishGradAVX2}, GELU: {geluAVX2, geluGradAVX2},
		GELUTanh: {geluTanhAVX2, geluTanhGradAVX2}, Sigmoid: {sigmoidAVX2, sigmoidGradAVX2}, Tanh: {tanhAVX2, tanhGradAVX2},
	},

	narrow: narrowAVX2, widen: widenAVX2, quantise: quantiseAVX2, skipBelow: skipBelowAVX2,
	softmax: softmaxAVX2, softmaxGrad: softmaxGradAVX2,
	lookup:     lookupKernels[float32]{scoreF32AVX2, mixF32AVX2},
	lookupBF16: lookupKernels[BFloat]{scoreBF16AVX2, mixBF16AVX2},
}

var avx512 = table{
	isa: AVX512, training: F32, decoding: Int8,
	nr: 64, tiles: [...]tileKernel{tileF32AVX512, tileBF16AVX512, tileInt8AVX512}, weightNorm: maxAbsAVX512, weightLimit: sevenBits, leftZero: 128,
	pack: packAVX512, pair: pairAVX512, square: 16, transpose: transposeAVX512, fetch: fetchAVX2, sift: siftAVX2, combine: combineAVX512,

	dot: dotAVX512, sum: sumAVX512, max: maxAVX512, maxAbs: maxAbsAVX512, deviation: deviationAVX512, add: addAVX512, mul: mulAVX512,
	axpy: axpyAVX512, affine: affineAVX512, expSum: expSumAVX512, normalise: normaliseAVX512,
	normSums: normSumsAVX512, normGrad: normGradAVX512, dropout: dropoutAVX512, addDropout: addDropoutAVX512, adam: adamAVX512,
	dequantise: dequantiseAVX512, lstm: lstmAVX512, lstmGrad: lstmGradAVX512,
	activations: [...]activationKernels{
		ReLU: {reluAVX512, reluGradAVX512}, Swish: {swishAVX512, swishGradAVX512}, GELU: {geluAVX512, geluGradAVX512},
		GELUTanh: {geluTanhAVX512, geluTanhGradAVX512}, Sigmoid: {sigmoidAVX512, sigmoidGradAVX512}, Tanh: {tanhAVX512, tanhGradAVX512},
	},

	narrow: narrowAVX512, widen: widenAVX512, quantise: quantiseAVX512, skipBelow: skipBelowAVX512,
	softmax: softmaxAVX512, softmaxGrad: softmaxGradAVX512,
	lookup:     lookupKernels[float32]{scoreF32AVX512, mixF32AVX512},
	lookupBF16: lookupKernels[BFloat]{scoreBF16AVX512, mixBF16AVX512},
}
