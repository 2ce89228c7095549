package eval

import (
	"slices"
	"testing"
)

func TestWordAccuracy(t *testing.T) {
	a, f := WordAccuracy{Lowercase: true}, Frequencies{}
	if err := a.Tally(f, "The cat, the dog", "THE end"); err != nil {
		t.Fatal(err)
	}
	// The second "cat" is one too many, and "dog" is in the wrong sentence.
	got := must(a.ByFrequency(f, []string{"the cat cat dog", "a bird"}, []string{"The cat saw the", "A dog"}))
	want := []Bucket{
		{"0", 2, 2, 1, 50, 50, 50},
		{"1", 3, 2, 1, 100.0 / 3, 50, 40},
		{Frequency: "2"},
		{"3", 1, 2, 1, 100, 50, 200.0 / 3},
	}
	if !slices.Equal(got[:4], want) {
		t.Errorf("got %v, want %v", got, want)
	}
}

func TestBucketEdges(t *testing.T) {
	for count, want := range map[int]string{4: "4", 5: "5-9", 9: "5-9", 10: "10-99", 99: "10-99", 100: "100-999", 999: "100-999", 1000: "1000+", 1e6: "1000+"} {
		for _, b := range must(WordAccuracy{}.ByFrequency(Frequencies{"a": count}, []string{"a"}, []string{"a"})) {
			if (b.Matches == 1) != (b.Frequency == want) {
				t.Errorf("a count of %d gives %v", count, b)
			}
		}
	}
}

func TestWordAccuracyRefusesBadInput(t *testing.T) {
	lines, unknown := []string{"a"}, WordAccuracy{Tokenizer: "moses"}
	_, uneven := WordAccuracy{}.ByFrequency(nil, lines, nil)
	_, tokenizer := unknown.ByFrequency(nil, lines, lines)
	if errs := []error{uneven, tokenizer, unknown.Tally(Frequencies{}, "a")}; slices.Contains(errs, nil) {
		t.Error(errs)
	}
}
