package convert

import (
	"fmt"
	"slices"
	"testing"
)

// choicesOfPossessive returns the choices of "su" in a variety whose sentences have a format, and call it "so".
func choicesOfPossessive(standard, variety string) (texts []string) {
	var all Texts
	for i := range 200 {
		all.Standard = append(all.Standard, fmt.Sprintf(standard, madeUpStem(i)))
		all.Variety = append(all.Variety, fmt.Sprintf(variety, madeUpStem(i)))
	}
	s := copyingSide(all)
	for _, c := range s.withArticles(&s.units[s.from.id("su")], []choice{s.to.choiceOf("so", 0.9)}) {
		texts = append(texts, c.text)
	}
	return texts
}

func TestAWordGainsTheArticleThatOnlyTheVarietyPutsBeforeIt(t *testing.T) {
	const without, with = "ve el %[1]so , con el %[1]so y su %[1]so", "ve el %[1]so , con el %[1]so y el so %[1]so"
	if got := choicesOfPossessive(without, with); !slices.Equal(got, []string{"so", "el so"}) {
		t.Errorf("got %q", got)
	}
	if got := choicesOfPossessive("ve el %[1]so , con el %[1]so y el su %[1]so", with); !slices.Equal(got, []string{"so"}) {
		t.Errorf("where the standard has the article too, got %q", got)
	}
}
