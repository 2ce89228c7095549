package kernels

import "math"

var portable = table{
	isa: Portable, training: F32, decoding: F32,
	nr: portableNR, weightNorm: maxAbsGeneric, weightLimit: 127,
	tiles: [...]tileKernel{tileGeneric(F32, accumulateF32), tileGeneric(BF16, accumulateBF16), tileGeneric(Int8, accumulateInt8)},
	pack:  packGeneric, pair: pairGeneric, square: portableNR, transpose: transposeGeneric, fetch: func([]word, int, int, int) {},

	dot: dotGeneric, sum: sumGeneric, max: maxGeneric, maxAbs: maxAbsGeneric, deviation: deviationGeneric, add: addGeneric, mul: mulGeneric,
	axpy: axpyGeneric, affine: affineGeneric, expSum: expSumGeneric, normalise: normaliseGeneric,
	normSums: normSumsGeneric, normGrad: normGradGeneric, dropout: dropoutGeneric, addDropout: addDropoutGeneric, adam: adamGeneric,
	dequantise: dequantiseGeneric, lstm: lstmGeneric, lstmGrad: lstmGradGeneric,
	activations: [...]activationKernels{
		ReLU: {reluGeneric, reluGradGeneric}, Swish: swishGeneric, GELU: geluGeneric,
		GELUTanh: geluTanhGeneric, Sigmoid: sigmoidGeneric, Tanh: tanhGeneric,
	},

	narrow: narrowGeneric, widen: widenGeneric, quantise: quantiseGeneric, skipBelow: skipBelowGeneric,
	softmax: softmaxGeneric, softmaxGrad: softmaxGradGeneric,
	lookup: lookupGeneric(func(v float32) float32 { return v }), lookupBF16: lookupGeneric(BFloat.Float32),
}

func dotGeneric(x, y []float32) (sum float32) {
	for i, v := range x {
		sum += v * y[i]
	}
	return sum
}

func sumGeneric(x []float32) (sum float32) {
	for _, v := range x {
		sum += v
	}
	return sum
}

func maxGeneric(x []float32) float32 {
	best := negInf
	for _, v := range x {
		if v > best {
			best = v
		}
	}
	return best
}

func deviationGeneric(x []float32, mean float32) (sum float32) {
	for _, v := range x {
		sum += (v - mean) * (v - mean)
	}
	return sum
}

func addGeneric(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] + y[i]
	}
}

func mulGeneric(dst, x, y []float32) {
	for i := range dst {
		dst[i] = x[i] * y[i]
	}
}

func axpyGeneric(y, x []float32, a float32) {
	for i := range y {
		y[i] += a * x[i]
	}
}

func affineGeneric(dst, x []float32, a, b float32) {
	for i := range dst {
		dst[i] = a*x[i] + b
	}
}

func exp(x float32) float32 {
	if x < -80 { // avoids denormal results, which are slow on many CPUs
		return 0
	}
	return float32(math.Exp(float64(x)))
}

func expSumGeneric(dst, x []float32, shift float32) (sum float32) {
	for i := range dst {
		dst[i] = exp(x[i] + shift)
		sum += dst[i]
	}
	return sum
}

func normaliseGeneric(dst, x, gain, bias []float32, mean, scale float32) {
	for i := range dst {
		dst[i] = (x[i]-mean)*scale*gain[i] + bias[i]
	}
}

func normSumsGeneric(dGain, dBias, dy, x, gain []float32, mean, scale float32) (plain, weighted float32) {
	for i, d := range dy {
		unit := (x[i] - mean) * scale
		dGain[i] += d * unit
		dBias[i] += d
		plain += d * gain[i]
		weighted += d * gain[i] * unit
	}
	return plain, weighted
}

func normGradGeneric(dx, dy, x, gain []float32, mean, scale, plain, weighted float32) {
	for i := range dx {
		unit := (x[i] - mean) * scale
		dx[i] += scale * (dy[i]*gain[i] - plain - unit*weighted)
	}
}

// draw hashes a key and a position to a pseudo-random integer below 2²⁴, with two rounds of xor-shift and multiply.
func draw(key, position uint32) float32 {
	h := position ^ key
	h = (h ^ h>>16) * 0x7feb352d
	h = (h ^ h>>15) * 0x846ca68b
	return float32(h >> 8)
}

func dropoutGeneric(dst, x []float32, key, first uint32, threshold, scale float32) {
	for i := range dst {
		if draw(key, first+uint32(i)) < threshold {
			dst[i] = 0
		} else {
			dst[i] = x[i] * scale
		}
	}
}

func addDropoutGeneric(dst, x, base []float32, key, first uint32, threshold, scale float32) {
	for i := range dst {
		if draw(key, first+uint32(i)) < threshold {
			dst[i] = base[i]
		} else {
			dst[i] = base[i] + x[i]*scale
		}
	}
}

func adamGeneric(w, g, m, v []float32, gradScale, beta1, rest1, beta2, rest2, keep, rate, rootScale, epsilon float32) {
	// Tiny moments are flushed to zero. The moments of a weight that gets no gradient would otherwise decay into
	// denormals, which are slow.
	flush := func(x float32) float32 {
		if -1e-30 < x && x < 1e-30 {
			return 0
		}
		return x
	}
	for i := range w {
		grad := g[i] * gradScale
		m[i] = flush(beta1*m[i] + rest1*grad)
		v[i] = flush(beta2*v[i] + rest2*grad*grad)
		w[i] = keep*w[i] - rate*(m[i]/(float32(math.Sqrt(float64(v[i])))*rootScale+epsilon))
		g[i] = 0
	}
}

// softmaxGeneric replaces each column of the dense matrix p, whose width is a
// multiple of run, with the softmax of scale times that column.
func softmaxGeneric(p []float32, rows, cols int, scale float32) {
	for j := range cols {
		top, sum := negInf, float32(0)
		for i := j; i < rows*cols; i += cols {
			top = max(top, p[i])
		}
		for i := j; i < rows*cols; i += cols {
			p[i] = exp((p[i] - top) * scale)
			sum += p[i]
		}
		for i := j; i < rows*cols; i += cols {
			p[i] /= sum
		}
	}
}

// softmaxGradGeneric is the backward pass of softmaxGeneric, whose result was p. It overwrites the gradient dp.
func softmaxGradGeneric(dp, p []float32, rows, cols int, scale float32) {
	for j := range cols {
		var mean float32
		for i := j; i < rows*cols; i += cols {
			mean += p[i] * dp[i]
		}
		for i := j; i < rows*cols; i += cols {
			dp[i] = (dp[i] - mean) * p[i] * scale
		}
	}
}
