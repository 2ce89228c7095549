package kernels

// A Mask drops each element of a stream with probability Rate, in [0, 1), and
// scales the rest by 1/(1−Rate). An element's fate is a hash of Key and its
// position, so a mask is never stored and any part of it can be applied alone.
type Mask struct {
	Key  uint32
	Rate float32
}

func (m Mask) terms() (threshold, scale float32) { return m.Rate * (1 << 24), 1 / (1 - m.Rate) }

// Dropout sets dst = mask(x), where x starts at position first of the stream.
//
//go:noinline
func Dropout(dst, x []float32, m Mask, first int) {
	sameLength("Dropout", len(dst), len(x))
	threshold, scale := m.terms()
	active.dropout(dst, x, m.Key, uint32(first), threshold, scale)
}

// AddDropout sets dst = base + mask(x), where x starts at position first of the stream.
//
//go:noinline
func AddDropout(dst, base, x []float32, m Mask, first int) {
	sameLength("AddDropout", len(dst), len(base), len(x))
	threshold, scale := m.terms()
	active.addDropout(dst, x, base, m.Key, uint32(first), threshold, scale)
}
