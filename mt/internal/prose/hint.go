package prose

import (
	"context"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize"
)

// hintBeam is the beam size for translating the content of an element by itself.
const hintBeam = 3

// hint sets the hints of the chosen elements of each sentence, which are the words to look for when locating an element in the sentence's
// translation. They are its source words, and the words of the n-best list from translating it by itself.
func (t *Translator) hint(ctx context.Context, sentences []*sentence, chosen func(*sentence) []*element, o search.Options) error {
	var asked []decode.Sentence
	askers := map[string][]*element{}
	for _, s := range sentences {
		for _, e := range chosen(s) {
			content := s.atoms[e.from:e.to]
			text := reading(content)
			if e.hints = hintsIn(text); !slices.ContainsFunc(content, atom.hasWords) {
				continue
			}
			if askers[text] == nil {
				asked = append(asked, decode.Sentence{Text: text})
			}
			askers[text] = append(askers[text], e)
		}
	}
	answers, err := t.model.NBest(ctx, asked, search.Options{Beam: hintBeam, Batch: o.Batch, FullBeam: true})
	for i, nbest := range answers {
		hints := hintsFrom(asked[i].Text, nbest)
		for _, e := range askers[asked[i].Text] {
			e.hints = append(e.hints, hints...)
		}
	}
	return err
}

// hintsFrom returns the words of an n-best list. It skips hypotheses that have more words than both the source and the
// shortest hypothesis, because a model that is given a fragment often adds a function word, which would then be taken
// for a part of the fragment.
func hintsFrom(source string, nbest []decode.Hypothesis) (hints []string) {
	words := func(h decode.Hypothesis) int { return len(strings.Fields(h.Text)) }
	most := max(len(strings.Fields(source)), words(slices.MinFunc(nbest, func(a, b decode.Hypothesis) int { return words(a) - words(b) })))
	for _, h := range nbest {
		if words(h) <= most {
			hints = append(hints, hintsIn(h.Text)...)
		}
	}
	return hints
}

// hintsIn returns the words and punctuation marks of a text, in lower case.
func hintsIn(text string) (hints []string) {
	for _, unit := range tokenize.Units(strings.ToLower(text)) {
		hints = append(hints, unit)
	}
	return hints
}

// likeness returns a word's greatest similarity to any of the hints, from 0 to 1. It is the Dice coefficient of their
// character bigrams.
func likeness(word string, hints []string) (most float64) {
	own := []rune(" " + strings.ToLower(word))
	for _, hint := range hints {
		other, shared := " "+hint, 0
		for i := 1; i < len(own); i++ {
			if strings.Contains(other, string(own[i-1:i+1])) {
				shared++
			}
		}
		most = max(most, min(1, 2*float64(shared)/float64(len(own)-1+len([]rune(hint)))))
	}
	return most
}
