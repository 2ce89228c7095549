package report

import (
	"fmt"
	"io"
	"strings"
	"text/tabwriter"
	"unicode/utf8"
)

// table has a label and then figures in each row.
type table struct {
	Heads []string
	Rows  [][]cell
}

type cell struct {
	Text    string
	Aside   string // a second figure, which a terminal does not show
	Best    bool
	Passage *passage // running text, in place of the rest
}

// Long says that the cell may wrap on a page, as one long name would otherwise push the figures out of sight.
func (c cell) Long() bool { return utf8.RuneCountInString(c.Text) > 20 }

// absent stands where there is no figure.
const absent = "–"

// newTable starts a table with its column of labels.
func newTable(head string, labels []string) *table {
	return &table{[]string{head}, each(labels, func(label string) []cell { return []cell{{Text: label}} })}
}

// addColumns appends several columns, whose cells come a row at a time.
func (t *table) addColumns(heads []string, cells func(row int) []cell) {
	t.Heads = append(t.Heads, heads...)
	for i := range t.Rows {
		t.Rows[i] = append(t.Rows[i], cells(i)...)
	}
}

// addCells appends a column.
func (t *table) addCells(head string, cells []cell) {
	t.addColumns([]string{head}, func(row int) []cell { return cells[row : row+1] })
}

// add appends a column of plain text.
func (t *table) add(head string, texts []string) {
	t.addCells(head, each(texts, func(text string) cell { return cell{Text: text} }))
}

// addRow appends a row.
func (t *table) addRow(label string, cells ...cell) {
	t.Rows = append(t.Rows, append([]cell{{Text: label}}, cells...))
}

func (t *table) writeText(w io.Writer) error {
	lines := []string{strings.Join(t.Heads, "\t")}
	for _, row := range t.Rows {
		lines = append(lines, strings.Join(each(row, func(c cell) string { return c.Text }), "\t"))
	}
	aligned := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	if _, err := fmt.Fprintln(aligned, strings.Join(lines, "\n")); err != nil {
		return err
	}
	return aligned.Flush()
}
