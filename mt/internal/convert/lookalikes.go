package convert

import (
	"math"
	"sync"
)

// A gramIndex finds the words of a language that look like a given string, although no spelling rule connects them.
type gramIndex struct {
	*vocabulary
	bare     []string      // the tokens without their diacritics
	postings map[hash][]id // for each character n-gram, the most frequent words that have it
	tallies  *sync.Pool
}

// A tally is the working memory of a search.
type tally struct {
	shared []uint8 // for each word, how many n-grams it shares with the text; all zero between searches
	met    []id    // the words that share any
}

// gramsOf calls visit for the character bigrams and trigrams of a word, and for its trigrams without their middle.
func gramsOf(word string, visit func(hash)) {
	for chars := marked(word); len(chars) >= 2; chars = chars[1:] {
		first := hash(0).with(chars[0])
		if visit(first.with(chars[1])); len(chars) >= 3 {
			visit(first.with(chars[1]).with(chars[2]))
			visit(first.with(0).with(chars[2]))
		}
	}
}

func newGramIndex(v *vocabulary) gramIndex {
	const mostPostings = 1500
	x := gramIndex{v, make([]string, len(v.Tokens)), map[hash][]id{}, &sync.Pool{New: func() any { return &tally{make([]uint8, len(v.Tokens)), make([]id, 0, len(v.Tokens))} }}}
	for word, token := range v.Tokens {
		if x.bare[word] = withoutMarks(token); isWord(token) {
			gramsOf(x.bare[word], func(gram hash) {
				if words := x.postings[gram]; len(words) < mostPostings && (len(words) == 0 || words[len(words)-1] != id(word)) {
					x.postings[gram] = append(words, id(word))
				}
			})
		}
	}
	return x
}

// lookalikes returns the n words that share most letters with a text, diacritics aside, preferring those that occur about as
// often as expected.
func (x gramIndex) lookalikes(text string, expected float64, n int) []id {
	text = withoutMarks(text)
	shortlist := 3 * n * n
	t := x.tallies.Get().(*tally)
	defer x.tallies.Put(t)
	shared, met := t.shared, t.met
	gramsOf(text, func(gram hash) {
		for _, word := range x.postings[gram] {
			if shared[word]++; shared[word] == 1 {
				met = append(met, word)
			}
		}
	})
	best := newTop[id](shortlist)
	for _, word := range met {
		if shared[word] > 2 {
			rarity := max(expected/(x.Counts[word]*10), 1)
			best.offer(word, float64(shared[word])/float64(len(text)+len(x.bare[word]))*(0.7+0.3/rarity))
		}
		shared[word] = 0
	}
	nearest := newTop[id](n)
	for _, word := range best.items {
		if alike := similarity(text, x.bare[word]); alike > 0.5 {
			nearest.offer(word, alike-0.03*math.Abs(math.Log((x.Counts[word]+1)/(expected+1))))
		}
	}
	return nearest.items
}
