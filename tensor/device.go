package tensor

// A Buffer is a contiguous range of a device's memory. Offsets and lengths are in bytes.
type Buffer interface {
	Len() int
	Write(offset int, data []byte)
	Read(offset int, data []byte)
}

// A Failure is what a device panics with when its hardware fails, runs out of memory, or lacks what an op asks for.
type Failure struct{ Err error }

func (f Failure) Error() string { return f.Err.Error() }
func (f Failure) Unwrap() error { return f.Err }

// Device is the backend interface: a device owns memory and runs fused ops on it, and models reach hardware in no other
// way. An op's outputs come first and are overwritten, except that a [Grad] is added to unless its field Fresh is set.
// Tensors may be views. Results must not depend on the number of threads. With weights from Adopt, a row of a result
// must not depend on the other rows of the batch either.
//
// Trained weights and their gradients are F32. A weight matrix that takes no gradient may also be stored in BF16 or I8,
// whatever the precision, in Linear, Gather, LSTM, CrossEntropy, Direction and TopK; so may the source of Copy.
//
// Activations and their gradients are F32 or BF16. Arithmetic on them is in F32, except that a matrix multiplication
// rounds both operands to its precision. The precision F32 does not accept BF16 activations, and I8 has no backward
// pass.
type Device interface {
	// Alloc returns zeroed memory, which is released when no tensor refers to it.
	Alloc(bytes int) Buffer
	// Adopt returns read-only memory that holds data, which the caller must keep alive and unchanged. The device may use
	// data in place, and may keep a copy in a faster layout.
	Adopt(data []byte) Buffer
	// Fastest returns the precisions in which this device trains and decodes fastest.
	Fastest() (training, decoding DType)
	// Lanes divides the device into one or more sub-devices, such as one for each CPU thread, for workers that each decode
	// their own batch. They share the device's memory and give the same results. Each may serve its own goroutine while the
	// device itself is idle. They need not be closed.
	Lanes() []Device
	// Close releases the device's resources, such as its threads.
	Close()

	ElementOps
	LayerOps
	OutputOps
}

// ElementOps work element by element, or row by row. The output may be one of the inputs.
type ElementOps interface {
	// Clear sets dst = 0.
	Clear(dst Tensor)
	// Copy sets dst = x.
	Copy(dst, x Tensor)
	// Scatter sets dst[rows[i]] = x[i], where rows is an I32 row with no repeats. The types may differ.
	Scatter(dst, x, rows Tensor)
	// Activate sets dst = act(x)·factor, element by element. factor may be absent.
	Activate(dst, x, factor Tensor, act Activation)
	// ActivateGrad is the backward pass of Activate. It writes dx before dFactor, so the two may be one tensor.
	ActivateGrad(dx, dFactor Grad, dy, x, factor Tensor, act Activation)
	// Dropout sets dst = base + mask(x). base may be absent, and the zero Mask keeps everything.
	Dropout(dst, base, x Tensor, mask Mask)
	// ScaleGrad writes or adds scale·dy to dx.
	ScaleGrad(dx Grad, dy Tensor, scale float32)
	// AddPositions sets dst = scale·x + the position encoding.
	AddPositions(dst, x Tensor, encoding Sinusoids, scale float32)
	// SumSquares returns the sum of the squares of all the elements of the given rows.
	SumSquares(rows []Tensor) float64
	// Adam updates the weights w and the moments m and v, and clears the gradient g. Each is one row.
	Adam(w, g, m, v Tensor, step AdamStep)
}

// LayerOps are the layers of a network. Each op whose name ends in Grad is the backward pass of the op before it.
type LayerOps interface {
	// Gather sets dst[i] = table[ids[i]], where ids is an I32 row.
	Gather(dst, table, ids Tensor)
	GatherGrad(dTable Grad, dy, ids Tensor)

	// Linear sets y = act(x·wᵀ + bias), where w is [out, in] and bias is a row or absent.
	Linear(y, x, w, bias Tensor, act Activation, precision DType)
	// LinearGrad reads y, and may overwrite dy, only if there is an activation. If [Activation.Smooth] is true of the
	// activation, y must be the pre-activation x·wᵀ + bias.
	LinearGrad(dx, dw, dBias Grad, dy, y, x, w Tensor, act Activation, precision DType)

	// LayerNorm normalises each row of x, and stores the row's mean and the reciprocal of its standard deviation in
	// stats, [rows, 2]. If from.Branch is present, it first sets x = from.Base + mask(from.Branch), in the same fused
	// pass.
	LayerNorm(y, stats, x Tensor, from Residual, norm Norm)
	// LayerNormGrad also computes dBranch, if that is needed, by applying the dropout mask to the complete dx.
	LayerNormGrad(dx, dGain, dBias, dBranch Grad, dy, stats, x Tensor, norm Norm, mask Mask)

	// Attention sets y = softmax(q·kᵀ/√d + bias)·v for each span and each head of width d.
	Attention(y, q, k, v Tensor, layout Layout)
	// AttentionGrad needs spans that cover every query and every key exactly once, and no KeyRows.
	AttentionGrad(dq, dk, dv, dBias Grad, dy, q, k, v Tensor, layout Layout)

	// LSTM runs an LSTM layer. It sets y to each token's hidden state h, and final to each sequence's last h and cell
	// state c.
	LSTM(y, final Tensor, r Recurrence, precision DType)
	// LSTMGrad does not read r.Context. One of dy and dFinal may be absent.
	LSTMGrad(dContext, dWeights, dInitial Grad, dy, dFinal, y Tensor, r Recurrence, precision DType)
}

// OutputOps are a network's output layers and losses. A loss is summed over the rows, and its gradients are multiplied
// by weight. targets is an I32 row of labels.
type OutputOps interface {
	// CrossEntropy returns the cross-entropy of softmax(x·wᵀ + bias) against the targets, and computes its gradients.
	// smoothing is the fraction of each target's probability that label smoothing spreads over all the classes.
	CrossEntropy(dx, dw, dBias Grad, x, w, bias, targets Tensor, smoothing, weight float32, precision DType) Score
	// Direction returns the loss of each row i of x as a prediction of the unit vector table[targets[i]], and computes
	// its gradient.
	Direction(dx Grad, x, table, targets Tensor, loss DirectionLoss, weight float32) Score
	// TopK finds the greatest values in each row of log softmax(x·wᵀ + bias). It stores them in logProbs and their I32
	// columns in ids, best first, with ties going to the lower column.
	TopK(ids, logProbs, x, w, bias Tensor, precision DType)
}
