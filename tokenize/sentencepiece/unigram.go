package sentencepiece

import (
	"slices"
	"unicode/utf8"
)

const (
	unknownPenalty     = 10  // below the lowest score of a normal piece
	userDefinedPenalty = 0.1 // below the highest score that its bytes could have
)

// A path is the best way yet found to a position: its score and its last span.
type path struct {
	score float32
	last  span
}

// offer replaces p if the candidate is strictly better. The library compares a
// float64 sum with a stored float32, which decides ties, so we do the same.
func (p *path) offer(score float64, last span) {
	if p.last.size == 0 || score > float64(p.score) {
		*p = path{float32(score), last}
	}
}

// viterbi splits text into the pieces with the greatest sum of scores.
func (v *vocabulary) viterbi(text string) []span {
	best := make([]path, len(text)+1)
	for start, char := range text {
		before, charSize, covered := best[start].score, utf8.RuneLen(char), false
		for at, size := root, 0; at != nowhere && start+size < len(text); {
			var step int
			at, step = v.step(at, text[start+size:])
			size += step
			var score float64
			switch e := &v.edges[at]; e.kind {
			case normal:
				score = float64(e.score)
			case userDefined:
				score = float64(float32(float32(size)*v.highest)) - userDefinedPenalty
			default:
				continue
			}
			best[start+size].offer(score+float64(before), span{size: uint16(size)})
			covered = covered || size == charSize
		}
		if !covered {
			best[start+charSize].offer(float64(v.lowest-unknownPenalty+before), span{uint16(charSize), true})
		}
	}
	spans := make([]span, 0, len(text)/2)
	for end := len(text); end > 0; end -= int(best[end].last.size) {
		spans = append(spans, best[end].last)
	}
	slices.Reverse(spans)
	return spans
}
