package decode

import (
	"math/bits"
	"strings"
	"unicode"
	"unicode/utf8"

	"github.com/kindred-mt/kindred/tokenize"
)

// MaxPhrases is the most phrases that [Constraints] may have.
const MaxPhrases = 63

// A Phrase is a lexical constraint: text that a translation must contain, and not as part of a longer word.
type Phrase struct {
	Spellings []string // the translation may use any one of these; none is empty
	Stem      bool     // an inflectional ending may follow
	Once      bool     // it may not occur more often than the constraints list it
	Ordered   bool     // it comes after the ordered phrases that are listed before it
	// Expected says that the model will probably write the phrase unforced. Constrained decoding then leaves it to the
	// model, which saves a bank, and a hypothesis that lacks it is not valid.
	Expected bool
	// Place is the share of the source that comes before the phrase. If the model has no opinion on where the phrase
	// belongs, it is forced at about that share of the translation.
	Place float64
}

// Constraints say what a translation must and must not contain. They apply to its text, so the model may spell a
// phrase with any tokens.
type Constraints struct {
	Phrases   []Phrase
	Forbidden string // characters that may occur only inside phrases; control characters are always forbidden
}

// A Match is where a text has a phrase.
type Match struct {
	Phrase     int // the index of the phrase
	Start, End int
}

// A matchState is how far a text has been checked against the constraints.
type matchState struct {
	at     int    // the text before this offset has been checked
	met    uint64 // has a bit set for each phrase that has been found
	broken bool
}

func (s matchState) count() int { return bits.OnesCount64(s.met) }

// Match returns where a text has the phrases, and whether it meets all the constraints.
func (c *Constraints) Match(text string) (matches []Match, satisfied bool) {
	s := c.read(matchState{}, text, true, &matches)
	return matches, !s.broken && s.count() == len(c.Phrases)
}

// read continues checking a text from the state s. If whole is false, the text may still grow, so read stops at the
// point where more text could change the result. It appends the phrases that it finds to matches, unless matches is
// nil.
func (c *Constraints) read(s matchState, text string, whole bool, matches *[]Match) matchState {
	for s.at < len(text) {
		rest := text[s.at:]
		phrase, length, certain := c.longest(s, text, whole)
		switch {
		case !whole && (!certain || !utf8.FullRuneInString(rest)):
			return s
		case length == 0:
			var r rune
			r, length = utf8.DecodeRuneInString(rest)
			s.broken = s.broken || r == utf8.RuneError || unicode.In(r, unicode.Cc, unicode.Zl, unicode.Zp) || strings.ContainsRune(c.Forbidden, r)
		case !c.isDue(phrase, s.met):
			s.broken = true
		default:
			if s.met |= 1 << phrase; matches != nil {
				*matches = append(*matches, Match{phrase, s.at, s.at + length})
			}
		}
		s.at += length
	}
	return s
}

// longest returns the longest phrase that starts at the state's offset, and is either still required or not allowed
// again. Of equally long phrases it prefers one that is required. certain is false if more text could change the
// answer.
func (c *Constraints) longest(s matchState, text string, whole bool) (phrase, length int, certain bool) {
	before, rest := text[:s.at], text[s.at:]
	certain = true
	for i, p := range c.Phrases {
		for _, spelling := range p.Spellings {
			if spelling[0] != rest[0] || !p.Once && !c.isDue(i, s.met) || tokenize.Touch(before, spelling) {
				continue
			}
			after, found := strings.CutPrefix(rest, spelling)
			if !whole && (strings.HasPrefix(spelling, rest) || found && !utf8.FullRuneInString(after)) {
				certain = false
			}
			if found && (p.Stem || !tokenize.Touch(spelling, after)) && (len(spelling) > length || len(spelling) == length && !c.isDue(phrase, s.met)) {
				phrase, length = i, len(spelling)
			}
		}
	}
	return phrase, length, certain
}

// isDue reports whether a phrase is still required, and its order allows it to come next.
func (c *Constraints) isDue(phrase int, met uint64) bool {
	if c.Phrases[phrase].Ordered {
		for i, p := range c.Phrases[:phrase] {
			if p.Ordered && met&(1<<i) == 0 {
				return false
			}
		}
	}
	return met&(1<<phrase) == 0
}
