package convert

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// cognate reports whether a candidate is spelled like its unit.
func (c *candidate) cognate() bool { return c.respelled > 1e-3 || c.letters > 0.6 }

// safeChoices returns the ranked candidates of a word that may be written. A wrong word changes the meaning, whereas a
// word that is only respelled, or left as it is, is still understood.
func (d *direction) safeChoices(u *unit) (choices []choice) {
	for i := range u.candidates {
		if c := &u.candidates[i]; d.isSafeWord(u, c) {
			choices = append(choices, c.choice)
		}
	}
	// The rankers were fitted on languages that share a script, so they may favour a word that keeps none of the right letters.
	inOtherScript := func(c candidate) bool { return c.text == u.text && c.letters == 0 && c.word() == unknown }
	if len(choices) > 1 && slices.ContainsFunc(u.candidates, inOtherScript) {
		choices = slices.DeleteFunc(choices, func(c choice) bool { return c.text == u.text })
	}
	return likeliest(choices)
}

// isSafeWord asks more of a candidate that the spelling rules do not explain, or that translates some other word. That
// keeps apart words such as "he" and "she", or "June" and "July", whose contexts are alike.
func (d *direction) isSafeWord(u *unit, c *candidate) bool {
	const shortWord = 4 // a word of at most this many letters resembles many others by chance
	long, shared := len(u.respelling) > shortWord+2, sharedBytes(c.text, u.respelling.text())
	// An inflected candidate is what the rules make of the word, but for its ending.
	inflected := long && len(c.states) == 1 && utf8.RuneCountInString(c.text[shared:]) <= 2 && c.letters > 0.6
	switch {
	case c.text == u.text:
		return true
	case len(c.states) == 1 && c.word() == unknown: // a form that the text lacks is unlikely to be some other word
		return c.cognate() && (long || c.weight > 0.01)
	case d.translatesRhyme(u, c), c.mayBeAnotherOfItsSeries(u), c.isAnotherName(u), d.rivalsSureCognate(u, c):
		return false
	case c.isFalseFriend(u), d.leavesItsParadigm(u, c):
		return false
	case inflected:
		return c.weight > 0.01 && (c.taken < 0.5 || c.weight > 0.05)
	case u.count >= 50 && c.spelled > 0.15 && c.weight > 0.5: // both the spelling and many contexts speak for it
		return true
	case c.restsOnFrequency(u), c.occursInOtherSentences(u):
		return false
	case c.weight > 0.05 && c.addsFunctionWord(u), c.isMutual(u), c.weight > 0.1 && c.backWeight() > 0.2 && d.hasSureRelative(u, c):
		return true
	case u.count >= 400 && c.weight > 0.25 && c.cloze[1] > 0.5: // the language model would put it in most of the word's places
		return true
	case u.partner != nil && c.spare(u) < 0.3: // both words have partners that account for them
		return false
	case c.respelled > 0.02 && c.taken < 0.5:
		return c.weight > 0.15
	case d.isFrequentPair(u, c) && c.letters > 0.3 && (c.other == u.partner || c.mirror != nil && c.mirror.prob > 0.5):
		return c.weight > 0.1 // one of several forms of a function word, such as an article's genders
	}
	return c.weight > 0.5
}

// backWeight returns the probability of a candidate's pair in the opposite direction.
func (c *candidate) backWeight() float64 {
	if c.mirror == nil {
		return 0
	}
	return c.mirror.weight
}

// isAnotherName reports whether a name's candidate differs from it by more than diacritics and the spelling rules. The
// other text lacks most names, and has others that look like them, as "Wembley" does "Wimbledon". So such a candidate
// must begin like the name and be spelled much like it, and the two must be frequent and each other's likeliest.
func (c *candidate) isAnotherName(u *unit) bool {
	const leastCount = 5
	if !u.name || max(c.respelled, c.spelled) > 0.02 {
		return false
	}
	if bare := withoutMarks(c.text); bare == withoutMarks(u.text) || bare == withoutMarks(u.respelling.text()) {
		return false
	}
	frequent := c.other != nil && min(u.count, c.other.count) >= leastCount
	return !frequent || c.backWeight() < 0.5 || c.letters < 0.72 || sharedBytes(c.text, u.respelling.text()) == 0
}

// rivalsSureCognate reports whether a candidate is an irregular second choice of a word whose regular spelling is both
// likely and common. In a context that suits it, the language model would let "never" become "not".
func (d *direction) rivalsSureCognate(u *unit, c *candidate) bool {
	return len(c.states) == 1 && c.spelled < 0.005 && slices.ContainsFunc(u.candidates, func(first candidate) bool {
		return first.weight > 0.5 && first.spelled > 0.3 && first.word() != unknown && 5*d.to.Counts[first.word()] > u.expected
	})
}

// isFalseFriend reports whether an unlikely candidate is a frequent word that clearly stands in other contexts than the
// unit, as Occitan "autor" (author) does for French "autour" (around).
func (c *candidate) isFalseFriend(u *unit) bool {
	const leastCount = 25
	return c.other != nil && min(u.count, c.other.count) >= leastCount && c.weight < 0.2 && c.cosine < 0.4*u.rivalCosine && c.fit < min(u.rivalFit-2, 0)
}

// restsOnFrequency reports whether a likely candidate of a very frequent word is not spelled like it, and fits its many
// contexts worse than several others do. The two words are then paired only because they are about equally frequent.
func (c *candidate) restsOnFrequency(u *unit) bool {
	return u.count >= 400 && c.weight > 0.3 && c.letters < 0.45 && c.respelled < 0.02 && c.cosine < u.rivalCosine && c.fit < u.rivalFit
}

// occursInOtherSentences reports whether a frequent word's candidate is not its regular respelling, and fits both its
// sentences and its neighbours much worse than others do.
func (c *candidate) occursInOtherSentences(u *unit) bool {
	return u.count >= 100 && c.word() != unknown && c.other != nil && c.other.count >= leastSentences && c.respelled < 0.01 &&
		c.sentences < 0.45*u.rivalSentences && c.fit < u.rivalFit
}

// translatesRhyme reports whether a candidate has another first letter than the word, and translates the word that differs
// from it only in having that letter. The persons of a pronoun often rhyme, as German "mein", "dein" and "sein" do.
func (d *direction) translatesRhyme(u *unit, c *candidate) bool {
	initial, _ := utf8.DecodeRuneInString(withoutMarks(c.text))
	own, size := utf8.DecodeRuneInString(u.text)
	if initial == own || c.word() == unknown || strings.HasPrefix(u.respelling.text(), string(initial)) {
		return false
	}
	rhyme := string(initial) + u.text[size:]
	return rhyme != c.text && size < len(u.text) &&
		slices.ContainsFunc(d.table[rhyme], func(known choice) bool { return known.weight > 0.2 && strings.HasPrefix(known.text, c.text) })
}

// addsFunctionWord reports whether a candidate is one of the commonest words and then a word that resembles the unit,
// as Galician "a súa" is for Spanish "su".
func (c *candidate) addsFunctionWord(u *unit) bool {
	const commonest = 20
	return len(c.states) == 2 && c.states[0].word != unknown && c.states[0].word < commonest &&
		slices.ContainsFunc(u.candidates, func(part candidate) bool {
			return part.word() != unknown && part.word() == c.states[1].word && part.letters > 0.3
		})
}

// isMutual reports whether a unit and its candidate are each other's likeliest translations, and no group of other
// words has the unit's contexts too, as the months or the points of the compass have.
func (c *candidate) isMutual(u *unit) bool {
	return c.weight > 0.25 && c.backWeight() > 0.6 && u.rivalCosine < 0.25 && c.text == u.choices[0].text
}

// isFrequentPair reports whether a unit and its candidate both occur about as often as function words do.
func (d *direction) isFrequentPair(u *unit, c *candidate) bool {
	return c.other != nil && min(u.count/d.from.total, c.other.count/d.to.total) > 1.0/2000
}

// mixedRetention is the [side.retention] above which the other language counts as using this one's forms freely. It
// is 0 for every pair in the rankers' dev data.
const mixedRetention = 0.1

// retention returns how often the other text keeps this language's form of a word, although it has a form of its own.
// It is the median over the frequent words that change.
func (s *side) retention() float64 {
	var shares []float64
	for _, u := range s.units {
		if !u.isPhrase() && u.expected >= telling && u.choices != nil && u.choices[0].text != u.text && u.choices[0].word() != unknown {
			same := s.to.countOf(s.to.model.state(u.text))
			shares = append(shares, same/(same+s.to.Counts[u.choices[0].word()]))
		}
	}
	if slices.Sort(shares); len(shares) == 0 {
		return 0
	}
	return shares[len(shares)/2]
}

// telling is the expected count from which a word's rarity in the other text is more than chance.
const telling = 20

// necessaryChoices is for a language that uses this one's forms freely. Those are then not wrong, so a word changes
// only if the other text avoids it, and its translation is nearly certain and more than a careless spelling.
func (s *side) necessaryChoices(u *unit) []choice {
	if avoided := u.expected >= telling && s.to.countOf(s.to.model.state(u.text)) < u.expected/100; avoided {
		if choices := s.safeChoices(u); choices[0].weight > 0.9 && withoutMarks(choices[0].text) != withoutMarks(u.text) {
			return choices
		}
	}
	return []choice{s.to.choiceOf(u.text, 1)}
}
