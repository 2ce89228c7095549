package convert

import (
	"slices"
	"testing"
)

// A word is not given the partner of another, however alike their contexts are.
func TestAPronounKeepsItsGender(t *testing.T) {
	he, she := &unit{text: "han", count: 1000, expected: 1000}, &unit{text: "hun", respelling: rules{}.respell(marked("hun")), count: 400, expected: 400}
	varietyHe, varietyShe := &unit{text: "han", count: 900, partner: he}, &unit{text: "ho", count: 350, partner: she}
	d := direction{from: &vocabulary{total: 1e5}, to: &language{vocabulary: &vocabulary{total: 1e5}}}
	she.partner, she.candidates = varietyShe, []candidate{
		{choice: choice{"han", []state{{word: 1}}, 0.7}, other: varietyHe, letters: 0.7},
		{choice: choice{"ho", []state{{word: 2}}, 0.2}, other: varietyShe, letters: 0.33},
	}
	if choices := d.safeChoices(she); len(choices) != 1 || choices[0].text != "ho" {
		t.Errorf("got %v", choices)
	}
}

func TestAMonthIsLeftRatherThanGuessed(t *testing.T) {
	february := &unit{text: "февраля", respelling: rules{}.respell(marked("февраля")), count: 40, expected: 40}
	may := &unit{text: "травня", count: 17, partner: february}
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	february.partner, february.candidates = may, []candidate{
		{choice: choice{"травня", []state{{word: 1}}, 0.32}, other: may, letters: 0.5},
		{choice: choice{"февраля", []state{{word: unknown}}, 0.08}, letters: 1},
	}
	if choices := d.safeChoices(february); len(choices) != 1 || choices[0].text != "февраля" {
		t.Errorf("got %v", choices)
	}
}

func TestADoubtfulTranslationNeedsSupport(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	d.sorted, d.table = []string{"город"}, map[string][]choice{"город": {{text: "місто", weight: 0.9}}}
	for _, c := range []struct {
		why, word, translation string
		back, rivals           float64
		safe                   bool
	}{
		{"each is the other's likeliest", "путь", "шлях", 0.7, 0.1, true},
		{"the other direction disagrees", "путь", "шлях", 0.3, 0.1, false},
		{"many words have these contexts", "сентября", "серпня", 0.7, 0.4, false},
		{"another form is sure", "города", "міста", 0.3, 0.4, true},
		{"it is no form of the sure translation", "города", "села", 0.3, 0.4, false},
	} {
		translation := choice{c.translation, []state{{word: 1}}, 0.35}
		u := &unit{text: c.word, respelling: rules{}.respell(marked(c.word)), count: 40, expected: 40, rivalCosine: c.rivals, choices: []choice{translation}}
		if got := d.isSafeWord(u, &candidate{choice: translation, other: &unit{count: 40}, mirror: &candidate{choice: choice{weight: c.back}}}); got != c.safe {
			t.Errorf("%s for %s is safe: %v, though %s", c.translation, c.word, got, c.why)
		}
	}
}

func TestAFormDoesNotLeaveTheStemThatTheOtherFormsKeep(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	germans := &unit{text: "alemanes", respelling: rules{}.respell(marked("alemanes")), count: 25, expected: 25}
	for translationOfOtherForm, safe := range map[string]bool{"alemana": false, "galega": true, "tudesca": true} {
		d.sorted, d.table = []string{"alemana"}, map[string][]choice{"alemana": {{translationOfOtherForm, []state{{word: 2}}, 0.9}}}
		if got := d.isSafeWord(germans, &candidate{choice: choice{"galegos", []state{{word: 1}}, 0.85}, letters: 0.53}); got != safe {
			t.Errorf("where alemana is %s, galegos for alemanes is safe: %v", translationOfOtherForm, got)
		}
	}
}

func TestAWordDoesNotBecomeALookalikeFromOtherContexts(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	around := &unit{text: "autour", respelling: rules{}.respell(marked("autour")), count: 89, expected: 89, rivalCosine: 0.3, rivalFit: 2.1}
	for fit, safe := range map[float64]bool{-0.3: false, 1.5: true} {
		author := candidate{choice: choice{"autor", []state{{word: 1}}, 0.19}, other: &unit{count: 194}, letters: 0.8, cosine: 0.09, fit: fit}
		if got := d.isSafeWord(around, &author); got != safe {
			t.Errorf("with a fit of %v, autor for autour is safe: %v", fit, got)
		}
	}
}

func TestAPossessiveMayGainAnArticle(t *testing.T) {
	const a, súa, casa = 3, 90, 200
	u := &unit{text: "su", respelling: rules{}.respell(marked("su")), candidates: []candidate{
		{choice: choice{"súa", []state{{word: súa}}, 0.02}, letters: 0.33},
		{choice: choice{"a súa", []state{{word: a}, {word: súa}}, 0.2}},
		{choice: choice{"casa súa", []state{{word: casa}, {word: súa}}, 0.2}},
	}}
	if choices := new(direction).safeChoices(u); len(choices) != 1 || choices[0].text != "a súa" {
		t.Errorf("got %v", choices)
	}
}

func TestACapitalisedWordIsRespelledUnlessItMayBeAPersonsName(t *testing.T) {
	german := slices.Repeat([]string{"wir sehen die Sicherheit und den Druck"}, 5)
	from, _ := readText(german)
	to, text := readText([]string{"mir gesinn Sécherheet an Drock"})
	r := &Rewriter{direction: direction{from: from, to: newLanguage(to, countBigrams(text, len(to.Tokens))), table: map[string][]choice{}}, cautious: true}
	for word, translation := range map[string]string{"sicherheit": "sécherheet", "druck": "drock"} {
		r.table[word] = []choice{r.to.choiceOf(translation, 0.6)}
	}
	for _, c := range []struct {
		in   Input
		want string
	}{
		{Input{Text: "die Sicherheit"}, "die Sécherheet"},
		{Input{Text: "und Anna Sicherheit"}, "und Anna Sicherheit"},
		{Input{Text: "den Druck"}, "den Druck"},
		{Input{Text: "den Druck", Source: "the pressure"}, "den Drock"},
		{Input{Text: "und Druck", Source: "and Druck"}, "und Druck"},
	} {
		if got := r.Convert(c.in).Text; got != c.want {
			t.Errorf("%+v became %q, want %q", c.in, got, c.want)
		}
	}
}

func TestAMixedTextTeachesNoCarelessSpelling(t *testing.T) {
	v, text := readText([]string{"الالعاب مش"})
	s := side{direction: direction{from: v, to: newLanguage(v, countBigrams(text, len(v.Tokens)))}}
	for word, c := range map[string]struct{ translation, want string }{"الألعاب": {"الالعاب", "الألعاب"}, "ليس": {"مش", "مش"}} {
		u := &unit{text: word, expected: 50, candidates: []candidate{{choice: s.to.choiceOf(c.translation, 0.95)}}}
		if got := s.necessaryChoices(u)[0].text; got != c.want {
			t.Errorf("%s becomes %s, want %s", word, got, c.want)
		}
	}
}

func TestFrequencyAloneDoesNotPairTwoWords(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	and := &unit{text: "und", respelling: rules{}.respell(marked("und")), count: 10_000, expected: 9000, rivalCosine: 0.09, rivalFit: -0.4}
	have := candidate{choice: choice{"hunn", []state{{word: 1}}, 0.73}, other: &unit{count: 3000}, letters: 0.25, cosine: 0.07, fit: -1.4}
	if d.isSafeWord(and, &have) {
		t.Error("a word that fits neither the spelling nor the contexts is safe")
	}
	if have.fit = 0.5; !d.isSafeWord(and, &have) {
		t.Error("a word that fits the contexts is not safe")
	}
}

func TestAPronounDoesNotBecomeTheOneThatRhymesWithIt(t *testing.T) {
	d := direction{from: &vocabulary{total: 5e5}, to: &language{vocabulary: &vocabulary{total: 5e5}}}
	d.table = map[string][]choice{"jij": {{text: "jy", weight: 0.9}}, "mein": {{text: "mäin", weight: 0.6}}, "ek": {{text: "ek", weight: 0.9}}}
	for _, c := range []struct {
		word, translation string
		safe              bool
	}{{"wij", "jy", false}, {"sein", "mäi", false}, {"wij", "ons", true}, {"ik", "ek", true}} {
		u := &unit{text: c.word, respelling: rules{}.respell(marked(c.word)), count: 1000, expected: 1000}
		if got := d.isSafeWord(u, &candidate{choice: choice{c.translation, []state{{word: 1}}, 0.8}, other: &unit{count: 1000}}); got != c.safe {
			t.Errorf("%s for %s is safe: %v", c.translation, c.word, got)
		}
	}
}

func TestSentencesTellPronounsApart(t *testing.T) {
	var lines []string
	for range 200 {
		lines = append(lines, "then he saw that his dog ran", "then we saw that our dog ran", "it is cold and dark here now")
	}
	l := newLearner(Texts{Standard: lines, Variety: lines}, 1)
	for _, s := range l.sides {
		s.translateNeighbours()
	}
	l.eachInOrder((*side).setSentenceVectors)
	unitOf := func(side int, word string) *unit { return &l.sides[side].units[l.sides[side].from.id(word)] }
	he := unitOf(standard, "he")
	right, wrong := sharedSentences(he, unitOf(variety, "he")), sharedSentences(he, unitOf(variety, "we"))
	if right < 0.99 || wrong > 0.4 {
		t.Errorf("the cosine of he is %.2f with he, and %.2f with we", right, wrong)
	}
	he.rivalSentences, he.rivalFit = right, 0.2
	if we := (candidate{choice: choice{"we", []state{{word: 1}}, 0.8}, other: unitOf(variety, "we"), sentences: wrong}); l.sides[standard].isSafeWord(he, &we) {
		t.Error("we for he is safe")
	}
}

func TestANameDoesNotBecomeAnother(t *testing.T) {
	for _, c := range []struct {
		name, translation string
		count, back       float64
		another           bool
	}{
		{"bolivia", "bolívia", 1, 0, false},
		{"norge", "noreg", 300, 0.9, false},
		{"bolivia", "tolivia", 30, 0.9, true},
		{"wimbledon", "wembley", 20, 0.95, true},
		{"levanger", "leikanger", 2, 0.9, true},
		{"словакия", "словенія", 30, 0.1, true},
	} {
		u := &unit{text: c.name, respelling: rules{}.respell(marked(c.name)), name: true, count: c.count}
		translation := candidate{choice: choice{text: c.translation}, letters: similarity(c.name, c.translation)}
		translation.other, translation.mirror = &unit{count: c.count}, &candidate{choice: choice{weight: c.back}}
		if got := translation.isAnotherName(u); got != c.another {
			t.Errorf("%s is another name than %s: %v", c.translation, c.name, got)
		}
	}
}

func TestAWordWithASureCognateHasNoIrregularSecondChoice(t *testing.T) {
	s := copyingSide(Texts{Standard: []string{"nunca"}, Variety: slices.Repeat([]string{"nunca nun"}, 10)})
	never := &unit{text: "nunca", candidates: []candidate{{choice: s.to.choiceOf("nunca", 0.7), spelled: 0.9}, {choice: s.to.choiceOf("nun", 0.2)}}}
	for expected, want := range map[float64]bool{10: true, 100: false} {
		if never.expected = expected; s.rivalsSureCognate(never, &never.candidates[1]) != want {
			t.Errorf("with 10 of %v expected occurrences, want %v", expected, want)
		}
	}
}
