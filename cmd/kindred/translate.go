package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"os"
	"slices"
	"sync"
	"time"

	"golang.org/x/term"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/adapt"
	"github.com/kindred-mt/kindred/mt/document"
	"github.com/kindred-mt/kindred/mt/glossary"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor"
)

type translateCommand struct {
	Model         string          `required:"" help:"A .kin file." placeholder:"FILE"`
	From          string          `help:"Source language; needed if the model has several." placeholder:"LANG"`
	To            string          `help:"Target language; needed if the model has several." placeholder:"LANG"`
	Glossary      []string        `sep:"none" help:"Terms and their required translations, as TSV or CSV; may be repeated." placeholder:"FILE"`
	Memory        []string        `sep:"none" help:"A translation memory, in any corpus format, whose matches are used in place of the model's; may be repeated." placeholder:"CORPUS"`
	Format        document.Format `help:"Such as text, po, xliff, html, markdown, docx, json or srt (default: by the file's extension, or else text)." placeholder:"NAME"`
	Encoding      charset         `help:"The encoding of a text or subtitle file that is not Unicode, such as windows-1252. The output is UTF-8." placeholder:"NAME"`
	Beam          int             `help:"Beam size; 1 is greedy search (5, or 1 for a vMF model)." placeholder:"N"`
	FullBeam      bool            `help:"Keep the whole beam at every step, without pruning or recombination, which is slower."`
	Batch         int             `help:"The most sentences that a thread searches together, which changes only the speed (64, 192 in greedy search, or 512 on a GPU)." placeholder:"N"`
	DType         tensor.DType    `name:"dtype" help:"Precision: f32, bf16 or int8 (default: the fastest on this CPU)." placeholder:"T"`
	Out           string          `help:"File or folder to write (default: standard output). An existing PO file keeps its translations, and gets the new messages." placeholder:"FILE"`
	Overwrite     bool            `help:"Replace a file that this command did not write, or that has been changed since."`
	Report        string          `help:"Write a page on which to review and correct the translations, most doubtful first." placeholder:"FILE.html"`
	MinConfidence float64         `help:"Leave a segment untranslated if its confidence, from 0 to 1, is below this." placeholder:"X"`
	Check         bool            `help:"Exit with 1 if any segment is flagged or left untranslated."`
	JSON          bool            `name:"json" help:"Write each line of text as a JSON object, with its confidence and flags."`
	Alternatives  int             `help:"Add an n-best list of up to N other translations of each line; implies --json." placeholder:"N"`
	Raw           bool            `help:"Give each line of text to the model as it is, without splitting sentences or protecting placeholders and tags."`
	Input         string          `arg:"" optional:"" help:"The file or folder to translate (default: standard input)."`
}

func (*translateCommand) Help() string {
	return `Examples:

	kindred translate --model run/model.kin < english.txt
	kindred translate --model run/model.kin --glossary terms.tsv messages.pot --out nn.po
	kindred translate --model run/model.kin --format html < index.html
	kindred translate --model run/model.kin --memory corrections.tmx --report review.html docs/ --out nn/
	kindred translate --model family/model.kin --from en --to ca --alternatives 3 english.txt.gz`
}

func (c *translateCommand) options() search.Options {
	return search.Options{Beam: c.Beam, FullBeam: c.FullBeam, Batch: c.Batch, Alternatives: c.Alternatives, Raw: c.Raw}
}

func (c *translateCommand) asJSON() bool { return c.JSON || c.Alternatives > 0 }

func (c *translateCommand) format() document.Format {
	named, _ := document.FormatOf(c.Input)
	if isStandard(c.Input) {
		named, _ = document.FormatOf(c.Out)
	}
	return cmp.Or(c.Format, named)
}

func (c *translateCommand) declaresEncoding() bool {
	return slices.Contains([]document.Format{document.PO, document.XLIFF, document.HTML}, c.format())
}

func (c *translateCommand) isFolder() bool {
	info, err := os.Stat(c.Input)
	return err == nil && info.IsDir()
}

// resources returns the files that a translation depends on, apart from its source.
func (c *translateCommand) resources() []string {
	return slices.Concat([]string{c.Model}, c.Glossary, c.Memory)
}

func (c *translateCommand) Validate() error {
	switch {
	case c.isFolder() && isStandard(c.Out):
		return fmt.Errorf("%s is a folder, so name one for its translation with --out", c.Input)
	case c.isFolder() && (c.asJSON() || c.Raw):
		return errors.New("--json, --alternatives and --raw are for plain text, and not for a folder")
	case (c.asJSON() || c.Raw) && c.format() != document.Text:
		return fmt.Errorf("--json, --alternatives and --raw are for plain text, and not for %s", c.format())
	case c.Raw && (c.Glossary != nil || c.Memory != nil):
		return errors.New("--raw takes no glossary or memory")
	case c.Raw && (c.MinConfidence != 0 || c.Report != ""):
		return errors.New("--raw gives no confidence, which --min-confidence and --report need")
	case !(c.MinConfidence >= 0 && c.MinConfidence <= 1):
		return errors.New("--min-confidence must be between 0 and 1")
	case c.Encoding.Encoding != nil && c.declaresEncoding():
		return fmt.Errorf("--encoding is for text and subtitles; a file in %s declares its own", c.format())
	}
	return c.options().Check()
}

// A translation does a job and writes its output. It is prepared before the model loads, so that a mistake in the paths
// costs no time.
type translation func(context.Context, document.Job) error

func (c *translateCommand) Run(e *env) error {
	translate, err := c.prepare(e)
	if err != nil {
		return err
	}
	page, err := c.reportOutput(e)
	if err != nil {
		return err
	}
	collectAfterLoading()
	translator, err := e.load(c.Model, c.DType, mt.Languages(c.From, c.To))
	if err != nil {
		return err
	}
	defer translator.Close()
	if translator.ZeroShot {
		e.report.Notef("the model had no pairs from %s to %s, so expect a poorer translation", translator.From, translator.To)
	}
	if adapt.HasEdits(c.Model) {
		e.report.Notef("the model lacks the latest edits to the %s beside it; run the same kindred adapt again to apply them", mt.DictionaryFile)
	}
	job, err := c.job(e, translator)
	if err != nil {
		return err
	}
	err = e.interruptible("the translation is unfinished", func(ctx context.Context) error { return translate(ctx, job) })
	job.Review.Summarise(e.report)
	segments, doubtful := job.Review.Counts()
	if c.Report != "" && (err == nil || c.isFolder() && segments > 0) { // The other files of a folder are written despite an error.
		err = errors.Join(err, writeReport(page, job))
	}
	if err == nil && c.Check && doubtful > 0 {
		return fmt.Errorf("segments that need review: %d", doubtful)
	}
	return err
}

func (c *translateCommand) prepare(e *env) (translation, error) {
	if !c.isFolder() {
		return c.prepareFile(e)
	}
	return func(ctx context.Context, job document.Job) error {
		job.Overwrite, job.Encoding = c.Overwrite, c.Encoding.Encoding
		return job.RunFolder(ctx, c.Out, c.resources()...)
	}, nil
}

func (c *translateCommand) job(e *env, translator *mt.Translator) (job document.Job, err error) {
	options := c.options()
	if e.device != nil {
		options.Batch = cmp.Or(options.Batch, gpuBatch)
	}
	if c.Glossary != nil {
		if options.Glossary, err = glossary.Load(c.Glossary[0], translator.From, translator.To, c.Glossary[1:]...); err != nil {
			return job, err
		}
		for _, note := range options.Glossary.Notes {
			e.report.Notef("%s", note)
		}
	}
	if c.Memory != nil {
		if options.Memory, err = translator.LoadMemory(e.report, c.Memory...); err != nil {
			return job, err
		}
	}
	format := c.Format // If it is empty, the job goes by the file's name, and refuses a format that it cannot read.
	if isStandard(c.Input) {
		format = c.format()
	}
	return document.Job{
		Name: inputName(c.Input), Format: format, From: translator.From, To: translator.To,
		Translate: translator.Translate, Options: options, Group: translator.GroupSize(options),
		MinConfidence: c.MinConfidence, Review: &document.Review{KeepSegments: c.Report != ""}, Report: c.reporter(e),
	}, nil
}

// reporter passes on every note. It passes on progress only once the job has run for some seconds, and not while
// translations are being printed to the terminal.
func (c *translateCommand) reporter(e *env) progress.Func {
	const quickly = 5 * time.Second
	watched := c.isWatched(e)
	start, lines := time.Now(), sync.OnceValue(func() int64 { return c.countLines(e) })
	return func(event progress.Event) {
		if event.Note == "" && (watched || time.Since(start) < quickly) {
			return
		}
		if event.Note == "" && event.Total == 0 {
			event.Total = lines()
		}
		e.report(event)
	}
}

// isWatched reports whether the translations are printed to a terminal line by line.
func (c *translateCommand) isWatched(e *env) bool {
	return isStandard(c.Out) && c.format() == document.Text && term.IsTerminal(int(e.out.Fd()))
}

// countLines returns the number of lines in the input, or 0 if the input cannot be read a second time.
func (c *translateCommand) countLines(e *env) (n int64) {
	if info, err := os.Stat(c.Input); err == nil && info.Mode().IsRegular() {
		for range e.lines(c.Input) {
			n++
		}
	}
	return n
}
