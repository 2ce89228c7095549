package tokenize

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode/utf8"
)

const (
	// A longer run is not language, and merges are not learned from it: seen
	// twice, it would spend them all on ever longer pieces of itself.
	maxLearnedBytes = 1024
	// A character rarer than one in this many gets tokens only in the forms
	// that occur, so that stray scripts do not swell the vocabulary.
	rareCharacter = 100_000
)

// A Text is material for [Train].
type Text struct {
	Lines  []string
	Weight int // how many times each line counts; less than 1 means 1
}

// Train learns up to the given number of merges jointly from texts. The
// vocabulary holds the pieces of the segmented texts and their characters, by
// falling frequency. The order of texts and lines does not matter.
func Train(merges int, texts ...Text) *Tokenizer {
	runCounts := map[piece]int{}
	for _, text := range texts {
		for _, line := range text.Lines {
			for run := range runs(line) {
				runCounts[run] += max(text.Weight, 1)
			}
		}
	}
	l := newLearner()
	for run, count := range runCounts {
		if len(run.text) <= maxLearnedBytes {
			l.addWord(run.symbols(), count)
		}
	}
	bpe := newMerger(l.learn(merges))

	pieceCounts := map[piece]int{bareJoin: 0, bareEnd: 0}
	for _, char := range commonCharacters(runCounts) {
		for _, form := range formsOf(char) {
			pieceCounts[form] = 0
		}
	}
	for run, count := range runCounts {
		for _, symbol := range bpe.apply(run.symbols(), dropout{}) {
			pieceCounts[pieceOf(symbol)] += count
		}
	}
	return newTokenizer(bpe, byFrequency(pieceCounts))
}

func commonCharacters(runCounts map[piece]int) []string {
	counts, total := map[string]int{}, 0
	for run, count := range runCounts {
		for _, char := range characters(run.text) {
			counts[char] += count
			total += count
		}
	}
	maps.DeleteFunc(counts, func(_ string, count int) bool { return count < total/rareCharacter })
	return slices.Collect(maps.Keys(counts))
}

// formsOf returns char with each set of marks that it can carry.
func formsOf(char string) []piece {
	forms := []piece{{char, false, false}, {char, false, true}}
	if r, _ := utf8.DecodeRuneInString(char); !inWord(r) {
		forms = append(forms, piece{char, true, false}, piece{char, true, true})
	}
	return forms
}

func byFrequency(counts map[piece]int) []piece {
	pieces := slices.SortedFunc(maps.Keys(counts), func(a, b piece) int {
		if order := cmp.Compare(counts[b], counts[a]); order != 0 {
			return order
		}
		return strings.Compare(a.symbol(), b.symbol())
	})
	for i := range pieces {
		// A substring would keep the training text alive.
		pieces[i].text = strings.Clone(pieces[i].text)
	}
	return pieces
}
