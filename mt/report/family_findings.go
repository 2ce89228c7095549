package report

import (
	"fmt"
	"strings"
)

// findings says what the scores show, and what they cannot.
func (r *FamilyReport) findings() []string {
	found := []string{r.orderFinding()}
	if len(r.Systems) > 1 && len(r.Study.Tasks) == 1 {
		return append(found, "One task is too few for a t-test, so no difference is shown to be significant.")
	}
	return append(found, each(r.Systems[1:], r.testFinding)...)
}

func (r *FamilyReport) orderFinding() string {
	inBLEU, inChrF := r.order(bleu), r.order(chrF)
	switch {
	case r.TooLowToRank:
		return fmt.Sprintf("The scores are too low to rank: no system reaches a mean BLEU of %d.", rankableBLEU)
	case len(r.Systems) == 1:
		return "There is one system, and so nothing to compare."
	case inBLEU == inChrF:
		return fmt.Sprintf("By mean BLEU and by chrF, the order is %s.", inBLEU)
	}
	return fmt.Sprintf("By mean BLEU, the order is %s. By chrF, it is %s.", inBLEU, inChrF)
}

// order gives "a > b = c", where b and c have means that print alike.
func (r *FamilyReport) order(metric func(Score) float64) string {
	ranked := r.ranked(metric)
	words := []string{ranked[0].Name}
	for i, s := range ranked[1:] {
		sign := ">"
		if points(metric(s.Mean)) == points(metric(ranked[i].Mean)) {
			sign = "="
		}
		words = append(words, sign, s.Name)
	}
	return strings.Join(words, " ")
}

func (r *FamilyReport) testFinding(s Summary) string {
	c, baseline := s.Against, r.Systems[0].Name
	gap := fmt.Sprintf("%s BLEU above %s", points(c.Difference), baseline)
	switch {
	case c.Difference == 0:
		gap = "level with " + baseline
	case c.Difference < 0:
		gap = fmt.Sprintf("%s BLEU below %s", points(-c.Difference), baseline)
	}
	if c.P == nil {
		return fmt.Sprintf("%s is %s on every task, which leaves no spread for a t-test.", s.Name, gap)
	}
	return fmt.Sprintf("Over tasks, %s is %s: %s (p %s).", s.Name, gap, c.verdict(), pValue(*c.P, "= "))
}

func (c *Comparison) verdict() string {
	if c.P == nil {
		return "cannot be tested"
	}
	return verdict(c.Significant)
}

func verdict(significant bool) string {
	if significant {
		return "significant"
	}
	return "not significant"
}

// pValue gives p after equals, or a bound if p is too small to print.
func pValue(p float64, equals string) string {
	if p < 0.001 {
		return "< 0.001"
	}
	return fmt.Sprintf("%s%.3f", equals, p)
}
