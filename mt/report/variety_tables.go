package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/eval"
)

const (
	above = "▲"
	below = "▼"
)

// WriteText writes a table of BLEU / chrF with a line for each system, and then the findings.
func (r *VarietyReport) WriteText(w io.Writer) error {
	t := r.matrix(r.columns(), func(_ column, s SystemResult) cell {
		return cell{Text: fmt.Sprintf("%6.2f%-1s / %6.2f%s", s.BLEU.Score, s.BLEU.mark(), s.ChrF.Score, s.ChrF.mark())}
	})
	if err := t.writeText(w); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nEach score is BLEU / chrF. %s\n%s\n", r.marksNote(), strings.Join(r.Findings, "\n"))
	return err
}

func (e Estimate) mark() string {
	switch {
	case e.Against == nil || !e.Against.Significant:
		return ""
	case e.Against.Difference > 0:
		return above
	}
	return below
}

// marksNote says what the marks mean, if there are two systems to compare.
func (r *VarietyReport) marksNote() string {
	var baselines []string
	for _, c := range r.columns() {
		if len(c.Systems) > 1 && !slices.Contains(baselines, c.Baseline) {
			baselines = append(baselines, c.Baseline)
		}
	}
	if baselines == nil {
		return "There is nothing to compare it with."
	}
	return fmt.Sprintf("%s and %s are significantly above and below the column's baseline, %s.", above, below, strings.Join(baselines, " or "))
}

// matrix has a column for each sample, and a row for each system that is in one of them.
// It leaves out the rows and columns in which fill gives no text, and is nil if that is all.
func (r *VarietyReport) matrix(columns []column, fill func(column, SystemResult) cell) *table {
	columns = slices.DeleteFunc(slices.Clone(columns), func(c column) bool {
		return !slices.ContainsFunc(c.Systems, func(s SystemResult) bool { return fill(c, s).Text != "" })
	})
	if len(columns) == 0 {
		return nil
	}
	t := &table{Heads: append([]string{"system"}, each(columns, column.head)...)}
	for _, name := range r.Systems {
		label, cells := "", slices.Repeat([]cell{{Text: absent}}, len(columns))
		for i, c := range columns {
			if s, there := c.system(name); there && fill(c, s).Text != "" {
				label, cells[i] = s.label(), fill(c, s)
			}
		}
		if label != "" {
			t.addRow(label, cells...)
		}
	}
	return t
}

func (s SystemResult) label() string {
	if s.Outside {
		return s.Name + " (outside)"
	}
	return s.Name
}

// leads reports whether a score is the highest of some that are not all the same.
func leads(score float64, all []float64) bool {
	return score == slices.Max(all) && score > slices.Min(all)
}

func (r *VarietyReport) scoresTable(m measure) *table {
	return r.matrix(r.columns(), func(c column, s SystemResult) cell {
		e, all := m.of(s), each(c.Systems, func(s SystemResult) float64 { return m.of(s).Score })
		return cell{
			Text:  strings.TrimSpace(e.mark() + " " + points(e.Score)),
			Aside: "± " + points(e.Confidence.Margin()),
			Best:  m.ranks(c.SampleResult) && leads(e.Score, all),
		}
	})
}

func (r *VarietyReport) gainsTable(m measure) *table {
	return r.matrix(r.columns(), func(c column, s SystemResult) cell {
		if gain := m.of(s).Against; gain != nil {
			return cell{Text: signed(gain.Difference), Aside: "(" + pValue(gain.P, "") + ")"}
		}
		if len(c.Systems) > 1 {
			return cell{Text: "baseline"}
		}
		return cell{}
	})
}

func (r *VarietyReport) leadsTable() *table {
	t := &table{Heads: []string{"sample", "metric", "best", "runner-up", "lead", "p", "verdict"}}
	for _, c := range r.columns() {
		for _, m := range measures {
			lead := m.lead(c.SampleResult)
			if lead == nil {
				continue
			}
			texts := []string{m.name, lead.Best, lead.RunnerUp, signed(lead.Difference), pValue(lead.P, ""), verdict(lead.Significant)}
			if !m.ranks(c.SampleResult) {
				texts = []string{m.name, absent, absent, absent, absent, "too low to rank"}
			}
			t.addRow(c.head(), each(texts, func(text string) cell { return cell{Text: text} })...)
		}
	}
	if t.Rows == nil {
		return nil
	}
	return t
}

func (r *VarietyReport) lemmasTable() *table {
	return r.matrix(r.columns(), func(_ column, s SystemResult) cell {
		if s.LemmaBLEU == nil {
			return cell{}
		}
		return cell{Text: points(*s.LemmaBLEU), Aside: "(" + signed(*s.LemmaBLEU-s.BLEU.Score) + ")"}
	})
}

func (r *VarietyReport) minutesTable() *table {
	return r.matrix(r.columns(), func(_ column, s SystemResult) cell {
		if s.Minutes == 0 {
			return cell{}
		}
		return cell{Text: fmt.Sprintf("%.1f", s.Minutes)}
	})
}

// wordsTable has a column for each of the buckets at the given places.
func (c column) wordsTable(buckets []int) *table {
	t := newTable("F1 (precision/recall)", each(c.Systems, SystemResult.label))
	for _, i := range buckets {
		all := each(c.Systems, func(s SystemResult) eval.Bucket { return s.Words[i] })
		f1s := each(all, func(b eval.Bucket) float64 { return b.F1 })
		t.addCells(all[0].Frequency, each(all, func(b eval.Bucket) cell {
			return cell{Text: fmt.Sprintf("%.1f", b.F1), Aside: fmt.Sprintf("(%.0f/%.0f)", b.Precision, b.Recall), Best: leads(b.F1, f1s)}
		}))
	}
	return t
}
