package convert

import (
	"cmp"
	"math"
	"slices"
	"strings"
	"unicode/utf8"
)

// An arc is a translation of the tokens from start up to end.
type arc struct {
	choice
	start, end int
	score      float64
}

// A lattice has the tokens of a text, and the arcs that start at each.
type lattice struct {
	text  string
	curly bool // whether the text has a curly apostrophe
	// translated says that the text is a translation, so that the names which it copies from its source are known.
	translated bool
	spans      []span
	kept       []bool // whether each token must stay as it is
	ordinary   []bool // whether each token is a word that the table translates, and not a name or one of the user's entries
	adjoins    []bool // whether each token and the one before are ordinary words, with only spaces between them
	arcs       [][]arc
}

// written returns a token as the text has it.
func (l *lattice) written(i int) string { return l.text[l.spans[i].start:l.spans[i].end] }

// phrase returns the folded tokens from start up to end, delimited by spaces.
func (l *lattice) phrase(start, end int) string {
	text := l.spans[start].token
	for _, s := range l.spans[start+1 : end] {
		text += " " + s.token
	}
	return text
}

func (l *lattice) add(start, end int, bonus float64, choices ...choice) {
	for _, c := range choices {
		score := math.Log(c.weight) + letterBonus*float64(utf8.RuneCountInString(c.text)) + lengthBonus*truth(len(c.states) != end-start)
		l.arcs[start] = append(l.arcs[start], arc{c, start, end, bonus + score})
	}
}

// placeholderSigns are the characters after which a word is code, as in %s, $name, \n and {count}.
const placeholderSigns = `%$\{`

// lattice lists the possible translations of each word and phrase of a text.
func (r *Rewriter) lattice(in Input) *lattice {
	l := &lattice{text: in.Text, curly: strings.Contains(in.Text, "’"), translated: in.Source != "", spans: r.from.Clitics.split(in.Text)}
	l.arcs, l.ordinary, l.adjoins = make([][]arc, len(l.spans)), make([]bool, len(l.spans)), make([]bool, len(l.spans))
	l.kept = covered(l.spans, in.Keep)
	names := covered(l.spans, r.copiedNames(in.Source, in.Text))
	for i := 0; i < len(l.spans); i++ {
		s := l.spans[i]
		isCode := s.start > 0 && strings.IndexByte(placeholderSigns, in.Text[s.start-1]) >= 0
		switch end, fixed := r.fixedAt(l, i); {
		case fixed != nil && !isCode:
			l.add(i, end, 0, fixed...)
			i = end - 1
		case l.kept[i] || names[i] || isCode || !isWord(s.token) || utf8.RuneCountInString(s.token) > longestWord:
			l.add(i, i+1, 0, r.unchanged(s.token))
		case r.looksLikeName(l, i):
			l.add(i, i+1, 0, r.choiceForName(l, i))
		default:
			l.add(i, i+1, 0, r.choicesFor(s.token, false)...)
			if l.adjoins[i] = i > 0 && l.ordinary[i-1] && strings.Trim(in.Text[l.spans[i-1].end:s.start], " ") == ""; l.adjoins[i] {
				// The language model rewards a word-by-word translation if its words go well together. So a phrase gets
				// the reward that its two words have in their own language.
				phrase := l.phrase(i-1, i+1)
				l.add(i-1, i+1, phraseBonus+bigramWeight*r.cohesion[phrase], r.table[phrase]...)
				r.addContractions(l, i)
			}
			l.ordinary[i] = true
		}
	}
	return l
}

// covered reports for each token whether it overlaps one of the given parts of the text.
func covered(spans []span, parts [][2]int) []bool {
	is := make([]bool, len(spans))
	for _, part := range parts {
		i, _ := slices.BinarySearchFunc(spans, part[0]+1, func(s span, at int) int { return cmp.Compare(s.end, at) })
		for ; i < len(spans) && spans[i].start < part[1]; i++ {
			is[i] = true
		}
	}
	return is
}

// fixedAt returns the translations of the longest of the user's entries that matches at a token, and where it ends.
func (r *Rewriter) fixedAt(l *lattice, start int) (end int, choices []choice) {
	for at := start; at < min(start+r.longestFixed, len(l.spans)) && !l.kept[at]; at++ {
		if found := r.fixed[l.phrase(start, at+1)]; found != nil {
			end, choices = at+1, found
		}
	}
	return end, choices
}

func (r *Rewriter) unchanged(token string) choice {
	return choice{token, []state{r.to.model.state(token)}, 1}
}

// choicesFor returns the translations of a word, or of a name. One that the text lacked is ranked now, without contexts.
func (r *Rewriter) choicesFor(word string, name bool) []choice {
	if choices, known := r.table[word], r.from.id(word); choices != nil && (!name || known != unknown && r.from.isName(known)) {
		return choices
	}
	if r.cautious {
		return []choice{r.unchanged(word)}
	}
	return r.unseen.get(unseenWord{word, name}, func() []choice {
		return r.withoutNeedlessChanges(word, r.safeChoices(r.rankUnseen(word, name)))
	})
}

// rankUnseen returns the unit of a word that the text lacks, with its candidates ranked.
func (d *direction) rankUnseen(word string, name bool) *unit {
	u := &unit{text: word, name: name, expected: 0.3 * d.to.total / d.from.total}
	d.proposeForWord(u)
	d.rank(u)
	d.rerank(u)
	return u
}
