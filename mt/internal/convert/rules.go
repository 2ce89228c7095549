package convert

import (
	"cmp"
	"math"
	"math/rand/v2"
	"slices"
	"strings"
)

// The marks around a word, which let a rule apply at its beginning or end.
const opening, closing = "\x02", "\x03"

func marked(word string) []rune { return []rune(opening + word + closing) }

// contextWidths gives how many characters to the left and to the right each kind of rule looks at.
var contextWidths = [...][2]int{{0, 0}, {1, 0}, {0, 1}, {1, 1}, {2, 0}, {0, 2}, {2, 1}, {1, 2}, {3, 0}, {0, 3}, {2, 2}, {4, 1}, {1, 4}, {3, 3}}

// contextsOf returns the hashes of a word's character together with its neighbours, at each width.
func contextsOf(word []rune, i int) (contexts [len(contextWidths)]hash) {
	for kind, width := range contextWidths {
		contexts[kind] = contextOf(kind, word, i, width[0], width[1])
	}
	return contexts
}

func contextOf(kind int, word []rune, i, left, right int) hash {
	h := hash(kind) << 32
	for j := i - left; j <= i+right; j++ {
		if j < 0 || j >= len(word) {
			h = h.with(0)
		} else {
			h = h.with(word[j])
		}
	}
	return h
}

// An outcome is what a character turns into, and the probability of that.
type outcome struct {
	text        string
	probability float64
}

func addTo(outcomes []outcome, text string, weight float64) []outcome {
	if i := slices.IndexFunc(outcomes, func(o outcome) bool { return o.text == text }); i >= 0 {
		outcomes[i].probability += weight
		return outcomes
	}
	return append(outcomes, outcome{text, weight})
}

// rules are spelling rules: a logistic regression that predicts what a character turns into from its neighbours.
type rules struct {
	outcomes map[rune][]string // what each character can turn into; the first is the character itself
	weights  map[hash][]entry  // for each context, the weight that it adds to some of those outcomes
}

// An example is a character of a word, and what it turned into.
type example struct {
	contexts [len(contextWidths)]hash
	char     rune
	text     string
	outcome  int32 // the index of text among the character's outcomes
}

// learnRules aligns pairs of words under the rules so far, and fits new rules to them by stochastic gradient descent.
func learnRules(soFar rules, pairs [][2]string) rules {
	const epochs, rate = 3, 0.1
	var examples []example
	var a aligner
	for _, pair := range pairs {
		examples = a.examples(examples, soFar, pair[0], pair[1])
	}
	r, examples := initialRules(examples)
	random := rand.New(rand.NewPCG(1, 2))
	var gradient []float64
	for epoch := range epochs {
		for _, i := range random.Perm(len(examples)) {
			e := &examples[i]
			active := r.active(e.contexts)
			gradient = predict(gradient, &active, len(r.outcomes[e.char]))
			gradient[e.outcome]--
			for _, weights := range active {
				for i, w := range weights {
					weights[i].weight -= rate / float32(1+epoch) * float32(gradient[w.key])
				}
			}
		}
	}
	return r
}

// initialRules returns rules that know only how often each outcome occurs, and the examples whose outcomes they have.
// An outcome gets a weight in a context only if it was seen there twice, so that a false pair cannot create a rule
// that confirms it in the next round.
func initialRules(examples []example) (r rules, kept []example) {
	const leastShare = 3e-4
	type change struct {
		char rune
		text string
	}
	type rule struct {
		context hash
		outcome int32
	}
	changes, chars, seen := map[change]float64{}, map[rune]float64{}, map[rule]int32{}
	for _, e := range examples {
		changes[change{e.char, e.text}]++
		chars[e.char]++
	}
	r, kept = rules{map[rune][]string{}, map[hash][]entry{}}, examples[:0]
	for _, e := range examples {
		addOutcome := func(text string, count float64) {
			bias := entry{int32(len(r.outcomes[e.char])), float32(math.Log(count / chars[e.char]))}
			r.outcomes[e.char], r.weights[e.contexts[0]] = append(r.outcomes[e.char], text), append(r.weights[e.contexts[0]], bias)
		}
		if same := string(e.char); r.outcomes[e.char] == nil {
			addOutcome(same, changes[change{e.char, same}]+1)
		}
		if count := changes[change{e.char, e.text}]; count >= max(2, leastShare*chars[e.char]) && !slices.Contains(r.outcomes[e.char], e.text) {
			addOutcome(e.text, count)
		}
		if e.outcome = int32(slices.Index(r.outcomes[e.char], e.text)); e.outcome < 0 {
			continue
		}
		for _, context := range e.contexts[1:] {
			if seen[rule{context, e.outcome}]++; seen[rule{context, e.outcome}] == 2 {
				r.weights[context] = append(r.weights[context], entry{key: e.outcome})
			}
		}
		kept = append(kept, e)
	}
	return r, kept
}

// active returns the weights of a character's contexts.
func (r rules) active(contexts [len(contextWidths)]hash) (weights [len(contextWidths)][]entry) {
	for kind, context := range contexts {
		weights[kind] = r.weights[context]
	}
	return weights
}

// predict returns the probabilities of n outcomes, in the memory of probs.
func predict(probs []float64, active *[len(contextWidths)][]entry, n int) []float64 {
	probs = append(probs[:0], make([]float64, n)...)
	for _, weights := range active {
		for _, w := range weights {
			if int(w.key) < n {
				probs[w.key] += float64(w.weight)
			}
		}
	}
	top, sum := slices.Max(probs), 0.0
	for i, logit := range probs {
		probs[i] = math.Exp(logit - top)
		sum += probs[i]
	}
	for i := range probs {
		probs[i] /= sum
	}
	return probs
}

// A respelling has the likely outcomes of each character of a word, the likeliest first.
type respelling [][]outcome

// respell applies the rules to a word with boundary marks.
func (r rules) respell(word []rune) respelling {
	const negligible = 5e-4
	all := make(respelling, len(word))
	var probs []float64
	for i, char := range word {
		texts := r.outcomes[char]
		if texts == nil {
			all[i] = []outcome{{string(char), 0.8}}
			continue
		}
		active := r.active(contextsOf(word, i))
		probs = predict(probs, &active, len(texts))
		for j, p := range probs {
			if p >= negligible {
				all[i] = append(all[i], outcome{texts[j], p})
			}
		}
		slices.SortStableFunc(all[i], func(a, b outcome) int { return cmp.Compare(b.probability, a.probability) })
	}
	return all
}

// text returns what the likeliest outcome of each character spells.
func (r respelling) text() string {
	var word strings.Builder
	for _, outcomes := range r {
		word.WriteString(outcomes[0].text)
	}
	return strings.Trim(word.String(), opening+closing)
}
