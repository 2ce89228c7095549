package sentencepiece

import (
	"cmp"
	"maps"
	"math"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"
)

// Extend adds pieces to a model's file, and returns the new file and the texts of the added pieces. It first adds every
// character of the lines that the model lacks. It then adds at most joins pieces, made by joining the most frequent
// pairs of adjacent pieces within a word. Existing pieces keep their ids.
func Extend(file []byte, lines []string, joins int) (extended []byte, added []string, err error) {
	// Joins are added in a few passes over the text, each of which can double the length of a piece. Recounting after
	// every join would need a pass for each join.
	const passes, leastCount = 6, 5
	m, err := Parse(file)
	if err != nil {
		return nil, nil, err
	}
	extended = filter(file, func(piece) bool { return true })
	for pass := 0; pass <= passes && (pass == 0 || joins > 0); pass++ {
		var pieces []piece
		if pass == 0 {
			pieces = m.missing(lines)
		} else {
			pieces = m.frequentJoins(lines, joins*pass/passes-joins*(pass-1)/passes, leastCount)
		}
		for _, p := range pieces {
			extended, added = appendPiece(extended, p), append(added, p.text)
		}
		if m, err = Parse(extended); err != nil {
			return nil, nil, err
		}
	}
	return extended, added, nil
}

// missing returns a new piece for each character of the lines that the model lacks.
func (m *Model) missing(lines []string) (pieces []piece) {
	lacking := map[rune]bool{}
	for _, line := range lines {
		for _, char := range m.normaliser.apply(line) {
			if m.kindOf(string(char)) == absent {
				lacking[char] = true
			}
		}
	}
	for _, char := range slices.Sorted(maps.Keys(lacking)) {
		pieces = append(pieces, piece{string(char), m.lowest, normal})
	}
	return pieces
}

// frequentJoins returns new pieces that join the most frequent pairs of adjacent pieces in the lines. Their scores are
// chosen so that the model will use them.
func (m *Model) frequentJoins(lines []string, most, leastCount int) (pieces []piece) {
	counts, apart, total := map[string]int{}, map[string]float32{}, 0
	for _, line := range lines {
		parts := m.Encode(line)
		total += len(parts)
		for i := 1; i < len(parts); i++ {
			left, right := m.edges[m.walk(root, parts[i-1])], m.edges[m.walk(root, parts[i])]
			if joined := parts[i-1] + parts[i]; left.kind == normal && right.kind == normal && m.withinWord(joined) && m.kindOf(joined) == absent {
				counts[joined]++
				apart[joined] = left.score + right.score
			}
		}
	}
	ranked := slices.SortedFunc(maps.Keys(counts), func(a, b string) int { return cmp.Or(cmp.Compare(counts[b], counts[a]), cmp.Compare(a, b)) })
	for rank, text := range ranked[:min(most, len(ranked))] {
		if counts[text] < leastCount {
			break
		}
		score := m.lowest - float32(rank+1) // a BPE model applies this merge after all of its original merges
		if m.modelType == unigramModel {
			score = max(float32(math.Log(float64(counts[text])/float64(total))), apart[text]+1)
		}
		pieces = append(pieces, piece{text, score, normal})
	}
	return pieces
}

// withinWord reports whether a text consists of letters, apart from an optional word-boundary space, and is no longer
// than the default limit of SentencePiece's trainer.
func (m *Model) withinWord(text string) bool {
	const longest = 16
	letters := strings.TrimPrefix(text, spaceMark)
	if m.normaliser.spaceLast {
		letters = strings.TrimSuffix(text, spaceMark)
	}
	return utf8.RuneCountInString(text) <= longest && !strings.ContainsFunc(letters, func(r rune) bool { return !unicode.IsLetter(r) && !unicode.IsMark(r) })
}
