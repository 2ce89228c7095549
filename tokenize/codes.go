package tokenize

import (
	"math/rand/v2"
	"strings"
)

// lineEdges is what subword-nmt trims from the ends of a line.
const lineEdges = "\r\n "

// Codes is a list of BPE merges, made by [Learn] or [ReadCodes].
type Codes struct {
	merger
	separateEnd bool // version 0.1: endMark starts as a symbol of its own
	cache       *cache[string]
}

func newCodes(merges []merge, separateEnd bool) *Codes {
	return &Codes{newMerger(merges), separateEnd, new(cache[string])}
}

// Len returns the number of merges.
func (c *Codes) Len() int { return len(c.merges) }

// Segment returns what subword-nmt's apply-bpe prints for line: pieces parted
// by spaces, with "@@" after each that does not end its word. Spaces, CR and
// LF at the ends of the line are kept; runs of spaces inside become one.
func (c *Codes) Segment(line string) string {
	segment := func(word piece) string { return c.segmentWord(word, dropout{}) }
	return replaceWords(line, func(word piece) string { return c.cache.get(word, segment) })
}

// SegmentDropout is [Codes.Segment] with BPE-dropout: in each round of merging,
// each possible merge is passed over with probability p.
func (c *Codes) SegmentDropout(line string, p float64, rng *rand.Rand) string {
	if p <= 0 {
		return c.Segment(line)
	}
	return replaceWords(line, func(word piece) string { return c.segmentWord(word, dropout{p, rng}) })
}

func (c *Codes) segmentWord(word piece, drop dropout) string {
	var symbols []string
	if c.separateEnd {
		symbols = append(characters(word.text), endMark)
	} else {
		symbols = word.symbols()
	}
	symbols = c.apply(symbols, drop)
	if last := len(symbols) - 1; symbols[last] == endMark {
		symbols = symbols[:last]
	} else {
		symbols[last] = strings.TrimSuffix(symbols[last], endMark)
	}
	return strings.Join(symbols, joiner+" ")
}

func replaceWords(line string, replace func(word piece) string) string {
	rest := strings.TrimLeft(line, lineEdges)
	body := strings.TrimRight(rest, lineEdges)
	var out strings.Builder
	out.Grow(2 * len(line))
	out.WriteString(line[:len(line)-len(rest)])
	separator := ""
	for word := range strings.SplitSeq(body, " ") {
		if word != "" {
			out.WriteString(separator)
			out.WriteString(replace(piece{text: word}))
			separator = " "
		}
	}
	out.WriteString(rest[len(body):])
	return out.String()
}
