package convert

import (
	"cmp"
	"math"
	"slices"
)

// A Rewriter is one direction of a [Lexicon]. It lists the translations of each word and phrase of a text in a
// lattice, and takes the path through it that is best by their own probabilities and by the language model.
type Rewriter struct {
	direction
	cohesion     map[string]float64 // for each phrase, the pointwise mutual information of its two words
	enclitics    enclitics
	contractions contractions
	variants     []variant
	capitals     []string // the words that have a capital only in the other language, in alphabetical order
	foreign      string   // the letters that the other language does not use even in names
	cautious     bool     // whether words that the table lacks stay as they are
	unseen       choiceCache
}

// These weights of a path's score were chosen on the rankers' dev sets.
const (
	bigramWeight, skipWeight = 0.6, 0.3 // of the language model, at the distances 1 and 2
	letterBonus              = 0.15     // for each character, against dropping a word or an ending
	phraseBonus              = -0.5
	contractionBonus         = 2.0
	cliticPenalty            = 4.0 // for a clitic before a word that it cannot be joined to
	lengthBonus              = 1.0 // for a phrase that becomes one word, or a word that becomes two, which the other weights underrate
)

// Convert implements [Converter].
func (r *Rewriter) Convert(in Input) Output {
	l := r.lattice(in)
	return r.write(l, r.elide(l, r.joinEnclitics(l, r.bestPath(l))))
}

// A hypothesis is a path from the start of a lattice.
type hypothesis struct {
	last    *arc
	before  *hypothesis
	history [window]state // its last two tokens
	score   float64
}

// extend adds an arc to a hypothesis. The language model scores only the arc's relations to what came before, since
// the relation of the tokens inside it is part of its own probability.
func (r *Rewriter) extend(h *hypothesis, a *arc) hypothesis {
	next := hypothesis{a, h, h.history, h.score + a.score}
	for i, s := range a.states {
		if i == 0 {
			next.score += bigramWeight * math.Log(0.01+r.to.model.lift(0, next.history[1], s))
			next.score -= cliticPenalty * truth(r.to.model.misplacesClitic(next.history[1], s))
		}
		if i < window {
			next.score += skipWeight * math.Log(0.1+r.to.model.lift(1, next.history[0], s))
		}
		next.history = [window]state{next.history[1], s}
	}
	return next
}

// bestPath returns the arcs of the best path, by beam search.
func (r *Rewriter) bestPath(l *lattice) (path []*arc) {
	const beamSize = 6
	beams := make([][]hypothesis, len(l.spans)+2)
	beams[0] = []hypothesis{{}}
	end := arc{choice: choice{states: []state{{}}}, start: len(l.spans), end: len(l.spans) + 1}
	byScore := func(a, b hypothesis) int { return cmp.Compare(b.score, a.score) }
	for i, arcs := range append(l.arcs, []arc{end}) {
		slices.SortStableFunc(beams[i], byScore)
		for j := range min(len(beams[i]), beamSize) {
			for k := range arcs {
				next, beam := r.extend(&beams[i][j], &arcs[k]), &beams[arcs[k].end]
				if at := slices.IndexFunc(*beam, func(h hypothesis) bool { return h.history == next.history }); at < 0 {
					*beam = append(*beam, next)
				} else if next.score > (*beam)[at].score {
					(*beam)[at] = next
				}
			}
		}
	}
	for h := slices.MinFunc(beams[len(l.spans)+1], byScore).before; h.last != nil; h = h.before {
		path = append(path, h.last)
	}
	slices.Reverse(path)
	return path
}
