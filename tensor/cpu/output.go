package cpu

import (
	"math"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tensor"
)

// logitRows is how many rows of logits exist at a time: enough to pay for
// packing the weights, and few enough to stay in the last-level cache.
const logitRows = 768

// eachLogits computes x·wᵀ + bias a block of rows at a time.
func (d *Device) eachLogits(x, w, bias tensor.Tensor, use func(first int, logits kernels.Matrix)) {
	in, classes := matrix(x), w.Rows()
	epilogue := kernels.Epilogue{Bias: row[float32]("logits", bias, classes)}
	blocks := max(1, (in.Rows+logitRows-1)/logitRows)
	for b := range blocks {
		first := b * in.Rows / blocks
		rows := (b+1)*in.Rows/blocks - first
		// An odd number of cache lines to a row keeps a column out of a single cache set.
		stride := ((classes+15)/16 | 1) * 16
		logits := kernels.Matrix{Data: d.logits.Floats(rows * stride), Rows: rows, Cols: classes, Stride: stride}
		d.pool.Gemm(logits, in.Block(first, 0, rows, in.Cols), weights(w), epilogue)
		use(first, logits)
	}
}

// CrossEntropy implements [tensor.OutputOps].
func (d *Device) CrossEntropy(dx, dw, dBias tensor.Grad, x, w, bias, targets tensor.Tensor, smoothing, weight float32) tensor.Score {
	gold, scores := row[int32]("CrossEntropy", targets, x.Rows()), make([]tensor.Score, x.Rows())
	d.eachLogits(x, w, bias, func(first int, logits kernels.Matrix) {
		block := dx
		if dx.Exists() {
			block.Tensor = dx.Slice(first, first+logits.Rows)
		}
		d.affineGrad(block, dw, dBias, logits, matrix(x.Slice(first, first+logits.Rows)), matrix(w), func(i int) {
			scores[first+i] = crossEntropy(logits.Row(i), gold[first+i], smoothing, weight)
		})
		dw.Fresh, dBias.Fresh = false, false
	})
	return total(scores)
}

// crossEntropy scores one row of logits, and replaces it with weight times its gradient.
func crossEntropy(z []float32, target int32, smoothing, weight float32) tensor.Score {
	classes := float32(len(z))
	top, gold, mean := kernels.Max(z), z[target], kernels.Sum(z)/classes
	sum := kernels.ExpSum(z, z, -top)
	kernels.Affine(z, z, weight/sum, -weight*smoothing/classes)
	z[target] -= weight * (1 - smoothing)
	logSum := float64(top) + math.Log(float64(sum))
	return tensor.Score{Loss: logSum - float64((1-smoothing)*gold+smoothing*mean), Fit: float64(gold) - logSum, Rows: 1}
}

func total(scores []tensor.Score) (sum tensor.Score) {
	for _, s := range scores {
		sum = sum.Plus(s)
	}
	return sum
}

// Direction implements [tensor.OutputOps].
func (d *Device) Direction(dx tensor.Grad, x, table, targets tensor.Tensor, loss tensor.DirectionLoss, weight float32) tensor.Score {
	const op, leastKappa = "Direction", 1e-12 // a zero prediction has no direction
	in, vectors := matrix(x), matrix(table)
	gold, scores := row[int32](op, targets, in.Rows), make([]tensor.Score, in.Rows)
	d.eachRow(in, func(i int) {
		guess, e := in.Row(i), vectors.Row(int(gold[i]))
		kappa := max(math.Sqrt(float64(kernels.Dot(guess, guess))), leastKappa)
		cosine := float64(kernels.Dot(guess, e)) / kappa
		value, dKappa, dCosine := loss.At(in.Cols, kappa, cosine)
		scores[i] = tensor.Score{Loss: value, Fit: cosine, Rows: 1}
		if !dx.Exists() {
			return
		}
		// ∂κ/∂x = x/κ and ∂cosine/∂x = (e − cosine·x/κ)/κ.
		out := like(op, dx.Tensor, in).Row(i)
		if dx.Fresh {
			clear(out)
		}
		kernels.Axpy(out, weight*float32((dKappa-dCosine*cosine/kappa)/kappa), guess)
		kernels.Axpy(out, weight*float32(dCosine/kappa), e)
	})
	return total(scores)
}

// TopK implements [tensor.OutputOps].
func (d *Device) TopK(ids, logProbs, x, w, bias tensor.Tensor) {
	k := ids.Cols()
	ids.MustBe("TopK", x.Rows(), min(k, w.Rows()))
	logProbs.MustBe("TopK", x.Rows(), k)
	columns, stride := elements[int32](ids)
	values := matrix(logProbs)
	d.eachLogits(x, w, bias, func(first int, logits kernels.Matrix) {
		d.eachRow(logits, func(i int) {
			z, best := logits.Row(i), values.Row(first+i)
			selectBest(columns[(first+i)*stride:][:k], best, z)
			top := best[0]
			kernels.Affine(best, best, 1, -top-float32(math.Log(float64(kernels.ExpSum(z, z, -top)))))
		})
	})
}

// selectBest keeps the greatest values of z in order, by insertion.
func selectBest(ids []int32, best, z []float32) {
	const run = 128 // most runs hold nothing better than the last of the best, which one vector sweep shows
	last := len(best) - 1
	for lo := 0; lo < len(z); lo += run {
		part := z[lo:min(lo+run, len(z))]
		if lo > last && kernels.Max(part) <= best[last] {
			continue
		}
		for offset, v := range part {
			id := lo + offset
			if id > last && v <= best[last] {
				continue
			}
			at := min(id, last)
			for ; at > 0 && v > best[at-1]; at-- {
				ids[at], best[at] = ids[at-1], best[at-1]
			}
			ids[at], best[at] = int32(id), v
		}
	}
}
