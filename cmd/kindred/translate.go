package main

import (
	"bufio"
	"context"
	"fmt"
	"io"
	"iter"
	"os"
	"strings"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
)

type translateCommand struct {
	Model string `required:"" help:"A .kin file." placeholder:"FILE"`
	From  string `help:"Source language, checked against the model's." placeholder:"LANG"`
	To    string `help:"Target language, checked against the model's." placeholder:"LANG"`
	Beam  int    `help:"Width of the search; 1 is greedy (5, or 1 for a vMF model)." placeholder:"N"`
	Batch int    `help:"Sentences searched together, which changes only the speed (64)." placeholder:"N"`
	DType string `name:"dtype" enum:"f32" default:"f32" help:"Precision: f32."`
	Out   string `help:"File to write (default: standard output)." placeholder:"FILE"`
	JSON  bool   `name:"json" help:"Write each line as a JSON object."`
	Input string `arg:"" optional:"" help:"Text, one sentence a line (default: standard input)."`
}

func (*translateCommand) Help() string {
	return `Examples:

	kindred translate --model run/model.kin < english.txt
	kindred translate --model run/model.kin --beam 1 english.txt.gz --out nynorsk.txt`
}

func (c *translateCommand) options() search.Options {
	return search.Options{Beam: c.Beam, Batch: c.Batch}
}

func (c *translateCommand) Validate() error {
	for _, input := range []string{c.Model, c.Input} {
		if sameFile(input, c.Out) {
			return fmt.Errorf("--out would overwrite %s", input)
		}
	}
	return c.options().Check()
}

func sameFile(a, b string) bool {
	first, errFirst := os.Stat(a)
	second, errSecond := os.Stat(b)
	return errFirst == nil && errSecond == nil && first.Mode().IsRegular() && os.SameFile(first, second)
}

func (c *translateCommand) Run(e *env) error {
	translator, err := mt.Load(c.Model, mt.Threads(e.threads))
	if err != nil {
		return err
	}
	defer translator.Close()
	if c.From != "" && !strings.EqualFold(c.From, translator.From) || c.To != "" && !strings.EqualFold(c.To, translator.To) {
		return usageError{fmt.Errorf("%s translates only %s to %s", c.Model, translator.From, translator.To)}
	}
	return e.write(c.Out, func(w io.Writer) error { return c.translate(e, translator, bufio.NewWriter(w)) })
}

func (c *translateCommand) translate(e *env, translator *mt.Translator, out *bufio.Writer) error {
	number := 0
	for lines, err := range asTheyCome(e.ctx, e.lines(c.Input), max(1024, c.Batch)) {
		if err != nil {
			return err
		}
		translations, err := translator.Translate(e.ctx, lines, c.options())
		if err != nil {
			return err
		}
		for _, t := range translations {
			if number++; t.Cut {
				progress.Func(e.log.show).Notef("%s:%d: the translation was cut at the length limit", inputName(c.Input), number)
			}
			if c.JSON {
				_ = printJSON(out, t) // Flush reports a failed write
			} else {
				fmt.Fprintln(out, t.Text)
			}
		}
		if err := out.Flush(); err != nil {
			return err
		}
	}
	return nil
}

// asTheyCome groups up to size lines that are ready, and never waits for more
// while it holds one. A file fills whole batches, and someone typing gets an answer at once.
func asTheyCome(ctx context.Context, lines iter.Seq2[string, error], size int) iter.Seq2[[]string, error] {
	return func(yield func([]string, error) bool) {
		ctx, cancel := context.WithCancel(ctx)
		defer cancel()
		queue := make(chan string, size)
		var failure error // settled before queue closes
		go func() {
			defer close(queue)
			for line, err := range lines {
				if failure = err; err != nil {
					return
				}
				select {
				case queue <- line:
				case <-ctx.Done():
					return
				}
			}
		}()
		for first := range queue {
			group := []string{first}
			for len(group) < size && len(queue) > 0 {
				group = append(group, <-queue)
			}
			if !yield(group, nil) {
				return
			}
		}
		if failure != nil {
			yield(nil, failure)
		}
	}
}
