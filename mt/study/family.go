package study

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/internal/familyreport"
	"github.com/kindred-mt/kindred/mt/internal/hnmt"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/scoring"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
)

// FamilyOptions are the inputs of [Family].
type FamilyOptions struct {
	mt.Run
	mt.FamilyData
	mt.FamilyRecipe
	Part string // the corpora to score on: "test" if empty, or "dev"
	Beam int    // the beam size; 0 means 1 in the paper's recipe and 5 otherwise
}

// Family trains one model for each [family.Sharing] with the same recipe, as Out/SHARING/model.kin. It scores them, writes
// the analyses of the HNMT paper to Out/report.json and Out/report.html, and returns the report.
func Family(ctx context.Context, o FamilyOptions) (*familyreport.Report, error) {
	if o.Part = cmp.Or(o.Part, "test"); o.Part != "test" && o.Part != "dev" {
		return nil, pipeline.Usage(fmt.Errorf("unknown part %q: choose test or dev", o.Part))
	}
	recipe := "default"
	if o.Paper {
		recipe, o.Beam = "paper", cmp.Or(o.Beam, 1)
	}
	if o.Parent != "" {
		recipe = "adapters on a parent"
	}
	searching := search.Options{Beam: cmp.Or(o.Beam, 5)}
	if err := cmp.Or(checkRun(o.Run), searching.Check()); err != nil {
		return nil, pipeline.Usage(err)
	}
	o.Stages = cmp.Or(o.Stages, filepath.Join(o.Out, "stages"))
	if err := checkFree(o.Run, reportJSON, reportHTML); err != nil {
		return nil, err
	}
	inputs, err := hnmt.NewStudy(o.FamilyData, o.FamilyRecipe, o.Part, o.Progress)
	if err != nil {
		return nil, err
	}
	s := familyStudy{inputs, searching, familyreport.Study{Recipe: recipe, Layer: string(inputs.Layer), Part: o.Part, Beam: searching.Beam}}
	for _, t := range s.Tasks {
		s.result.Tasks = append(s.result.Tasks, familyreport.Task{From: t.From, To: t.To, TrainPairs: t.TrainPairs, TestPairs: t.Test.Len(), Similarity: t.Similarity})
	}
	for _, sharing := range s.Sharings() {
		run := o.Run
		run.Out = filepath.Join(o.Out, string(sharing))
		spent, err := s.Train(ctx, run, sharing)
		if err != nil {
			return nil, err
		}
		scored := familyreport.System{Name: string(sharing), Minutes: spent.Minutes()}
		if err := s.score(ctx, run, &scored); err != nil {
			return nil, err
		}
		s.result.Systems = append(s.result.Systems, scored)
	}
	analysed, err := s.result.Analyse()
	if err != nil {
		return nil, err
	}
	return analysed, writeReport(o.Run, analysed)
}

// A familyStudy collects the scores of the systems.
type familyStudy struct {
	*hnmt.Study
	search search.Options
	result familyreport.Study
}

// score measures a finished system on every task.
func (s *familyStudy) score(ctx context.Context, run mt.Run, scored *familyreport.System) error {
	p := pipeline.New(run)
	defer p.Close()
	file, key, err := openModel(p)
	if err != nil {
		return err
	}
	all, err := file.Model(p.Device)
	if err != nil {
		return err
	}
	scored.Weights = all.Params.Count()
	for i, t := range s.Tasks {
		m := all.Seq2Seq(t.From, t.To)
		translations, err := p.Translations(ctx, model.Direction{From: t.From, To: t.To, Steps: []model.Step{{Seq2Seq: m.Merged(p.Device)}}}, key, t.Test.Source, s.search)
		if err != nil {
			return err
		}
		score, err := s.measure(translations, t.Test.Target, t.To)
		if err != nil {
			return err
		}
		scored.Scores, scored.PathWeights = append(scored.Scores, score), max(scored.PathWeights, m.Network.Params.Count())
		p.Progress.Stage("scoring " + scored.Name)(progress.Event{Done: int64(i + 1), Total: int64(len(s.Tasks))})
	}
	return nil
}

func (s *familyStudy) measure(translations, references []string, language string) (scoring.Score, error) {
	tokenizer := eval.TokenizerFor(language)
	bleu, err := eval.Corpus(eval.BLEU{Tokenizer: tokenizer}, translations, references)
	if err != nil {
		return scoring.Score{}, err
	}
	if s.result.Signature == "" || tokenizer == eval.Tokenizer13a {
		s.result.Signature = bleu.Signature
	}
	chrF, err := eval.Corpus(eval.ChrF{}, translations, references)
	return scoring.Score{BLEU: bleu.Score, ChrF: chrF.Score}, err
}
