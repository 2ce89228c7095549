package convert

import (
	"fmt"
	"testing"
)

// withEnclitics returns a rewriter into a language that writes "se xepa" as "xépase", except after "que".
func withEnclitics() *Rewriter {
	var texts Texts
	for i := range 400 {
		stem := madeUpStem(i)
		accented := stem[:1] + "é" + stem[2:]
		texts.Standard = append(texts.Standard, fmt.Sprintf("hoy se %sa , y que se %sa la %so", stem, stem, stem))
		texts.Variety = append(texts.Variety, fmt.Sprintf("hoy %sase , y que se %sa la %so", accented, stem, stem))
	}
	s := copyingSide(texts)
	return &Rewriter{direction: s.direction, enclitics: s.findEnclitics(), cautious: true}
}

func TestAPronounIsJoinedToItsVerbWhereTheVarietyDoes(t *testing.T) {
	r := must(Decode(withEnclitics().Encode()))
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "hoy se kreka, y que se kreka la kreko"}, "hoy krékase, y que se kreka la kreko"},
		{Input{Text: "Se kreka"}, "Krékase"},
		{Input{Text: "hoy se Kreka"}, "hoy se Kreka"},
		{Input{Text: "hoy se, kreka"}, "hoy se, kreka"},
		{Input{Text: "hoy se kreku"}, "hoy se kreku"},
		{Input{Text: "hoy se kreka", Keep: [][2]int{{7, 12}}}, "hoy se kreka"},
	} {
		got := r.Convert(c.in)
		if got.Text != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got.Text, c.want)
		}
		for _, change := range got.Changes {
			if !(change.Confidence > 0.5 && change.Confidence <= 1) {
				t.Errorf("the change is %+v", change)
			}
		}
	}
}

func TestAHostThatLosesItsAccentDoesNotStopOthersGainingOne(t *testing.T) {
	var e enclitics
	e.learnAccents([][2]string{{"trata", "tráta"}, {"verá", "vera"}})
	for host, want := range map[string]string{"salta": "sáltase", "dará": "darase"} {
		if got, _ := e.join(host, "se"); got != want {
			t.Errorf("%s became %q, want %q", host, got, want)
		}
	}
}
