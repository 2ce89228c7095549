package convert

import (
	"math"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tokenize"
)

// write spells out a path. It keeps the text's own spacing and capitals, except that a clitic is joined to its neighbour.
func (r *Rewriter) write(l *lattice, path []*arc) (out Output) {
	var text strings.Builder
	done, previous := 0, ""
	owed := false // whether a sentence began with a word that takes no capital, as Afrikaans 'n does
	for i, a := range path {
		start, end := l.spans[a.start].start, l.spans[a.end-1].end
		space, source := l.text[done:start], l.text[start:end]
		written, confidence := source, r.confidence(l, path, i)
		if a.text != l.phrase(a.start, a.end) {
			written = r.spell(l, a)
		}
		written = r.recase(l, a, written)
		if owed && !hasCapital(written) && isWord(a.text) && !l.kept[a.start] {
			written = tokenize.CasedLike("A", written)
		}
		owed = hasCapital(source) && !hasCapital(written) && r.to.Clitics[a.text] == toNeither
		first, _, _ := strings.Cut(a.text, " ")
		switch changed := written != source || i > 0 && previous != l.spans[a.start-1].token; {
		case !changed || !isWord(previous) && previous != number:
		case space == " " && r.joins(previous, first):
			space = ""
		case space == "" && !r.joins(previous, first) && (isWord(first) || first == number):
			space = " "
		}
		if text.WriteString(space); written != source {
			out.Changes = append(out.Changes, search.Change{At: text.Len(), From: source, To: written, Confidence: confidence})
		}
		text.WriteString(written)
		out.LogProb += math.Log(max(confidence, 0.05))
		done, previous = end, a.text[strings.LastIndexByte(a.text, ' ')+1:]
	}
	out.Text = text.String() + l.text[done:]
	return out
}

// joins reports whether two tokens are written with no space between them.
func (r *Rewriter) joins(first, second string) bool {
	return r.to.Clitics[first] == toNext && (isWord(second) || second == number) || r.to.Clitics[second] == toPrevious && isWord(first)
}

// spell returns an arc's tokens as they are written: with the capitals of the source, and its kind of apostrophe.
func (r *Rewriter) spell(l *lattice, a *arc) string {
	first, last := l.written(a.start), l.written(a.end-1)
	if spelled, found := r.spellings[a.text]; found {
		if hasCapital(spelled) {
			return spelled
		}
		return tokenize.CasedLike(first, spelled)
	}
	var text string
	tokens := strings.Fields(a.text)
	for i, token := range tokens {
		model := ""
		switch {
		case i == 0 && (hasCapital(first) || len(tokens) > 1), len(first) > 1 && first == strings.ToUpper(first):
			model = first
		case i == len(tokens)-1 && (i == 0 || a.end-a.start > 1):
			model = last
		}
		if i > 0 && !r.joins(tokens[i-1], token) {
			text += " "
		}
		text += tokenize.CasedLike(model, token)
	}
	if l.curly {
		return strings.ReplaceAll(text, "'", "’")
	}
	return text
}

// confidence returns the probability that an arc of the best path is right: its share among the arcs for the same
// tokens, given its neighbours, of the probability that any of them is.
func (r *Rewriter) confidence(l *lattice, path []*arc, i int) float64 {
	chosen := path[i]
	if arcs := l.arcs[chosen.start]; len(arcs) == 1 || !slices.ContainsFunc(arcs, func(a arc) bool { return a.text == chosen.text }) { // as for a joined enclitic
		return chosen.weight
	}
	around := surroundings{noState, {}, {}, noState}
	if i > 0 {
		around[1] = path[i-1].states[len(path[i-1].states)-1]
	}
	if i+1 < len(path) {
		around[2] = path[i+1].states[0]
	}
	var prior, sum float64
	for _, a := range l.arcs[chosen.start] {
		if a.end == chosen.end {
			prior, sum = prior+a.weight, sum+a.weight*r.to.model.fit(&around, a.states)
		}
	}
	return min(prior, 1) * chosen.weight * r.to.model.fit(&around, chosen.states) / sum
}
