// Package wordlist reads the words that a user tells a lexicon to obey: lists of them, and edits to its dictionary.
package wordlist

import (
	"errors"
	"fmt"
	"maps"
	"slices"
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/table"
	"github.com/kindred-mt/kindred/internal/textfile"
)

// A List holds the entries of each word or phrase of the standard, under its [fold]. An entry is that word as the user
// wrote it, and one translation. A word that is its own translation is never changed.
type List map[string][][2]string

// These are the limits on the characters of a word or phrase, and on its translations.
const maxLength, maxTranslations = 200, 50

// fold returns the form under which two spellings of a word count as the same.
func fold(text string) string { return strings.ToLower(strings.ReplaceAll(text, "’", "'")) }

func tidy(text string) string { return norm.NFC.String(strings.Join(strings.Fields(text), " ")) }

// Entries returns all the entries, in the order of the standard's words.
func (l List) Entries() (entries [][2]string) {
	for _, word := range slices.Sorted(maps.Keys(l)) {
		entries = append(entries, l[word]...)
	}
	return entries
}

// add checks an entry and adds it. An empty translation stands for the word itself.
func (l List) add(source, target string) error {
	if source, target = tidy(source), tidy(target); target == "" {
		target = source
	}
	isDamaged := func(r rune) bool { return unicode.IsControl(r) || r == utf8.RuneError }
	word := fold(source)
	switch {
	case source == "":
		return fmt.Errorf("%.60q translates nothing: the standard's word is missing", target)
	case max(utf8.RuneCountInString(source), utf8.RuneCountInString(target)) > maxLength || strings.ContainsFunc(source+target, isDamaged):
		return fmt.Errorf("%.60q as %.60q: a word or phrase and its translation are each text of at most %d characters", source, target, maxLength)
	case source != target && (strings.ContainsFunc(source+target, unicode.IsNumber) || !hasLetter(source) || !hasLetter(target)):
		return fmt.Errorf("%.60q as %.60q: a lexicon changes only words, so put a term with digits or without letters in a glossary", source, target)
	case l.has(word, target):
		return nil
	case len(l[word]) == maxTranslations:
		return fmt.Errorf("%.60q has over %d translations", source, maxTranslations)
	}
	l[word] = append(l[word], [2]string{source, target})
	return nil
}

func hasLetter(text string) bool { return strings.ContainsFunc(text, unicode.IsLetter) }

func (l List) has(word, translation string) bool {
	return slices.ContainsFunc(l[word], func(entry [2]string) bool { return entry[1] == translation })
}

// readPairs reads a table of translations, which must have some.
func readPairs(path, standard, variety string) ([]table.Pair, error) {
	lines, err := textfile.ReadFileLines(path)
	if err != nil {
		return nil, err
	}
	pairs, err := table.Pairs(path, lines, standard, variety)
	if err == nil && len(pairs) == 0 {
		err = fmt.Errorf("%s %w: %s", path, errEmpty, rowAdvice)
	}
	return pairs, err
}

var errEmpty = errors.New("holds no words")

const rowAdvice = "a row is a word and its translation, delimited by a tab, a semicolon or a comma"

// ReadWords adds a table of the standard's words or phrases and their translations, and returns its translations. A row of
// one word says to keep it.
func (l List) ReadWords(path, standard, variety string) (translations dataset.Parallel, err error) {
	pairs, err := readPairs(path, standard, variety)
	if err != nil {
		return translations, err
	}
	hasTranslations := slices.ContainsFunc(pairs, func(p table.Pair) bool { return p.Target != "" })
	for _, p := range pairs {
		switch lacksDelimiter := p.Target == "" && (strings.Contains(tidy(p.Source), " ") || strings.ContainsAny(p.Source, "=>→|")); {
		case !lacksDelimiter:
			err = l.add(p.Source, p.Target)
		case !p.Leading || !hasTranslations: // otherwise it is a title
			err = fmt.Errorf("%.60q has no translation: %s; to keep a phrase, give it as its own translation", p.Source, rowAdvice)
		}
		if err != nil {
			return translations, fmt.Errorf("%s:%d: %w", path, p.Line, err)
		}
		if p.Target != "" {
			translations.Add(tidy(p.Source), tidy(p.Target))
		}
	}
	return translations, nil
}

// ReadKept adds a list of words or phrases that must never change. They are on lines or in cells of their own.
func (l List) ReadKept(path string) error {
	lines, err := textfile.ReadFileLines(path)
	if err != nil {
		return err
	}
	rows, err := table.RowsOf(path, lines)
	if err != nil {
		return err
	}
	for _, row := range slices.DeleteFunc(rows, table.Row.IsComment) {
		for _, cell := range row.Cells {
			if err := l.keep(tidy(cell)); err != nil {
				return fmt.Errorf("%s:%d: %w", path, row.Line, err)
			}
		}
	}
	return nil
}

func (l List) keep(text string) error {
	word := fold(text)
	if i := slices.IndexFunc(l[word], func(entry [2]string) bool { return fold(entry[1]) != word }); i >= 0 {
		return fmt.Errorf("%.60q is to be kept, but is also given the translation %.60q", text, l[word][i][1])
	}
	if !hasLetter(text) {
		return nil
	}
	return l.add(text, text)
}
