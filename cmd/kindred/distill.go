package main

import (
	"context"
	"fmt"
	"io"
	"path/filepath"
	"text/tabwriter"

	"github.com/kindred-mt/kindred/mt"
)

type distillCommand struct {
	Model      string   `required:"" help:"The teacher: hf://ORG/NAME, a folder or a .kin file." placeholder:"MODEL"`
	SourceMono []string `required:"" sep:"none" help:"Text in the source language: a text file, a document such as DOCX, a corpus such as TMX, or a folder of these; may be repeated." placeholder:"FILE"`
	From       string   `help:"Source language, if the teacher has several." placeholder:"LANG"`
	To         string   `help:"Target language, if the teacher has several." placeholder:"LANG"`
	Beam       int      `help:"Beam size of the teacher's search; 1 is about three times as fast (5; 1 for a vMF model)." placeholder:"N"`

	EncoderLayers int `group:"The student" help:"Encoder layers to keep (all)." placeholder:"N"`
	DecoderLayers int `group:"The student" help:"Decoder layers to keep (half, and at most 2)." placeholder:"N"`
	FeedForward   int `group:"The student" help:"Units to keep in each feed-forward network (at most twice the width)." placeholder:"N"`
	Vocabulary    int `group:"The student" help:"Subwords to keep, besides single characters (12000)." placeholder:"N"`

	Where    runFlags      `embed:""`
	Training trainingFlags `kong:"embed,group='Training',set='weight_decay=0',set='bpe_dropout=0',set='copying=as for the teacher',set='concatenation=as for the teacher',set='smoothing=0',set='rate= relative to the size of each matrix (0.005)'"`
}

func (*distillCommand) Help() string {
	return `The teacher translates the text. The student starts as a part of the teacher, with a shallow decoder and a
small vocabulary, and is trained on those translations. A chain keeps its converters.

Writes OUT/model.kin in int8, and prints its size, its speed and its agreement with the teacher on held-out lines.
Ctrl-C keeps the work so far, and the same command again resumes. --minutes bounds the whole run.

Examples:

	kindred distill --model teacher.kin --source-mono en.txt --out run
	kindred distill --model hf://google-t5/t5-small --to fr --source-mono en.txt --minutes 180 --out run`
}

func (c *distillCommand) Validate() error { return c.Training.Validate() }

func (c *distillCommand) Run(e *env) error {
	var report mt.DistillReport
	err := c.Where.run(e, c.Where.reuseHint(), func(ctx context.Context, run mt.Run) (err error) {
		report, err = mt.Distill(ctx, mt.DistillOptions{
			Run: run, Model: c.Model, From: c.From, To: c.To, SourceMono: c.SourceMono, Beam: c.Beam, Training: c.Training.settings(),
			Shape: mt.StudentShape{EncoderLayers: c.EncoderLayers, DecoderLayers: c.DecoderLayers, FeedForward: c.FeedForward, Vocabulary: c.Vocabulary},
		})
		return err
	})
	if err != nil || !e.job.World.Leads() {
		return err
	}
	e.report.Notef("the model is in %s", filepath.Join(c.Where.Out, mt.ModelFile))
	if c.Where.JSON {
		return printJSON(e.out, report)
	}
	return printDistillReport(e.out, report)
}

func printDistillReport(w io.Writer, r mt.DistillReport) error {
	table := tabwriter.NewWriter(w, 0, 0, 2, ' ', 0)
	fmt.Fprintln(table, "\tteacher\tstudent")
	fmt.Fprintf(table, "file\t%.1f MB\t%.1f MB\n", float64(r.Teacher.Bytes)/1e6, float64(r.Student.Bytes)/1e6)
	fmt.Fprintf(table, "weights\t%.1fM\t%.1fM\n", float64(r.Teacher.Weights)/1e6, float64(r.Student.Weights)/1e6)
	fmt.Fprintf(table, "greedy search\t%.0f lines/s\t%.0f lines/s\n", r.Teacher.LinesPerS, r.Student.LinesPerS)
	fmt.Fprintf(table, "agreement\t\t%.1f chrF++, %.1f BLEU, on %d held-out lines\n", r.Agreement.ChrF, r.Agreement.BLEU, r.Lines)
	return table.Flush()
}
