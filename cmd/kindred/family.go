package main

import (
	"context"
	"fmt"
	"strings"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/train"
)

type familyCommand struct {
	Train familyTrainCommand `cmd:"" help:"Train one model for a folder of corpora, with layers shared along the family tree."`
	Add   familyAddCommand   `cmd:"" help:"Add languages to a trained model, leaving its other directions unchanged."`
	Tree  familyTreeCommand  `cmd:"" help:"Draw the layers that languages share along their family tree."`
}

// familyDataFlags choose the tasks of a family.
type familyDataFlags struct {
	Data           string   `required:"" help:"Folder of train.A-B.A and train.A-B.B, or train.A-B.tmx, .xlf, .po, .mo, .tsv, .csv or .zip, and the same for dev." placeholder:"DIR"`
	Pairs          []string `help:"The pairs to use, such as en-de,en-nl (default: all)." placeholder:"A-B"`
	BothDirections bool     `help:"Learn each pair A-B from B to A as well."`
	Tree           string   `help:"A tree to use instead of the built-in one, or that extends it." placeholder:"FILE"`
}

// familyTrainingFlags are the trainer's settings, with a family's defaults in their help.
type familyTrainingFlags struct {
	Flags trainingFlags `kong:"embed,set='bpe_dropout=0.1',set='patience=0',set='average= (1, unless --patience is given)'"`
}

// familyRecipeFlags are the settings that the five systems have in common.
type familyRecipeFlags struct {
	Parent   string `help:"A released model to build on, instead of random weights: hf://ORG/NAME, a folder or a .kin file." placeholder:"MODEL"`
	Standard string `help:"The parent's target language that is closest to yours, from which they start." placeholder:"LANG"`
	Rank     int    `help:"Rank of the updates to the parent that all languages share, and of each one's own; a branch has half of it (32)." placeholder:"N"`
	RealOnly bool   `help:"With --parent, make no synthetic pairs from mono.LANG files or from relatives' pairs."`

	Recipe string `default:"default" help:"default, or paper for HNMT's own." placeholder:"NAME"`
	Layer  string `help:"transformer or lstm (transformer; lstm in the paper's recipe)." placeholder:"NAME"`
	Preset string `help:"Size of the layers: tiny, small, base, or lstm for the paper's 512." placeholder:"NAME"`
	Width  int    `help:"Width of the layers, instead of the preset's." placeholder:"N"`
	Layers int    `help:"Layers on each language's path, counting the root and its own (the preset's, and at least 4; 5 in the paper's recipe)." placeholder:"N"`
	Merges int    `help:"BPE merges." placeholder:"N"`

	VectorDim     int  `help:"Dimension of the paper's word vectors." placeholder:"N"`
	Attention     bool `help:"Give the paper's LSTMs attention."`
	LanguageToken bool `help:"Give the paper's systems a target-language tag even where the target has its own decoder."`

	Temperature float64 `help:"Draw tasks in proportion to their size to the power 1/X (1.5)." placeholder:"X"`
	Mix         int     `help:"Tasks drawn for each batch (4 during shared pretraining, then 1)." placeholder:"N"`

	Training familyTrainingFlags `embed:""`
}

func (f familyRecipeFlags) Validate() error {
	if !strings.EqualFold(f.Recipe, "default") && !strings.EqualFold(f.Recipe, "paper") {
		return fmt.Errorf("unknown recipe %q: choose default or paper", f.Recipe)
	}
	return f.Training.Flags.Validate()
}

func (f familyRecipeFlags) recipe() mt.FamilyRecipe {
	settings := f.Training.Flags.settings()
	settings.Temperature, settings.Mix = f.Temperature, f.Mix
	return mt.FamilyRecipe{
		Paper: strings.EqualFold(f.Recipe, "paper"), Layer: mt.Layer(strings.ToLower(f.Layer)), Preset: train.Preset(strings.ToLower(f.Preset)),
		Width: f.Width, Layers: f.Layers, Merges: f.Merges, VectorDim: f.VectorDim, Attention: f.Attention, LanguageToken: f.LanguageToken,
		Parent: f.Parent, Standard: f.Standard, Rank: f.Rank, RealOnly: f.RealOnly, Training: settings,
	}
}

type familyTrainCommand struct {
	Data    familyDataFlags   `embed:""`
	Sharing string            `help:"family, bilingual, one-to-many, many-to-one or one-to-one (family)." placeholder:"NAME"`
	Where   runFlags          `embed:""`
	Recipe  familyRecipeFlags `embed:"" group:"Training (defaults follow the size of the data)"`
}

func (*familyTrainCommand) Help() string {
	return `Writes OUT/model.kin, one file for all the pairs. A pair A-B is the task from A to B.
Ctrl-C saves a checkpoint, and the same command again resumes.

By default the first three quarters of the run are shared multilingual pretraining (the trunk
stage), which --patience does not cut short. The layers are then copied along the tree.
With --sharing bilingual, --steps and --minutes are divided among the tasks.

--recipe paper has other defaults than those in brackets: --minutes 15, --rate 0.001, --decay none,
--clip 5, and no warm-up, weight decay, label smoothing or BPE-dropout. Its --patience is 10, and counts
rounds of all the tasks without a better training loss.

With --parent, that model is frozen, and each node of the tree adds low-rank updates to it. The rate is then
relative to the size of its weights (0.04), with no weight decay, BPE-dropout, copying or concatenation.
Files named mono.LANG in the folder give synthetic pairs, which are kept if they raise the validation score.

Examples:

	kindred family train --data corpora --out run
	kindred family train --data corpora --out run --parent hf://google-t5/t5-small --standard fr
	kindred translate --model run/model.kin --from en --to ca < english.txt`
}

func (c *familyTrainCommand) Validate() error { return c.Recipe.Validate() }

func (c *familyTrainCommand) Run(e *env) error {
	return c.Where.do(e, "", func(ctx context.Context, run mt.Run) error {
		return mt.TrainFamily(ctx, mt.FamilyOptions{
			Run: run, FamilyData: mt.FamilyData(c.Data), FamilyRecipe: c.Recipe.recipe(), Sharing: family.Sharing(strings.ToLower(c.Sharing)),
		})
	})
}

type familyAddCommand struct {
	Model    string              `required:"" help:"A model from kindred family train." placeholder:"FILE"`
	Data     familyDataFlags     `embed:""`
	Where    runFlags            `embed:""`
	Training familyTrainingFlags `embed:"" group:"Training (defaults follow the size of the data)"`
}

func (*familyAddCommand) Help() string {
	return `Writes OUT/model.kin: the model, and the sources and targets in the data that it lacks.
Only their new layers are trained, so every direction that it had gives the same output.

Example:

	kindred family add --model run/model.kin --data corpora --pairs en-gl --out run-gl`
}

func (c *familyAddCommand) Validate() error { return c.Training.Flags.Validate() }

func (c *familyAddCommand) Run(e *env) error {
	return c.Where.do(e, "", func(ctx context.Context, run mt.Run) error {
		return mt.AddLanguages(ctx, mt.AddOptions{Run: run, FamilyData: mt.FamilyData(c.Data), Model: c.Model, Training: c.Training.Flags.settings()})
	})
}
