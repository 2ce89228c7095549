package convert

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/tokenize"
)

// number stands for every token with a digit in it.
const number = "0"

// fold returns the form under which a token is counted: in lower case, and with a straight apostrophe.
func fold(token string) string {
	if strings.ContainsFunc(token, unicode.IsNumber) {
		return number
	}
	return strings.ToLower(strings.ReplaceAll(token, "’", "'"))
}

// withoutMarks returns a word without its accents and other diacritics.
func withoutMarks(word string) string {
	return strings.Map(func(r rune) rune {
		if r > unicode.MaxASCII && unicode.Is(unicode.Mn, r) {
			return -1
		}
		return r
	}, norm.NFD.String(word))
}

// isWord reports whether a folded token is a word, and not a number or a punctuation mark.
func isWord(token string) bool { return tokenize.IsWord(strings.TrimPrefix(token, "'")) }

// A span is the place of a token in its line, and the token's folded form.
type span struct {
	start, end int
	token      string
}

// An attachment says to which neighbour a clitic is joined.
type attachment int8

const (
	toNext     attachment = iota + 1 // as French l' is
	toPrevious                       // as Asturian 'l is
	toNeither                        // as Afrikaans 'n is
)

// clitics are the words of a language that begin or end with an apostrophe. Each is a token of its own.
type clitics map[string]attachment

// learnClitics finds the clitics of a text. The part of a word before or after an apostrophe is a clitic if it combines
// with several words that also occur alone.
func learnClitics(lines []string) clitics {
	const leastHosts, leastCount = 4, 10
	counts, afterApostrophe := map[string]int{}, map[string]int{}
	for _, line := range lines {
		spans := clitics(nil).split(line)
		for i, s := range spans {
			if counts[s.token]++; beginsWithApostrophe(spans[:i+1]) {
				afterApostrophe[s.token]++
			}
		}
	}
	hosts, free := map[string]int{}, map[string]int{}
	for token := range counts {
		if before, after, found := strings.Cut(token, "'"); found && isWord(token) {
			for clitic, host := range map[string]string{before + "'": after, "'" + after: before} {
				if hosts[clitic]++; counts[host] > 0 && utf8.RuneCountInString(host) > 1 {
					free[clitic]++
				}
			}
		}
	}
	c := clitics{}
	for clitic, n := range free {
		switch {
		case n < leastHosts || 2*n < hosts[clitic]:
		case clitic[0] != '\'':
			c[clitic] = toNext
		case counts[clitic[1:]] < hosts[clitic]*leastCount:
			c[clitic] = toPrevious
		}
	}
	for token, n := range afterApostrophe {
		if n >= leastCount && 2*n > counts[token] && utf8.RuneCountInString(token) <= 2 {
			c["'"+token] = toNeither
		}
	}
	return c
}

// beginsWithApostrophe reports whether the last span is a word that directly follows an apostrophe, which follows a space.
func beginsWithApostrophe(spans []span) bool {
	n := len(spans)
	return n >= 2 && (spans[n-2].token == "'" || spans[n-2].token == "‘") && spans[n-2].end == spans[n-1].start &&
		isWord(spans[n-1].token) && (n == 2 || spans[n-3].end < spans[n-2].start)
}

// split returns the tokens of a line: its words, its clitics and its other characters.
func (c clitics) split(line string) []span {
	spans := make([]span, 0, len(line)/4)
	for start, end := range tokenize.Words(line) {
		for len(c) > 0 {
			at := strings.IndexAny(line[start:end], "'’")
			if at <= 0 {
				break
			}
			_, size := utf8.DecodeRuneInString(line[start+at:])
			if c[fold(line[start:start+at+size])] == toNext {
				at += size
			} else if c[fold(line[start+at:end])] != toPrevious {
				break
			}
			spans, start = append(spans, span{start, start + at, fold(line[start : start+at])}), start+at
		}
		spans = append(spans, span{start, end, fold(line[start:end])})
		if n := len(spans); beginsWithApostrophe(spans) && c["'"+spans[n-1].token] == toNeither {
			spans = append(spans[:n-2], span{spans[n-2].start, end, "'" + spans[n-1].token})
		}
	}
	return spans
}
