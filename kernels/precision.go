package kernels

import (
	"math"
	"unsafe"
)

// A Precision is the type of the operands of a matrix multiplication. The accumulators have 32 bits in every precision.
type Precision uint8

// These are the supported precisions.
const (
	F32 Precision = iota
	BF16
	Int8 // with a scale for each row of the left operand and each column of the right
)

func (p Precision) String() string { return [...]string{"f32", "bf16", "int8"}[p] }

// A word is 32 bits of an operand: one F32, or two BF16 or four Int8 values that are adjacent along the inner
// dimension. A dot-product instruction multiplies the values in two words pairwise and adds up the results. So, when
// counted in words, a matrix multiplication has the same memory layout in every precision.
type word = float32

// words returns how many words hold n values.
func (p Precision) words(n int) int { return (n + 1<<p - 1) >> p }

// A BFloat is a bfloat16 value: the upper 16 bits of a float32.
type BFloat uint16

// Float32 converts b to float32, which is exact.
func (b BFloat) Float32() float32 { return math.Float32frombits(uint32(b) << 16) }

// toBFloat rounds x to the nearest bf16 value, with ties to even. A NaN that arithmetic produced stays a NaN.
func toBFloat(x float32) BFloat {
	bits := math.Float32bits(x)
	return BFloat((bits + 0x7fff + bits>>16&1) >> 16)
}

// recast views the same memory as another type.
func recast[To, From float32 | BFloat | byte](x []From) []To {
	from, to := unsafe.Sizeof(From(0)), unsafe.Sizeof(To(0))
	if uintptr(len(x))*from < to {
		return nil
	}
	return unsafe.Slice((*To)(unsafe.Pointer(unsafe.SliceData(x))), uintptr(len(x))*from/to)
}

// narrow rounds the first len(dst) values of x to bf16. A denormal may become zero.
func narrow(dst []BFloat, x []float32) {
	whole := len(dst) &^ (run - 1)
	if active.narrow(dst[:whole], x[:whole]); whole < len(dst) {
		narrowGeneric(dst[whole:], x[whole:])
	}
}

// widen converts the first len(dst) values of x to float32.
func widen(dst []float32, x []BFloat) {
	whole := len(dst) &^ (run - 1)
	if active.widen(dst[:whole], x[:whole]); whole < len(dst) {
		widenGeneric(dst[whole:], x[whole:])
	}
}

// quantise fills bytes with round(x/unit) + zero, and chooses the scale unit so that the given norm of x
// becomes limit. It returns unit and Σ round(x/unit).
//
//go:noinline
func quantise(bytes []byte, x []float32, norm func([]float32) float32, limit, zero float32) (unit, sum float32) {
	const least = 1e-30 // keeps the scale finite
	top := max(norm(x), least)
	whole := len(x) / run * run
	sum = active.quantise(bytes[:whole], x, limit/top, zero) + quantiseGeneric(bytes[whole:len(x)], x[whole:], limit/top, zero)
	clear(bytes[len(x):])
	return top / limit, sum
}

func narrowGeneric(dst []BFloat, x []float32) {
	for i := range dst {
		dst[i] = toBFloat(x[i])
	}
}

func widenGeneric(dst []float32, x []BFloat) {
	for i := range dst {
		dst[i] = x[i].Float32()
	}
}

// maxAbsGeneric returns the greatest magnitude that is not NaN, or 0.
func maxAbsGeneric(x []float32) (top float32) {
	for _, v := range x {
		if v = max(v, -v); v > top {
			top = v
		}
	}
	return top
}

// quantiseGeneric sets dst to the low byte of round(x·scale) + zero, and returns Σ round(x·scale).
func quantiseGeneric(dst []byte, x []float32, scale, zero float32) (sum float32) {
	for i := range dst {
		whole := float32(math.RoundToEven(float64(x[i] * scale)))
		dst[i], sum = byte(int32(whole+zero)), sum+whole
	}
	return sum
}

// dequantiseGeneric reads the bits of each element of sums as an int32 sum, and replaces the element with max(floor,
// sum·rowScale·scale + bias).
func dequantiseGeneric(sums, scales, bias []float32, rowScale, floor float32) {
	for j, sum := range sums {
		sums[j] = max(float32(int32(math.Float32bits(sum)))*rowScale*scales[j]+bias[j], floor)
	}
}
