package convert

import (
	"slices"
	"testing"
)

func TestAWordGainsTheCapitalThatTheVarietyAlwaysGivesIt(t *testing.T) {
	s := copyingSide(Texts{
		Standard: slices.Repeat([]string{"het was in april een nieuw huis"}, 10),
		Variety:  slices.Repeat([]string{"het was in April een Nieuw Huis"}, 10),
	})
	for i := range s.from.Tokens {
		u := &s.units[i]
		u.candidates = []candidate{{choice: s.to.choiceOf(u.text, 0.9), letters: 1, spelled: 1, other: u, mirror: &candidate{choice: choice{weight: 0.9}}}}
	}
	r := must(Decode((&Rewriter{direction: s.direction, capitals: s.findCapitals(), cautious: true}).Encode()))
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "een nieuw huis in april"}, "een nieuw huis in April"},
		{Input{Text: "in APRIL"}, "in APRIL"},
		{Input{Text: "in april", Keep: [][2]int{{3, 8}}}, "in april"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got, c.want)
		}
	}
}

func TestANounLosesItsCapitalButANameDoesNot(t *testing.T) {
	s := copyingSide(Texts{
		Standard: slices.Repeat([]string{"wir sehen die Sicherheit und den Winter in Berlin"}, 5),
		Variety:  slices.Repeat([]string{"wij zien die sicherheid en den winter in Berlin"}, 5),
	})
	s.table["sicherheit"] = []choice{s.to.choiceOf("sicherheid", 0.9)}
	r := &Rewriter{direction: s.direction, cautious: true}
	for text, want := range map[string]string{
		"die Sicherheit in Berlin": "die sicherheid in Berlin",
		"den Winter":               "den winter",
		"Winter in Berlin":         "Winter in Berlin",
		"und Anna Winter":          "und Anna Winter",
		"den WINTER":               "den WINTER",
	} {
		if got := r.rewrite(text); got != want {
			t.Errorf("%q became %q, want %q", text, got, want)
		}
	}
}
