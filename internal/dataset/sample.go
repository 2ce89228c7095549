package dataset

import (
	"math/rand/v2"
	"slices"
)

// Sample returns a random sample of at most the given number of lines, in their original order. The choice depends only on
// the number of lines, and a smaller sample is a subset of a larger one.
func Sample(lines []string, most int) []string {
	if len(lines) <= most {
		return lines
	}
	chosen := rand.New(rand.NewPCG(1, 1)).Perm(len(lines))[:most]
	slices.Sort(chosen)
	sample := make([]string, most)
	for i, line := range chosen {
		sample[i] = lines[line]
	}
	return sample
}

// Sample returns a random sample of the pairs, chosen as by the function [Sample].
func (p Parallel) Sample(most int) Parallel {
	return Parallel{Sample(p.Source, most), Sample(p.Target, most)}
}

// Distinct returns the first occurrence of each line, leaving out the lines of except.
func Distinct(lines, except []string) []string {
	seen := map[string]bool{}
	for _, line := range except {
		seen[line] = true
	}
	return slices.DeleteFunc(slices.Clone(lines), func(line string) (repeated bool) {
		repeated, seen[line] = seen[line], true
		return repeated
	})
}
