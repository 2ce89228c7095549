package corpus

import (
	"fmt"
	"os"
	"path/filepath"
	"reflect"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
	"github.com/kindred-mt/kindred/tokenize"
)

func TestMain(m *testing.M) { property.Main(m) }

func readSides(t *testing.T, source, target string) (Parallel, error) {
	t.Helper()
	t.Chdir(t.TempDir())
	for name, content := range map[string]string{"c.en": source, "c.nb.gz": gzipped(target)} {
		if err := os.WriteFile(name, []byte(content), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return ReadParallel(filepath.Join(".", "c"), "en", "nb")
}

func TestReadParallel(t *testing.T) {
	got, err := readSides(t, "a\rb\n\n c \n\n \n", "x\ny\nz")
	if want := (Parallel{[]string{"a\rb", "", "c"}, []string{"x", "y", "z"}}); err != nil || !reflect.DeepEqual(got, want) {
		t.Errorf("got %q, %v", got, err)
	}
	if _, err := readSides(t, "a\nb\nc\n", "x\ny\n"); err == nil || !strings.HasPrefix(err.Error(), "c.en has 3 lines but c.nb.gz has 2") {
		t.Errorf("unequal sides gave %v", err)
	}
	if _, err := readSides(t, "a\nb\nc\n", "x\nz\n\n\n"); err == nil || !strings.HasPrefix(err.Error(), "c.en has 3 lines but c.nb.gz has 4") {
		t.Errorf("a lost line behind blank ones gave %v", err)
	}
	if _, err := ReadParallel("c", "en", "nn"); err == nil || !strings.Contains(err.Error(), "c.nn.gz") {
		t.Errorf("a missing side gave %v", err)
	}
}

func TestEmptyAndOverlongPairsAreCounted(t *testing.T) {
	p := Parallel{[]string{"a", "", "a", "a a a a", "a a a"}, []string{"a", "a", "", "a", "a a a"}}
	tokenizer := tokenize.Train(10, tokenize.Text{Lines: p.Source})
	if examples, skipped := p.Encode(tokenizer, tokenizer, 3); len(examples) != 2 || skipped != (Skipped{Empty: 2, Overlong: 1}) {
		t.Errorf("%d examples, skipped %+v", len(examples), skipped)
	}
}

func TestHeldOutTargetsAreNotTrainedOn(t *testing.T) {
	var p Parallel
	for i := range 4000 {
		p.Add(fmt.Sprint(i), fmt.Sprint(i%2000))
	}
	train, dev := p.HoldOut()
	if train.Len()+dev.Len() != p.Len() || dev.Len() < 40 || dev.Len() > 120 {
		t.Errorf("%d and %d pairs", train.Len(), dev.Len())
	}
	if slices.ContainsFunc(dev.Target, func(s string) bool { return slices.Contains(train.Target, s) }) {
		t.Error("a target is on both sides")
	}
}

func TestAStreamDealsWholeEpochsAndResumesAnywhere(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		var examples []Example
		for id, n := range rapid.SliceOfN(rapid.IntRange(1, 12), 1, 30).Draw(t, "lengths") {
			examples = append(examples, Example{Source: slices.Repeat([]int32{int32(id)}, n)})
		}
		tokens, stream := rapid.IntRange(1, 60).Draw(t, "tokens"), NewStream(examples, 7, Position{})
		var dealt []int32
		for len(dealt) < 2*len(examples) {
			resumed := NewStream(examples, 7, stream.Position).Batch(tokens)
			batch := stream.Batch(tokens)
			if !reflect.DeepEqual(batch, resumed) || Fill(batch, tokens) != len(batch) {
				t.Fatalf("batch %v, and %v when resumed", batch, resumed)
			}
			for _, e := range batch {
				dealt = append(dealt, e.Source[0])
			}
		}
		for epoch := range slices.Chunk(dealt[:2*len(examples)], len(examples)) {
			if slices.Sort(epoch); len(slices.Compact(epoch)) != len(examples) {
				t.Fatalf("an epoch repeats an example: %v", epoch)
			}
		}
	})
}
