package convert

import (
	"maps"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// affixLengths are the lengths of the prefixes (positive) and suffixes (negative) whose translations are counted.
var affixLengths = [...]int{4, 6, -2, -4}

func affixesOf(word string) (affixes [len(affixLengths)]hash) {
	chars := []rune(word)
	for kind, length := range affixLengths {
		affix := chars[max(len(chars)+min(length, 0), 0):]
		if length > 0 {
			affix = chars[:min(length, len(chars))]
		}
		affixes[kind] = hash(kind) << 32
		for _, char := range affix {
			affixes[kind] = affixes[kind].with(char)
		}
	}
	return affixes
}

// affixCounts counts the words with a certain beginning or ending, whose translations have a certain other one.
type affixCounts map[[2]hash]float32

// anyAffix stands for all affixes of the translation.
const anyAffix hash = 0

func (a affixCounts) add(word string, inflections []hash, choices []choice) {
	from := affixesOf(word)
	for _, c := range choices {
		if c.word() != unknown && c.weight > 0.2 {
			count := func(from, to hash) {
				a[[2]hash{from, to}] += float32(c.weight)
				a[[2]hash{from, anyAffix}] += float32(c.weight)
			}
			to := affixesOf(c.text)
			for kind := range to {
				count(from[kind], to[kind])
			}
			for _, key := range inflections {
				count(key, to[endingKind])
			}
		}
	}
}

// index derives from the tables what the candidates of other words are judged by.
func (d *direction) index() {
	d.sorted = slices.DeleteFunc(slices.Sorted(maps.Keys(d.table)), func(text string) bool { return strings.Contains(text, " ") })
	for text := range d.fixed {
		d.longestFixed = max(d.longestFixed, strings.Count(text, " ")+1)
	}
	d.affixes = affixCounts{}
	for _, word := range d.sorted {
		d.affixes.add(word, d.inflections(word), d.table[word])
	}
}

// alternation returns the endings in which two words differ, and whether that makes them two forms of one word.
func alternation(a, b string) (ofA, ofB string, related bool) {
	stem := sharedBytes(a, b)
	for stem > 0 && stem < len(a) && !utf8.RuneStart(a[stem]) {
		stem--
	}
	ofA, ofB = a[stem:], b[stem:]
	return ofA, ofB, a != b && max(utf8.RuneCountInString(ofA), utf8.RuneCountInString(ofB)) <= longestEnding && utf8.RuneCountInString(a[:stem]) >= 3
}

// alternations calls visit for each other form of a word in a sorted list, with the endings in which the two differ.
func alternations(sorted []string, word string, visit func(own, other string)) {
	const neighbours = 6
	at, _ := slices.BinarySearch(sorted, word)
	for _, relative := range sorted[max(at-neighbours, 0):min(at+neighbours+1, len(sorted))] {
		if own, other, related := alternation(word, relative); related {
			visit(own, other)
		}
	}
}

// paradigms counts how often two endings alternate on one stem among a language's words.
type paradigms struct {
	sorted []string
	counts map[[2]string]float32
}

func newParadigms(words []string) paradigms {
	p := paradigms{slices.Sorted(slices.Values(words)), map[[2]string]float32{}}
	for _, word := range p.sorted {
		alternations(p.sorted, word, func(own, other string) { p.counts[[2]string{own, other}]++ })
	}
	return p
}

// support says how well a word fits the forms of its stem that the language has. It returns the greatest and the mean
// logarithm of the count of its alternations with them, and their number.
func (p paradigms) support(word string) (most, mean, forms float64) {
	alternations(p.sorted, word, func(own, other string) {
		count := math.Log1p(float64(p.counts[[2]string{own, other}]))
		most, mean, forms = max(most, count), mean+count, forms+1
	})
	return most, mean / max(forms, 1), forms
}

// inflections returns a key for each other form of a word. A word's forms show its inflection class, which predicts
// the ending of its translation: Bokmål "huset" shows that "husene" is neuter, and so "husa" in Nynorsk.
func (d *direction) inflections(word string) (keys []hash) {
	alternations(d.sorted, word, func(own, other string) {
		keys = append(keys, affixesOf(word)[endingKind].withText(own).with(' ').withText(other))
	})
	return keys
}

// endingKind is the index of the shortest suffix in affixLengths.
const endingKind = 2

// sharedBytes returns the length of the longest common prefix of two strings.
func sharedBytes(a, b string) (n int) {
	for n < min(len(a), len(b)) && a[n] == b[n] {
		n++
	}
	return n
}
