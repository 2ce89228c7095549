package report

import (
	"fmt"
	"io"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/eval"
)

// WriteHTML writes the whole report as one page.
func (r *VarietyReport) WriteHTML(w io.Writer) error { return r.page().writeHTML(w) }

// WriteMarkdown writes the whole report, with tables in place of the plots.
func (r *VarietyReport) WriteMarkdown(w io.Writer) error { return r.page().writeMarkdown(w) }

func (r *VarietyReport) page() page {
	sets := each(r.Varieties, func(v VarietyResult) string { return v.Language + " (" + counted(v.Sentences, "test sentence") + ")" })
	sections := []section{
		r.scoresSection(), r.significanceSection(), r.amountSection(), r.curvesSection(), r.wordsSection(), r.lemmasSection(),
		r.fairnessSection(), r.examplesSection(),
		{Heading: "Minutes of training", Table: r.minutesTable()},
		{Heading: "Signatures", Table: r.signaturesTable()},
	}
	return page{
		Title: "Kindred variety study",
		Subject: fmt.Sprintf("From %s into %s, with %s as the standard: %s.",
			r.From, strings.Join(sets, " and "), r.Standard, counted(len(r.Systems), "system")),
		Findings: r.Findings,
		Sections: withData(sections...),
	}
}

func withData(sections ...section) []section {
	return slices.DeleteFunc(sections, func(s section) bool { return s.Table == nil && len(s.Parts) == 0 })
}

func (r *VarietyReport) scoresSection() section {
	return section{
		Heading: "Scores",
		Text: fmt.Sprintf("Each column is a variety and an amount of its text. Each score is from 0 to 100, ± half its 95%% interval. %s "+
			"The best are in bold, but not by BLEU where no system reaches %d.", r.marksNote(), rankableBLEU),
		Parts: each(measures, func(m measure) section { return section{Heading: m.name, Table: r.scoresTable(m)} }),
	}
}

func (r *VarietyReport) significanceSection() section {
	parts := []section{{Heading: "The best against the runner-up", Table: r.leadsTable()}}
	for _, m := range measures {
		parts = append(parts, section{Heading: "Gain in " + m.name + " over the baseline, and its p", Table: r.gainsTable(m)})
	}
	return section{
		Heading: "Significance",
		Text: fmt.Sprintf("The test is sacreBLEU's paired bootstrap, on %s resamples of the test set. A difference is significant if p is under %g. "+
			"The test allows neither for the number of systems nor for the luck of one training run.", commas(eval.DefaultResamples), significance),
		Parts: withData(parts...),
	}
}

func (r *VarietyReport) lemmasSection() section {
	var covered []string
	for _, v := range r.Varieties {
		if v.LemmaCoverage != nil {
			covered = append(covered, fmt.Sprintf("%.0f%% in %s", *v.LemmaCoverage, v.Language))
		}
	}
	return section{
		Heading: "Lemma BLEU",
		Text: "This is BLEU after each word of both sides has become its lemma. The gain over plain BLEU, in brackets, is roughly what wrong " +
			"inflections cost. Of the references' words, the lemmas cover " + strings.Join(covered, " and ") + ".",
		Table: r.lemmasTable(),
	}
}

func (r *VarietyReport) signaturesTable() *table {
	t := &table{Heads: []string{"scores", "signature"}}
	for _, v := range r.Varieties {
		t.addRow(v.Language+", BLEU", cell{Text: v.BLEUSignature})
		t.addRow(v.Language+", chrF", cell{Text: v.ChrFSignature})
	}
	return t
}
