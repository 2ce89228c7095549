package convert

import (
	"cmp"
	"math"
	"unicode"
	"unicode/utf8"
)

// window is the greatest distance at which the language model relates two tokens.
const window = 2

// countBigrams counts how often each token of a text is followed by each other, at the distances 1 and 2.
func countBigrams(text []id, tokens int) (all [window]rows) {
	const maxBigrams = 3_000_000 // keeps a stored lexicon within [maxStoredValues]
	for gap := range all {
		all[gap] = make(rows, tokens)
		for i := gap + 1; i < len(text); i++ {
			if a, b := text[i-gap-1], text[i]; a != unknown && b != unknown && (a != edge || b != edge) {
				all[gap][a] = append(all[gap][a], entry{b, 1})
			}
		}
		all[gap].sum()
		all[gap].prune(maxBigrams)
	}
	return all
}

// A languageModel says how well two nearby tokens go together. It is a class-based bigram and skip-bigram model.
//
// A frequent token is a class of its own, and any other belongs to the class of its longest common ending. So the
// model also knows agreement for words that it has never seen. It also relates a token to the first letter of the next,
// which decides elision and other sandhi.
type languageModel struct {
	*vocabulary
	frequent  id            // the tokens below this id are classes of their own
	endings   map[string]id // the class of each ending
	initials  map[rune]id
	classes   int
	states    []state // of each token
	proclitic []bool  // whether each frequent token is joined to the next

	classCounts []float64

	stems      []id // for each token, the commonest one that begins with the same five letters
	stemCounts []float64

	tables      [window]liftTable
	initialLift []float32 // [class, initial]
}

// A state is a token as the language model sees it.
type state struct{ word, class, initial id }

// A liftTable holds the statistics for one distance.
type liftTable struct {
	classLift []float32 // [class, class]
	// These count word and word, word and class, and class and word. The last has a row for each word too.
	words, wordClass, classWord rows
}

func newLanguageModel(v *vocabulary, bigrams [window]rows) *languageModel {
	const frequentTokens, stemLength = 200, 5
	m := &languageModel{vocabulary: v, frequent: id(min(len(v.Tokens), frequentTokens))}
	m.chooseClasses()
	m.classCounts, m.stemCounts = make([]float64, m.classes), make([]float64, len(v.Tokens))
	stems := map[string]id{}
	for i, token := range v.Tokens {
		chars := []rune(token)
		stem := string(chars[:min(len(chars), stemLength)])
		if _, found := stems[stem]; !found {
			stems[stem] = id(i)
		}
		m.states, m.stems = append(m.states, m.stateFor(id(i), token)), append(m.stems, stems[stem])
		m.classCounts[m.states[i].class] += v.Counts[i]
		m.stemCounts[stems[stem]] += v.Counts[i]
	}
	for _, token := range v.Tokens[:m.frequent] {
		m.proclitic = append(m.proclitic, v.Clitics[token] == toNext)
	}
	for gap, words := range bigrams {
		m.tables[gap] = m.newLiftTable(words)
	}
	m.countInitials(bigrams[0])
	return m
}

func (m *languageModel) newLiftTable(words rows) liftTable {
	t := liftTable{make([]float32, m.classes*m.classes), words, make(rows, len(words)), make(rows, len(words))}
	for first, row := range words {
		for _, second := range row {
			a, b := m.states[first], m.states[second.key]
			t.classLift[int(a.class)*m.classes+int(b.class)] += second.weight
			if a.word >= m.frequent {
				t.wordClass[a.word] = append(t.wordClass[a.word], entry{b.class, second.weight})
			}
			if b.word >= m.frequent {
				t.classWord[b.word] = append(t.classWord[b.word], entry{a.class, second.weight})
			}
		}
	}
	t.wordClass.sum()
	t.classWord.sum()
	for i, count := range t.classLift {
		t.classLift[i] = float32(smoothed(count, m.classCounts[i/m.classes]*m.classCounts[i%m.classes]/m.total, 1))
	}
	return t
}

// countInitials finds the lift of each class with the first letter of the next word, among the words that are not frequent.
func (m *languageModel) countInitials(bigrams rows) {
	const prior = 5
	width := len(m.initials) + 1
	m.initialLift = make([]float32, m.classes*width)
	byClass, byInitial, total := make([]float32, m.classes), make([]float32, width), float32(1)
	for first, row := range bigrams {
		for _, second := range row {
			if class, initial := m.states[first].class, m.states[second.key].initial; initial != 0 {
				m.initialLift[int(class)*width+int(initial)] += second.weight
				byClass[class], byInitial[initial], total = byClass[class]+second.weight, byInitial[initial]+second.weight, total+second.weight
			}
		}
	}
	for i, count := range m.initialLift {
		m.initialLift[i] = (count + prior) / (byClass[i/width]*byInitial[i%width]/total + prior)
	}
}

// chooseClasses finds the commonest endings and first letters of the tokens that are not frequent.
func (m *languageModel) chooseClasses() {
	const longestSuffix, maxEndings, maxInitials = 4, 500, 60
	endings, initials := map[string]float64{}, map[rune]float64{}
	for i := int(m.frequent); i < len(m.Tokens); i++ {
		token, weight := m.Tokens[i], math.Sqrt(m.Counts[i])
		first, _ := utf8.DecodeRuneInString(token)
		initials[first] += weight
		for chars, n := []rune(token), 1; n <= min(longestSuffix, len(chars)-1); n++ {
			endings[string(chars[len(chars)-n:])] += weight
		}
	}
	m.endings, m.initials = ranks(endings, maxEndings, m.frequent+1), ranks(initials, maxInitials, 1)
	m.classes = int(m.frequent) + 1 + len(m.endings)
}

// ranks numbers the n keys with the greatest weights, beginning with first.
func ranks[K cmp.Ordered](weights map[K]float64, n int, first id) map[K]id {
	keys := heaviestFirst(weights)
	numbers := map[K]id{}
	for i, key := range keys[:min(n, len(keys))] {
		numbers[key] = first + id(i)
	}
	return numbers
}

// state returns the state of any token, seen or not.
func (m *languageModel) state(token string) state {
	if word := m.id(token); word != unknown {
		return m.states[word]
	}
	return m.stateFor(unknown, token)
}

func (m *languageModel) stateFor(word id, token string) state {
	if word != unknown && word < m.frequent {
		return state{word, word, 0}
	}
	first, size := utf8.DecodeRuneInString(token)
	s := state{word, m.frequent, m.initials[first]}
	if s.initial == 0 && first > unicode.MaxASCII { // a rare accented letter counts as the plain one
		plain, _ := utf8.DecodeRuneInString(withoutMarks(string(first)))
		s.initial = m.initials[plain]
	}
	for at := range token[size:] {
		if class, found := m.endings[token[size+at:]]; found {
			s.class = class
			break
		}
	}
	return s
}

// noState stands for a neighbour of which nothing is known.
var noState = state{unknown, unknown, 0}

// lift returns P(a, b) / (P(a) P(b)), where gap tokens stand between a and b. The estimate for the two classes is
// corrected by the counts of each word with the other's class, and that by the count of the two words.
func (m *languageModel) lift(gap int, a, b state) float64 {
	if a.class == unknown || b.class == unknown {
		return 1
	}
	t := &m.tables[gap]
	classes := float64(t.classLift[int(a.class)*m.classes+int(b.class)])
	lift, initial := classes, 1.0
	if gap == 0 {
		initial = m.liftOfInitial(a, b)
	}
	if lift *= initial; b.word >= m.frequent {
		lift = smoothed(t.classWord.at(b.word, a.class), m.classCounts[a.class]*m.Counts[b.word]/m.total, lift)
	}
	if a.word >= m.frequent {
		lift *= smoothed(t.wordClass.at(a.word, b.class), m.Counts[a.word]*m.classCounts[b.class]/m.total, classes) / classes
		if b.word >= m.frequent {
			lift = smoothed(t.words.at(a.word, b.word), m.Counts[a.word]*m.Counts[b.word]/m.total, lift)
		}
	}
	return lift
}

// liftOfInitial returns the lift of a token's class with the first letter of the next.
func (m *languageModel) liftOfInitial(a, b state) float64 {
	return float64(m.initialLift[int(a.class)*(len(m.initials)+1)+int(b.initial)])
}

// bigramCount returns how often the text has a known token directly before another.
func (m *languageModel) bigramCount(a, b state) float32 { return m.tables[0].words.at(a.word, b.word) }

// smoothed estimates the ratio of a count to its expected value, as the posterior mean under a gamma prior whose mean
// is prior. The prior is broader for rarer events, because a pair that occurs at all tends to occur again.
func smoothed(count float32, expected, prior float64) float64 {
	expected *= prior
	shape := min(math.Sqrt(expected), 1) + 1e-9
	return prior * (float64(count) + shape) / (expected + shape)
}

// surroundings are the two tokens before a place in a text, and the two after it.
type surroundings [2 * window]state

// fit returns how much likelier the surroundings are around the given tokens than anywhere.
// Each lift is mixed with some noise, since neighbours may be mistranslated.
func (m *languageModel) fit(around *surroundings, tokens []state) float64 {
	const noise = 0.1
	lift := func(gap int, a, b state) float64 { return noise + (1-noise)*m.lift(gap, a, b) }
	first, last := tokens[0], tokens[len(tokens)-1]
	return lift(0, around[1], first) * lift(0, last, around[2]) * math.Sqrt(lift(1, around[0], first)*lift(1, last, around[3]))
}
