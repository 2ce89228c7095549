package main

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"path/filepath"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// runFlags say where the work of a training goes.
type runFlags struct {
	Out       string `required:"" help:"Folder for the model, the metrics and the stages." placeholder:"DIR"`
	Stages    string `help:"Folder of stage results, which runs may share (default: OUT/stages)." placeholder:"DIR"`
	Overwrite bool   `help:"Replace a finished model or report that was made from other inputs or settings."`
	SaveEvery int    `help:"Steps between checkpoints (default: one a minute)." placeholder:"N"`
	JSON      bool   `name:"json" help:"Print the result as JSON: a model's card, or the report of a study or a distillation."`
}

func (f runFlags) reuseHint() string {
	return fmt.Sprintf(" and add --stages %s to reuse what still holds", shellQuote(cmp.Or(f.Stages, filepath.Join(f.Out, "stages"))))
}

// run runs work that can be interrupted and resumed. If the work would replace a finished model, hint is
// appended to the error's advice.
func (f runFlags) run(e *env, hint string, work func(context.Context, mt.Run) error) error {
	collectSooner()
	run := mt.Run{Out: f.Out, Stages: f.Stages, Overwrite: f.Overwrite, Threads: e.threads, Device: e.device, SaveEvery: f.SaveEvery, Progress: e.report, Ranks: e.job.World}
	err := e.interruptible("run the same command again to go on", func(ctx context.Context) error { return work(ctx, run) })
	if errors.Is(err, mt.ErrExists) {
		return fmt.Errorf("%w; add --overwrite to replace it, or choose another --out%s", err, hint)
	}
	return err
}

// do runs a training, and tells the user where its model is.
func (f runFlags) do(e *env, hint string, work func(context.Context, mt.Run) error) error {
	if err := f.run(e, hint, work); err != nil {
		return err
	}
	path := filepath.Join(f.Out, mt.ModelFile)
	e.report.Notef("the model is in %s", path)
	if f.JSON && e.job.World.Leads() {
		return (&infoCommand{Model: path, JSON: true}).Run(e)
	}
	return nil
}

// recipeFlags say how to train a model of one pair.
type recipeFlags struct {
	Preset    string `help:"The network: a tiny, small or base Transformer, or lstm." placeholder:"NAME"`
	Merges    int    `help:"BPE merges for each language, or for a joint vocabulary." placeholder:"N"`
	VectorDim int    `help:"Dimension of a vMF head's vectors." placeholder:"N"`

	Attention       bool   `help:"Let the decoder of --preset lstm attend to the source."`
	PostNorm        bool   `help:"Make the layers post-norm instead of pre-norm."`
	JointVocabulary bool   `help:"Learn one BPE on both languages, and tie the source, target and output embeddings (softmax only; the default for languages of one script, unless --copying is 0)."`
	VMFLoss         string `name:"vmf-loss" help:"released, 2019, surrogate or cosine (released)." placeholder:"NAME"`

	Training trainingFlags `embed:""`
}

func (f recipeFlags) recipe() mt.Recipe {
	settings := f.Training.settings()
	settings.VMFLoss = nn.VMFLoss(strings.ToLower(f.VMFLoss))
	return mt.Recipe{
		Preset: train.Preset(strings.ToLower(f.Preset)), Merges: f.Merges, VectorDim: f.VectorDim,
		Attention: f.Attention, PostNorm: f.PostNorm, JointVocabulary: f.JointVocabulary, Training: settings,
	}
}

// trainingFlags are the trainer's settings. Some are pointers, so that a flag set to 0 differs from one that is not set.
type trainingFlags struct {
	DType tensor.DType `name:"dtype" help:"Precision of the products: f32 or bf16 (the faster on this CPU)." placeholder:"NAME"`

	Steps       int     `xor:"length" help:"Updates to make." placeholder:"N"`
	Epochs      float64 `xor:"length" help:"Passes over the data." placeholder:"N"`
	Minutes     float64 `help:"Finish within this time, shortening any training that would take longer." placeholder:"X"`
	BatchTokens int     `help:"Tokens in a batch." placeholder:"N"`
	Accumulate  int     `help:"Batches whose gradients are accumulated in one update (1)." placeholder:"N"`
	MaxTokens   int     `help:"Skip pairs with more tokens than this on either side (175)." placeholder:"N"`

	Optimiser   string   `aliases:"optimizer" help:"muon, adam or radam (muon for a new softmax Transformer of one pair, else adam)." placeholder:"NAME"`
	Rate        float64  `aliases:"lr" help:"Peak learning rate${rate=}." placeholder:"X"`
	Warmup      *int     `help:"Steps to reach the peak rate." placeholder:"N"`
	Decay       string   `help:"How the rate falls: linear, inverse-sqrt or none (linear)." placeholder:"NAME"`
	WeightDecay *float64 `help:"Decoupled weight decay (${weight_decay=0.05})." placeholder:"X"`
	Clip        *float64 `help:"Clip the gradient to this norm; 0 is no limit (1)." placeholder:"X"`

	Dropout        *float64 `help:"Dropout on embeddings and residual branches (0.1)." placeholder:"P"`
	BPEDropout     *float64 `name:"bpe-dropout" help:"BPE-dropout on the source (${bpe_dropout=0; 0.1 for a reverse model})." placeholder:"P"`
	LabelSmoothing *float64 `help:"Label smoothing of a softmax head (${smoothing=0.1})." placeholder:"P"`
	Copying        *float64 `help:"Share of pairs that get a made-up name on both sides, to teach copying (${copying=0.2})." placeholder:"P"`
	Concatenation  *float64 `help:"Share of pairs that are joined into longer ones (${concatenation=0.3})." placeholder:"P"`

	ValidateEvery int    `help:"Steps between validations." placeholder:"N"`
	Patience      *int   `help:"Stop after this many validations without a better loss; 0 never stops (${patience=8})." placeholder:"N"`
	Average       int    `help:"Keep the mean of the weights at the last N validations, instead of the best weights${average=}." placeholder:"N"`
	Seed          uint64 `default:"1" help:"Seed of everything random."`
}

// Validate keeps a negative number from being taken for [train.Off].
func (f trainingFlags) Validate() error {
	if negative(f.Warmup, f.Patience) || negative(f.WeightDecay, f.Clip, f.Dropout, f.BPEDropout, f.LabelSmoothing, f.Copying, f.Concatenation) {
		return errors.New("a training setting is negative; 0 turns one off")
	}
	return nil
}

func negative[T int | float64](flags ...*T) bool {
	return slices.ContainsFunc(flags, func(flag *T) bool { return flag != nil && *flag < 0 })
}

func (f trainingFlags) settings() train.Settings {
	return train.Settings{
		Steps: f.Steps, Epochs: f.Epochs, Minutes: f.Minutes, BatchTokens: f.BatchTokens, Accumulate: f.Accumulate, MaxTokens: f.MaxTokens,
		Optimiser: train.Optimiser(strings.ToLower(f.Optimiser)), Rate: f.Rate, Warmup: setting(f.Warmup), Decay: nn.Decay(strings.ToLower(f.Decay)),
		WeightDecay: setting(f.WeightDecay), Clip: setting(f.Clip),
		Dropout: setting(f.Dropout), BPEDropout: setting(f.BPEDropout), Smoothing: setting(f.LabelSmoothing),
		Copying: setting(f.Copying), Concatenation: setting(f.Concatenation),
		ValidateEvery: f.ValidateEvery, Patience: setting(f.Patience), Average: f.Average, Seed: f.Seed, DType: f.DType,
	}
}

// setting converts a flag to the trainer's convention, in which 0 asks for the default and [train.Off] means none.
func setting[T int | float64](flag *T) T {
	switch {
	case flag == nil:
		return 0
	case *flag == 0:
		return train.Off
	}
	return *flag
}

type trainCommand struct {
	From  string   `required:"" help:"Source language." placeholder:"LANG"`
	To    string   `required:"" help:"Target language." placeholder:"LANG"`
	Train []string `required:"" sep:"none" help:"Parallel text: a TMX, XLIFF, PO, MO, TSV, CSV or OPUS zip file, or the prefix of PREFIX.FROM and PREFIX.TO; may be repeated." placeholder:"CORPUS"`
	Dev   []string `sep:"none" help:"Validation pairs, in any of those forms (default: held out of --train); may be repeated." placeholder:"CORPUS"`
	Head  string   `help:"Output head: softmax or vmf (softmax)." placeholder:"NAME"`

	Init   string   `help:"A model to fine-tune, instead of training from scratch: hf://ORG/NAME, a folder or a .kin file." placeholder:"MODEL"`
	Freeze []string `help:"Parts of that model to freeze: embeddings, encoder, decoder, or layers such as encoder.0." placeholder:"PART"`

	Interpolate *float64 `help:"How far to move from that model's weights to the tuned ones, up to 1 (default: as far as forgets little)." placeholder:"X"`
	Rank        *int     `help:"Train low-rank updates (LoRA) of this rank on that model; 0 trains all its weights (0, or 48 if they would not fit in memory)." placeholder:"N"`

	Where  runFlags    `embed:""`
	Recipe recipeFlags `embed:"" group:"Training (defaults follow the size of the data)"`
}

func (*trainCommand) Help() string {
	return `Writes OUT/model.kin. Ctrl-C saves a checkpoint, and the same command again resumes.

Examples:

	kindred train --from en --to nb --train data/train.en-nb --out run
	kindred train --from en --to nb --train data/own.en-nb --out tuned --init en-nb.kin --freeze embeddings,encoder`
}

func (c *trainCommand) Validate() error {
	if c.Interpolate != nil && *c.Interpolate == 0 { // the library would take it for the default
		return errors.New("--interpolate 0 would leave the model as it is; 1 keeps the tuned weights")
	}
	if negative(c.Rank) {
		return errors.New("the rank is negative; 0 trains all the weights")
	}
	return c.Recipe.Training.Validate()
}

func (c *trainCommand) Run(e *env) error {
	return c.Where.do(e, "", func(ctx context.Context, run mt.Run) error {
		return mt.Train(ctx, mt.TrainOptions{
			Run: run, Recipe: c.Recipe.recipe(), From: c.From, To: c.To, Train: cmp.Or(c.Train...), Dev: cmp.Or(c.Dev...), Head: nn.HeadKind(strings.ToLower(c.Head)),
			MoreTrain: afterFirst(c.Train), MoreDev: afterFirst(c.Dev), Init: c.Init, Freeze: c.Freeze, Interpolate: *cmp.Or(c.Interpolate, new(0.0)),
			Rank: setting(c.Rank),
		})
	})
}
