package tokenize

import "unicode/utf8"

// BPE works on symbols: strings that a merge concatenates. What is known about
// the edges of a word is written into its first and last symbols, so that it
// survives merging. Both marks mix a letter with punctuation, which no text in
// one of a Tokenizer's pieces does.
const (
	endMark  = "</w>" // suffix: the word ends here
	joinMark = "<w>"  // prefix: no space comes before; only a Tokenizer uses it
)

// none stands for a missing symbol or position.
const none = -1

// A merge joins two adjacent symbols.
type merge struct{ left, right string }

// A pair is two adjacent symbols, by their numbers in a symbolTable.
type pair struct{ left, right int32 }

// A symbolTable numbers symbols in order of first sight.
type symbolTable struct {
	names   []string
	numbers map[string]int32
}

func (t *symbolTable) intern(name string) int32 {
	number, ok := t.numbers[name]
	if !ok {
		if t.numbers == nil {
			t.numbers = map[string]int32{}
		}
		number = int32(len(t.names))
		t.numbers[name] = number
		t.names = append(t.names, name)
	}
	return number
}

// A link is one symbol in a doubly linked word, where a merge takes constant
// time however long the word is.
type link struct{ symbol, prev, next int32 }

type chain []link

// pairAt returns the pair that starts at position i, if one does.
func (c chain) pairAt(i int32) (pair, bool) {
	if i == none || c[i].next == none {
		return pair{}, false
	}
	return pair{c[i].symbol, c[c[i].next].symbol}, true
}

// holds reports whether p still starts at position i.
func (c chain) holds(i int32, p pair) bool {
	found, ok := c.pairAt(i)
	return ok && found == p
}

// join replaces the pair at position i by one symbol.
func (c chain) join(i, symbol int32) {
	right := c[i].next
	after := c[right].next
	c[i].symbol, c[i].next = symbol, after
	c[right].next = none
	if after != none {
		c[after].prev = i
	}
}

// characters cuts text into code points. An invalid byte stands alone.
func characters(text string) []string {
	chars := make([]string, 0, utf8.RuneCountInString(text))
	for text != "" {
		_, size := utf8.DecodeRuneInString(text)
		chars = append(chars, text[:size])
		text = text[size:]
	}
	return chars
}
