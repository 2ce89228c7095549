package kernels

// Without VNNI, an Int8 product takes two multiplications: one adds pairs of byte products in 16 bits, and one widens
// those sums. The AVX2 micro-kernel adds four steps in 16 bits before it widens, and so multiplies five times instead of
// eight.
//
// Such a short sum has eight weights, each times a byte of at most 255. It cannot overflow, whatever the left operand is,
// if the positive weights add up to at most 128 and so do the magnitudes of the negative ones. Each column's scale is
// chosen to ensure that. shortSumLimit leaves room for rounding each of the eight up by a half.
const shortSumLimit = 124

// shortSumNorm returns the greatest of those sums in a column of weights.
func shortSumNorm(x []float32) float32 {
	var last [run]float32
	whole := len(x) / run * run
	copy(last[:], x[whole:])
	return max(maxShortSumAVX2(x[:whole]), maxShortSumAVX2(last[:]))
}
