package main

import (
	"context"
	"io"
	"path/filepath"
	"strings"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/study"
)

type studyCommand struct {
	Variety studyVarietyCommand `cmd:"" help:"Compare the ways to adapt, on your varieties and amounts of text."`
	Family  studyFamilyCommand  `cmd:"" help:"Compare sharing along the family tree with the paper's four baselines."`
}

type studyFamilyCommand struct {
	Data   familyDataFlags   `embed:""`
	Part   string            `help:"The corpora to score on: test or dev (test)." placeholder:"NAME"`
	Beam   int               `help:"Beam size (5; 1 in the paper's recipe)." placeholder:"N"`
	Where  runFlags          `embed:""`
	Recipe familyRecipeFlags `embed:"" group:"Training (the same for each system)"`
}

func (*studyFamilyCommand) Help() string {
	return `Trains five systems, as OUT/SHARING/model.kin, and scores them on test.A-B.A and test.A-B.B.
Writes OUT/report.json and OUT/report.html, and prints a summary. --minutes limits each system.
With --parent, a system that would repeat another is left out.
Ctrl-C saves a checkpoint, and the same command again resumes. See kindred family train --help for the recipes.

Examples:

	kindred study family --data corpora --out study
	kindred study family --data corpora --out paper --recipe paper --minutes 15`
}

func (c *studyFamilyCommand) Validate() error { return c.Recipe.Validate() }

func (c *studyFamilyCommand) Run(e *env) error {
	return c.Where.study(e, func(ctx context.Context, run mt.Run) (summary, error) {
		return study.Family(ctx, study.FamilyOptions{
			Run: run, FamilyData: mt.FamilyData(c.Data), FamilyRecipe: c.Recipe.recipe(), Part: strings.ToLower(c.Part), Beam: c.Beam,
		})
	})
}

type studyVarietyCommand struct {
	Plan     string        `arg:"" help:"A TOML file of varieties, sizes and methods."`
	Data     string        `help:"The base of the plan's relative paths (default: the plan's folder)." placeholder:"DIR"`
	Where    runFlags      `embed:""`
	Training adaptingFlags `embed:""`
}

func (*studyVarietyCommand) Help() string {
	return `Makes each system that is missing, as OUT/VARIETY/LINES/METHOD/model.kin, and scores it. Writes OUT/report.json, OUT/report.md and OUT/report.html, and prints a summary. Ctrl-C saves a checkpoint, and the same command again resumes.

Example:

	kindred study variety plan.toml --out study

where plan.toml is:

	from = "en"
	standard = "ru"
	train = "train.en-ru"
	methods = ["sup", "softmax", "langvar", "respell"]

	[[variety]]
	language = "uk"
	mono = "mono.uk"
	test = "test.en-uk"
	sizes = [1000, 10000, 0]          # lines; 0 is all
	outside = { other = "other.uk" }  # another system's output`
}

func (c *studyVarietyCommand) Validate() error { return c.Training.Recipe.Training.Validate() }

func (c *studyVarietyCommand) Run(e *env) error {
	return c.Where.study(e, func(ctx context.Context, run mt.Run) (summary, error) {
		return study.Varieties(ctx, study.VarietyOptions{Run: run, Recipe: c.Training.Recipe.recipe(), FineTuning: c.Training.tuning(), PlanFile: c.Plan, Data: c.Data})
	})
}

// A summary is a study's report.
type summary interface{ WriteText(io.Writer) error }

// study runs a study, and prints its report.
func (f runFlags) study(e *env, work func(context.Context, mt.Run) (summary, error)) error {
	var result summary
	err := f.run(e, "", func(ctx context.Context, run mt.Run) (err error) {
		result, err = work(ctx, run)
		return err
	})
	if err != nil {
		return err
	}
	e.report.Notef("the report is in %s", filepath.Join(f.Out, "report.html"))
	if f.JSON {
		return printJSON(e.out, result)
	}
	return result.WriteText(e.out)
}
