package pipeline_test

import (
	"errors"
	"path/filepath"
	"runtime/debug"
	"testing"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
)

func toyTuning(t *testing.T) mt.TrainOptions {
	f := mttest.ToyFamilyOnParent(t, "en-nl")
	return mt.TrainOptions{Run: f.Run, Recipe: mt.Recipe{Training: f.Training}, From: "en", To: "nl", Train: filepath.Join(f.Data, "train.en-nl"), Init: f.Parent}
}

func TestLowRankTuningLearnsALanguageAndCanBeTunedAgain(t *testing.T) {
	o := toyTuning(t)
	o.Rank, o.Training.Steps = 8, 300
	mttest.Must(t, mt.Train(t.Context(), o))
	mttest.MustKnow(t, o.Out, "en-nl")
	for _, rank := range []int{2, train.Off} {
		again := o
		again.Init, again.Out, again.Rank = filepath.Join(o.Out, mt.ModelFile), t.TempDir(), rank
		again.Training.Steps, again.Training.Rate = 1, 1e-6
		mttest.Must(t, mt.Train(t.Context(), again))
		mttest.MustKnow(t, again.Out, "en-nl")
	}
	o.Freeze = []string{"encoder"}
	if err := mt.Train(t.Context(), o); !errors.Is(err, mt.ErrUsage) {
		t.Errorf("a rank with frozen parts gave %v", err)
	}
}

func TestTuningIsLowRankByDefaultOnlyIfMemoryIsShort(t *testing.T) {
	const plenty, little = 1 << 40, 1 << 19
	defer debug.SetMemoryLimit(debug.SetMemoryLimit(-1))
	for _, c := range []struct {
		memory  int64
		rank    int
		lowRank bool
	}{{plenty, 0, false}, {little, 0, true}, {little, train.Off, false}} {
		o := toyTuning(t)
		o.Rank, o.Training.Steps = c.rank, 1
		o.Progress = func(e progress.Event) {
			if e.Stage != "" { // the choice has been made, so the collector can rest
				debug.SetMemoryLimit(plenty)
			}
		}
		debug.SetMemoryLimit(c.memory)
		mttest.Must(t, mt.Train(t.Context(), o))
		debug.SetMemoryLimit(plenty)
		if got := mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile)).HasAdapters(); got != c.lowRank {
			t.Errorf("%+v: got low-rank training: %v", c, got)
		}
	}
}
