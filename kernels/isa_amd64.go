package kernels

import "github.com/klauspost/cpuid/v2"

// native lists the assembly tables that this CPU runs. Each level tests all of
// its prerequisites, since a hypervisor may hide any one of them.
func native() []*table {
	if !cpuid.CPU.Supports(cpuid.AVX, cpuid.AVX2, cpuid.FMA3, cpuid.BMI1) {
		return nil
	}
	if !cpuid.CPU.Supports(cpuid.AVX512F, cpuid.AVX512DQ, cpuid.AVX512BW, cpuid.AVX512VL, cpuid.BMI2) {
		return []*table{&avx2}
	}
	return []*table{&avx2, &avx512}
}

var avx2 = table{
	isa:       AVX2,
	nr:        16,
	tiles:     [mr]tileKernel{tile1AVX2, tile2AVX2, tile3AVX2, tile4AVX2, tile5AVX2, tile6AVX2},
	packWide:  packWideAVX2,
	packSlim:  packSlimAVX2,
	transpose: transposeAVX2,
	fetch:     fetchAVX2,
	sift:      siftAVX2,
	sparse:    sparseAVX2,

	dot: dotAVX2, sum: sumAVX2, max: maxAVX2, deviation: deviationAVX2, add: addAVX2,
	axpy: axpyAVX2, affine: affineAVX2, expSum: expSumAVX2, reluGrad: reluGradAVX2, normalise: normaliseAVX2,
	normSums: normSumsAVX2, normGrad: normGradAVX2, dropout: dropoutAVX2, addDropout: addDropoutAVX2, adam: adamAVX2,
	softmax: softmaxAVX2, softmaxGrad: softmaxGradAVX2,
}

var avx512 = table{
	isa:       AVX512,
	nr:        64,
	tiles:     [mr]tileKernel{tile1AVX512, tile2AVX512, tile3AVX512, tile4AVX512, tile5AVX512, tile6AVX512},
	packWide:  packWideAVX512,
	packSlim:  packSlimAVX2,
	transpose: transposeAVX2,
	fetch:     fetchAVX2,

	dot: dotAVX512, sum: sumAVX512, max: maxAVX512, deviation: deviationAVX512, add: addAVX512,
	axpy: axpyAVX512, affine: affineAVX512, expSum: expSumAVX512, reluGrad: reluGradAVX512, normalise: normaliseAVX512,
	normSums: normSumsAVX512, normGrad: normGradAVX512, dropout: dropoutAVX512, addDropout: addDropoutAVX512, adam: adamAVX512,
	softmax: softmaxAVX512, softmaxGrad: softmaxGradAVX512,
}
