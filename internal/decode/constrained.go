package decode

import (
	"cmp"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tokenize"
)

// A constrainedSearch is the state of constrained decoding for one sentence. It follows grid beam search and dynamic
// beam allocation (Hokamp and Liu, 2017; Post and Vilar, 2018). Besides taking the model's own best tokens, each
// hypothesis may start any required phrase that it still lacks, and must then finish that phrase. Hypotheses compete
// only with those that have the same number of phrases (a bank, in the papers), so the cost of a phrase does not push a
// hypothesis out of the beam. A hypothesis may end only when it has all the phrases, and is dropped if it breaks a
// constraint.
type constrainedSearch struct {
	source        string
	length        float64 // the source's length, by [tokenize.Length]
	constraints   Constraints
	repetition    repetitionLimit
	detokenizer   detokenizer
	tokenizations [][][]int32 // for each phrase, the token sequences that spell it

	states    []constraintState // one for each live hypothesis
	proposals []proposal
	logProbs  []float32 // one for each proposal
}

// These values were tuned on the dev sets of l10n-nb and l10n-ru.
const (
	spareChoices       = 3 // extra next tokens to consider, since some will break a constraint
	minConstrainedBeam = 3 // the narrowest beam, even if the unconstrained search is greedy
	enoughFinished     = 2 // how many hypotheses must have finished before the search may stop
	// distortionCost is the log-probability that it costs to force a phrase a whole sentence away from its place.
	distortionCost = 8.0
	// maxInnerCost caps the negative log-probability of each token of a phrase after its first. Only the first token
	// shows whether the phrase belongs at this position, and without the cap the cost of spelling a rare word would
	// outweigh that evidence.
	maxInnerCost = 1.0
	// phraseBonus is the log-probability that one phrase is worth, for ranking when the beam is too narrow to hold
	// every bank.
	phraseBonus = 5.0
)

// A constraintState is how far one hypothesis has come in meeting the constraints.
type constraintState struct {
	text       string
	last       int32
	matchState matchState
	phrases    int     // the number of phrases that it has met or begun
	pending    []int32 // the remaining tokens of the phrase that it has begun
}

// A proposal is a token of a required phrase that is offered to a hypothesis, however unlikely the model finds it.
type proposal struct {
	parent int
	token  int32
	next   constraintState
	cost   float64 // the penalty for beginning a phrase far from its place in the source
}

// A candidate is a continuation that breaks no constraint.
type candidate struct {
	proposal
	forced  bool // it is a proposal, and not one of the model's own tokens
	logProb float64
	rank    int // its rank among the candidates with as many phrases
}

func newConstrainedSearch(s Sentence, w detokenizer) *constrainedSearch {
	s.Phrases = slices.DeleteFunc(slices.Clone(s.Phrases), func(p Phrase) bool { return p.Expected })
	cs := &constrainedSearch{
		source: s.Text, length: max(tokenize.Length(s.Text), 1), constraints: s.Constraints, repetition: repetitionLimitFor(s.Text), detokenizer: w,
		tokenizations: make([][][]int32, len(s.Phrases)), states: []constraintState{{last: tokenize.BOS}},
	}
	for i, p := range s.Phrases {
		for _, spelling := range p.Spellings {
			cs.tokenizations[i] = append(cs.tokenizations[i], w.spellings(spelling)...)
		}
	}
	return cs
}

// width returns the number of live hypotheses, which the banks share.
func (cs *constrainedSearch) width(beam int) int {
	return min(max(beam, minConstrainedBeam)*min(len(cs.tokenizations)+1, 2), search.MaxBeam)
}

// tokens returns how many tokens all the phrases take together.
func (cs *constrainedSearch) tokens() (n int) {
	for _, tokenizations := range cs.tokenizations {
		if len(tokenizations) > 0 {
			n += len(tokenizations[0])
		}
	}
	return n
}

// propose returns the proposals for each live hypothesis: the next token of the phrase that it has begun, or else the
// first token of each phrase that may come next.
func (b *beam) propose() []proposal {
	cs := b.constrained
	cs.proposals = cs.proposals[:0]
	for parent, p := range cs.states {
		offer := func(tokens []int32, phrases int, cost float64) {
			next := constraintState{cs.detokenizer.write(p.text, p.last, tokens[0]), tokens[0], p.matchState, phrases, tokens[1:]}
			cs.proposals = append(cs.proposals, proposal{parent, tokens[0], next, cost})
		}
		if len(p.pending) > 0 {
			offer(p.pending, p.phrases, 0)
			continue
		}
		met, progress := cs.constraints.read(p.matchState, p.text, true, nil).met, tokenize.Length(p.text)/cs.length
		for phrase, tokenizations := range cs.tokenizations {
			if !cs.constraints.isDue(phrase, met) {
				continue
			}
			for _, tokens := range tokenizations {
				if after := cs.constraints.read(p.matchState, cs.detokenizer.write(p.text, p.last, tokens...), true, nil); !after.broken && after.count() > p.phrases {
					offer(tokens, after.count(), distortionCost*math.Abs(progress-cs.constraints.Phrases[phrase].Place))
				}
			}
		}
	}
	return cs.proposals
}

// follow returns the state of a hypothesis after a token that the model chose, and whether that token is allowed.
func (cs *constrainedSearch) follow(p constraintState, token int32) (next constraintState, ok bool) {
	text := cs.detokenizer.write(p.text, p.last, token)
	if _, ok := replaceUnknowns(text, cs.source, token == tokenize.EOS); !ok {
		return next, false
	}
	s := cs.constraints.read(p.matchState, text, token == tokenize.EOS, nil)
	next = constraintState{text: text, last: token, matchState: s, phrases: cs.constraints.read(s, text, true, nil).count()}
	if token == tokenize.EOS {
		return next, !s.broken && text != "" && next.phrases == len(cs.tokenizations)
	}
	return next, !s.broken
}

// candidates returns the proposals, and those of the model's k best tokens that are allowed.
func (b *beam) candidates(tokens []int32, logProbs []float32, k int) (all []candidate) {
	cs := b.constrained
	for i, p := range cs.proposals {
		logProb := float64(cs.logProbs[i]) - p.cost
		if len(cs.states[p.parent].pending) > 0 {
			logProb = max(logProb, -maxInnerCost)
		}
		all = append(all, candidate{proposal: p, forced: true, logProb: b.live[p.parent].logProb + logProb})
	}
	for parent, p := range cs.states {
		least := math.Inf(-1) // Tokens that will be pruned need not be checked.
		for i := parent * k; len(p.pending) == 0 && i < parent*k+min(k, b.choices()) && float64(logProbs[i]) >= least; i++ {
			if next, ok := cs.follow(p, tokens[i]); ok {
				if tokens[i] != tokenize.EOS {
					least = max(least, float64(logProbs[i])-b.margin())
				}
				all = append(all, candidate{proposal: proposal{parent, tokens[i], next, 0}, logProb: b.live[parent].logProb + float64(logProbs[i])})
			}
		}
	}
	return slices.DeleteFunc(all, func(c candidate) bool { return !(c.logProb > math.Inf(-1)) })
}

// ranked orders candidates with the best of each bank first, then the second best of each, and so on. Of candidates
// with the same text and last token it keeps only the best.
func ranked(all []candidate) []candidate {
	type outcome struct {
		text    string
		last    int32
		phrases int
	}
	slices.SortStableFunc(all, func(x, y candidate) int { return cmp.Compare(y.logProb, x.logProb) })
	var counts [MaxPhrases + 1]int
	seen, distinct := make(map[outcome]bool, len(all)), all[:0]
	for _, c := range all {
		if o := (outcome{c.next.text, c.token, c.next.phrases}); !seen[o] {
			seen[o], c.rank = true, counts[o.phrases]
			counts[o.phrases]++
			distinct = append(distinct, c)
		}
	}
	worth := func(c candidate) float64 { return c.logProb + phraseBonus*float64(c.next.phrases) }
	slices.SortStableFunc(distinct, func(x, y candidate) int { return cmp.Or(x.rank-y.rank, cmp.Compare(worth(y), worth(x))) })
	return distinct
}

// advanceConstrained is [beam.advance] for constrained decoding. The proposals must have been scored.
func (b *beam) advanceConstrained(kept []nn.Extension, first int, tokens []int32, logProbs []float32, k int) []nn.Extension {
	cs := b.constrained
	all, width, parents := ranked(b.candidates(tokens, logProbs, k)), cs.width(b.width), slices.Clone(cs.states)
	next, before, mayGrow := b.spare[:0], len(kept), b.live[0].length < b.Limit
	cs.states = cs.states[:0]
	least := b.bankThresholds(all)
	for place, c := range all {
		switch h := b.live[c.parent]; {
		case c.token != tokenize.EOS && c.logProb < least[c.next.phrases]:
		case c.token == tokenize.EOS && place < width:
			b.finished = append(b.finished, partial{h.last, h.length, c.logProb, true})
		case c.token != tokenize.EOS && mayGrow && len(next) < width && (c.forced || !cs.repetition.exceededBy(c.next.text, len(parents[c.parent].text))):
			if longer := b.extend(h, c.token, c.logProb); !b.recombineInBank(next, longer, c.next) {
				next, cs.states = append(next, longer), append(cs.states, c.next)
				kept = append(kept, nn.Extension{Parent: first + c.parent, Token: c.token})
			}
		}
	}
	return b.proceed(next, kept, before)
}

// bankThresholds returns the least log-probability of a candidate in each bank. A candidate must be within the beam's margin
// of the best in its own bank, and in each higher one. One that is in the middle of a phrase sets no threshold, since
// it has yet to pay for the rest.
func (b *beam) bankThresholds(all []candidate) (least [MaxPhrases + 1]float64) {
	banks := least[:len(b.constrained.tokenizations)+1]
	for i := range banks {
		banks[i] = math.Inf(-1)
	}
	for _, c := range all {
		if c.token != tokenize.EOS && len(c.next.pending) == 0 {
			banks[c.next.phrases] = max(banks[c.next.phrases], c.logProb-b.margin())
		}
	}
	for i := len(banks) - 2; i >= 0; i-- {
		banks[i] = max(banks[i], banks[i+1])
	}
	return least
}

// recombineInBank is [beam.recombine] with any of the next hypotheses that has come as far in meeting the constraints.
func (b *beam) recombineInBank(next []partial, h partial, state constraintState) bool {
	for i, s := range b.constrained.states {
		if s.phrases == state.phrases && s.matchState.met == state.matchState.met && slices.Equal(s.pending, state.pending) && b.recombine(next[i], h) {
			return true
		}
	}
	return false
}

// settledConstrained is the stopping rule of constrained decoding. It ignores the hypotheses that still lack a phrase,
// whose scores are too good since they have yet to pay for it.
func (b *beam) settledConstrained() bool {
	if len(b.live) == 0 || len(b.finished) < enoughFinished {
		return len(b.live) == 0
	}
	best := slices.MaxFunc(b.finished, func(x, y partial) int { return cmp.Compare(x.score(), y.score()) }).score()
	for i, h := range b.live {
		if b.constrained.states[i].phrases == len(b.constrained.tokenizations) && h.logProb/float64(h.length) > best {
			return false
		}
	}
	return true
}
