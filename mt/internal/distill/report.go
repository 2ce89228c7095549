package distill

import (
	"context"
	"os"
	"path/filepath"
	"time"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/internal/rate"
	"github.com/kindred-mt/kindred/mt/internal/chain"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
)

// A Report compares a student with its teacher. Both translate the held-out lines by greedy search, without constraints.
type Report struct {
	Lines   int          `json:"held_out_lines"`
	Teacher Measurements `json:"teacher"`
	Student Measurements `json:"student"`
	// Agreement scores the student's translations, with the teacher's as the references.
	Agreement struct {
		ChrF float64 `json:"chrf++"`
		BLEU float64 `json:"bleu"`
	} `json:"agreement"`
}

// Measurements are the size and the speed of a model.
type Measurements struct {
	Bytes     int64   `json:"bytes"`       // of the whole file
	Weights   int     `json:"weights"`     // that the direction uses
	LinesPerS float64 `json:"lines_per_s"` // once the model is loaded
}

// compare measures the teacher and the student in the output folder.
func (d *distillation) compare(ctx context.Context) (r Report, err error) {
	path := filepath.Join(d.Out, pipeline.ModelFile)
	student, err := d.p.Open(path, "", "")
	if err != nil {
		return r, err
	}
	var references, hypotheses []string
	if r.Teacher, references, err = d.measure(ctx, d.teacher, d.teacherPath); err != nil {
		return r, err
	}
	if r.Student, hypotheses, err = d.measure(ctx, student, path); err != nil {
		return r, err
	}
	chrF, err := eval.Corpus(eval.ChrF{WordOrder: 2}, hypotheses, references)
	if err != nil {
		return r, err
	}
	bleu, err := eval.Corpus(eval.BLEU{}, hypotheses, references)
	r.Lines, r.Agreement.ChrF, r.Agreement.BLEU = len(d.heldOut), chrF.Score, bleu.Score
	return r, err
}

// measure returns the size and the speed of a direction of the file at path, and its translations of the held-out lines.
func (d *distillation) measure(ctx context.Context, direction model.Direction, path string) (m Measurements, texts []string, err error) {
	file, err := os.Stat(path)
	if err != nil {
		return m, nil, err
	}
	m.Bytes = file.Size()
	for _, n := range networksOf(direction.Steps) {
		for _, w := range n.Weights() {
			m.Weights += w.Len()
		}
	}
	translator, err := chain.New(d.p.Device, direction, 0)
	if err != nil {
		return m, nil, err
	}
	greedy := search.Options{Beam: 1}
	if _, err := translator.Translate(ctx, d.heldOut[:1], greedy); err != nil { // the first call packs the weights
		return m, nil, err
	}
	start := time.Now()
	translations, err := translator.Translate(ctx, d.heldOut, greedy)
	m.LinesPerS = rate.Since(len(d.heldOut), start)
	return m, search.Texts(translations), err
}
