// Package mttest has the small corpora and the helpers that the tests of training and adapting share.
package mttest

import (
	"errors"
	"fmt"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/babel"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/synthetic"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

// QuickAdaptation moves to a new folder with a small corpus in it, and returns an adaptation of a few steps.
func QuickAdaptation(t *testing.T, method mt.Method) mt.AdaptOptions {
	t.Chdir(t.TempDir())
	texts := map[string]string{}
	for i, s := range synthetic.Generate(1, 60) {
		texts["train.en"] += s.English + "\n"
		texts["train.nb"] += s.Bokmal + "\n"
		texts[[]string{"a.nn", "b.nn", "more.nb"}[i%3]] += s.Nynorsk + "\n"
	}
	for name, text := range texts {
		if err := os.WriteFile(name, []byte(text), 0o600); err != nil {
			t.Fatal(err)
		}
	}
	return mt.AdaptOptions{
		Run: mt.Run{Out: "out", Threads: 1}, Recipe: mt.Recipe{Training: train.Settings{Steps: 4, BatchTokens: 64}}, FineTuning: train.Settings{Steps: 3},
		From: "en", Standard: "nb", Variety: "nn", Method: method, Train: "train", Mono: "a.nn",
	}
}

// Computed adapts, and returns the stages that did any work, in order.
func Computed(t *testing.T, o mt.AdaptOptions) string {
	t.Helper()
	var stages []string
	o.Progress = func(e progress.Event) {
		if e.Total > 0 {
			stages = append(stages, e.Stage)
		}
	}
	if err := mt.Adapt(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	return strings.Join(slices.Compact(stages), " ")
}

// ModelIn returns the bytes of a folder's model.
func ModelIn(t *testing.T, dir string) []byte {
	t.Helper()
	data, err := os.ReadFile(filepath.Join(dir, mt.ModelFile))
	if err != nil {
		t.Fatal(err)
	}
	return data
}

// OpenModel loads a model for the length of a test.
func OpenModel(t *testing.T, path string) *model.Model {
	t.Helper()
	file, err := model.Open(path)
	if err != nil {
		t.Fatal(err)
	}
	d := cpu.New(1)
	t.Cleanup(func() { d.Close(); _ = file.Close() })
	m, err := file.Model(d)
	if err != nil {
		t.Fatal(err)
	}
	return m
}

// Toy is the grammar of the toy languages.
var Toy = babel.Grammar{Words: 6, Length: 3}

// PairsOf reads pairs such as "en-de en-fi".
func PairsOf(names string) (pairs []langcode.Pair) {
	for name := range strings.FieldsSeq(names) {
		from, to, _ := strings.Cut(name, "-")
		pairs = append(pairs, langcode.Pair{From: from, To: to})
	}
	return pairs
}

// Must ends the test on an error.
func Must(t *testing.T, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

// ToyFamily returns a narrow model of a few steps on generated pairs, such as "en-de en-nl".
func ToyFamily(t *testing.T, pairs string) mt.FamilyOptions {
	data := t.TempDir()
	Must(t, errors.Join(Toy.Write(data, "train", 1, 400, PairsOf(pairs)...), Toy.Write(data, "dev", 2, 10, PairsOf(pairs)...)))
	return mt.FamilyOptions{
		Run: mt.Run{Out: t.TempDir(), Threads: 1}, FamilyData: mt.FamilyData{Data: data},
		FamilyRecipe: mt.FamilyRecipe{Width: 32, Layers: 3, Training: train.Settings{Steps: 12, BatchTokens: 128}},
	}
}

// Learning makes a toy family's training long enough to succeed.
func Learning(o mt.FamilyOptions) mt.FamilyOptions {
	o.Training = train.Settings{Steps: 400, BatchTokens: 128, Rate: 0.01, Dropout: train.Off, BPEDropout: train.Off}
	return o
}

// Translated returns a model's version of sentences that are new to it, and the share that are right.
func Translated(t *testing.T, dir string, pair langcode.Pair) (texts []string, right float64) {
	t.Helper()
	const lines = 20
	translator, err := mt.Load(filepath.Join(dir, mt.ModelFile), mt.Languages(pair.From, pair.To), mt.Threads(1))
	Must(t, err)
	defer translator.Close()
	translations, err := translator.Translate(t.Context(), Toy.Text(pair.From, 3, lines), search.Options{Beam: 1})
	Must(t, err)
	for i, want := range Toy.Text(pair.To, 3, lines) {
		if texts = append(texts, translations[i].Text); texts[i] == want {
			right += 1.0 / lines
		}
	}
	return texts, right
}

// MustKnow fails unless a family translates most sentences of each pair rightly.
func MustKnow(t *testing.T, dir, pairs string) {
	t.Helper()
	for _, pair := range PairsOf(pairs) {
		if texts, right := Translated(t, dir, pair); right < 0.7 {
			t.Errorf("%s: %.0f%% are right, as in %q", pair, 100*right, texts[0])
		}
	}
}

// LayersIn counts the encoder's and the decoder's layers in a model.
func LayersIn(t *testing.T, dir string) string {
	f := OpenModel(t, filepath.Join(dir, mt.ModelFile))
	counts := map[string]int{}
	for p := range f.Params.All() {
		name := p.Name
		if side, _, _ := strings.Cut(name, "."); strings.HasSuffix(name, "self.norm.gain") || strings.HasSuffix(name, "lstm.norm.gain") {
			counts[side]++
		}
	}
	return fmt.Sprint(counts["encoder"], "+", counts["decoder"])
}

// ToyParent writes a narrow model from en to de that has random weights, and returns its path. Its vocabulary has the words
// of the given toy languages.
func ToyParent(t *testing.T, languages string) string {
	var text []string
	for language := range strings.FieldsSeq(languages) {
		text = append(text, Toy.Text(language, 1, 50)...)
	}
	d, tokenizer := cpu.New(1), tokenize.Train(1000, tokenize.Text{Lines: text})
	defer d.Close()
	c := nn.Config{Width: 32, FeedForward: 64, Heads: 2, EncoderLayers: 1, DecoderLayers: 1, Head: nn.Softmax, Tied: true}
	parent := model.New(d, model.Side{Language: "en", Tokenizer: tokenizer}, model.Side{Language: "de", Tokenizer: tokenizer}, c, 0, 1)
	path := filepath.Join(t.TempDir(), "parent.kin")
	Must(t, atomicfile.To(path, parent.Model))
	return path
}

// ToyFamilyOnParent is a [Learning] family on a [ToyParent].
func ToyFamilyOnParent(t *testing.T, pairs string) mt.FamilyOptions {
	o := ToyFamily(t, pairs)
	o.FamilyRecipe = mt.FamilyRecipe{
		Parent: ToyParent(t, strings.ReplaceAll(pairs, "-", " ")), Standard: "de", Rank: 12,
		Training: train.Settings{Steps: 600, BatchTokens: 128, Dropout: train.Off},
	}
	return o
}
