package kernels

const (
	transposeBlock = 8 // side of the square that a transpose kernel turns
	slimStride     = 8 // values that a row of a slim panel takes: mr, rounded up to a vector
)

// Pack copies b into the layout that products read. The result serves only as
// the whole right operand of a Gemm; it saves packing weights on every call,
// which is most of the cost of a product with few rows.
func Pack(b Matrix) Matrix {
	b.check()
	return pack(Aligned(packedSize(b.Rows, b.Cols)), b)
}

// panelStride pads a panel by a cache line, so that the same row of successive
// panels does not fall in one cache set.
func panelStride(rows, width int) int { return (ceilDiv(rows*width, cacheLine) + 1) * cacheLine }

func packedSize(rows, cols int) int { return ceilDiv(cols, active.nr) * panelStride(rows, active.nr) }

func pack(dst []float32, b Matrix) Matrix {
	nr := active.nr
	packed := Matrix{Data: dst, Rows: b.Rows, Cols: b.Cols, Stride: panelStride(b.Rows, nr), packedFor: active}
	switch {
	case b.Rows == 0 || b.Cols == 0:
	case b.Transposed:
		for j := 0; j < b.Cols; j += nr {
			transpose(dst[j/nr*packed.Stride:], b.Data[j*b.Stride:], min(nr, b.Cols-j), b.Rows, nr, b.Stride)
		}
	default:
		active.packWide(dst, b.Data, b.Cols, b.Rows, b.Stride, packed.Stride)
	}
	return packed
}

// transpose sets dst[j,i] = src[i,j] for a rows×cols source.
//
//go:noinline
func transpose(dst, src []float32, rows, cols, dstStride, srcStride int) {
	if rows < transposeBlock || cols < transposeBlock {
		transposeAny(dst, src, rows, cols, dstStride, srcStride)
		return
	}
	// A ragged edge is covered by a last block that overlaps its neighbour.
	whole, last := cols/transposeBlock*transposeBlock, cols-transposeBlock
	for i := 0; i < rows; i += transposeBlock {
		top := min(i, rows-transposeBlock)
		to, from := dst[top:], src[top*srcStride:]
		active.transpose(to, from, whole, dstStride, srcStride)
		if whole < cols {
			active.transpose(to[last*dstStride:], from[last:], transposeBlock, dstStride, srcStride)
		}
	}
}

// copyMatrix sets dst = src; either may be transposed.
//
//go:noinline
func copyMatrix(dst, src Matrix) {
	if dst.Transposed {
		dst, src = dst.T(), src.T()
	}
	if src.Transposed {
		transpose(dst.Data, src.Data, src.Cols, src.Rows, dst.Stride, src.Stride)
		return
	}
	for i := range dst.Rows {
		copy(dst.Data[i*dst.Stride:][:dst.Cols], src.Data[i*src.Stride:])
	}
}
