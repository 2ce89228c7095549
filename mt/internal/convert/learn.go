package convert

import (
	"context"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/mt/progress"
)

// Texts are what a lexicon is learned from. Only the first two are needed.
type Texts struct {
	Standard, Variety []string
	// Words are pairs of a word or phrase of the standard and its translation. They are obeyed, and teach the spelling
	// rules. A word that is paired with itself is never changed.
	Words [][2]string
	// Parallel is sentence pairs from the standard into the variety.
	Parallel dataset.Parallel
	// IntoStandard is sentence pairs from any language into the standard. The words that they copy are not converted.
	IntoStandard dataset.Parallel
	// Script writes a word of the variety in the standard's script.
	Script *Transliteration
}

// The two sides of a lexicon.
const standard, variety = 0, 1

// A side is one of the two texts, and what has been learned about translating from its language.
type side struct {
	direction
	own   *language
	other *side
	text  []id

	observed translationCounts // from the user's entries and sentence pairs
	seeds    [][2]string       // words and their transliterations

	units      []unit // one for each token, and then the phrases
	phrases    map[string]*unit
	neighbours [][2]state // for each token, the last and the first token of its likeliest translation
}

// A learner is the state between rounds.
type learner struct {
	sides   [2]*side
	threads int
	tokens  int // how many of each side's commonest tokens this round translates
}

// rounds has the number of tokens that each round translates. The frequent words come first, because their pairs are
// the most certain, and they make up most contexts.
var rounds = []int{2000, 4000, 4000, 12_000, maxTokens + 1}

// Learn returns the lexicon of two texts.
func Learn(ctx context.Context, texts Texts, threads int, report progress.Func) (*Lexicon, error) {
	l := newLearner(texts, threads)
	for round := range rounds {
		l.translateUnits(ctx, round)
		l.relearn()
		if round == 0 { // the user's sentence pairs are aligned better with a first lexicon
			l.observe(ctx, texts)
		}
		if err := ctx.Err(); err != nil {
			return nil, err
		}
		report.Send(progress.Event{Done: int64(round + 1), Total: int64(len(rounds))})
	}
	return l.lexicon(), nil
}

// newLearner returns a learner that translates every token as itself, or else by the user's transliteration.
func newLearner(texts Texts, threads int) *learner {
	s, v := newSide(slices.Concat(texts.Standard, texts.Parallel.Source)), newSide(slices.Concat(texts.Variety, texts.Parallel.Target))
	s.face(v)
	v.face(s)
	l := &learner{sides: [2]*side{s, v}, threads: parallel.Threads(threads)}
	s.obey(texts.Words)
	if texts.Script == nil {
		s.keepCopied(texts.IntoStandard)
	} else {
		l.seed(texts.Script)
	}
	return l
}

func newSide(lines []string) *side {
	v, text := readText(lines)
	d := direction{from: v, fixed: map[string][]choice{}, spellings: map[string]string{}}
	return &side{direction: d, own: newLanguage(v, countBigrams(text, len(v.Tokens))), text: text}
}

// face tells a side what it translates into, and makes a unit of each of its tokens.
func (s *side) face(other *side) {
	s.other, s.to, s.characters = other, other.own, s.own.characters
	for word, count := range s.from.Counts {
		u := s.newUnit(count, id(word))
		u.name = s.from.isName(id(word))
		s.units = append(s.units, u)
	}
	s.samplePlaces(s.units, func(at int) id { return s.text[at] })
}

func (s *side) newUnit(count float64, words ...id) unit {
	var tokens []string
	for _, word := range words {
		tokens = append(tokens, s.from.Tokens[word])
	}
	return unit{text: strings.Join(tokens, " "), words: words, count: count, expected: count * s.to.total / s.from.total}
}

// translateUnits gives each unit of a round its choices. It does little if the context is cancelled.
func (l *learner) translateUnits(ctx context.Context, round int) {
	l.tokens = rounds[round]
	for _, s := range l.sides {
		s.translateNeighbours()
		s.findPhrases()
	}
	l.each(ctx, (*side).setVectors)
	l.each(ctx, (*side).setSentenceVectors)
	indexes := map[*side]*contextIndex{}
	for _, s := range l.sides {
		indexes[s] = newContextIndex(s.other)
	}
	l.each(ctx, func(s *side, u *unit) { s.proposeAll(u, indexes[s]) })
	if ctx.Err() != nil {
		return
	}
	l.mirrorCandidates()
	l.each(ctx, (*side).measureContexts)
	l.each(ctx, (*side).rank)
	l.tallyClaims()
	l.matchPartners()
	l.each(ctx, func(s *side, u *unit) { u.choices = s.withObserved(u, s.rerank(u)) })
}

// each calls work, on all threads, for the units that this round translates. It stops early if the context is cancelled.
func (l *learner) each(ctx context.Context, work func(*side, *unit)) {
	_ = parallel.Together(ctx, l.threads, func(ctx context.Context, thread int) error {
		for _, s := range l.sides {
			for i := thread; i < len(s.units) && ctx.Err() == nil; i += l.threads {
				if u := &s.units[i]; u.isPhrase() || i < l.tokens && isWord(u.text) {
					work(s, u)
				}
			}
		}
		return nil
	})
}

// eachInOrder calls work for every unit, one after another.
func (l *learner) eachInOrder(work func(*side, *unit)) {
	for _, s := range l.sides {
		for i := range s.units {
			work(s, &s.units[i])
		}
	}
}

// relearn puts the round's choices in the tables, and learns the spelling rules again.
func (l *learner) relearn() {
	for _, s := range l.sides {
		s.table = map[string][]choice{}
		for _, u := range s.units {
			if len(u.choices) > 0 {
				s.table[u.text] = u.choices
			}
		}
		s.index()
		pairs := slices.Concat(s.sureCognates(), s.seeds, s.observed.cognates())
		s.rules = learnRules(s.rules, pairs)
		s.learnSpeller(pairs)
	}
	for _, s := range l.sides {
		s.back = s.other.rules
	}
}

// sureCognates returns the pairs of ordinary words that are spelled alike, and are probably translations.
func (s *side) sureCognates() (pairs [][2]string) {
	for _, u := range s.units {
		for _, c := range u.candidates {
			sure := c.weight > 0.5 || c.mirror != nil && c.mirror.weight > 0.5 && c.weight > 0.2
			if sure && c.word() != unknown && !u.isPhrase() && !u.name && !c.other.name && (max(c.respelled, c.spelled) > 1e-3 || similarity(u.text, c.text) > 0.5) {
				pairs = append(pairs, [2]string{u.text, c.text})
			}
		}
	}
	return pairs
}
