package convert

import (
	"fmt"
	"slices"
	"testing"
)

// variantsOf returns the variants that are found when each word in -e may become one in -a, in a variety whose sentences have a format.
func variantsOf(variety string) []variant {
	var texts Texts
	for i := range 3 * 225 {
		texts.Standard = append(texts.Standard, fmt.Sprintf("vil %[1]sle no , og den %[1]sle er", madeUpStem(i)))
		texts.Variety = append(texts.Variety, fmt.Sprintf(variety, madeUpStem(i)))
	}
	s := copyingSide(texts)
	for i := range 225 {
		s.units[s.from.id(madeUpStem(i)+"le")].choices = []choice{s.to.choiceOf(madeUpStem(i)+"la", 0.5)}
	}
	return s.findVariants()
}

func TestEndingsAreVariantsOnlyIfTheyHaveTheSameNeighbours(t *testing.T) {
	if got := variantsOf("vil %[1]sle no , og vil %[1]sla no"); !slices.Equal(got, []variant{{"e", "a"}}) {
		t.Errorf("in the same place, got %v", got)
	}
	if got := variantsOf("vil %[1]sle no , og den %[1]sla er"); len(got) > 0 {
		t.Errorf("in different places, got %v", got)
	}
}

func TestATranslationKeepsTheWordsOwnVariant(t *testing.T) {
	for _, c := range []struct{ word, translation, want string }{{"kaste", "kasta", "kaste"}, {"kjøre", "køyra", "køyre"}, {"årene", "åra", "åra"}, {"ikke", "ikkje", "ikkje"}} {
		s := copyingSide(Texts{Standard: []string{c.word}, Variety: []string{c.translation}})
		r := must(Decode((&Rewriter{direction: s.direction, variants: []variant{{"e", "a"}}}).Encode())).(*Rewriter)
		if got := r.withoutNeedlessChanges(c.word, []choice{r.to.choiceOf(c.translation, 0.9)}); len(got) != 1 || got[0].text != c.want {
			t.Errorf("%s for %s gives %v, want %s", c.translation, c.word, got, c.want)
		}
	}
}
