package convert

import "math"

// A characterModel is a character n-gram model of a language's distinct words, with Witten-Bell smoothing.
type characterModel struct {
	histories map[hash]history
	grams     map[hash]float32
}

// A history has the number of characters that follow a string, and the number of different ones.
type history struct{ count, kinds float32 }

const characterOrder = 5

// A hash stands for a string of characters.
type hash uint64

func (h hash) with(char rune) hash {
	h = (h ^ hash(char+1)) * 0x9e3779b97f4a7c15
	return h ^ h>>32
}

func (h hash) withText(text string) hash {
	for _, char := range text {
		h = h.with(char)
	}
	return h
}

func newCharacterModel(words []string) *characterModel {
	m := &characterModel{map[hash]history{}, map[hash]float32{}}
	for _, word := range words {
		for chars, i := marked(word), 1; i < len(chars); i++ {
			var before hash
			for n := range min(characterOrder, i+1) {
				if n > 0 {
					before = before.with(chars[i-n])
				}
				h, gram := m.histories[before], (^before).with(chars[i])
				if m.grams[gram]++; m.grams[gram] == 1 {
					h.kinds++
				}
				m.histories[before] = history{h.count + 1, h.kinds}
			}
		}
	}
	return m
}

// wordlikeness says how much a string looks like a word of a language.
type wordlikeness struct {
	probability float64 // under the trigram model
	familiarity float64 // the logarithm of how much likelier it is under the full model than under the unigram model
}

// judge returns the wordlikeness of a string. If that is one of the model's words, its own counts are left out.
func (m *characterModel) judge(word string, isOwn bool) wordlikeness {
	own := float32(truth(isOwn))
	const alphabet = 100
	products := [characterOrder]float64{1, 1, 1, 1, 1}
	for chars, i := marked(word), 1; i < len(chars); i++ {
		var before hash
		p, seen := float32(1.0/alphabet), true
		for n := range characterOrder {
			if seen = seen && n <= i; seen {
				if n > 0 {
					before = before.with(chars[i-n])
				}
				h := m.histories[before]
				if seen = h.count > own; seen {
					p = (max(m.grams[(^before).with(chars[i])]-own, 0) + h.kinds*p) / (h.count - own + h.kinds)
				}
			}
			products[n] *= float64(p)
		}
	}
	const least = math.SmallestNonzeroFloat64
	return wordlikeness{max(products[2], least), math.Log(max(products[characterOrder-1], least)) - math.Log(max(products[0], least))}
}
