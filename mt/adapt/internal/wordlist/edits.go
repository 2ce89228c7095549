package wordlist

import (
	"bufio"
	"bytes"
	"cmp"
	"errors"
	"fmt"
	"io"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/table"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
)

// An output folder has these files beside its dictionary. They do not depend on the stages, which a user may delete.
const (
	// OriginalFile is the dictionary as it was written. Its differences from the dictionary are the user's new edits.
	OriginalFile = ".dictionary.tsv"
	// EditsFile is a list of words with the edits of all earlier runs.
	EditsFile = "edits.tsv"
)

// Edits returns the entries that follow from all the edits to a folder's dictionary, and how many words have been edited
// since the dictionary was written.
func Edits(folder string) (edits List, fresh int, err error) {
	edits = List{}
	if err := edits.readEdits(filepath.Join(folder, EditsFile)); err != nil {
		return nil, 0, err
	}
	path, originalPath := filepath.Join(folder, pipeline.DictionaryFile), filepath.Join(folder, OriginalFile)
	text, err := os.ReadFile(path)
	originalText, originalErr := os.ReadFile(originalPath)
	if err = errors.Join(err, originalErr); errors.Is(err, fs.ErrNotExist) || err == nil && bytes.Equal(text, originalText) {
		return edits, 0, nil
	} else if err != nil {
		return nil, 0, err
	}
	original, err := readDictionary(originalPath)
	if err != nil {
		return nil, 0, err
	}
	edited, err := readDictionary(path)
	if err != nil {
		return nil, 0, err
	}
	for word := range original {
		if edited[word] == nil { // All its rows were deleted, so it is to be left as it is.
			edited[word] = []table.Pair{{Source: word, Target: word}}
		}
	}
	for _, word := range slices.Sorted(maps.Keys(edited)) {
		rows := edits.rowsToObey(word, original[word], edited[word])
		if rows != nil {
			delete(edits, word)
			fresh++
		}
		for _, p := range rows {
			if err := edits.add(p.Source, p.Target); err != nil {
				return nil, 0, fmt.Errorf("%s:%d: %w", path, p.Line, err)
			}
		}
	}
	return edits, fresh, nil
}

// readEdits adds the edits of earlier runs, of which there may be none.
func (l List) readEdits(path string) error {
	_, err := l.ReadWords(path, "", "")
	if errors.Is(err, fs.ErrNotExist) || errors.Is(err, errEmpty) {
		return nil
	}
	return err
}

// rowsToObey compares the rows of a word before and after editing, and returns nil if they have the same translations. If
// rows were only deleted, it returns the rest. Otherwise it returns those that the user has written, now or earlier.
func (l List) rowsToObey(word string, before, after []table.Pair) []table.Pair {
	isAmong := func(rows []table.Pair) func(table.Pair) bool {
		return func(p table.Pair) bool {
			return slices.ContainsFunc(rows, func(other table.Pair) bool { return isSame(p.Target, other.Target) })
		}
	}
	isOld := isAmong(before)
	if slices.ContainsFunc(after, func(p table.Pair) bool { return !isOld(p) }) {
		return slices.DeleteFunc(after, func(p table.Pair) bool {
			return isOld(p) && !slices.ContainsFunc(l[word], func(entry [2]string) bool { return fold(entry[1]) == fold(p.Target) })
		})
	}
	if len(slices.DeleteFunc(before, isAmong(after))) > 0 {
		return after
	}
	return nil
}

// isSame reports whether two cells have the same word. A spreadsheet saves words such as "true" in capitals.
func isSame(a, b string) bool { return a == b || a == strings.ToUpper(b) || b == strings.ToUpper(a) }

// readDictionary returns the rows of each word of the standard. A row without a translation gets the word itself.
func readDictionary(path string) (map[string][]table.Pair, error) {
	pairs, err := readPairs(path, "", "")
	rows := map[string][]table.Pair{}
	for _, p := range pairs {
		p.Source, p.Target = tidy(p.Source), tidy(cmp.Or(p.Target, p.Source))
		word := fold(p.Source)
		if rows[word] = append(rows[word], p); len(rows[word]) > 2*maxTranslations {
			return nil, fmt.Errorf("%s:%d: %.60q has too many rows", path, p.Line, p.Source)
		}
	}
	return rows, err
}

// Track starts to follow the edits to a folder's dictionary, which is a copy of the file at path.
func Track(folder, path string) error {
	text, err := os.ReadFile(path)
	if err != nil {
		return err
	}
	return atomicfile.To(filepath.Join(folder, OriginalFile), bytes.NewReader(text))
}

// Collect returns the [Edits] of a folder, and saves them. If the dictionary is tracked, it then holds nothing of the
// user's, and is removed.
func Collect(folder string) (List, error) {
	edits, fresh, err := Edits(folder)
	if err == nil && fresh > 0 {
		err = atomicfile.Write(filepath.Join(folder, EditsFile), func(w io.Writer) error { return writeRows(w, "standard\tvariety\n", edits.Entries(), "\n") })
	}
	if _, untracked := os.Stat(filepath.Join(folder, OriginalFile)); err != nil || untracked != nil {
		return edits, err
	}
	for _, name := range []string{pipeline.DictionaryFile, OriginalFile} {
		if err := os.Remove(filepath.Join(folder, name)); err != nil && !errors.Is(err, fs.ErrNotExist) {
			return nil, err
		}
	}
	return edits, nil
}

// WriteDictionary writes a lexicon's dictionary, followed by the entries for the words and phrases that it does not list.
func (l List) WriteDictionary(w io.Writer, dictionary string) error {
	unlisted := maps.Clone(l)
	for row := range strings.Lines(dictionary) {
		word, _, _ := strings.Cut(row, "\t")
		delete(unlisted, word)
	}
	return writeRows(w, dictionary, unlisted.Entries(), "\t1.00\t0\t0\n")
}

// writeRows writes some text and then entries, each of which is followed by the same ending.
func writeRows(w io.Writer, start string, entries [][2]string, ending string) error {
	out := bufio.NewWriter(w)
	fmt.Fprint(out, start)
	for _, entry := range entries {
		fmt.Fprint(out, entry[0], "\t", entry[1], ending)
	}
	return out.Flush()
}
