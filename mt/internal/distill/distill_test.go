package distill_test

import (
	"bytes"
	"context"
	"errors"
	"path/filepath"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/babel"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// ofFamily trains a toy family, and returns the options that distil one of its directions.
func ofFamily(t *testing.T, change func(*mt.FamilyOptions)) mt.DistillOptions {
	const pairs = "en-de en-fi"
	family, grammar := mttest.Learning(mttest.ToyFamily(t, pairs)), babel.Grammar{Words: 6, Length: 4}
	mttest.Must(t, errors.Join(grammar.Write(family.Data, "train", 1, 900, mttest.PairsOf(pairs)...), grammar.Write(family.Data, "dev", 2, 10, mttest.PairsOf(pairs)...)))
	change(&family)
	mttest.Must(t, mt.TrainFamily(t.Context(), family))
	return mt.DistillOptions{
		Run: mt.Run{Out: t.TempDir(), Threads: 1}, Model: filepath.Join(family.Out, mt.ModelFile), To: "fi", Beam: 1,
		SourceMono: []string{filepath.Join(family.Data, "train.en-fi.en")},
		Training:   train.Settings{Steps: 20, BatchTokens: 128},
	}
}

func TestAStudentLearnsToAgreeWithItsTeacherAndResumesExactly(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains a teacher")
	}
	t.Parallel()
	o := ofFamily(t, func(*mt.FamilyOptions) {})
	o.FeedForward, o.Vocabulary, o.Training.Steps = 32, 8, 1
	untrained, err := mt.Distill(t.Context(), o)
	mttest.Must(t, err)

	o.Out, o.Training.Steps, o.Training.Rate = t.TempDir(), 400, 0.05
	r, err := mt.Distill(t.Context(), o)
	mttest.Must(t, err)
	if r.Agreement.ChrF < 85 || untrained.Agreement.ChrF > 60 || r.Lines == 0 || r.Student.Weights >= r.Teacher.Weights || r.Student.Bytes >= r.Teacher.Bytes {
		t.Errorf("the report is %+v, and after one step %+v", r, untrained)
	}
	student := mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile))
	if layers := mttest.LayersIn(t, o.Out); student.String() != "en to fi" || layers != "3+1" {
		t.Errorf("the student translates %s with %s layers", student, layers)
	}
	if got := student.Seq2Seq("", "").Weights()[nn.TargetTable].DType(); got != tensor.I8 {
		t.Errorf("the embedding is stored in %s", got)
	}

	want := mttest.ModelIn(t, o.Out)
	ctx, interrupt := context.WithCancel(t.Context())
	defer interrupt()
	o.Out, o.Progress = t.TempDir(), func(e progress.Event) {
		if e.Stage == "student" && e.Done >= 100 {
			interrupt()
		}
	}
	if _, err := mt.Distill(ctx, o); !errors.Is(err, context.Canceled) {
		t.Fatalf("got %v", err)
	}
	o.Threads, o.Progress = 2, func(e progress.Event) {
		if e.Total > 0 && (e.Stage != "student" || e.Done < 100) {
			t.Errorf("the resumed run repeats work: %+v", e)
		}
	}
	_, err = mt.Distill(t.Context(), o)
	if mttest.Must(t, err); !bytes.Equal(mttest.ModelIn(t, o.Out), want) {
		t.Error("the resumed run gave another student")
	}
}

func TestAnLSTMWithAContinuousOutputGetsAStudent(t *testing.T) {
	if testing.Short() {
		t.Skip("it trains a teacher")
	}
	t.Parallel()
	o := ofFamily(t, func(f *mt.FamilyOptions) { f.Paper, f.Training.Decay = true, nn.LinearDecay })
	o.Vocabulary = 8
	_, err := mt.Distill(t.Context(), o)
	if mttest.Must(t, err); mttest.LayersIn(t, o.Out) != "3+1" {
		t.Errorf("the student has %s layers", mttest.LayersIn(t, o.Out))
	}
	o.FeedForward = 8
	if _, err := mt.Distill(t.Context(), o); !errors.Is(err, mt.ErrUsage) || !strings.Contains(err.Error(), "its teacher has 0") {
		t.Errorf("got %v", err)
	}
}
