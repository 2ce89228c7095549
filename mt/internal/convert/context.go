package convert

import (
	"math"
	"slices"
)

// samplePlaces gives each unit an even sample of up to 500 occurrences. unitAt returns the index of the unit that begins at a
// place in the text, or unknown.
func (s *side) samplePlaces(units []unit, unitAt func(at int) id) {
	met := make([]float64, len(units))
	for at := window; at < len(s.text)-window; at++ {
		if i := unitAt(at); i != unknown && s.text[at] != edge {
			u := &units[i]
			if met[i]++; float64(len(u.places)) < met[i]*min(max(u.count/2, 100), 500)/u.count {
				u.places = append(u.places, int32(at))
			}
		}
	}
}

// translateNeighbours records the likeliest translation of each token, for use as a context in this round.
func (s *side) translateNeighbours() {
	s.neighbours = make([][2]state, len(s.from.Tokens))
	for word, token := range s.from.Tokens {
		first := s.to.model.state(token)
		last := first
		if choices := s.table[token]; choices != nil {
			states := choices[0].states
			first, last = states[0], states[len(states)-1]
		}
		s.neighbours[word] = [2]state{last, first}
	}
}

// surroundingsOf returns the neighbours of a unit's occurrences, as stateOf gives them for each token and position.
func (s *side) surroundingsOf(u *unit, stateOf func(word id, position int) state) []surroundings {
	all := make([]surroundings, len(u.places))
	for i, at := range u.places {
		end := int(at) + len(u.words)
		for position, word := range [...]id{s.text[at-2], s.text[at-1], s.text[end], s.text[end+1]} {
			if all[i][position] = noState; word != unknown {
				all[i][position] = stateOf(word, position)
			}
		}
	}
	return all
}

// contexts returns the neighbours of a unit's occurrences, translated.
func (s *side) contexts(u *unit) []surroundings {
	return s.surroundingsOf(u, func(word id, position int) state { return s.neighbours[word][position/window] })
}

// measureContexts puts each candidate of a unit in the unit's contexts, and compares their context vectors.
func (s *side) measureContexts(u *unit) {
	contexts := s.contexts(u)
	contexts = contexts[:min(len(contexts), max(60, int(u.count/8)), 300)]
	n := len(u.candidates)
	fits, means, cosines, sentences := make([]float64, len(contexts)*n), make([]float64, n), make([]float64, n), make([]float64, n)
	for i := range u.candidates {
		c := &u.candidates[i]
		for j := range contexts {
			fits[j*n+i] = s.to.model.fit(&contexts[j], c.states)
			c.fit += math.Log(fits[j*n+i]) / float64(len(contexts))
		}
		if c.other != nil {
			c.cosine = (dot(u.translatedVector, c.other.vector) + dot(u.vector, c.other.translatedVector)) / 2
			c.sentences = sharedSentences(u, c.other)
		}
		means[i], cosines[i], sentences[i] = c.fit, c.cosine, c.sentences
	}
	u.rivalFit, u.rivalCosine, u.rivalSentences = runnersUp(means), runnersUp(cosines), runnersUp(sentences)
	if u.count >= 10 {
		s.measureCloze(u, fits)
	}
}

// measureCloze treats a unit's contexts as gaps, and finds the share of them that each candidate fills. It fits a
// mixture by expectation maximisation, starting from the candidates' frequencies. A further component, which fits any
// context, stands for all other words. fits has a row for each context, with an element for each candidate.
func (s *side) measureCloze(u *unit, fits []float64) {
	const steps = 5
	n := len(u.candidates)
	shares := make([]float64, n)
	for i := range shares {
		shares[i] = max(s.unitOf(&u.candidates[i]).count, 0.3) / s.to.total
	}
	for step := range steps {
		next, rest := make([]float64, n), 1.0
		for _, share := range shares {
			rest -= share
		}
		for row := range slices.Chunk(fits, n) {
			sum := max(rest, 0.05)
			for i, fit := range row {
				sum += shares[i] * fit
			}
			for i, fit := range row {
				next[i] += shares[i] * fit / sum / float64(len(fits)/n)
			}
		}
		for i, share := range next {
			u.candidates[i].cloze[min(step, 1)] = share
		}
		shares = next
	}
}

// runnersUp returns the mean of the second to fourth greatest values.
func runnersUp(values []float64) (mean float64) {
	slices.Sort(values)
	values = values[max(len(values)-4, 0):max(len(values)-1, 1)]
	for _, v := range values {
		mean += v / float64(len(values))
	}
	return mean
}
