package report

import (
	"cmp"
	"fmt"
	"slices"
)

func (r *VarietyReport) series(name string) series {
	return series{name, slices.Index(r.Systems, name)}
}

// amountSection plots chrF too for a variety that BLEU cannot rank even with all its text.
func (r *VarietyReport) amountSection() section {
	s := section{
		Heading: "BLEU against the amount of text",
		Text:    "The amount is the variety's monolingual lines, and a plot has it on a log scale.",
	}
	for _, v := range r.Varieties {
		if len(v.Samples) == 1 {
			continue
		}
		s.Parts = append(s.Parts, r.amountPart(v, byBLEU))
		if v.largest().TooLowToRank {
			s.Parts = append(s.Parts, r.amountPart(v, byChrF))
		}
	}
	return s
}

func (r *VarietyReport) amountPart(v VarietyResult, m measure) section {
	p := plot{XTitle: "lines of " + v.Language, YTitle: m.name + " (points)", LogX: true}
	for _, name := range r.Systems {
		l := line{series: r.series(name)}
		for _, c := range v.columns() {
			if s, there := c.system(name); there {
				l.Points = append(l.Points, point{float64(c.Lines), m.of(s).Score})
			}
		}
		if l.Points != nil {
			p.Lines = append(p.Lines, l)
		}
	}
	return section{
		Heading: v.Language + ", by " + m.name,
		Plots:   []plot{p},
		Table:   r.matrix(v.columns(), func(_ column, s SystemResult) cell { return cell{Text: points(m.of(s).Score)} }),
	}
}

func (r *VarietyReport) curvesSection() section {
	s := section{
		Heading: "Learning curves",
		Text: "These are from each system's last training. Softmax and von Mises-Fisher losses are on different scales, and a " +
			"vocabulary changes the scale too, so each system has its own axes: compare the shapes, never the values.",
	}
	for _, v := range r.Varieties {
		c := v.largest()
		part := section{
			Heading: c.head(),
			Table:   &table{Heads: []string{"system", "steps", "first training loss", "last", "first dev loss", "last"}},
		}
		for _, system := range c.Systems {
			if len(system.Curve) > 0 {
				part.addCurve(system)
			}
		}
		if part.Plots != nil {
			s.Parts = append(s.Parts, part)
		}
	}
	return s
}

func (s *section) addCurve(system SystemResult) {
	training, dev := line{series: series{"training", 0}}, line{series: series{"dev", 3}}
	for _, p := range system.Curve {
		training.addLoss(p.Step, p.TrainLoss)
		dev.addLoss(p.Step, p.DevLoss)
	}
	p := plot{Title: system.Name, XTitle: "step", YTitle: "loss", Small: true}
	cells := []cell{{Text: commas(system.Curve[len(system.Curve)-1].Step)}}
	for _, l := range []line{training, dev} {
		var first, last string
		if l.Points != nil {
			p.Lines = append(p.Lines, l)
			first, last = fmt.Sprintf("%.3f", l.Points[0].Y), fmt.Sprintf("%.3f", l.Points[len(l.Points)-1].Y)
		}
		cells = append(cells, cell{Text: cmp.Or(first, absent)}, cell{Text: cmp.Or(last, absent)})
	}
	s.Plots = append(s.Plots, p)
	s.Table.addRow(system.Name, cells...)
}

func (l *line) addLoss(step int, loss float64) {
	if loss != 0 {
		l.Points = append(l.Points, point{float64(step), loss})
	}
}

func (r *VarietyReport) wordsSection() section {
	s := section{
		Heading: "Rare words",
		Text: "Words are grouped by how often the variety's text has them. F1 joins precision, the share of a system's words that " +
			"the reference has in the same sentence, and recall, the share of the reference's that the system has.",
	}
	for _, v := range r.Varieties {
		c := v.largest()
		bars := &chart{
			XTitle: "frequency in the text, and the references' words that have it", YTitle: "F1 (%)", Finest: 0.01,
			Series: each(c.Systems, func(s SystemResult) series { return r.series(s.Name) }),
		}
		var buckets []int
		for i, b := range c.Systems[0].Words {
			if b.RefWords > 0 {
				f1s := each(c.Systems, func(s SystemResult) float64 { return s.Words[i].F1 })
				buckets, bars.Clusters = append(buckets, i), append(bars.Clusters, cluster{b.Frequency, counted(b.RefWords, "word"), f1s})
			}
		}
		if buckets != nil {
			s.Parts = append(s.Parts, section{Heading: c.head(), Chart: bars, Table: c.wordsTable(buckets)})
		}
	}
	return s
}
