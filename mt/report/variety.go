package report

import (
	"fmt"
	"slices"

	"github.com/kindred-mt/kindred/eval"
)

// VarietyReport holds the analyses of Kumar et al.'s "Machine Translation into Low-resource Language Varieties"
// for one study. Make it with [OfVarieties]. Every number in it is finite.
type VarietyReport struct {
	From      string          `json:"from"`
	Standard  string          `json:"standard"`
	Seed      uint64          `json:"seed"`
	Systems   []string        `json:"systems"` // in the order in which the study first has them
	Findings  []string        `json:"findings"`
	Varieties []VarietyResult `json:"varieties"`
	// Parent is the score on the standard's own test set, if there is one.
	Parent *Score `json:"parent,omitempty"`
	// Fairness has the systems that are in the largest sample of every variety, if there are two languages to compare.
	Fairness []SystemFairness `json:"fairness,omitempty"`
}

// VarietyResult is how the systems did on one variety.
type VarietyResult struct {
	Language          string         `json:"language"`
	Population        float64        `json:"population,omitempty"`
	Sentences         int            `json:"test_sentences"`
	BLEUSignature     string         `json:"bleu_signature"`
	ChrFSignature     string         `json:"chrf_signature"`
	LemmaCoverage     *float64       `json:"lemma_coverage,omitempty"` // the percentage of the references' words that have a lemma
	Samples           []SampleResult `json:"samples"`
	Examples          []Example      `json:"examples,omitempty"` // from the largest sample
	RightToLeft       bool           `json:"right_to_left,omitempty"`
	SourceRightToLeft bool           `json:"source_right_to_left,omitempty"`
}

// SampleResult is how the systems did with one amount of text.
type SampleResult struct {
	Lines        int            `json:"lines"`
	Baseline     string         `json:"baseline"`
	TooLowToRank bool           `json:"too_low_to_rank"` // no system has a BLEU of 2, so go by chrF
	Systems      []SystemResult `json:"systems"`
	BLEULead     *Lead          `json:"bleu_lead,omitempty"` // nil with one system, like the next
	ChrFLead     *Lead          `json:"chrf_lead,omitempty"`
}

// SystemResult is how one system did with one amount of text.
type SystemResult struct {
	Name      string        `json:"name"`
	Outside   bool          `json:"outside,omitempty"`
	Minutes   float64       `json:"minutes,omitempty"`
	BLEU      Estimate      `json:"bleu"`
	ChrF      Estimate      `json:"chrf"`
	LemmaBLEU *float64      `json:"lemma_bleu,omitempty"`
	Words     []eval.Bucket `json:"word_accuracy,omitempty"` // by frequency in the sample's text, if it has any
	Curve     []CurvePoint  `json:"curve,omitempty"`
}

// Estimate is a score with its 95% interval.
type Estimate struct {
	Score      float64       `json:"score"`
	Confidence eval.Interval `json:"confidence"`
	Against    *Gain         `json:"against_baseline,omitempty"` // nil for the baseline
}

// Gain is the paired bootstrap of one system against another.
type Gain struct {
	Difference  float64 `json:"difference"`
	P           float64 `json:"p"`
	Significant bool    `json:"significant"` // P is under 0.05, on enough sentences to trust it
}

// Lead tests the best system against the next. A tie keeps the study's order.
type Lead struct {
	Best     string `json:"best"`
	RunnerUp string `json:"runner_up"`
	Gain
}

// OfVarieties scores every translation in a study, and makes its report.
func OfVarieties(s VarietyStudy) (*VarietyReport, error) {
	if err := s.check(); err != nil {
		return nil, fmt.Errorf("report: %w", err)
	}
	r := &VarietyReport{From: s.From, Standard: s.Standard, Seed: s.Seed}
	var served []audience
	for _, v := range s.Varieties {
		judge := newJudge(s, v)
		result, largest, err := judge.variety()
		if err != nil {
			return nil, fmt.Errorf("report: %s: %w", v.Language, err)
		}
		r.Varieties, served = append(r.Varieties, result), append(served, audience{v, largest})
	}
	for _, c := range r.columns() {
		for _, system := range c.Systems {
			if !slices.Contains(r.Systems, system.Name) {
				r.Systems = append(r.Systems, system.Name)
			}
		}
	}
	if err := r.addFairness(served, s.StandardSet); err != nil {
		return nil, fmt.Errorf("report: %w", err)
	}
	r.Findings = r.findings()
	return r, nil
}

func (v VarietyResult) largest() column { return column{v.Language, v.Samples[len(v.Samples)-1]} }

// A column is a sample of a variety, as the tables have it.
type column struct {
	language string
	SampleResult
}

func (c column) head() string { return c.language + ", " + counted(c.Lines, "line") }

func (c column) system(name string) (SystemResult, bool) {
	if i := slices.IndexFunc(c.Systems, func(s SystemResult) bool { return s.Name == name }); i >= 0 {
		return c.Systems[i], true
	}
	return SystemResult{}, false
}

func (v VarietyResult) columns() []column {
	return each(v.Samples, func(s SampleResult) column { return column{v.Language, s} })
}

func (r *VarietyReport) columns() []column {
	return slices.Concat(each(r.Varieties, VarietyResult.columns)...)
}

// A measure picks one of the two metrics out of the results.
type measure struct {
	name     string
	of       func(SystemResult) Estimate
	lead     func(SampleResult) *Lead
	ranks    func(SampleResult) bool // whether its order means anything
	parent   func(Score) float64
	fairness func(SystemFairness) eval.Fairness
}

var (
	byBLEU = measure{
		name:     "BLEU",
		of:       func(s SystemResult) Estimate { return s.BLEU },
		lead:     func(s SampleResult) *Lead { return s.BLEULead },
		ranks:    func(s SampleResult) bool { return !s.TooLowToRank },
		parent:   bleu,
		fairness: func(s SystemFairness) eval.Fairness { return s.BLEU },
	}
	byChrF = measure{
		name:     "chrF",
		of:       func(s SystemResult) Estimate { return s.ChrF },
		lead:     func(s SampleResult) *Lead { return s.ChrFLead },
		ranks:    func(SampleResult) bool { return true },
		parent:   chrF,
		fairness: func(s SystemFairness) eval.Fairness { return s.ChrF },
	}
	measures = []measure{byBLEU, byChrF}
)
