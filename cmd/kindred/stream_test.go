package main

import (
	"iter"
	"slices"
	"strconv"
	"testing"
	"testing/synctest"
	"time"
)

func linesOf(texts iter.Seq[string]) iter.Seq2[string, error] {
	return func(yield func(string, error) bool) {
		texts(func(text string) bool { return yield(text, nil) })
	}
}

func TestGroupsOfAFileStartSmallAndGrow(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		var file, got []string
		for i := range 100 {
			file = append(file, strconv.Itoa(i))
		}
		var sizes []int
		for group, err := range availableLines(t.Context(), linesOf(slices.Values(file)), 32, 8) {
			if err != nil {
				t.Fatal(err)
			}
			got, sizes = append(got, group...), append(sizes, len(group))
			synctest.Wait() // the reader gets ahead, as it does during a translation
		}
		if want := []int{1, 8, 32, 32, 27}; !slices.Equal(sizes, want) || !slices.Equal(got, file) {
			t.Errorf("groups of %v, want %v, holding %v", sizes, want, got)
		}
	})
}

// The writer waits for each answer, so a group that waited for more lines would be a deadlock.
func TestASlowPipeIsAnsweredLineByLine(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		typed, answered := []string{"a", "b", "c"}, make(chan bool)
		typist := func(yield func(string) bool) {
			for _, line := range typed {
				yield(line)
				<-answered
			}
		}
		var got []string
		for group, err := range availableLines(t.Context(), linesOf(typist), 32, 8) {
			if err != nil {
				t.Fatal(err)
			}
			got = append(got, group...)
			answered <- true
		}
		if !slices.Equal(got, typed) {
			t.Errorf("got %q", got)
		}
	})
}

func TestAWrappedSentenceStaysInOneGroupUnlessItsWriterWaits(t *testing.T) {
	lines := []string{"This sentence is too long for one line, so", "it goes on in the next.", "Short."}
	for pause, want := range map[time.Duration]int{time.Millisecond: 2, time.Second: 1} {
		synctest.Test(t, func(t *testing.T) {
			var sizes []int
			for group := range availableLines(t.Context(), linesOf(func(yield func(string) bool) {
				for _, line := range lines {
					yield(line)
					time.Sleep(pause)
				}
			}), 32, 8) {
				sizes = append(sizes, len(group))
			}
			if sizes[0] != want {
				t.Errorf("with pauses of %v, the groups have %v lines", pause, sizes)
			}
		})
	}
}
