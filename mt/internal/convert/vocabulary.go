package convert

import (
	"cmp"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kindred-mt/kindred/internal/dataset"
)

const (
	maxLines    = 500_000 // the most lines of a text that are learned from
	maxTokens   = 100_000 // the most distinct tokens that are counted; rarer words are treated as unseen
	longestWord = 40      // in characters; longer words are neither counted nor converted
)

// An id is a token's rank by frequency.
type id = int32

const (
	edge    id = 0  // the boundary token before and after each line
	unknown id = -1 // a token that a language lacks
)

// A vocabulary lists the tokens of a text, the most frequent first.
type vocabulary struct {
	Tokens []string  `json:"tokens"`
	Counts []float64 `json:"counts"`
	// Capitalised says of each token whether it usually has a capital when it does not begin a sentence.
	Capitalised []bool  `json:"capitalised"`
	Clitics     clitics `json:"clitics"`

	proper []bool // while learning, whether a token nearly always has a capital, also where no other stands beside it
	ids    map[string]id
	total  float64
	nouns  bool // whether the language capitalises its nouns
}

// heaviestFirst returns a map's keys by falling weight, and in their own order where weights are equal.
func heaviestFirst[K cmp.Ordered](weights map[K]float64) []K {
	return slices.SortedFunc(maps.Keys(weights), func(a, b K) int { return cmp.Or(cmp.Compare(weights[b], weights[a]), cmp.Compare(a, b)) })
}

// readText returns the vocabulary of a text, and the text as ids, with two edges before and after each line.
func readText(lines []string) (v *vocabulary, text []id) {
	lines = dataset.Sample(lines, maxLines)
	v = &vocabulary{Clitics: learnClitics(lines)}
	counts, capitals, lone := map[string]float64{}, map[string]float64{}, map[string]float64{}
	for _, line := range lines {
		spans := v.Clitics.split(line)
		for i, s := range spans {
			switch counts[s.token]++; {
			case !hasCapital(line[s.start:s.end]):
				capitals[s.token] -= 2 // a name is seldom in lower case, but a title gives any word a capital
				lone[s.token] -= 8
			case !beginsSentence(spans, i):
				capitals[s.token]++
				lone[s.token] += truth(!hasUnforcedCapital(line, spans, i-1) && !hasUnforcedCapital(line, spans, i+1))
			}
		}
	}
	ranked := slices.DeleteFunc(heaviestFirst(counts), func(token string) bool { return utf8.RuneCountInString(token) > longestWord })
	v.Tokens, counts[""] = append([]string{""}, ranked[:min(len(ranked), maxTokens)]...), float64(len(lines)+1)
	for _, token := range v.Tokens {
		const few = 5 // a word that often begins a sentence, and never has a capital elsewhere, is no name
		capitalised := token != "" && (capitals[token] > 0 || capitals[token] == 0 && counts[token] < few)
		v.Counts, v.Capitalised = append(v.Counts, counts[token]), append(v.Capitalised, capitalised)
		v.proper = append(v.proper, lone[token] >= 3)
	}
	v.index()
	text = []id{edge, edge}
	for _, line := range lines {
		for _, s := range v.Clitics.split(line) {
			text = append(text, v.id(s.token))
		}
		text = append(text, edge, edge)
	}
	return v, text
}

func (v *vocabulary) index() {
	v.ids, v.total = make(map[string]id, len(v.Tokens)), 0
	for i, token := range v.Tokens {
		v.ids[token], v.total = id(i), v.total+v.Counts[i]
	}
	v.nouns = v.capitalisesNouns()
}

func (v *vocabulary) id(token string) id {
	if i, ok := v.ids[token]; ok {
		return i
	}
	return unknown
}

func (v *vocabulary) words() []string {
	return slices.DeleteFunc(slices.Clone(v.Tokens), func(token string) bool { return !isWord(token) })
}

// capitalisesNouns reports whether more than a fifth of the commonest tokens usually have a capital, as in German.
func (v *vocabulary) capitalisesNouns() bool {
	commonest, capitalised := v.Capitalised[:min(len(v.Capitalised), 1000)], 0
	for _, is := range commonest {
		if is {
			capitalised++
		}
	}
	return 5*capitalised > len(commonest)
}

// isName reports whether a word usually has a capital, in a language where that marks a name.
func (v *vocabulary) isName(word id) bool { return v.Capitalised[word] && !v.nouns }

func hasCapital(word string) bool { return strings.ContainsFunc(word, unicode.IsUpper) }

// hasUnforcedCapital reports whether a line has a token at i, with a capital although it does not begin a sentence.
func hasUnforcedCapital(line string, spans []span, i int) bool {
	return i >= 0 && i < len(spans) && hasCapital(line[spans[i].start:spans[i].end]) && !beginsSentence(spans, i)
}

// beginsSentence reports whether the token at i is in a place where any word may have a capital: at the start of the
// line, or after a full stop, a colon, a dash or an opening quotation mark.
func beginsSentence(spans []span, i int) bool {
	return i == 0 || !isWord(spans[i-1].token) && !slices.Contains([]string{number, ",", ";", "(", ")", "/", "&", "-"}, spans[i-1].token)
}
