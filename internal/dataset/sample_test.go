package dataset

import (
	"fmt"
	"slices"
	"testing"
)

func TestSamplesAreSpreadNestedAndInOrder(t *testing.T) {
	var lines []string
	for i := range 1000 {
		lines = append(lines, fmt.Sprintf("%03d", i))
	}
	small, large := Sample(lines, 50), Parallel{lines, lines}.Sample(300)
	if len(small) != 50 || !slices.IsSorted(small) || small[0] > "100" || small[49] < "900" || !slices.Equal(large.Source, large.Target) {
		t.Errorf("got %v", small)
	}
	if slices.ContainsFunc(small, func(line string) bool { return !slices.Contains(large.Source, line) }) || len(Sample(lines, 2000)) != 1000 {
		t.Error("a larger sample lacks a line of a smaller one")
	}
}

func TestDistinctKeepsTheOrder(t *testing.T) {
	if got := Distinct([]string{"b", "c", "b", "a", "c"}, []string{"c"}); !slices.Equal(got, []string{"b", "a"}) {
		t.Errorf("got %q", got)
	}
}
