package convert

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
	"unicode/utf8"
)

// A speller makes the spelling rules autoregressive. The rules treat each character alone, so they rate a change of two
// letters, as in Bokmål "gruppen" for Nynorsk "gruppa", as two rare events, and they mix halves of two changes. The speller
// is a logistic regression that corrects their probabilities by the letters written so far, and by the word's other forms.
// For each context, it has the weight that this adds to some outcomes.
type speller map[hash][]entry

// key stands for an outcome among a speller's weights.
func (o outcome) key() int32 { return int32(hash(0).withText(o.text) >> 40) }

func (s speller) add(context hash, o outcome, weight float32) {
	weights, key := s[context], o.key()
	if at := slices.IndexFunc(weights, func(w entry) bool { return w.key == key }); at >= 0 {
		weights[at].weight += weight
	} else {
		s[context] = append(weights, entry{key, weight})
	}
}

// A spelling is a word that is being respelled from left to right.
type spelling struct {
	speller
	respelling
	chars       []rune // with boundary marks
	inflections []hash

	// The method next sets these.
	contexts []hash
	weights  []entry
	probs    []float64
}

func (d *direction) spellingOf(word string, r respelling) *spelling {
	return &spelling{speller: d.speller, respelling: r, chars: marked(word), inflections: d.inflections(word)}
}

// next returns the probability of each outcome of the character at i, after what has been written. The next call overwrites them.
func (s *spelling) next(i int, written string) []float64 {
	const certain = 0.99 // the rules are not corrected if they are this sure
	s.contexts, s.probs, s.weights = s.contexts[:0], s.probs[:0], s.weights[:0]
	if s.respelling[i][0].probability < certain {
		s.findContexts(i, written)
	}
	for _, context := range s.contexts {
		s.weights = append(s.weights, s.speller[context]...)
	}
	sum := 0.0
	for _, o := range s.respelling[i] {
		key, logit := o.key(), float32(0)
		for _, w := range s.weights {
			if w.key == key {
				logit += w.weight
			}
		}
		s.probs = append(s.probs, o.probability*math.Exp(float64(min(max(logit, -30), 30))))
		sum += s.probs[len(s.probs)-1]
	}
	for j := range s.probs {
		s.probs[j] /= sum
	}
	return s.probs
}

// spellerWidths gives how many characters each kind of context has: of what has been written, and of the word to the left and right.
var spellerWidths = [...][3]int{{1, 0, 0}, {2, 0, 1}, {1, 1, 0}, {2, 1, 1}, {2, 2, 0}, {3, 2, 1}}

func (s *spelling) findContexts(i int, written string) {
	for kind, width := range spellerWidths {
		h, rest := contextOf(kind, s.chars, i, width[1], width[2]), written
		for range width[0] {
			char, size := utf8.DecodeLastRuneInString(rest)
			h, rest = h.with(char), rest[:len(rest)-size]
		}
		s.contexts = append(s.contexts, h)
	}
	if fromEnd := len(s.chars) - i; fromEnd <= longestEnding+2 {
		for _, key := range s.inflections {
			s.contexts = append(s.contexts, key.with(rune(fromEnd)).with(s.chars[i]))
		}
	}
}

// likeliest returns the n likeliest spellings, by beam search.
func (s *spelling) likeliest(n int) []outcome {
	const least = 0.003
	beam := []outcome{{"", 1}}
	for i, outcomes := range s.respelling {
		var next []outcome
		for _, b := range beam {
			for j, p := range s.next(i, b.text) {
				if len(next) == 0 || b.probability*p > least*next[0].probability {
					next = addTo(next, b.text+outcomes[j].text, b.probability*p)
				}
			}
		}
		slices.SortStableFunc(next, func(a, b outcome) int { return cmp.Compare(b.probability, a.probability) })
		beam = next[:min(len(next), n)]
	}
	for i, b := range beam {
		beam[i].text = strings.Trim(b.text, opening+closing)
	}
	return beam
}

// follow goes along an alignment of the word with another, whose characters' outcomes end at the given places. It calls
// visit with each outcome that the rules know, and the probabilities of that and its alternatives.
func (s *spelling) follow(other string, ends []int, visit func(i, outcome int, probs []float64)) {
	start := 0
	for i, end := range ends {
		if j := slices.IndexFunc(s.respelling[i], func(o outcome) bool { return o.text == other[start:end] }); j >= 0 {
			visit(i, j, s.next(i, other[:start]))
		}
		start = end
	}
}

// correction returns how many times likelier than the rules the speller finds an alignment.
func (s *spelling) correction(other string, ends []int) float64 {
	ratio := 1.0
	s.follow(other, ends, func(i, j int, probs []float64) { ratio *= probs[j] / s.respelling[i][j].probability })
	return ratio
}

// learnSpeller fits the speller to pairs of words by stochastic gradient descent, given the rules.
func (d *direction) learnSpeller(pairs [][2]string) {
	const epochs, rate, leastGradient = 3, 0.1, 0.02
	type example struct {
		*spelling
		other string
		ends  []int
	}
	d.speller = speller{}
	var examples []example
	var a aligner
	for _, pair := range pairs {
		s, other := d.spellingOf(pair[0], d.rules.respell(marked(pair[0]))), opening+pair[1]+closing
		if a.align(s.respelling, other, 0) > 0 {
			examples = append(examples, example{s, other, a.ends(nil, other)})
		}
	}
	random := rand.New(rand.NewPCG(1, 2))
	for epoch := range epochs {
		for _, n := range random.Perm(len(examples)) {
			e := examples[n]
			e.follow(e.other, e.ends, func(i, right int, probs []float64) {
				for j, p := range probs {
					if gradient := p - truth(j == right); math.Abs(gradient) > leastGradient {
						for _, context := range e.contexts {
							d.speller.add(context, e.respelling[i][j], float32(-rate/float64(1+epoch)*gradient))
						}
					}
				}
			})
		}
	}
}
