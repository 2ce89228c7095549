package main

import (
	"context"
	"strings"

	"github.com/kindred-mt/kindred/mt"
)

type adaptCommand struct {
	From     string `required:"" help:"Source language." placeholder:"LANG"`
	Standard string `required:"" help:"The relative for which there are pairs." placeholder:"LANG"`
	Variety  string `required:"" help:"The language to translate into." placeholder:"LANG"`
	Train    string `required:"" help:"Parallel text, in PREFIX.FROM and PREFIX.STANDARD." placeholder:"PREFIX"`
	Mono     string `required:"" help:"Text in the variety, one sentence a line." placeholder:"FILE"`

	Dev          string `help:"Real pairs, PREFIX.FROM and PREFIX.VARIETY, to validate on (default: synthetic pairs are held out)." placeholder:"PREFIX"`
	StandardMono string `help:"More text in the standard, for the vectors of --method langvar." placeholder:"FILE"`
	Parent       string `help:"A finished FROM-STANDARD model to adapt, instead of training one." placeholder:"MODEL"`
	Reverse      string `help:"A finished STANDARD-FROM model to back-translate with, instead of training one." placeholder:"MODEL"`
	Method       string `help:"softmax, or langvar for the paper's recipe (softmax)." placeholder:"NAME"`

	Where  runFlags    `embed:""`
	Recipe recipeFlags `embed:"" group:"Training (defaults follow the size of the data)"`

	TuneSteps  int     `xor:"tune" group:"Fine-tuning (otherwise as above)" help:"Updates to make." placeholder:"N"`
	TuneEpochs float64 `xor:"tune" group:"Fine-tuning (otherwise as above)" help:"Passes over the variety's text." placeholder:"N"`
	TuneRate   float64 `group:"Fine-tuning (otherwise as above)" help:"Peak learning rate." placeholder:"X"`
}

func (*adaptCommand) Help() string {
	return `Trains a model into the standard and one back, translates the variety's text backwards, and fine-tunes on the result. Writes OUT/model.kin, OUT/parent.kin and OUT/reverse.kin. Ctrl-C saves a checkpoint, and the same command again resumes.

Examples:

	kindred adapt --from en --standard ru --variety uk --out uk \
	    --train data/train.en-ru --mono data/mono.uk

	# A second variety, without training the parent again
	kindred adapt --from en --standard ru --variety be --out be \
	    --train data/train.en-ru --mono data/mono.be --stages uk/stages`
}

func (c *adaptCommand) Validate() error { return c.Recipe.Training.Validate() }

func (c *adaptCommand) Run(e *env) error {
	recipe := c.Recipe.recipe()
	tuning := recipe.Training
	if c.TuneSteps != 0 || c.TuneEpochs != 0 {
		tuning.Steps, tuning.Epochs = c.TuneSteps, c.TuneEpochs
	}
	if c.TuneRate != 0 {
		tuning.Rate = c.TuneRate
	}
	return c.Where.do(e, c.Where.reuseHint(), func(ctx context.Context, run mt.Run) error {
		return mt.Adapt(ctx, mt.AdaptOptions{
			Run: run, Recipe: recipe, FineTuning: tuning,
			From: c.From, Standard: c.Standard, Variety: c.Variety, Method: mt.Method(strings.ToLower(c.Method)),
			Train: c.Train, Mono: c.Mono, Dev: c.Dev, StandardMono: c.StandardMono, Parent: c.Parent, Reverse: c.Reverse,
		})
	})
}
