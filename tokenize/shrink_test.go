package tokenize

import (
	"encoding/json"
	"os"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/tokenize/sentencepiece"
)

// importedFrom returns a tokeniser with all the pieces of a SentencePiece model that the importer's tests use.
func importedFrom(t *testing.T, name string) *SentencePiece {
	file := must(os.ReadFile("../internal/importer/testdata/" + name))
	entries, err := sentencepiece.List(file)
	if err != nil {
		t.Fatal(err)
	}
	pieces := []string{"</s>", "<s>"}
	for _, e := range entries {
		if !e.Control {
			pieces = append(pieces, e.Text)
		}
	}
	s, err := NewSentencePiece(file, append(pieces, ">>fra<<", ">>oci<<"))
	if err != nil {
		t.Fatal(err)
	}
	return s
}

func TestAShrunkVocabularyKeepsFrequentPiecesAndSpellsTheRest(t *testing.T) {
	const frequent, rare = "the", "a small dog sleeps and le chat dort"
	lines := append(slices.Repeat([]string{frequent}, 9), rare)
	for name, whole := range map[string]Codec{
		"own":     Train(100, Text{Lines: append(lines, rare), Weight: 2}),
		"unigram": importedFrom(t, "t5/spiece.model"),
		"bpe":     importedFrom(t, "nllb/sentencepiece.bpe.model"),
	} {
		last := int32(whole.Size() - 1)
		basic, _ := Shrink(whole, nil, 0, []int32{last})
		shrunk, err := Shrink(whole, lines, 3, []int32{last})
		if err != nil {
			t.Fatal(err)
		}
		if err := json.Unmarshal(must(json.Marshal(shrunk)), shrunk); err != nil {
			t.Fatal(err)
		}
		if extra := shrunk.Size() - basic.Size(); extra < 1 || extra > 3 || shrunk.Pieces()[shrunk.Size()-1] != whole.Pieces()[last] {
			t.Errorf("%s: kept %q", name, shrunk.Pieces())
		}
		if len(shrunk.Encode(frequent)) != len(whole.Encode(frequent)) || len(shrunk.Encode(rare)) <= len(whole.Encode(rare)) {
			t.Errorf("%s: the wrong words lost their pieces: %q", name, shrunk.Pieces())
		}
		for _, text := range append(awkward, rare, "Zanzibar") {
			if got, want := shrunk.Decode(shrunk.Encode(text)), whole.Decode(whole.Encode(text)); got != want {
				t.Errorf("%s: %q comes back as %q, not %q", name, text, got, want)
			}
		}
	}
}
