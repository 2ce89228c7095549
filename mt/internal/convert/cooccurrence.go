package convert

import (
	"cmp"
	"math"
	"slices"
)

// A unit must occur this often to have sentence vectors.
const leastSentences = 12

// sentenceVector says which of a language's commonest words share sentences with a unit more often than by chance.
// Adjacent words show a word's part of speech, but "he" and "we" have the same neighbours. This vector tells them apart,
// since "he" occurs with "his", and "we" with "our". wordOf gives the word of that language for each of the text's.
func (s *side) sentenceVector(u *unit, in *vocabulary, wordOf func(id) id) (vector []entry) {
	const commonest, reach, prior = 500, 15, 3
	var counts [commonest]float64
	var all float64
	for _, at := range u.places {
		for side, i := range [2]int{int(at) - 1, int(at) + len(u.words)} {
			for n, step := 0, 2*side-1; n < reach && s.text[i] != edge; i, n = i+step, n+1 {
				if n == 0 || s.text[i] == unknown {
					continue
				}
				all++
				if word := wordOf(s.text[i]); word != unknown && word < commonest {
					counts[word]++
				}
			}
		}
	}
	for word, count := range counts {
		if count > 1 && isWord(in.Tokens[word]) {
			if pmi := math.Log((count + prior) / (all*in.Counts[word]/in.total + prior)); pmi > 0.15 {
				vector = append(vector, entry{id(word), float32(pmi * pmi)})
			}
		}
	}
	return vector
}

// setSentenceVectors computes a unit's sentence vector in its own language, and in the other by translating the words.
func (s *side) setSentenceVectors(u *unit) {
	if u.count < leastSentences {
		return
	}
	if u.sentences == nil {
		u.sentences = s.sentenceVector(u, s.from, func(word id) id { return word })
		// A word tends to recur in its sentence, and that must not outweigh all the others.
		if own := slices.IndexFunc(u.sentences, func(e entry) bool { return e.key == u.words[0] }); own >= 0 {
			weight := u.sentences[own].weight
			u.sentences[own].weight = 0
			u.sentences[own].weight = min(weight, slices.MaxFunc(u.sentences, func(a, b entry) int { return cmp.Compare(a.weight, b.weight) }).weight)
		}
		normalise(u.sentences)
	}
	u.translatedSentences = s.sentenceVector(u, s.to.vocabulary, func(word id) id {
		if word == u.words[0] { // its translation so far would confirm itself
			return unknown
		}
		return s.neighbours[word][0].word
	})
	normalise(u.translatedSentences)
}

// sharedSentences returns how alike the sentences are in which two units of different languages occur.
func sharedSentences(a, b *unit) float64 {
	return (dot(a.translatedSentences, b.sentences) + dot(b.translatedSentences, a.sentences)) / 2
}
