package convert

import (
	"slices"
	"strings"
	"testing"
)

// phraseChoices returns what may be written for a frequent phrase that has one candidate. Only the words of common are
// among the commonest of the standard.
func phraseChoices(phrase, candidateText, varietyText string, safe map[string][]choice) (texts []string) {
	const common = "de la en el con een van in er niet worden"
	lines := slices.Repeat([]string{common}, 5)
	for i := range contractingWords {
		lines = append(lines, strings.Repeat(strings.Repeat("x", i+1)+" ", 3))
	}
	from, _ := readText(append(lines, phrase))
	to, text := readText([]string{varietyText})
	d := direction{from: from, to: newLanguage(to, countBigrams(text, len(to.Tokens))), table: safe}
	first, second, _ := strings.Cut(phrase, " ")
	u := &unit{text: phrase, words: []id{from.id(first), from.id(second)}, expected: 50, broken: 4}
	u.candidates = []candidate{{choice: d.to.choiceOf(candidateText, 0.4)}}
	for _, c := range d.safePhraseChoices(u, safe) {
		texts = append(texts, c.text)
	}
	return texts
}

func TestAPhraseMayBeContractedButLosesAndChangesNoWord(t *testing.T) {
	safe := map[string][]choice{"de": {{text: "de", weight: 0.8}, {text: "da", weight: 0.1}}}
	for word, translation := range map[string]string{
		"la": "a", "el": "o", "su": "a súa", "ellos": "eles", "niets": "niks", "in": "a", "seinem": "sengem", "bosques": "viesques",
		"niet": "nie", "worden": "word",
	} {
		safe[word] = []choice{{text: translation, weight: 0.7}}
	}
	for _, c := range []struct {
		phrase, translation string
		safe                bool
	}{
		{"de la", "da", true}, {"con el", "co", true}, {"de ellos", "deles", true}, {"de su", "da súa", true}, {"in seinem", "a sengem", true},
		{"de la", "de", false}, {"de la", "uns", false}, {"niets van", "nie", false}, {"el bosques", "viesques", false},
		{"neuf ans", "un an", false}, {"in seinem", "a mengem", false}, {"er wechselte", "ech", false}, {"de moord", "die oog", false},
		{"de la", "da a", true}, {"niet worden", "word", false},
	} {
		if got := phraseChoices(c.phrase, c.translation, "", safe); slices.Contains(got, c.translation) != c.safe {
			t.Errorf("%s becomes %q; %s is safe: %v", c.phrase, got, c.translation, c.safe)
		}
	}
}

func TestAPhraseThatTheVarietyHasTooIsKept(t *testing.T) {
	got := phraseChoices("een van", "enige van", strings.Repeat("een van die enige ", 20), map[string][]choice{"een": {{text: "'n", weight: 0.9}}})
	if !slices.Equal(got, []string{"een van"}) {
		t.Errorf("got %q", got)
	}
}
