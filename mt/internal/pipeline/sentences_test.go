package pipeline

import (
	"slices"
	"testing"
)

func TestAFewLongLinesAreNotParagraphs(t *testing.T) {
	const sentence = "Dr. Berg les ei bok om fjell og fjordar."
	paragraph := sentence
	for range 11 {
		paragraph += " " + sentence
	}
	if got := sentencesOf(paragraph); !slices.Equal(got, slices.Repeat([]string{sentence}, 12)) {
		t.Errorf("got %q", got)
	}
	for sentences, want := range map[int]bool{50: true, 200: false} {
		if got := hasParagraphs(append(slices.Repeat([]string{sentence}, sentences), paragraph)); got != want {
			t.Errorf("one paragraph among %d sentences: got %v", sentences, got)
		}
	}
}
