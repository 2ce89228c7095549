package kernels

// portableNR keeps a row of a tile in scalar registers.
const portableNR = 8

// A tileKernel computes a strip of a product, for a fixed number of rows and
// n columns: c[i,j] = max(floor, start[i,j] + Σ a[i,p]·b[p,j]), adding in the
// order of p < k. With j = panel·nr + lane, the elements lie at
//
//	c[i·cRow + j]    start[i·startRow + j]    a[i·aRow + p·aStep]    b[panel·bPanel + p·bStep + lane]
//
// so that one kernel reads operands in place, transposed or packed. k ≥ 1.
type tileKernel func(c, start, a, b []float32, n, k, cRow, startRow, aRow, aStep, bStep, bPanel int, floor float32)

// A packKernel cuts k ≥ 1 rows of n ≥ 1 values into panels of a fixed number of
// columns, panel values apart. What it leaves in a panel's unused lanes is unspecified.
type packKernel func(dst, src []float32, n, k, srcStride, panel int)

func tileGeneric(rows int) tileKernel {
	return func(c, start, a, b []float32, n, k, cRow, startRow, aRow, aStep, bStep, bPanel int, floor float32) {
		for j := 0; j < n; j += portableNR {
			panel, width := b[j/portableNR*bPanel:], min(portableNR, n-j)
			for i := range rows {
				var sums [portableNR]float32
				copy(sums[:width], start[i*startRow+j:])
				if width == portableNR {
					accumulatePanel(&sums, a[i*aRow:], panel, k, aStep, bStep)
				} else {
					for p := range k {
						axpyGeneric(sums[:width], panel[p*bStep:], a[i*aRow+p*aStep])
					}
				}
				for lane, sum := range sums[:width] {
					c[i*cRow+j+lane] = max(sum, floor)
				}
			}
		}
	}
}

func accumulatePanel(sums *[portableNR]float32, a, b []float32, k, aStep, bStep int) {
	s0, s1, s2, s3, s4, s5, s6, s7 := sums[0], sums[1], sums[2], sums[3], sums[4], sums[5], sums[6], sums[7]
	for p := range k {
		x, row := a[p*aStep], (*[portableNR]float32)(b[p*bStep:])
		s0, s1, s2, s3 = s0+x*row[0], s1+x*row[1], s2+x*row[2], s3+x*row[3]
		s4, s5, s6, s7 = s4+x*row[4], s5+x*row[5], s6+x*row[6], s7+x*row[7]
	}
	*sums = [portableNR]float32{s0, s1, s2, s3, s4, s5, s6, s7}
}

func packGeneric(columns, stride int) packKernel {
	return func(dst, src []float32, n, k, srcStride, panel int) {
		for p := range k {
			row := src[p*srcStride:][:n]
			for j := 0; j < n; j += columns {
				copy(dst[j/columns*panel+p*stride:], row[j:min(j+columns, n)])
			}
		}
	}
}

// transposeGeneric turns 8 rows of cols values, a positive multiple of 8, into cols rows of 8.
func transposeGeneric(dst, src []float32, cols, dstStride, srcStride int) {
	transposeAny(dst, src, transposeBlock, cols, dstStride, srcStride)
}

func transposeAny(dst, src []float32, rows, cols, dstStride, srcStride int) {
	for i := range rows {
		for j, v := range src[i*srcStride:][:cols] {
			dst[j*dstStride+i] = v
		}
	}
}
