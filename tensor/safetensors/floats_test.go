package safetensors

import (
	"encoding/binary"
	"math"
	"math/rand/v2"
	"strings"
	"testing"
)

// ieee decodes a binary floating-point number by the standard's formula.
func ieee(bits uint32, exponentBits, fractionBits int) float64 {
	top := 1<<exponentBits - 1
	sign := 1 - 2*float64(bits>>(exponentBits+fractionBits))
	exponent, fraction := int(bits>>fractionBits)&top, math.Ldexp(float64(bits&(1<<fractionBits-1)), -fractionBits)
	switch {
	case exponent == 0:
		return sign * math.Ldexp(fraction, 1-top/2)
	case exponent < top:
		return sign * math.Ldexp(1+fraction, exponent-top/2)
	case fraction == 0:
		return math.Inf(int(sign))
	}
	return math.NaN()
}

func TestFloatsAreExact(t *testing.T) {
	for dtype, exponentBits := range map[string]int{"F16": 5, "BF16": 8, "F32": 8} {
		width := 8 * ElementSize(dtype)
		pattern := func(i int) uint32 { return uint32(i) * 0x10001 >> (32 - width) }
		data := []byte{0} // which misaligns the rest
		for i := range 1 << 16 {
			data = append(data, binary.LittleEndian.AppendUint32(nil, pattern(i))[:width/8]...)
		}
		values, err := Entry{dtype, []int{256, 256}, data[1:]}.Floats()
		if err != nil || len(values) != 1<<16 {
			t.Fatalf("%s: %d values, %v", dtype, len(values), err)
		}
		for i, value := range values {
			got, want := float64(value), ieee(pattern(i), exponentBits, width-1-exponentBits)
			if math.Float64bits(got) != math.Float64bits(want) && (!math.IsNaN(got) || !math.IsNaN(want)) {
				t.Fatalf("%s %#x: got %v, want %v", dtype, pattern(i), got, want)
			}
		}
	}
}

func TestFloatsRefusesByCause(t *testing.T) {
	for want, e := range map[string]Entry{
		`"I64"`:         {"I64", []int{1}, make([]byte, 8)},
		`"F64"`:         {"F64", []int{1}, make([]byte, 8)},
		"needs 6 bytes": {"F16", []int{3}, make([]byte, 5)},
	} {
		if _, err := e.Floats(); err == nil || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want %q", err, want)
		}
	}
}

// BenchmarkFloats converts as many values as an OPUS-MT model has.
func BenchmarkFloats(b *testing.B) {
	const n = 75_000_000
	data := make([]byte, 4*n)
	_, _ = rand.NewChaCha8([32]byte{}).Read(data)
	for _, dtype := range []string{"F32", "F16", "BF16"} {
		b.Run(dtype, func(b *testing.B) {
			e := Entry{dtype, []int{n}, data[:n*ElementSize(dtype)]}
			for b.Loop() {
				if _, err := e.Floats(); err != nil {
					b.Fatal(err)
				}
			}
		})
	}
}
