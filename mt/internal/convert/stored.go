package convert

import (
	"errors"
	"maps"
	"slices"
	"strings"
	"unicode"

	"github.com/kindred-mt/kindred/internal/parallel"
)

// A storedRewriter is a [Rewriter] as a model file holds it. The large tables are parallel arrays of numbers.
type storedRewriter struct {
	From         *vocabulary            `json:"from"`
	To           *vocabulary            `json:"to"`
	Bigrams      [window]storedRows[id] `json:"bigrams"` // of the output language, at the distances 1 and 2
	Claims       [2][]float32           `json:"claims"`
	Rules        [2]storedRules         `json:"rules"` // for this direction and the opposite one
	Speller      storedWeights          `json:"speller"`
	Table        storedChoices          `json:"table"`
	Fixed        storedChoices          `json:"fixed"`
	Spellings    map[string]string      `json:"spellings,omitzero"`
	Cohesion     map[string]float64     `json:"cohesion,omitzero"`
	Enclitics    enclitics              `json:"enclitics"`
	Contractions contractions           `json:"contractions,omitzero"`
	Variants     []variant              `json:"variants,omitzero"`
	Capitals     []string               `json:"capitals,omitzero"`
	Cautious     bool                   `json:"cautious,omitzero"`
	Foreign      string                 `json:"foreign,omitzero"`
}

// storedRows are the rows of a sparse table. Row i has Sizes[i] entries, which follow those of the rows before it.
type storedRows[Key id | string] struct {
	Sizes   []int32   `json:"sizes"`
	Keys    []Key     `json:"keys"`
	Weights []float32 `json:"weights"`
}

type storedChoices struct {
	Sources []string `json:"sources"`
	storedRows[string]
}

type storedRules struct {
	Outcomes map[rune][]string `json:"outcomes"`
	storedWeights
}

// storedWeights are those of a logistic regression, with a row for each context.
type storedWeights struct {
	Contexts []hash `json:"contexts"`
	storedRows[id]
}

func storeRows(r [][]entry) (s storedRows[id]) {
	for _, row := range r {
		s.Sizes = append(s.Sizes, int32(len(row)))
		for _, f := range row {
			s.Keys, s.Weights = append(s.Keys, f.key), append(s.Weights, f.weight)
		}
	}
	return s
}

// each calls visit for every entry. It reports whether the table has the given number of rows, its arrays fit one
// another, and visit accepted all entries.
func (s storedRows[Key]) each(rows int, visit func(row int, key Key, weight float32) bool) bool {
	at := 0
	for row, size := range s.Sizes {
		for range size {
			if row >= rows || at >= min(len(s.Keys), len(s.Weights)) || !visit(row, s.Keys[at], s.Weights[at]) {
				return false
			}
			at++
		}
	}
	return len(s.Sizes) == rows
}

func storeChoices(table map[string][]choice) (s storedChoices) {
	s.Sources = slices.Sorted(maps.Keys(table))
	for _, source := range s.Sources {
		s.Sizes = append(s.Sizes, int32(len(table[source])))
		for _, c := range table[source] {
			s.Keys, s.Weights = append(s.Keys, c.text), append(s.Weights, float32(c.weight))
		}
	}
	return s
}

func (s storedChoices) table(to *language) (map[string][]choice, bool) {
	const mostChoices = 64
	table := make(map[string][]choice, len(s.Sources))
	return table, s.each(len(s.Sources), func(row int, text string, weight float32) bool {
		c := to.choiceOf(text, float64(weight))
		table[s.Sources[row]] = append(table[s.Sources[row]], c)
		return len(c.states) > 0 && weight > 0 && !breaksLine(text) && len(table[s.Sources[row]]) <= mostChoices
	})
}

func storeWeights(weights map[hash][]entry) storedWeights {
	contexts := slices.Sorted(maps.Keys(weights))
	var rows [][]entry
	for _, context := range contexts {
		rows = append(rows, weights[context])
	}
	return storedWeights{contexts, storeRows(rows)}
}

func (s storedWeights) weights() (map[hash][]entry, bool) {
	const greatestWeight = 1e3
	weights := make(map[hash][]entry, len(s.Contexts))
	return weights, s.each(len(s.Contexts), func(row int, outcome id, weight float32) bool {
		weights[s.Contexts[row]] = append(weights[s.Contexts[row]], entry{outcome, weight})
		return outcome >= 0 && max(weight, -weight) < greatestWeight && len(weights[s.Contexts[row]]) <= mostOutcomes
	})
}

// mostOutcomes bounds what one character can turn into in a stored lexicon.
const mostOutcomes = 1000

func storeRules(r rules) storedRules { return storedRules{r.outcomes, storeWeights(r.weights)} }

func (s storedRules) rules() (rules, bool) {
	const longestOutcome = 256
	for _, texts := range s.Outcomes {
		if len(texts) == 0 || len(texts) > mostOutcomes || slices.ContainsFunc(texts, func(text string) bool { return breaksLine(text) || len(text) > longestOutcome }) {
			return rules{}, false
		}
	}
	weights, valid := s.weights()
	return rules{s.Outcomes, weights}, valid
}

// Encode returns the stored form of the rewriter, which [Decode] reads.
func (r *Rewriter) Encode() []byte {
	s := &storedRewriter{
		From: r.from, To: r.to.vocabulary, Rules: [2]storedRules{storeRules(r.rules), storeRules(r.back)}, Speller: storeWeights(r.speller),
		Table: storeChoices(r.table), Fixed: storeChoices(r.fixed), Spellings: r.spellings, Cohesion: r.cohesion, Foreign: r.foreign, Cautious: r.cautious,
		Enclitics: r.enclitics, Contractions: r.contractions, Variants: r.variants, Capitals: r.capitals,
	}
	for gap, t := range r.to.model.tables {
		s.Bigrams[gap] = storeRows(t.words)
	}
	for _, c := range r.claims {
		s.Claims = [2][]float32{append(s.Claims[0], c.paired), append(s.Claims[1], c.received)}
	}
	return stored{Lexicon: s}.encode()
}

var errInconsistent = errors.New("the lexicon's tables do not fit one another")

// rewriter validates the stored tables, which come from an untrusted file, and builds a [Rewriter] from them.
func (s *storedRewriter) rewriter() (*Rewriter, error) {
	if !s.From.prepare() || !s.To.prepare() || len(s.Claims[0]) != len(s.To.Tokens) || len(s.Claims[1]) != len(s.To.Tokens) ||
		slices.ContainsFunc(slices.Collect(maps.Values(s.Spellings)), breaksLine) || !s.Enclitics.areWords() ||
		slices.ContainsFunc(slices.Collect(maps.Values(s.Contractions)), func(whole string) bool { return !isWord(whole) }) ||
		len(s.Variants) > mostVariants || slices.ContainsFunc(s.Variants, func(v variant) bool { return !isWord(v.Own) || len(v.Own) > 4*longestEnding }) {
		return nil, errInconsistent
	}
	var counts [window]rows
	for gap, stored := range s.Bigrams {
		counts[gap] = make(rows, len(s.To.Tokens))
		if !stored.each(len(s.To.Tokens), func(first int, second id, count float32) bool {
			counts[gap][first] = append(counts[gap][first], entry{second, count})
			return second >= 0 && int(second) < len(s.To.Tokens) && count >= 0 && count < mostCount
		}) {
			return nil, errInconsistent
		}
	}
	r := &Rewriter{direction: direction{from: s.From, spellings: s.Spellings}, cohesion: s.Cohesion, foreign: s.Foreign, cautious: s.Cautious}
	r.enclitics, r.contractions, r.variants, r.capitals = s.Enclitics, s.Contractions, s.Variants, s.Capitals
	parallel.Beside(func() { r.to = newLanguage(s.To, counts) }, func() { r.characters = newCharacterModel(s.From.words()) })
	var valid [5]bool
	r.rules, valid[0] = s.Rules[0].rules()
	r.back, valid[1] = s.Rules[1].rules()
	r.table, valid[2] = s.Table.table(r.to)
	r.fixed, valid[3] = s.Fixed.table(r.to)
	r.speller, valid[4] = s.Speller.weights()
	if slices.Contains(valid[:], false) {
		return nil, errInconsistent
	}
	for word, paired := range s.Claims[0] {
		r.claims = append(r.claims, claims{paired, s.Claims[1][word]})
	}
	r.index()
	return r, nil
}

// areWords reports whether joining the enclitics to a word can only give a word.
func (e enclitics) areWords() bool {
	var letters strings.Builder
	for _, word := range e.Words {
		letters.WriteString(word.Form)
	}
	for vowel, accented := range e.Accented {
		letters.WriteString(string([]rune{vowel, accented}))
	}
	return !strings.ContainsFunc(letters.String(), unicode.IsSpace)
}

// mostCount bounds the counts of a stored lexicon, which keeps their products finite.
const mostCount = 1 << 31

// prepare indexes a vocabulary that was read from a file, and reports whether its tables are consistent.
func (v *vocabulary) prepare() bool {
	if v == nil || len(v.Tokens) == 0 || len(v.Tokens) > maxTokens+1 || len(v.Counts) != len(v.Tokens) || len(v.Capitalised) != len(v.Tokens) ||
		slices.ContainsFunc(v.Counts, func(count float64) bool { return count < 1 || count > mostCount }) ||
		slices.ContainsFunc(v.Tokens, func(token string) bool {
			return len(token) > 4*longestWord || strings.ContainsFunc(token, unicode.IsSpace)
		}) {
		return false
	}
	v.index()
	return len(v.ids) == len(v.Tokens)
}

// breaksLine reports whether a text has white space other than a plain space, which could put a line break in the output.
func breaksLine(text string) bool {
	return strings.ContainsFunc(text, func(r rune) bool { return unicode.IsSpace(r) && r != ' ' })
}
