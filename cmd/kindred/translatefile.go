package main

import (
	"bufio"
	"bytes"
	"context"
	"errors"
	"fmt"
	"io"
	"os"

	"github.com/kindred-mt/kindred/internal/po"
	"github.com/kindred-mt/kindred/internal/textfile"
	"github.com/kindred-mt/kindred/mt/document"
	"github.com/kindred-mt/kindred/mt/search"
)

// prepareFile checks the output of one file or of standard input.
func (c *translateCommand) prepareFile(e *env) (translation, error) {
	out, err := e.outputAt("translate", c.Out, append(c.resources(), c.Input)...)
	if err != nil {
		return nil, err
	}
	catalogue, err := c.catalogueToKeep(out)
	if err != nil {
		return nil, err
	}
	if err := out.checkReplaceable(c.Overwrite || catalogue != nil); err != nil {
		return nil, err
	}
	return func(ctx context.Context, job document.Job) error {
		if catalogue != nil {
			e.report.Notef("keeping the translations that %s has; --overwrite would replace them", c.Out)
			job.Existing, job.ExistingName = bytes.NewReader(catalogue), c.Out
			out.record = "" // The result holds people's work, so the next run must merge too.
		}
		err := out.write(func(w io.Writer) error {
			return textfile.WriteAs(w, c.Out, func(w io.Writer) error { return c.translate(ctx, e, job, w) })
		})
		if errors.Is(err, textfile.ErrNotUTF8) && !c.declaresEncoding() {
			return fmt.Errorf("%w, or name its encoding, as in --encoding windows-1252", err)
		}
		return err
	}, nil
}

// catalogueToKeep returns the content of the output if that is a catalogue with people's work in it, and otherwise nil.
// Reviewed entries count even in a file that this command wrote, since it may have copied them from an input that is gone.
func (c *translateCommand) catalogueToKeep(out output) ([]byte, error) {
	if format, _ := document.FormatOf(c.Out); format != document.PO || c.format() != document.PO || out.found == "" || c.Overwrite {
		return nil, nil
	}
	text, err := os.ReadFile(c.Out)
	if err != nil || out.holdsOthersWork() {
		return text, err
	}
	catalogue, err := po.Read(bytes.NewReader(text), c.Out)
	if err != nil {
		return nil, err
	}
	for range catalogue.Pairs() {
		return text, nil
	}
	return nil, nil
}

func (c *translateCommand) translate(ctx context.Context, e *env, job document.Job, w io.Writer) error {
	file, err := e.open(c.Input)
	if err != nil {
		return err
	}
	defer file.Close()
	input := interruptibly(ctx, file)
	if c.Encoding.Encoding != nil {
		if input, err = textfile.DecodeFrom(input, c.Encoding); err != nil {
			return fmt.Errorf("%s: %w", job.Name, err)
		}
	}
	if c.format() == document.Text && (isStandard(c.Out) || c.asJSON()) {
		return c.stream(ctx, e, job, bufio.NewWriterSize(w, 64<<10), input)
	}
	return job.Run(ctx, w, input)
}

// stream writes each line's translation as soon as it is ready, in UTF-8 and with LF.
func (c *translateCommand) stream(ctx context.Context, e *env, job document.Job, out *bufio.Writer, input io.Reader) error {
	growth := job.Group // Small groups are slow, so they are only for a person who is watching.
	if c.isWatched(e) {
		growth = 8
	}
	return job.Lines(ctx, availableLines(ctx, textfile.Lines(input, job.Name), job.Group, growth), func(translations []search.Translation) error {
		for _, t := range translations {
			if c.asJSON() {
				_ = printJSON(out, t) // Flush reports a failed write
			} else {
				fmt.Fprintln(out, t.Text)
			}
		}
		return out.Flush()
	})
}
