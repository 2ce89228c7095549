package convert

import (
	"fmt"
	"maps"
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
	for from, to := range map[string]string{"la": "a", "los": "os", "su": "a paz", "en la": "na"} {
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
		{Input{Text: "ve en, los bebos"}, "ve en, os bebos"},
		{Input{Text: "ve en Los Bebos"}, "ve en Los Bebos"},
		{Input{Text: "ve en los bebos", Keep: [][2]int{{3, 5}}}, "ve en os bebos"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got, c.want)
		}
	}
}
