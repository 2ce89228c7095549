package main

import (
	"encoding/json"
	"fmt"
	"strings"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/mt/corpus"
)

type scoreCommand struct {
	Ref       []string `required:"" sep:"none" help:"Reference translations; repeat the flag for several." placeholder:"FILE"`
	Metric    []string `default:"bleu,chrf" help:"Any of bleu, chrf, chrf++ and ter."`
	Tokenize  string   `default:"13a" help:"BLEU's tokeniser: 13a, intl, zh, char or none."`
	Lowercase bool     `help:"Ignore case in BLEU and chrF; TER always does."`
	JSON      bool     `name:"json" help:"Print a list with an object for each file."`
	Hyp       []string `arg:"" optional:"" help:"Translations to score (default: standard input)."`
}

func (*scoreCommand) Help() string {
	return `Scores equal sacreBLEU's, and each comes with its signature.

Examples:

	kindred score --ref test.nn before.txt after.txt
	kindred score --ref a.nn --ref b.nn --metric bleu,chrf++,ter --json after.txt`
}

func (c *scoreCommand) metrics() ([]eval.Metric, error) {
	tokenizer, err := eval.ParseTokenizer(c.Tokenize)
	if err != nil {
		return nil, err
	}
	known := map[string]eval.Metric{
		"bleu":   eval.BLEU{Tokenizer: tokenizer, Lowercase: c.Lowercase},
		"chrf":   eval.ChrF{Lowercase: c.Lowercase},
		"chrf++": eval.ChrF{WordOrder: 2, Lowercase: c.Lowercase},
		"ter":    eval.TER{},
	}
	metrics := make([]eval.Metric, len(c.Metric))
	for i, name := range c.Metric {
		c.Metric[i] = strings.ToLower(strings.TrimSpace(name))
		if metrics[i] = known[c.Metric[i]]; metrics[i] == nil {
			return nil, fmt.Errorf("unknown metric %q: choose from bleu, chrf, chrf++ and ter", name)
		}
	}
	return metrics, nil
}

func (c *scoreCommand) Run(e *env) error {
	metrics, err := c.metrics()
	if err != nil {
		return usageError{err}
	}
	refs := make([][]string, len(c.Ref))
	for i, path := range c.Ref {
		if refs[i], err = e.readLines(path); err != nil {
			return err
		}
	}
	if len(c.Hyp) == 0 {
		c.Hyp = []string{"-"}
	}
	results := make([][]eval.Result, len(c.Hyp))
	for i, path := range c.Hyp {
		if results[i], err = c.score(e, path, metrics, refs); err != nil {
			return err
		}
	}
	return c.print(e, results)
}

func (c *scoreCommand) score(e *env, path string, metrics []eval.Metric, refs [][]string) ([]eval.Result, error) {
	hyps, err := e.readLines(path)
	if err != nil {
		return nil, err
	}
	texts, odd := corpus.Even(append([][]string{hyps}, refs...)...)
	if odd > 0 {
		return nil, fmt.Errorf("%s has %d lines but %s has %d", inputName(path), len(hyps), inputName(c.Ref[odd-1]), len(refs[odd-1]))
	}
	results := make([]eval.Result, len(metrics))
	for i, metric := range metrics {
		if results[i], err = eval.Corpus(metric, texts[0], texts[1:]...); err != nil {
			return nil, fmt.Errorf("%s: %w", inputName(path), err)
		}
	}
	return results, nil
}

func (c *scoreCommand) print(e *env, results [][]eval.Result) error {
	objects := make([]map[string]json.RawMessage, len(results))
	var text strings.Builder
	for i, path := range c.Hyp {
		objects[i] = map[string]json.RawMessage{}
		objects[i]["file"], _ = json.Marshal(path) // neither a string nor a finite score can fail
		for j, r := range results[i] {
			objects[i][c.Metric[j]], _ = json.Marshal(r)
			fmt.Fprintln(&text, strings.TrimSpace(fmt.Sprintf("%s  %-7s %6.2f  %s  %s", path, r.Name, r.Score, r.Signature, r.Detail)))
		}
	}
	if c.JSON {
		return printJSON(e.out, objects)
	}
	_, err := fmt.Fprint(e.out, text.String())
	return err
}
