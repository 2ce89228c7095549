package nn

// A Batch holds the sentences of one training pass. For each sentence, the network reads Source
// and the tokens of DecoderInput up to a position, and must predict the label at that position.
type Batch struct {
	Source, DecoderInput, Labels [][]int32

	// MaskedPositions, given in place of DecoderInput, trains a masked language model: the encoder alone must predict
	// Labels, which are the original tokens at these positions of Source. This requires tied embeddings.
	MaskedPositions [][]int32

	sourceBefore, labelsBefore int    // how many tokens precede this batch, if it is a part of a larger one
	partOf                     *Batch // that larger one
}

// whole returns the batch that b is a part of, or else b.
func (b Batch) whole() Batch {
	if b.partOf != nil {
		return b.partOf.whole()
	}
	return b
}

// Tokens returns the number of source tokens plus the number of labels.
func (b Batch) Tokens() int { return tokensIn(b.Source) + tokensIn(b.Labels) }

// Part returns the sentences from lo up to hi. They get the same dropout masks as in the whole batch.
func (b Batch) Part(lo, hi int) Batch {
	part := func(sentences [][]int32) [][]int32 {
		if sentences == nil {
			return nil
		}
		return sentences[lo:hi:hi]
	}
	return Batch{
		part(b.Source), part(b.DecoderInput), part(b.Labels), part(b.MaskedPositions),
		b.sourceBefore + tokensIn(b.Source[:lo]), b.labelsBefore + tokensIn(b.Labels[:lo]), &b,
	}
}

func tokensIn(sentences [][]int32) (n int) {
	for _, s := range sentences {
		n += len(s)
	}
	return n
}
