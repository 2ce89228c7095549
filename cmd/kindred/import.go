package main

import (
	"errors"
	"fmt"
	"io"
	"os"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/importer"
	"github.com/kindred-mt/kindred/internal/textfile"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

type importCommand struct {
	Dir       string       `arg:"" help:"A folder that transformers saved, or hf://ORG/NAME[@REVISION]."`
	Out       string       `required:"" help:"The .kin file to write." placeholder:"FILE"`
	From      []string     `help:"The source language, or a list of those that the model reads (default: the folder's)." placeholder:"LANG"`
	To        string       `help:"The target language, or the usual one of a model that has several (default: the folder's)." placeholder:"LANG"`
	Prefix    string       `help:"Add the direction of --from and --to to a T5 model, which reads this text before each sentence." placeholder:"TEXT"`
	DType     tensor.DType `name:"dtype" help:"How to store the weights: f32, bf16 or int8." default:"f32" placeholder:"T"`
	Prune     []string     `help:"Keep only the pieces that these texts use, and the directions among --from and --to." placeholder:"FILE"`
	Licence   string       `aliases:"license" help:"The licence to record (default: that of the folder's README.md)." placeholder:"NAME"`
	Overwrite bool         `help:"Replace the file if it exists."`
	JSON      bool         `name:"json" help:"Print the model's card as JSON."`
}

func (*importCommand) Help() string {
	return `Reads OPUS-MT, T5, Flan-T5, mT5, MADLAD-400, M2M-100 and NLLB-200, from safetensors
or pytorch_model.bin, and executes nothing from them.

Examples:

	kindred import opus-mt-en-ru --out en-ru.kin
	kindred import hf://google-t5/t5-small --dtype int8 --out t5.kin
	kindred import hf://google/flan-t5-base --from fr --to en \
	    --prefix "translate French to English:" --out fr-en.kin`
}

func (c *importCommand) Run(e *env) error {
	if _, err := os.Lstat(c.Out); err == nil && !c.Overwrite {
		return errExists(c.Out)
	}
	options := importer.Options{From: c.From, To: c.To, Prefix: c.Prefix, DType: c.DType, Licence: c.Licence, Progress: e.report}
	for _, path := range c.Prune {
		lines, err := textfile.ReadFileLines(path)
		if err != nil {
			return err
		}
		if !slices.ContainsFunc(lines, func(line string) bool { return strings.TrimSpace(line) != "" }) {
			return fmt.Errorf("%s has no text to prune the vocabulary to", path)
		}
		options.Prune = append(options.Prune, lines...)
	}
	var directions string
	options.Imported = func(all string) { directions = all }
	atomicfile.RemoveAbandoned(c.Out)
	err := atomicfile.Write(c.Out, func(w io.Writer) error { return importer.Convert(e.ctx, w, c.Dir, options) })
	switch {
	case errors.Is(err, importer.ErrNoLanguage):
		return usageError{fmt.Errorf("%w; add --from and --to", err)}
	case errors.Is(err, importer.ErrNoDirection), errors.Is(err, importer.ErrNoPrefix):
		return usageError{err}
	case err != nil:
		return err
	}
	e.report.Notef("%s translates %s", c.Out, printable(directions))
	if c.JSON {
		return (&infoCommand{Model: c.Out, JSON: true}).Run(e)
	}
	return nil
}

type exportCommand struct {
	Model string `arg:"" help:"A .kin file that was imported, or fine-tuned from an imported model."`
	Out   string `required:"" help:"A new or empty folder." placeholder:"DIR"`
}

func (*exportCommand) Help() string {
	return `Example:

	kindred export run/model.kin --out my-model`
}

func (c *exportCommand) Run(e *env) error {
	file, err := model.Open(c.Model)
	if err != nil {
		return err
	}
	defer file.Close()
	device := cpu.New(e.threads)
	defer device.Close()
	m, err := file.Model(device)
	if err != nil {
		return err
	}
	if m.HasAdapters() && len(m.Directions()) == 1 {
		m = m.Seq2Seq("", "").Merged(device).Model
	}
	if err = importer.Export(m, c.Out); errors.Is(err, importer.ErrNotExportable) {
		return fmt.Errorf("%s %w", c.Model, err)
	}
	return err
}
