// Package remap carries embeddings and tokens over from one vocabulary to another.
package remap

import (
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/tokenize"
)

// Rows converts an embedding from one vocabulary to another of the same kind, which may replace, extend or prune the
// first. A token that is in both vocabularies keeps its row. A new token gets the mean of the rows of the old tokens
// that spell it. Any rows after the last token's are kept.
func Rows(old []float32, width int, from, to tokenize.Codec) []float32 {
	rows := make([]float32, to.Size()*width)
	for id := range to.Size() {
		spelling := Tokens([]int32{int32(id)}, to, from)
		for _, piece := range spelling {
			kernels.Axpy(rows[id*width:][:width], 1/float32(len(spelling)), old[int(piece)*width:][:width])
		}
	}
	return append(rows, old[from.Size()*width:]...)
}

// Tokens returns the tokens of one vocabulary that spell the given tokens of another of the same kind.
func Tokens(ids []int32, from, to tokenize.Codec) (spelled []int32) {
	for _, id := range ids {
		switch to := to.(type) {
		case *tokenize.Tokenizer:
			spelled = append(spelled, to.Spell(from.(*tokenize.Tokenizer), id)...)
		case *tokenize.SentencePiece:
			spelled = append(spelled, to.Spell(from.(*tokenize.SentencePiece), id)...)
		}
	}
	return spelled
}
