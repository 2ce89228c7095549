package main

import (
	"context"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/synthetic"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
)

type demoCommand struct {
	Out       string `default:"kindred-demo" help:"Folder for the corpus and the models." placeholder:"DIR"`
	Seed      uint64 `default:"1" help:"Seed of the training."`
	Overwrite bool   `help:"Replace a model in the folder that the demo did not make."`
	JSON      bool   `name:"json" help:"Print the scores as JSON."`
}

func (*demoCommand) Help() string {
	return `Runs the same pipeline as adapt, in about a minute, on sentences generated from a small grammar.
It makes a translator from English and a converter from Bokmål.

Example:

	kindred demo --out /tmp/demo`
}

// The sizes of the demo's three parts, which share no sentence.
const demoPairs, demoMono, demoTest = 6000, 2000, 200

func (c *demoCommand) Run(e *env) error {
	sentences := synthetic.Generate(1, demoPairs+demoMono+demoTest)
	pairs, mono, test := sentences[:demoPairs], sentences[demoPairs:][:demoMono], sentences[demoPairs+demoMono:]
	data := filepath.Join(c.Out, "synthetic")
	english, bokmal, nynorsk := column(test, inEnglish), column(test, inBokmal), column(test, inNynorsk)
	if err := writeTexts(data, map[string][]string{
		"train.en": column(pairs, inEnglish), "train.nb": column(pairs, inBokmal),
		"mono.nn": column(mono, inNynorsk), "test.en": english, "test.nb": bokmal, "test.nn": nynorsk,
	}); err != nil {
		return err
	}
	e.report.Notef("A synthetic corpus: %d English-Bokmål pairs, %d Nynorsk sentences, and no English-Nynorsk pair.", demoPairs, demoMono)

	settings := train.Settings{Steps: 350, BatchTokens: 384, Optimiser: train.Adam, Rate: 2e-3, Dropout: train.Off, ValidateEvery: 100, Seed: c.Seed}
	tuning := settings
	tuning.Steps, tuning.Rate = 200, 1e-3
	err := runFlags{Out: c.Out, Overwrite: c.Overwrite}.do(e, "", func(ctx context.Context, run mt.Run) error {
		return mt.Adapt(ctx, mt.AdaptOptions{
			Run: run, Recipe: mt.Recipe{Training: settings}, FineTuning: tuning,
			From: "en", Standard: "nb", Variety: "nn", Train: filepath.Join(data, "train"), Mono: filepath.Join(data, "mono.nn"),
		})
	})
	if err != nil {
		return err
	}
	converter := filepath.Join(c.Out, "converter")
	err = runFlags{Out: converter, Overwrite: c.Overwrite}.do(e, "", func(ctx context.Context, run mt.Run) error {
		return mt.Adapt(ctx, mt.AdaptOptions{
			Run: run, From: "nb", Variety: "nn", StandardMono: filepath.Join(data, "train.nb"), Mono: filepath.Join(data, "mono.nn"),
		})
	})
	if err != nil {
		return err
	}

	var result demoResult
	if result.Before, err = tryModel(e, filepath.Join(c.Out, mt.ParentFile), english, nynorsk); err != nil {
		return err
	}
	if result.After, err = tryModel(e, filepath.Join(c.Out, mt.ModelFile), english, nynorsk); err != nil {
		return err
	}
	if result.Unchanged, err = eval.Corpus(eval.BLEU{}, bokmal, nynorsk); err != nil {
		return err
	}
	if result.Converted, err = tryModel(e, filepath.Join(converter, mt.ModelFile), bokmal, nynorsk); err != nil {
		return err
	}
	if c.JSON {
		return printJSON(e.out, result)
	}
	result.print(e.out, test, data)
	return nil
}

func inEnglish(s synthetic.Sentence) string { return s.English }
func inBokmal(s synthetic.Sentence) string  { return s.Bokmal }
func inNynorsk(s synthetic.Sentence) string { return s.Nynorsk }

func column[T any](rows []T, pick func(T) string) []string {
	lines := make([]string, len(rows))
	for i, row := range rows {
		lines[i] = pick(row)
	}
	return lines
}

func writeTexts(dir string, texts map[string][]string) error {
	if err := os.MkdirAll(dir, 0o777); err != nil {
		return err
	}
	for name, lines := range texts {
		if err := atomicfile.To(filepath.Join(dir, name), strings.NewReader(strings.Join(lines, "\n")+"\n")); err != nil {
			return err
		}
	}
	return nil
}

type demoResult struct {
	Before trial `json:"before"`
	After  trial `json:"after"`

	// These are for the same sentences in Bokmål.
	Unchanged eval.Result `json:"unchanged"`
	Converted trial       `json:"converted"`
}

// A trial is one model's translations of the test sentences, and their scores.
type trial struct {
	Model string      `json:"model"`
	BLEU  eval.Result `json:"bleu"`
	lines []string
}

func tryModel(e *env, path string, sources, references []string) (trial, error) {
	translator, err := e.load(path, 0)
	if err != nil {
		return trial{}, err
	}
	defer translator.Close()
	translations, err := translator.Translate(e.ctx, sources, search.Options{})
	if err != nil {
		return trial{}, err
	}
	t := trial{Model: path, lines: column(translations, func(t search.Translation) string { return t.Text })}
	t.BLEU, err = eval.Corpus(eval.BLEU{}, t.lines, references)
	return t, err
}

func (r demoResult) print(w io.Writer, test []synthetic.Sentence, data string) {
	fmt.Fprintf(w, "\nThe first of %d held-out sentences:\n", len(test))
	for i, s := range test[:4] {
		fmt.Fprintf(w, "\n  English  %s\n  before   %s\n  after    %s\n  Nynorsk  %s\n", s.English, r.Before.lines[i], r.After.lines[i], s.Nynorsk)
	}
	fmt.Fprintf(w, "\nA converter from Bokmål needs no pairs at all:\n")
	for i, s := range test[:2] {
		fmt.Fprintf(w, "\n  Bokmål     %s\n  converted  %s\n  Nynorsk    %s\n", s.Bokmal, r.Converted.lines[i], s.Nynorsk)
	}
	fmt.Fprintf(w, `
BLEU against Nynorsk: %.1f before adaptation, %.1f after.
From Bokmål: %.1f unchanged, %.1f converted.
Its signature: %s
The sentences are synthetic, from a small grammar; real text scores far lower.

Try it:

  kindred translate --model %s %s
  kindred translate --model %s %s

On your own data:

  kindred adapt --from en --standard nb --variety nn --out run \
      --train data/train.en-nb --mono data/mono.nn
  kindred adapt --from nb --variety nn --out converter \
      --standard-mono data/mono.nb --mono data/mono.nn
`, r.Before.BLEU.Score, r.After.BLEU.Score, r.Unchanged.Score, r.Converted.BLEU.Score, r.After.BLEU.Signature,
		shellQuote(r.After.Model), shellQuote(filepath.Join(data, "test.en")), shellQuote(r.Converted.Model), shellQuote(filepath.Join(data, "test.nb")))
}

// shellQuote makes a path safe to paste into a shell.
func shellQuote(path string) string {
	if strings.Trim(strings.ToLower(path), "abcdefghijklmnopqrstuvwxyz0123456789_-./") == "" {
		return path
	}
	return "'" + strings.ReplaceAll(path, "'", `'\''`) + "'"
}
