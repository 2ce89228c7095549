package main

import (
	"bufio"
	"errors"
	"fmt"
	"math/rand/v2"

	"github.com/kindred-mt/kindred/tokenize"
)

type bpeCommand struct {
	Learn bpeLearnCommand `cmd:"" help:"Learn merges, and print them as a codes file."`
	Apply bpeApplyCommand `cmd:"" help:"Cut text into subwords."`
}

func (*bpeCommand) Help() string {
	return `Example:

	kindred bpe learn --merges 8000 text.nb > nb.codes
	kindred bpe apply --codes nb.codes text.nb > text.bpe.nb`
}

type bpeLearnCommand struct {
	Merges int      `required:"" help:"The most merges to learn." placeholder:"N"`
	Files  []string `arg:"" optional:"" help:"Text; several files give a joint BPE (default: standard input)."`
}

func (*bpeLearnCommand) Help() string {
	return `Example:

	kindred bpe learn --merges 8000 text.nb text.nn > joint.codes`
}

func (c *bpeLearnCommand) Validate() error {
	if c.Merges < 0 {
		return errors.New("--merges is negative")
	}
	return nil
}

func (c *bpeLearnCommand) Run(e *env) error {
	if len(c.Files) == 0 {
		c.Files = []string{"-"}
	}
	counts := tokenize.Counts{}
	for _, path := range c.Files {
		for line, err := range e.lines(path) {
			if err != nil {
				return err
			}
			counts.AddLine(line, 1)
		}
	}
	if len(counts) == 0 {
		return errors.New("there is no text to learn from")
	}
	codes := tokenize.Learn(counts, c.Merges)
	if codes.Len() < c.Merges {
		e.report.Notef("stopped after %d merges: no other pair occurs twice", codes.Len())
	}
	_, err := codes.WriteTo(e.out)
	return err
}

type bpeApplyCommand struct {
	Codes   string  `required:"" help:"Merges, from kindred, subword-nmt or fastBPE." placeholder:"FILE"`
	Dropout float64 `help:"Pass over each merge with this probability." placeholder:"P"`
	Seed    uint64  `default:"1" help:"Seed of the dropout."`
	File    string  `arg:"" optional:"" help:"Text (default: standard input)."`
}

func (*bpeApplyCommand) Help() string {
	return `Examples:

	kindred bpe apply --codes joint.codes text.nn
	kindred bpe apply --codes joint.codes --dropout 0.1 < text.nn`
}

func (c *bpeApplyCommand) Validate() error {
	if !(c.Dropout >= 0 && c.Dropout <= 1) {
		return errors.New("--dropout must be between 0 and 1")
	}
	return nil
}

func (c *bpeApplyCommand) Run(e *env) error {
	codes, err := parseText(e, c.Codes, tokenize.ReadCodes)
	if err != nil {
		return err
	}
	out, rng := bufio.NewWriter(e.out), rand.New(rand.NewPCG(c.Seed, 0))
	for line, err := range e.lines(c.File) {
		if err != nil {
			return errors.Join(err, out.Flush())
		}
		if _, err := fmt.Fprintln(out, codes.SegmentDropout(line, c.Dropout, rng)); err != nil {
			return err
		}
	}
	return out.Flush()
}
