package eval

import (
	"encoding/csv"
	"errors"
	"fmt"
	"slices"
	"strings"
)

const (
	separators = "\t;,| " // on a tie, the earlier is taken
	// titleLines is how many lines may stand above a header.
	titleLines = 10
	// swapMargin is by how many a table's lemmas may outnumber its forms, which homonyms can make them do.
	swapMargin = 10
)

var (
	formHeads  = []string{"form", "forms", "word", "words", "wordform", "token", "surface", "surfaceform", "inflection", "inflectedform"}
	lemmaHeads = []string{"lemma", "lemmas", "lemmata", "baseform"}
)

// lemmaTable parses a table of forms and their lemmas.
type lemmaTable struct {
	separator   rune
	form, lemma int // their columns
	width       int
	above       int // the lines still to pass before the first row
	// Without a header, the different cells of each column. They show a table that has the lemma first, as many do.
	forms, lemmas map[string]bool
}

func newLemmaTable(opening []string) *lemmaTable {
	separator := separatorOf(opening)
	for i, line := range opening[:min(len(opening), titleLines+1)] {
		heads := splitCells(line, separator)
		if separator == ' ' && !holdsData(line) {
			continue // the words of a comment are no header
		}
		if form, lemma := findHead(heads, formHeads), findHead(heads, lemmaHeads); form >= 0 && lemma >= 0 {
			return &lemmaTable{separator: separator, form: form, lemma: lemma, width: len(heads), above: i + 1}
		}
	}
	return &lemmaTable{separator: separator, lemma: 1, width: 2, forms: map[string]bool{}, lemmas: map[string]bool{}}
}

// separatorOf returns the separator that parts the most lines.
func separatorOf(lines []string) (best rune) {
	most := -1
	for _, separator := range separators {
		parted := 0
		for _, line := range lines {
			if holdsData(line) && len(splitCells(line, separator)) > 1 {
				parted++
			}
		}
		// Spaces come with titles and padding, so they part a table only if little else does.
		if separator == ' ' {
			parted = (parted + 1) / 2
		}
		if parted > most {
			best, most = separator, parted
		}
	}
	return best
}

var headNoise = strings.NewReplacer(" ", "", "_", "", "-", "", "#", "")

func findHead(heads, names []string) int {
	return slices.IndexFunc(heads, func(head string) bool {
		return slices.Contains(names, headNoise.Replace(strings.ToLower(head)))
	})
}

// splitCells returns the cells of a row, without their quotes and padding.
func splitCells(line string, separator rune) []string {
	if separator == ' ' {
		return strings.Fields(line)
	}
	cells := strings.Split(line, string(separator))
	if strings.Contains(line, `"`) {
		reader := csv.NewReader(strings.NewReader(strings.TrimRight(line, " ")))
		reader.Comma, reader.TrimLeadingSpace = separator, separator != '\t'
		// Scripts write a quotation mark as a word like any other, and no word holds a tab.
		if quoted, err := reader.Read(); err == nil && (separator != '\t' || len(quoted) == len(cells)) {
			cells = quoted
		}
	}
	for i, cell := range cells {
		cells[i] = strings.TrimSpace(cell)
	}
	return cells
}

func (t *lemmaTable) parse(line string) ([]entry, error) {
	if t.above > 0 {
		t.above--
		return nil, nil
	}
	cells := splitCells(line, t.separator)
	filled := func(cell string) bool { return cell != "" }
	switch {
	case !holdsData(line) || !slices.ContainsFunc(cells, filled):
		return nil, nil
	case len(cells) <= max(t.form, t.lemma):
		return nil, fmt.Errorf("%.60q is not a form and a lemma, with %q between columns", line, t.separator)
	case len(cells) > t.width && slices.ContainsFunc(cells[t.width:], filled):
		return nil, fmt.Errorf(`%.60q has over %d columns; a wider table needs a header for each, with "form" and "lemma" among them`, line, t.width)
	}
	e := entry{cells[t.form], cells[t.lemma]}
	if t.forms != nil {
		t.forms[e.form], t.lemmas[e.lemma] = true, true
	}
	return []entry{e}, nil
}

func (t *lemmaTable) end() error {
	if len(t.lemmas) > len(t.forms)+swapMargin {
		return errors.New(`the table has more lemmas than forms, as if the lemma came first; name its columns "lemma" and "form" in a header`)
	}
	return nil
}
