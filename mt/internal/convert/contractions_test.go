package convert

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"testing"
)

// withContractions returns a rewriter into a language that contracts "en" with its articles. Its table knows only "en la".
func withContractions() *Rewriter {
	var texts Texts
	for i := range 200 {
		stem := madeUpStem(i)
		texts.Standard = append(texts.Standard, fmt.Sprintf("ve la %[1]sa y los %[1]sos en la %[1]sa , en los %[1]sos , en ada y en paz , nada", stem))
		texts.Variety = append(texts.Variety, fmt.Sprintf("ve a %[1]sa y os %[1]sos na %[1]sa , nos %[1]sos , ada y en paz , nada", stem))
	}
	s := copyingSide(texts)
	for from, to := range map[string]string{"la": "a", "los": "os", "su": "a paz", "tras": "paz en", "en la": "na"} {
		s.table[from] = []choice{s.to.choiceOf(to, 0.9)}
	}
	s.units = append(s.units, s.newUnit(200, s.from.id("en"), s.from.id("la")))
	return &Rewriter{direction: s.direction, contractions: s.findContractions(s.table), cautious: true}
}

func TestOneContractionSuggestsOthersThatHaveTheRightNeighbours(t *testing.T) {
	if got, want := withContractions().contractions, (contractions{"en a": "na", "en os": "nos"}); !maps.Equal(got, want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestTranslationsAreContractedWhereTheyMeet(t *testing.T) {
	r := must(Decode(withContractions().Encode()))
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "En los bebos"}, "Nos bebos"},
		{Input{Text: "ve en su beba"}, "ve na paz beba"},
		{Input{Text: "ve tras los bebos"}, "ve paz nos bebos"},
		{Input{Text: "ve en, los bebos"}, "ve en, os bebos"},
		{Input{Text: "ve en Los Bebos"}, "ve en Los Bebos"},
		{Input{Text: "ve en los bebos", Keep: [][2]int{{3, 5}}}, "ve en os bebos"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got, c.want)
		}
	}
}

func TestTheDictionaryListsPhrasesAmongTheWords(t *testing.T) {
	l := newLearner(Texts{Standard: []string{"de la , de la , de paz"}, Variety: []string{"da , da , de paz"}}, 1)
	s := l.sides[standard]
	phrase := s.newUnit(2, s.from.id("de"), s.from.id("la"))
	phrase.broken = 4
	s.units = append(s.units, phrase)
	for text, translation := range map[string]string{"de": "de", "la": "a", "de la": "da", "paz": "paz"} {
		u := &s.units[slices.IndexFunc(s.units, func(u unit) bool { return u.text == text })]
		u.choices = []choice{s.to.choiceOf(translation, 0.9)}
		u.candidates = []candidate{{choice: u.choices[0], letters: 1}}
	}
	var got strings.Builder
	err := l.lexicon().WriteTSV(&got)
	if want := "la\ta\t0.90\t2\t0\nde la\tda\t0.90\t2\t2\npaz\t"; err != nil || !strings.Contains(got.String(), want) {
		t.Errorf("got %q and %v, want it to hold %q", got.String(), err, want)
	}
}
