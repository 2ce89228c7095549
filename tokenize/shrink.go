package tokenize

import (
	"cmp"
	"slices"
	"unicode/utf8"
)

// Shrink returns a tokeniser with a part of c's vocabulary: the pieces that the lines use most often, at most the given
// number of them. Beyond that number it keeps every single character and byte, so a word that loses its pieces is split
// into smaller ones and nothing becomes unknown. It also keeps [EOS], [BOS] and the given tokens. The tokens keep their
// order, but not their ids.
func Shrink(c Codec, lines []string, pieces int, tokens []int32) (Codec, error) {
	uses := make([]int, c.Size())
	if s, imported := c.(*SentencePiece); imported {
		for piece, count := range s.model.Uses(lines) {
			if id, ok := s.ids[piece]; ok && !s.special[id] && utf8.RuneCountInString(piece) > 1 {
				uses[id] = count
			}
		}
		return s.Prune(nil, append(mostUsed(uses, pieces), tokens...))
	}
	t := c.(*Tokenizer)
	for _, line := range lines {
		for _, id := range t.Encode(line) {
			if !t.isBasic(id) {
				uses[id]++
			}
		}
	}
	return t.only(append(mostUsed(uses, pieces), tokens...)), nil
}

// mostUsed returns the ids of the n tokens with the greatest counts, leaving out those that are never used.
func mostUsed(uses []int, n int) (ids []int32) {
	for id, count := range uses {
		if count > 0 {
			ids = append(ids, int32(id))
		}
	}
	slices.SortStableFunc(ids, func(a, b int32) int { return cmp.Compare(uses[b], uses[a]) })
	return ids[:min(n, len(ids))]
}

// isBasic reports whether a token is a control token, a byte, a spacing mark or a single character.
func (t *Tokenizer) isBasic(id int32) bool {
	return id < firstPiece || utf8.RuneCountInString(t.tokens[id].text) <= 1
}

// only returns a tokeniser with t's merges, its basic tokens and the given ones. A piece that it lacks is written as the
// halves that it was merged from.
func (t *Tokenizer) only(ids []int32) *Tokenizer {
	slices.Sort(ids)
	kept := newTokenizer(newMerger(t.bpe.merges), t.Size())
	for id := firstPiece; int(id) < t.Size(); id++ {
		if _, given := slices.BinarySearch(ids, id); given || t.isBasic(id) {
			kept.add(t.tokens[id])
		}
	}
	return kept
}
