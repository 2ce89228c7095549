package convert

import "github.com/kindred-mt/kindred/internal/parallel"

// A language is what a converter knows of the language that it writes. All of it derives from a vocabulary and its bigrams.
type language struct {
	*vocabulary
	model        *languageModel
	elisions     map[id]elision
	characters   *characterModel
	wordlikeness []wordlikeness // of each token
	trie         trie
	grams        gramIndex
	paradigms    paradigms
}

func newLanguage(v *vocabulary, bigrams [window]rows) *language {
	words := v.words()
	l := &language{vocabulary: v}
	parallel.Beside(func() {
		l.model, l.trie, l.grams = newLanguageModel(v, bigrams), newTrie(v), newGramIndex(v)
		l.elisions = l.model.findElisions()
	}, func() {
		l.characters, l.paradigms = newCharacterModel(words), newParadigms(words)
		for _, token := range v.Tokens {
			l.wordlikeness = append(l.wordlikeness, l.characters.judge(token, true))
		}
	})
	return l
}

func (l *language) wordlikenessOf(c choice) wordlikeness {
	if word := c.word(); word != unknown {
		return l.wordlikeness[word]
	}
	return l.characters.judge(c.text, false)
}

func (l *language) countOf(s state) float64 {
	if s.word == unknown {
		return 0
	}
	return l.Counts[s.word]
}
