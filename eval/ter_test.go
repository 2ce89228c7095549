package eval

import (
	"runtime"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"
)

func TestTEROfLongLineTakesLinearMemory(t *testing.T) {
	const words = 20_000
	ref := numbers(0, words)
	swapped := strings.Fields(ref)
	for i := 500; i < words; i += 2000 {
		swapped[i], swapped[i+1] = swapped[i+1], swapped[i]
	}
	tests := []struct {
		hyp, ref string
		edits    float64
	}{
		{strings.Join(swapped, " "), ref, 10},
		{strings.Repeat("a ", words), strings.Repeat("a ", words-1) + "b", 1},
		{"0", ref, words},
	}
	for _, tt := range tests {
		var before, after runtime.MemStats
		runtime.ReadMemStats(&before)
		checkScore(t, mustScore(t, TER{}, []string{tt.hyp}, []string{tt.ref}), 100*tt.edits/words)
		runtime.ReadMemStats(&after)
		if perWord := (after.TotalAlloc - before.TotalAlloc) / words; perWord > 2000 {
			t.Errorf("allocated %d bytes a word", perWord)
		}
	}
}

func TestPricingAChangeEqualsStartingAfresh(t *testing.T) {
	words := func(least, most int) *rapid.Generator[[]wordID] {
		word := rapid.Map(rapid.Int32Range(0, 3), func(n int32) wordID { return wordID(n) })
		return rapid.Custom(func(t *rapid.T) []wordID {
			n := rapid.IntRange(least, most).Draw(t, "length")
			return rapid.SliceOfN(word, n, n).Draw(t, "words")
		})
	}
	rapid.Check(t, func(t *rapid.T) {
		hyp, ref := words(1, 150).Draw(t, "hyp"), words(1, 150).Draw(t, "ref")
		start := rapid.IntRange(0, len(hyp)-1).Draw(t, "start")
		change := words(1, len(hyp)-start).Draw(t, "change")

		table := newEditTable(len(hyp), ref)
		table.fill(hyp)
		got := table.distanceWith(start, change)
		if want := table.fill(slices.Replace(hyp, start, start+len(change), change...)); got != want {
			t.Fatalf("distance %d, want %d", got, want)
		}
	})
}
