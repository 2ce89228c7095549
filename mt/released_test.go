package mt

import (
	"bytes"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// inReleasedFolder moves to a copy of what version 0.1.0 wrote, and returns the options that it was given.
func inReleasedFolder(t *testing.T, out string) AdaptOptions {
	dir := t.TempDir()
	if err := os.CopyFS(dir, os.DirFS("testdata/v0.1.0")); err != nil {
		t.Fatal(err)
	}
	t.Chdir(dir)
	settings := train.Settings{Steps: 400, Rate: 0.01, Seed: 1}
	return AdaptOptions{
		Run: Run{Out: out, Threads: 1}, Recipe: Recipe{Training: settings}, FineTuning: settings,
		From: "en", Standard: "nb", Variety: "nn", Method: Softmax, Train: "train", Mono: "mono.nn", Parent: "parent.kin", Reverse: "reverse.kin",
	}
}

func mustWriteNynorsk(t *testing.T, dir string) {
	t.Helper()
	translator, err := Load(filepath.Join(dir, ModelFile))
	if err != nil {
		t.Fatal(err)
	}
	defer translator.Close()
	got, err := translator.Translate(t.Context(), []string{"I not", "what one"}, search.Options{})
	if err != nil || got[0].Text != "jeg ikkje" || got[1].Text != "hva en" {
		t.Errorf("got %v (%v)", got, err)
	}
}

func TestAReleasedModelTranslatesAndIsUpToDate(t *testing.T) {
	o := inReleasedFolder(t, "finished")
	mustWriteNynorsk(t, o.Out)
	if ran := computed(t, o); ran != "" {
		t.Errorf("ran %q", ran)
	}
}

func TestATrainingKeepsItsReleasedKey(t *testing.T) {
	o := inReleasedFolder(t, "new")
	recipe := Recipe{Training: train.Settings{Steps: 1, Seed: 1}}
	if err := Train(t.Context(), TrainOptions{Run: o.Run, Recipe: recipe, From: "en", To: "nb", Train: "train"}); err != nil {
		t.Fatal(err)
	}
	const released = "940e1ed150f1826c8317fef0c780d9e999cc52ab3df13c0512ba222d040c5f2d" // from 0.1.0's train --steps 1 --json
	if !bytes.Contains(modelIn(t, o.Out), []byte(released)) {
		t.Error("the card has another recipe")
	}
}

type favouringBF16 struct{ tensor.Device }

func (favouringBF16) Fastest() (training, decoding tensor.DType) { return tensor.BF16, tensor.F32 }

func TestAReleasedCheckpointResumesInF32(t *testing.T) {
	o := inReleasedFolder(t, "killed")
	o.Device = favouringBF16{cpu.New(1)}
	defer o.Device.Close()
	var notes []string
	o.Progress = func(e progress.Event) { notes = append(notes, e.Note) }
	if err := Adapt(t.Context(), o); err != nil {
		t.Fatal(err)
	}
	if !slices.Contains(notes, "resuming from step 300") || !slices.Contains(notes, "computing in f32") {
		t.Errorf("notes: %s", strings.Join(slices.Compact(notes), "; "))
	}
	mustWriteNynorsk(t, o.Out)
}
