package report

import (
	"fmt"
	"io"
	"slices"
	"strconv"
	"strings"
)

// WriteText writes a table with a line for each system, and then the findings.
func (r *FamilyReport) WriteText(w io.Writer) error {
	t := newTable("system", r.names())
	t.add("BLEU", each(r.Systems, func(s Summary) string { return points(s.Mean.BLEU) }))
	t.add("chrF", each(r.Systems, func(s Summary) string { return points(s.Mean.ChrF) }))
	t.add("BLEU: all tasks", each(r.Systems, func(s Summary) string { return points(s.TaskMean.BLEU) }))
	for _, g := range r.poorAndRich() {
		t.add(fmt.Sprintf("%d %s", g.Tasks, g.Label), each(each(g.Means, bleu), points))
	}
	t.add("weights", each(r.Study.Systems, System.weights))
	t.add("minutes", each(r.Study.Systems, System.minutes))
	if err := t.writeText(w); err != nil {
		return err
	}
	_, err := fmt.Fprintf(w, "\nThe first two figures are means over source languages.\n%s\n", strings.Join(r.Findings, "\n"))
	return err
}

func (r *FamilyReport) names() []string { return each(r.Systems, Summary.name) }

// poorAndRich returns both groups or neither, since the rich alone would repeat the mean over tasks.
func (r *FamilyReport) poorAndRich() []Group {
	if len(r.ByResources) == 1 {
		return nil
	}
	return r.ByResources
}

func (s System) weights() string { return commas(s.Weights) }
func (s System) minutes() string { return fmt.Sprintf("%.1f", s.Minutes) }

func (r *FamilyReport) meansTable() *table {
	t := newTable("system", r.names())
	t.addCells("over "+counted(len(r.BySource), "source language"), r.scoreCells(each(r.Systems, func(s Summary) Score { return s.Mean })))
	t.addCells("over "+counted(len(r.Study.Tasks), "task"), r.scoreCells(each(r.Systems, func(s Summary) Score { return s.TaskMean })))
	for _, g := range r.poorAndRich() {
		t.addCells("over "+counted(g.Tasks, g.Label+" task"), r.scoreCells(g.Means))
	}
	return t
}

// scoreCells shows chrF beside BLEU for each system, and marks the best BLEU where that means something.
func (r *FamilyReport) scoreCells(scores []Score) []cell {
	all := each(scores, bleu)
	best := slices.Max(all)
	marked := !r.TooLowToRank && best > slices.Min(all)
	return each(scores, func(s Score) cell {
		return cell{Text: points(s.BLEU), Aside: "/ " + points(s.ChrF), Best: marked && s.BLEU == best}
	})
}

func (r *FamilyReport) testsTable() *table {
	t := newTable("system", r.names()[1:])
	for _, g := range r.poorAndRich() {
		t.add("gain, "+g.Label+" tasks", each(g.Means[1:], func(s Score) string { return signed(s.BLEU - g.Means[0].BLEU) }))
	}
	t.addColumns([]string{"gain, all tasks", "t", "p", "verdict"}, func(i int) []cell {
		c := r.Systems[1+i].Against
		statistic, p := absent, absent
		if c.P != nil {
			statistic, p = points(*c.T), pValue(*c.P, "")
		}
		return []cell{{Text: signed(c.Difference)}, {Text: statistic}, {Text: p}, {Text: c.verdict()}}
	})
	return t
}

func (r *FamilyReport) costTable() *table {
	t := newTable("system", r.names())
	t.add("weights", each(r.Study.Systems, System.weights))
	t.add("most in one direction", each(r.Study.Systems, func(s System) string { return commas(s.PathWeights) }))
	t.add("minutes of training", each(r.Study.Systems, System.minutes))
	return t
}

func (r *FamilyReport) groupsTable(head string, groups []Group) *table {
	t := newTable(head, each(groups, func(g Group) string { return g.Label }))
	t.add("tasks", each(groups, func(g Group) string { return commas(g.Tasks) }))
	t.addColumns(r.names(), func(i int) []cell { return r.scoreCells(groups[i].Means) })
	return t
}

func (r *FamilyReport) histogramTable() *table {
	t := newTable("BLEU", each(r.Histogram, Bin.label))
	for i, name := range r.names() {
		t.add(name, each(r.Histogram, func(b Bin) string { return commas(b.Tasks[i]) }))
	}
	return t
}

func (b Bin) label() string { return fmt.Sprintf("%g–%g", b.Low, b.High) }

func (r *FamilyReport) tasksTable() *table {
	s := r.Study
	t := newTable("task", each(s.Tasks, func(t Task) string { return t.From + " → " + t.To }))
	t.add("training pairs", each(s.Tasks, func(t Task) string { return commas(t.TrainPairs) }))
	t.add(s.Part+" pairs", each(s.Tasks, func(t Task) string { return commas(t.TestPairs) }))
	t.add("similarity", each(s.Tasks, func(t Task) string { return strconv.Itoa(t.Similarity) }))
	t.addColumns(r.names(), func(i int) []cell {
		return r.scoreCells(each(s.Systems, func(system System) Score { return system.Scores[i] }))
	})
	return t
}
