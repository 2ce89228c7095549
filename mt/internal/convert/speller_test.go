package convert

import (
	"slices"
	"testing"
)

// Half the words change "-en" to "-a". The rules change each of the two letters alone, and so also propose "-an" and "-e".
func TestTheSpellerChangesAnEndingAsAWhole(t *testing.T) {
	var pairs [][2]string
	for i := range 600 {
		stem := string([]byte{"bdfgklmprstv"[i%12], "iouy"[i/12%4], "bdfgklmprstvh"[i/48]})
		pairs = append(pairs, [2]string{stem + "en", stem + "en"}, [2]string{stem + "en", stem + "a"})
	}
	var d direction
	d.rules = learnRules(learnRules(rules{}, pairs), pairs)
	share := func() (sum float64) {
		for _, o := range d.spellingOf("gruppen", d.rules.respell(marked("gruppen"))).likeliest(8) {
			sum += o.probability * truth(slices.Contains([]string{"gruppen", "gruppa"}, o.text))
		}
		return sum
	}
	before := share()
	if d.learnSpeller(pairs); before > 0.6 || share() < 0.9 {
		t.Errorf("the two whole forms have the probability %.2f by the rules, and %.2f by the speller", before, share())
	}
}
