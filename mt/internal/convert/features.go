package convert

import (
	"math"
	"strings"
	"unicode/utf8"
)

// features are the numbers that describe a candidate to a ranker. Changing them calls for fitting the rankers again.
type features []float32

func (f *features) add(values ...float64) {
	for _, v := range values {
		*f = append(*f, float32(v))
	}
}

// unlikely is the least probability of a respelling that is told apart from none.
const unlikely = 1e-11

// A describer computes the features of one unit's candidates for the first ranking.
type describer struct {
	*direction
	*unit
	aligner
	likeliest  string  // the unit's likeliest respelling, or a phrase's word-by-word translation
	best       float64 // the probability of that respelling
	ownAffixes [len(affixLengths)]hash
	bare       string // the unit without its diacritics
	spelling   *spelling
	path       []int       // the last alignment
	ownCounts  affixCounts // what the unit itself has added to the direction's affix counts
}

// describe calls visit with each candidate of a unit and the features that the first ranking reads.
func (d *direction) describe(u *unit, visit func(c *candidate, f features)) {
	x := describer{direction: d, unit: u, likeliest: u.literal, best: 1, ownAffixes: affixesOf(u.text), bare: withoutMarks(u.text), spelling: d.spellingOf(u.text, u.respelling), ownCounts: affixCounts{}}
	x.ownCounts.add(u.text, x.spelling.inflections, d.table[u.text])
	if !u.isPhrase() {
		x.likeliest = u.respelling.text()
	}
	for _, outcomes := range u.respelling {
		x.best *= outcomes[0].probability
	}
	var f features
	for i := range u.candidates {
		c := &u.candidates[i]
		other := d.unitOf(c)
		f = f[:0]
		x.addFrequency(&f, other)
		x.addSpelling(&f, c, other)
		x.addMorphology(&f, c)
		x.addContext(&f, c, other)
		f.add(truth(u.isPhrase()), truth(len(c.states) > 1), truth(c.literal), u.broken, other.broken)
		x.addOrigin(&f, c)
		f.addSentences(u, c, other)
		visit(c, f)
	}
}

// unitOf returns the unit of a candidate's text. Outside learning, it has only what the model file holds.
func (d *direction) unitOf(c *candidate) *unit {
	if c.other != nil {
		return c.other
	}
	if word := c.word(); word != unknown {
		return &unit{count: d.to.Counts[word], name: d.to.isName(word), claims: d.claims[word]}
	}
	return &unit{}
}

func (x *describer) addFrequency(f *features, other *unit) {
	f.add(math.Log(x.count+0.5), math.Sqrt(x.count/x.from.total), math.Log(x.expected+0.2), math.Log(other.count+0.2))
	f.add(math.Abs(math.Log((other.count+1)/(x.expected+1))), truth(other.count == 0))
}

// addSpelling compares two spellings by the rules of both directions and letter by letter, and says how much the
// candidate looks like a word of its language.
func (x *describer) addSpelling(f *features, c *candidate, other *unit) {
	var back float64
	var looks wordlikeness
	if c.letters = similarity(x.likeliest, c.text); !x.isPhrase() && len(c.states) == 1 {
		if c.letters > 0.25 || len(x.respelling) < 6 { // any other alignment is too unlikely to be worth its time
			word := opening + c.text + closing
			if c.respelled = x.align(x.respelling, word, unlikely); c.respelled > 1e-8 {
				x.path = x.ends(x.path, word)
				c.spelled = c.respelled * x.spelling.correction(word, x.path)
			}
		}
		if back = c.respelled; c.word() != unknown && c.respelled > 0 {
			respelling := other.respelling
			if respelling == nil {
				respelling = x.back.respell(marked(c.text))
			}
			back = x.align(respelling, opening+x.text+closing, unlikely)
		}
		looks = x.to.wordlikenessOf(c.choice)
	}
	asWritten := similarity(x.text, c.text)
	f.add(math.Log(c.respelled+unlikely), math.Log(back+unlikely), math.Log(c.respelled/x.best+unlikely), math.Log(x.best), x.unseen, truth(c.text == x.likeliest))
	f.add(math.Log(max(looks.probability, 1e-20)), looks.familiarity)
	f.add(c.letters, asWritten, max(c.letters, asWritten)*logLength(x.text), commonPrefix(x.likeliest, c.text), commonPrefix(x.text, c.text))
	f.add(truth(c.text == x.text), logLength(x.text), logLength(c.text), truth(x.name), truth(other.name))
}

// addOrigin says how likely the speller finds a candidate, and whether it belongs to the language that is read more than
// to the one that is written.
func (x *describer) addOrigin(f *features, c *candidate) {
	bare := withoutMarks(c.text)
	f.add(math.Log(c.spelled+unlikely), math.Log(c.spelled/(x.surest+unlikely)+unlikely), math.Sqrt(c.spelled), similarity(x.bare, bare), truth(x.bare == bare))
	var expected, trigrams, familiarity float64
	own := x.from.id(c.text)
	if own != unknown && c.text != x.text {
		expected = x.from.Counts[own] * x.to.total / x.from.total
	}
	if len(c.states) == 1 && (c.spelled > 1e-4 || c.word() == unknown) {
		here, there := x.characters.judge(c.text, own != unknown), x.to.wordlikenessOf(c.choice)
		trigrams, familiarity = math.Log(there.probability)-math.Log(here.probability), there.familiarity-here.familiarity
	}
	f.add(math.Log(expected+0.2), truth(own != unknown && x.from.isName(own)), min(max(trigrams, -15), 15), min(max(familiarity, -15), 15))
}

// addMorphology says how the other words with the same beginning, ending or inflection class are translated, and how
// well the candidate fits the forms of its stem that its language has.
func (x *describer) addMorphology(f *features, c *candidate) {
	others := func(from, to hash) float64 {
		return float64(max(x.affixes[[2]hash{from, to}]-x.ownCounts[[2]hash{from, to}], 0))
	}
	to := affixesOf(c.text)
	for kind, from := range x.ownAffixes {
		total := others(from, anyAffix)
		f.add(math.Sqrt(others(from, to[kind])/(total+0.5)), total/(total+1))
	}
	ending := x.ownAffixes[endingKind]
	overall, byClass := (others(ending, to[endingKind])+0.1)/(others(ending, anyAffix)+1), 0.0
	for _, key := range x.spelling.inflections {
		byClass += math.Log((others(key, to[endingKind])/overall + 2) / (others(key, anyAffix) + 2))
	}
	most, mean, forms := x.to.paradigms.support(c.text)
	f.add(c.analogy, c.compound, most, mean, math.Log1p(forms), byClass/math.Sqrt(float64(len(x.spelling.inflections)+1)))
}

// addContext says how alike the contexts of the two units are, in both directions, and beside their rivals'.
func (x *describer) addContext(f *features, c *candidate, other *unit) {
	reliability := func(count float64) float64 { return count / (count + 6) }
	var margin, fitBack float64
	var clozeBack [2]float64
	if c.cosine > 0 {
		margin = 2*c.cosine - x.rivalCosine - other.rivalCosine // as in CSLS (Conneau et al., 2018)
	}
	if c.mirror != nil {
		fitBack, clozeBack = (c.mirror.fit-other.rivalFit)*reliability(other.count), c.mirror.cloze
	}
	f.add(c.cosine, margin, (c.fit-x.rivalFit)*reliability(x.count), c.fit*reliability(x.count), fitBack)
	f.add(math.Sqrt(c.cloze[0]), math.Sqrt(c.cloze[1]), math.Sqrt(clozeBack[0]), math.Sqrt(clozeBack[1]), math.Log(c.cloze[1]+1e-4))
}

// addSentences says how alike the sentences of two units are, and how much more than their rivals'. It trusts frequent units most.
func (f *features) addSentences(u *unit, c *candidate, other *unit) {
	count := min(u.count, other.count)
	trust := 5 * truth(count >= leastSentences) * count / (count + 50) // 5 gives cosines the range of the other features
	f.add(trust, trust*c.sentences, trust*(c.sentences-u.rivalSentences), trust*(c.sentences-other.rivalSentences))
}

func truth(is bool) float64 {
	if is {
		return 1
	}
	return 0
}

func logLength(text string) float64 { return math.Log(float64(utf8.RuneCountInString(text) + 1)) }

// commonPrefix returns the share of the shorter string with which both begin.
func commonPrefix(a, b string) float64 {
	return float64(sharedBytes(a, b)) / float64(min(len(a), len(b))+1)
}

// similarity returns the share of two strings' letters that their longest common subsequence covers.
func similarity(a, b string) float64 {
	x, y := []rune(strings.ReplaceAll(a, " ", "")), []rune(strings.ReplaceAll(b, " ", ""))
	return 2 * float64(commonLetters(x, y)) / float64(len(x)+len(y)+1)
}

// commonLetters returns the length of the longest common subsequence.
func commonLetters(x, y []rune) int {
	row := append(make([]int, 0, longestWord+1), make([]int, len(y)+1)...)
	for _, char := range x {
		diagonal := 0
		for j, other := range y {
			longest := max(row[j], row[j+1])
			if char == other {
				longest = diagonal + 1
			}
			diagonal, row[j+1] = row[j+1], longest
		}
	}
	return row[len(y)]
}
