package main

import (
	"context"
	"path/filepath"
	"strings"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/report"
)

type studyCommand struct {
	Family studyFamilyCommand `cmd:"" help:"Compare sharing along the family tree with the paper's four baselines."`
}

type studyFamilyCommand struct {
	Data   familyDataFlags   `embed:""`
	Part   string            `help:"The corpora to score on: test or dev (test)." placeholder:"NAME"`
	Beam   int               `help:"Width of the search (5; 1 in the paper's recipe)." placeholder:"N"`
	Where  runFlags          `embed:""`
	Recipe familyRecipeFlags `embed:"" group:"Training (the same for each system)"`
}

func (*studyFamilyCommand) Help() string {
	return `Trains five systems, as OUT/SHARING/model.kin, and scores them on test.A-B.A and test.A-B.B.
Writes OUT/report.json and OUT/report.html, and prints a summary. --minutes limits each system.
Ctrl-C saves a checkpoint, and the same command again resumes. See kindred family train --help for the recipes.

Examples:

	kindred study family --data corpora --out study
	kindred study family --data corpora --out paper --recipe paper --minutes 15`
}

func (c *studyFamilyCommand) Validate() error { return c.Recipe.Validate() }

func (c *studyFamilyCommand) Run(e *env) error {
	var result *report.FamilyReport
	err := c.Where.run(e, "", func(ctx context.Context, run mt.Run) (err error) {
		result, err = mt.StudyFamily(ctx, mt.FamilyStudyOptions{
			Run: run, FamilyData: mt.FamilyData(c.Data), FamilyRecipe: c.Recipe.recipe(), Part: strings.ToLower(c.Part), Beam: c.Beam,
		})
		return err
	})
	if err != nil {
		return err
	}
	e.report.Notef("the report is in %s", filepath.Join(c.Where.Out, mt.ReportHTML))
	if c.Where.JSON {
		return printJSON(e.out, result)
	}
	return result.WriteText(e.out)
}
