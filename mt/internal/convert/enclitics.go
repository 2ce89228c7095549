package convert

import (
	"slices"
	"strings"
	"unicode/utf8"
)

// An enclitic is a short word that one language puts before its host, and the other often joins to the end of it.
// Spanish "se espera" is "espérase" in Galician, but "que se espera" stays as it is.
type enclitic struct {
	Form string `json:"form"`
	// FreeAfter lists the classes of the language model after which it stays before its host.
	FreeAfter []id `json:"free_after"`
}

// enclitics are those of one direction, and what they do to their hosts' accents.
type enclitics struct {
	Words map[string]enclitic `json:"words"`
	// Accented has the vowels that can gain an accent.
	Accented map[rune]rune `json:"accented"`
	// Stress says for a host's last letters which vowel, counted from the end, gains it. 0 is none, and -1 removes all accents.
	Stress map[string]int `json:"stress"`
}

// functionWords is the number of commonest tokens that can be enclitics. They are no hosts.
const functionWords = 100

// findEnclitics finds the words whose translation the other text has at the end of many of the words that they precede.
// A word that is also an article or a conjunction precedes many other words, so it has a much smaller share of them.
func (s *side) findEnclitics() enclitics {
	const leastHosts, leastShare = 12, 0.08
	e, byLetters := enclitics{Words: map[string]enclitic{}}, map[string]id{}
	for word, bare := range slices.Backward(s.to.grams.bare) {
		byLetters[bare] = id(word)
	}
	shares, hosts := map[string]float64{}, map[string][][2]string{}
	for word, token := range s.from.Tokens[:min(functionWords, len(s.from.Tokens))] {
		if choices := s.table[token]; choices != nil && choices[0].word() != unknown && utf8.RuneCountInString(choices[0].text) > 1 {
			if found, all := s.hostsOf(id(word), choices[0].text, byLetters); len(found) >= leastHosts {
				shares[token], hosts[token] = float64(len(found))/all, found
			}
		}
	}
	var pairs [][2]string
	var forms []string
	tokens := heaviestFirst(shares)
	for _, token := range tokens {
		if form := s.table[token][0].text; shares[token] >= max(leastShare, shares[tokens[0]]/2) && !slices.Contains(forms, form) {
			e.Words[token], pairs, forms = enclitic{form, s.freeAfter(form, byLetters)}, append(pairs, hosts[token]...), append(forms, form)
		}
	}
	e.learnAccents(pairs)
	return e
}

// hostsOf looks at the words that follow a token, and returns their number. If the other text has one's translation with
// the form at its end, as a word that translates nothing else, it also returns that translation, alone and as it is written there.
func (s *side) hostsOf(token id, form string, byLetters map[string]id) (found [][2]string, all float64) {
	for _, next := range s.own.model.tables[0].words[token] {
		choices := s.table[s.from.Tokens[next.key]]
		if next.key < functionWords || choices == nil || choices[0].word() == unknown {
			continue
		}
		all++
		joined, isSeen := byLetters[withoutMarks(choices[0].text+form)]
		if host, isForm := strings.CutSuffix(s.to.Tokens[joined], form); isSeen && isForm && s.claims[joined].paired < 0.5 {
			found = append(found, [2]string{choices[0].text, host})
		}
	}
	return found, all
}

// freeAfter returns the classes after which the other text has an enclitic more often alone than joined to a word.
func (s *side) freeAfter(form string, byLetters map[string]id) (classes []id) {
	m := s.to.model
	balance := make([]float32, m.classes)
	for first, row := range m.tables[0].words {
		for _, second := range row {
			host, ends := strings.CutSuffix(s.to.grams.bare[second.key], withoutMarks(form))
			if _, isSeen := byLetters[host]; s.to.Tokens[second.key] == form {
				balance[m.states[first].class] += second.weight
			} else if ends && isSeen && second.key >= functionWords {
				balance[m.states[first].class] -= 2 * second.weight // the text has only some of the hosts alone
			}
		}
	}
	for class, n := range balance {
		if n > 1 {
			classes = append(classes, id(class))
		}
	}
	return classes
}

// endingsOf returns the keys of a host in [enclitics.Stress], the longest first.
func endingsOf(host string) [2]string {
	chars := []rune(host)
	return [2]string{string(chars[max(len(chars)-2, 0):]), string(chars[max(len(chars)-1, 0):])}
}

// learnAccents learns from pairs of a host, alone and as it is written before an enclitic.
func (e *enclitics) learnAccents(pairs [][2]string) {
	const mostVowels = 4
	e.Accented, e.Stress = map[rune]rune{}, map[string]int{}
	for _, pair := range pairs {
		for _, char := range pair[1] {
			if bare := []rune(withoutMarks(string(char))); len(bare) == 1 && bare[0] != char && !strings.ContainsRune(pair[0], char) {
				e.Accented[bare[0]] = char
			}
		}
	}
	votes := map[string]map[int]float64{}
	for _, pair := range pairs {
		for stress := -1; stress <= mostVowels; stress++ {
			for _, ending := range endingsOf(pair[0]) {
				if votes[ending] == nil {
					votes[ending] = map[int]float64{0: 0.5}
				}
				votes[ending][stress] += truth(e.accent(pair[0], stress) == pair[1])
			}
		}
	}
	for ending, counts := range votes {
		// An ending of two letters may have few hosts, so the stress of its last letter counts as two more.
		if last := endingsOf(ending)[1]; last != ending {
			counts[heaviestFirst(votes[last])[0]] += 2
		}
		e.Stress[ending] = heaviestFirst(counts)[0]
	}
}

// accent writes a host with the given stress, unless one of its vowels has an accent already.
func (e *enclitics) accent(host string, stress int) string {
	chars := []rune(host)
	for vowel, accented := range e.Accented {
		if at := slices.Index(chars, accented); at >= 0 {
			if stress < 0 {
				chars[at] = vowel
			}
			stress = min(stress, 0)
		}
	}
	for i, char := range slices.Backward(chars) {
		if accented, isVowel := e.Accented[char]; isVowel {
			if stress--; stress == 0 {
				chars[i] = accented
			}
		}
	}
	return string(chars)
}

// join returns a host with an enclitic at its end. It reports false if no known host ends like this one.
func (e *enclitics) join(host, form string) (string, bool) {
	for _, ending := range endingsOf(host) {
		if stress, known := e.Stress[ending]; known {
			return e.accent(host, stress) + form, true
		}
	}
	return "", false
}

// joinEnclitics moves each enclitic of a path to the end of the next word, where the other language would.
func (r *Rewriter) joinEnclitics(l *lattice, path []*arc) (joined []*arc) {
	const shortHost = 3 // in letters; such a word may be another pronoun, so the text must have the joined form
	var before state
	for i := 0; i < len(path); i++ {
		a := path[i]
		e, isEnclitic := r.enclitics.Words[l.spans[a.start].token]
		if isEnclitic && a.text == e.Form && !slices.Contains(e.FreeAfter, before.class) && i+1 < len(path) && r.isHost(l, a, path[i+1]) {
			host := path[i+1]
			if text, known := r.enclitics.join(host.text, e.Form); known && (utf8.RuneCountInString(host.text) > shortHost || r.to.id(text) != unknown) {
				a, i = &arc{choice: r.to.choiceOf(text, a.weight*host.weight), start: a.start, end: host.end}, i+1
			}
		}
		joined, before = append(joined, a), a.states[len(a.states)-1]
	}
	return joined
}

// isHost reports whether an enclitic and the arc after it are two ordinary words, of which the second is no function word.
func (r *Rewriter) isHost(l *lattice, enclitic, next *arc) bool {
	word := r.from.id(l.spans[next.start].token)
	return l.adjoins[next.start] && next.end == enclitic.start+2 && len(next.states) == 1 && (word == unknown || word >= functionWords)
}
