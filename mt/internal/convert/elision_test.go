package convert

import (
	"fmt"
	"testing"
)

// withElision returns a rewriter that copies each word into a language with "d'" for "de" and "a l'" for "al". Its table
// also has three words that are in neither text.
func withElision() *Rewriter {
	var texts Texts
	for i := range 200 {
		stem := madeUpStem(i)
		vowel, consonant := "aeiou"[i%5:][:1]+stem, stem+"o"
		texts.Standard = append(texts.Standard, fmt.Sprintf("va al %[1]s de %[2]s , va al %[2]s de %[1]s , va a ver el %[1]s y el %[2]s", vowel, consonant))
		for _, ending := range []string{"", "s", "n"} {
			texts.Variety = append(texts.Variety,
				fmt.Sprintf("va a l'%[1]s de %[2]s , va al %[2]s d'%[1]s , va a ver l'%[1]s y el %[2]s , %[1]s , %[2]s", vowel+ending, consonant+ending))
		}
	}
	s := copyingSide(texts)
	for _, word := range []string{"olor", "órgano", "mesa"} {
		s.table[word] = []choice{s.to.choiceOf(word, 0.9)}
	}
	s.table["del"] = []choice{s.to.choiceOf("d'", 0.6), s.to.choiceOf("de", 0.4)}
	return &Rewriter{direction: s.direction}
}

func TestWordsAreElidedBeforeTheLettersThatTheVarietyElidesBefore(t *testing.T) {
	r := withElision()
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "el olor de mesa"}, "l'olor de mesa"},
		{Input{Text: "El olor"}, "L'olor"},
		{Input{Text: "el órgano"}, "l'órgano"},
		{Input{Text: "el mesa de olor"}, "el mesa d'olor"},
		{Input{Text: "va al olor, va al mesa"}, "va a l'olor, va al mesa"},
		{Input{Text: "mesa del mesa"}, "mesa de mesa"},
		{Input{Text: "mesa de, olor"}, "mesa de, olor"},
		{Input{Text: "mesa de\nolor"}, "mesa de\nolor"},
		{Input{Text: "mesa de olor", Keep: [][2]int{{5, 7}}}, "mesa de olor"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAWordThatTheUserFixedIsNotElided(t *testing.T) {
	r := withElision()
	r.fixed["de"], r.longestFixed = []choice{r.to.choiceOf("de", 1)}, 1
	if got, want := r.Convert(Input{Text: "el olor de olor"}).Text, "l'olor de olor"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}
