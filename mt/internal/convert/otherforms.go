package convert

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An otherForm is another form of a word, with the stem that the two share and its likeliest translation.
type otherForm struct {
	stem, text  string
	translation choice
}

// sureForms returns the other forms of a word whose likeliest translations are more likely than not.
func (d *direction) sureForms(word string) (forms []otherForm) {
	alternations(d.sorted, word, func(own, other string) {
		stem := strings.TrimSuffix(word, own)
		if known := d.table[stem+other][0]; known.weight > 0.5 {
			forms = append(forms, otherForm{stem, stem + other, known})
		}
	})
	return forms
}

// hasSureRelative reports whether another form of a word is surely translated by another form of the candidate.
func (d *direction) hasSureRelative(u *unit, c *candidate) bool {
	return len(c.states) == 1 && slices.ContainsFunc(d.sureForms(u.text), func(form otherForm) bool {
		_, _, related := alternation(form.translation.text, c.text)
		return related
	})
}

// leavesItsParadigm reports whether a candidate has another stem than the word, although the word's other forms keep
// theirs. Spanish "alemán" is Galician "alemán", so "alemanes" is not "galegos", whose contexts are the same.
func (d *direction) leavesItsParadigm(u *unit, c *candidate) bool {
	const leastStem, certain = 5, 0.9
	if c.cognate() || c.weight > certain || len(c.states) > 1 || sharedBytes(c.text, u.respelling.text()) > 1 {
		return false
	}
	return !d.hasSureRelative(u, c) && slices.ContainsFunc(d.sureForms(u.text), func(form otherForm) bool {
		return utf8.RuneCountInString(form.stem) >= leastStem && form.translation.word() != unknown && similarity(form.text, form.translation.text) > 0.65
	})
}
