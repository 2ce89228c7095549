package convert

import (
	"context"
	"maps"
	"math"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
)

// folded returns the tokens of a text.
func (v *vocabulary) folded(text string) (tokens []string) {
	for _, s := range v.Clitics.split(text) {
		tokens = append(tokens, s.token)
	}
	return tokens
}

// obey makes the user's entries the only translations of their words. An entry is a word or phrase of this side, and
// its translation. If a word has several entries, the language model chooses among them.
func (s *side) obey(entries [][2]string) {
	for _, pair := range entries {
		source, target := strings.Join(s.from.folded(pair[0]), " "), strings.Join(s.to.folded(pair[1]), " ")
		if source == "" || target == "" || slices.ContainsFunc(s.fixed[source], func(c choice) bool { return c.text == target }) {
			continue
		}
		s.fixed[source] = append(s.fixed[source], s.to.choiceOf(target, 1))
		if written := strings.Join(strings.Fields(pair[1]), " "); written != target && (!hasCapital(pair[0]) || strings.ToLower(written) != target) {
			s.spellings[target] = written
		}
	}
}

// observe records the translations that the user's entries and sentence pairs show.
func (l *learner) observe(ctx context.Context, texts Texts) {
	counts := l.countTranslations(ctx, texts.Parallel)
	for i, s := range l.sides {
		s.observed = counts[i]
		for _, pair := range texts.Words {
			source, target := strings.Join(s.from.folded(pair[i]), " "), strings.Join(s.to.folded(pair[1-i]), " ")
			if source != "" && target != "" {
				s.observed.add(source, target, 2)
			}
		}
	}
}

// countTranslations aligns sentence pairs, helped by what has been learned so far, and counts the translations of each side.
func (l *learner) countTranslations(ctx context.Context, parallel dataset.Parallel) [2]translationCounts {
	const mostPairs, longest = 20_000, 100
	var pairs []sentencePair
	parallel = parallel.Sample(mostPairs)
	for i, source := range parallel.Source {
		pair := sentencePair{l.sides[standard].from.folded(source), l.sides[variety].from.folded(parallel.Target[i])}
		if max(len(pair[0]), len(pair[1])) <= longest {
			pairs = append(pairs, pair)
		}
	}
	links := alignWords(ctx, pairs, func(tokens [2]string) float64 {
		prior := 0.01 + 2*math.Pow(similarity(tokens[0], tokens[1]), 5)
		if tokens[0] == tokens[1] {
			prior = 1
		}
		for _, c := range l.sides[standard].table[tokens[0]] {
			if c.text == tokens[1] {
				prior += c.weight
			}
		}
		return prior
	})
	return [2]translationCounts{countLinked(pairs, links, standard), countLinked(pairs, links, variety)}
}

// translationCounts counts how often a word or phrase was seen to be translated by each other one.
type translationCounts map[string]map[string]float64

func (t translationCounts) add(source, target string, count float64) {
	if t[source] == nil {
		t[source] = map[string]float64{}
	}
	t[source][target] += count
}

// cognates returns the pairs of different words that are spelled alike, in a fixed order.
func (t translationCounts) cognates() (pairs [][2]string) {
	for _, source := range slices.Sorted(maps.Keys(t)) {
		for _, target := range slices.Sorted(maps.Keys(t[source])) {
			if source != target && !strings.Contains(source+target, " ") && len(source+target) < 4*longestWord && similarity(source, target) > 0.6 {
				pairs = append(pairs, [2]string{source, target})
			}
		}
	}
	return pairs
}

// withObserved combines a unit's ranked choices with the translations that were seen for it. Translators often choose
// freely, and the aligner errs, so a sure choice counts as many observations unless several go against it and none for it.
// A phrase's word-by-word translation is not a choice.
func (s *side) withObserved(u *unit, choices []choice) []choice {
	if fixed := s.fixed[u.text]; fixed != nil {
		return fixed
	}
	observed := s.observed[u.text]
	if observed == nil {
		return choices
	}
	var seen, sureness float64
	for _, count := range observed {
		seen += count
	}
	if len(choices) > 0 && (seen < 3 || observed[choices[0].text] > 0) {
		sureness = math.Pow(choices[0].weight, 4)
	}
	prior := 1 + 15*sureness
	choices = slices.Clone(choices)
	for i := range choices {
		choices[i].weight *= prior / (prior + seen)
	}
	for _, text := range slices.Sorted(maps.Keys(observed)) {
		count := observed[text]
		at := slices.IndexFunc(choices, func(c choice) bool { return c.text == text })
		if at < 0 {
			if similarity(u.text, text) < 0.5 || strings.Contains(u.text+text, " ") {
				count -= 0.7 // one link between unlike words is often wrong
			}
			if text == u.literal || count < (0.25+0.5*sureness)*seen {
				continue
			}
			at, choices = len(choices), append(choices, s.to.choiceOf(text, 0))
		}
		choices[at].weight += count / (prior + seen)
	}
	return likeliest(choices)
}

// keepCopied fixes the words that sentence pairs into this language copy from the source in most of their occurrences.
// These are mostly names.
func (s *side) keepCopied(pairs dataset.Parallel) {
	v := s.from
	balance := map[string]int{}
	for i, source := range pairs.Source {
		inSource := map[string]bool{}
		for _, token := range v.folded(source) {
			inSource[token] = true
		}
		for _, token := range v.folded(pairs.Target[i]) {
			if inSource[token] {
				balance[token]++
			} else {
				balance[token]--
			}
		}
	}
	for token, n := range balance {
		if n > 0 && isWord(token) && s.fixed[token] == nil {
			s.fixed[token] = []choice{s.to.choiceOf(token, 1)}
		}
	}
}

// seed learns the first spelling rules from a sample of the variety's words and their transliterations.
func (l *learner) seed(script *Transliteration) {
	const words, passes = 2000, 3 // each pass aligns the words by the rules of the one before
	s, v := l.sides[standard], l.sides[variety]
	for _, word := range dataset.Sample(v.from.Tokens, words) {
		if spelled := strings.ToLower(script.Line(word)); isWord(word) && isWord(spelled) && spelled != word {
			s.seeds, v.seeds = append(s.seeds, [2]string{spelled, word}), append(v.seeds, [2]string{word, spelled})
		}
	}
	for range passes {
		l.relearn()
	}
}
