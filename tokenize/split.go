package tokenize

import (
	"iter"
	"unicode"
	"unicode/utf8"
)

const (
	zeroWidthNonJoiner = '\u200c'
	zeroWidthJoiner    = '\u200d'
)

// inWord reports whether r belongs in a word rather than in punctuation.
func inWord(r rune) bool {
	return unicode.IsLetter(r) || unicode.IsNumber(r) ||
		r >= utf8.RuneSelf && (unicode.IsMark(r) || r == zeroWidthNonJoiner || r == zeroWidthJoiner)
}

// runs yields the words and the runs of punctuation in line, inside which BPE
// works. Only punctuation joins its neighbours.
func runs(line string) iter.Seq[piece] {
	return func(yield func(piece) bool) {
		touchesLeft := false
		for start := 0; start < len(line); {
			end, word := endOfRun(line, start)
			spaced := impliedSpace(line, end)
			touchesRight := end < len(line) && !spaced
			if !yield(piece{line[start:end], touchesLeft && !word, touchesRight && !word}) {
				return
			}
			start, touchesLeft = end, touchesRight
			if spaced {
				start++
			}
		}
	}
}

// endOfRun returns where the run at start ends, and whether it is a word.
func endOfRun(line string, start int) (end int, word bool) {
	first, size := utf8.DecodeRuneInString(line[start:])
	word = inWord(first)
	for end = start + size; end < len(line); end += size {
		var r rune
		r, size = utf8.DecodeRuneInString(line[end:])
		if inWord(r) != word || impliedSpace(line, end) {
			break
		}
	}
	return end, word
}

// impliedSpace reports whether line[i] is a lone space between two other
// characters, which Decode restores without a token.
func impliedSpace(line string, i int) bool {
	return 0 < i && i+1 < len(line) && line[i] == ' ' && line[i-1] != ' ' && line[i+1] != ' '
}
