package mt_test

import (
	"bytes"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/internal/textfile"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tensor"
)

func TestReleasedFormatsTranslateAsTheyDid(t *testing.T) {
	rows, err := textfile.ReadFileLines("testdata/v0.5.0/want.tsv")
	if mttest.Must(t, err); len(rows) < 20 {
		t.Fatalf("there are only %d cases", len(rows))
	}
	for _, row := range rows {
		cells := strings.Split(row, "\t")
		original, rewritten := filepath.Join("testdata/v0.5.0", cells[0]), filepath.Join(t.TempDir(), "model.kin")
		mttest.Must(t, atomicfile.To(rewritten, mttest.OpenModel(t, original)))
		for _, path := range []string{original, rewritten} {
			translator, err := mt.Load(path, mt.Languages(cells[1], cells[2]), mt.Precision(tensor.F32), mt.Threads(1))
			mttest.Must(t, err)
			got, err := translator.Translate(t.Context(), cells[3:4], search.Options{Raw: true, FullBeam: true})
			if err := errors.Join(err, translator.Close()); err != nil || got[0].Text != cells[4] {
				t.Errorf("%s: got %v (%v), want %q", path, got, err, cells[4])
			}
		}
	}
}

// inReleasedFolder moves to a copy of what version 0.5.0 wrote.
func inReleasedFolder(t *testing.T) {
	dir := t.TempDir()
	mttest.Must(t, os.CopyFS(dir, os.DirFS("testdata")))
	t.Chdir(filepath.Join(dir, "v0.5.0"))
}

func TestAReleasedCheckpointResumes(t *testing.T) {
	inReleasedFolder(t)
	var notes []string
	mttest.Must(t, mt.Train(t.Context(), mt.TrainOptions{
		Run:    mt.Run{Out: "killed", Threads: 1, Progress: func(e progress.Event) { notes = append(notes, e.Note) }},
		Recipe: mt.Recipe{Training: train.Settings{Steps: 40, Seed: 1, DType: tensor.F32}},
		From:   "en", To: "nb", Train: "../v0.1.0/train", Init: "format2.kin",
	}))
	if history := mttest.OpenModel(t, "killed/model.kin").Card.History; !slices.Contains(notes, "resuming from step 20") || history[1].Steps != 40 {
		t.Errorf("notes: %q", slices.Compact(notes))
	}
}

func TestAReleasedFolderIsNeverRetrainedOrOverwritten(t *testing.T) {
	inReleasedFolder(t)
	o := mt.AdaptOptions{
		Run: mt.Run{Out: "finished", Threads: 1}, FineTuning: train.Settings{Steps: 100, Seed: 1}, From: "en", Standard: "nb", Variety: "nn",
		Train: "../v0.1.0/train", Mono: "../v0.1.0/mono.nn", Parent: "format2.kin", Reverse: "../v0.1.0/reverse.kin",
	}
	before := mttest.ModelIn(t, o.Out)
	if ran := mttest.Computed(t, o); ran != "" {
		t.Errorf("the same command ran %q", ran)
	}
	o.Method = mt.Softmax
	if err := mt.Adapt(t.Context(), o); !errors.Is(err, mt.ErrExists) || !bytes.Equal(mttest.ModelIn(t, o.Out), before) {
		t.Errorf("another method gave %v, or changed the model", err)
	}
}
