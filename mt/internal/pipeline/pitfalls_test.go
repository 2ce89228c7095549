package pipeline_test

import (
	"bytes"
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tensor"
)

// trainedParent returns the options of an adaptation, and of a fine-tuning of its finished parent.
func trainedParent(t *testing.T) (mt.AdaptOptions, mt.TrainOptions) {
	o := mttest.QuickAdaptation(t, mt.Softmax)
	tuning := mt.TrainOptions{Run: mt.Run{Out: "parent", Threads: 1}, Recipe: o.Recipe, From: "en", To: "nb", Train: "train"}
	mttest.Must(t, mt.Train(t.Context(), tuning))
	tuning.Out, tuning.Init = "tuned", filepath.Join("parent", mt.ModelFile)
	return o, tuning
}

// trainedFamily returns the options of a family, and of adding a language to it once it is trained.
func trainedFamily(t *testing.T) (mt.FamilyOptions, mt.AddOptions) {
	o := mttest.ToyFamily(t, "en-de en-fi en-nl")
	o.Pairs = []string{"en-de", "en-fi"}
	mttest.Must(t, mt.TrainFamily(t.Context(), o))
	return o, mt.AddOptions{Run: mt.Run{Out: t.TempDir(), Threads: 1}, FamilyData: mt.FamilyData{Data: o.Data}, Model: filepath.Join(o.Out, mt.ModelFile), Training: o.Training}
}

func TestNoTrainerOutlivesALossThatIsNotFinite(t *testing.T) {
	const rate = 1e30
	check := func(out string, err error) {
		t.Helper()
		if _, missing := os.Stat(filepath.Join(out, mt.ModelFile)); !errors.Is(err, train.ErrDiverged) || missing == nil {
			t.Errorf("%s: got %v", out, err)
		}
	}
	adapting, tuning := trainedParent(t)
	tuning.Training.Rate = rate
	check(tuning.Out, mt.Train(t.Context(), tuning))
	for _, method := range []mt.Method{mt.Respell, mt.Softmax, mt.LangVar, mt.Unsup, mt.UnsupLample} {
		o := adapting
		o.Method, o.Out, o.Stages, o.FineTuning.Rate = method, string(method), "stages", rate
		if method == mt.Unsup || method == mt.UnsupLample {
			o.Training.Rate = rate
		}
		check(o.Out, mt.Adapt(t.Context(), o))
	}
	family, adding := trainedFamily(t)
	family.Out, family.Training.Rate, adding.Training.Rate = "family", rate, rate
	check(family.Out, mt.TrainFamily(t.Context(), family))
	check(adding.Out, mt.AddLanguages(t.Context(), adding))
}

// Each is asked for fewer steps than its model has already had.
func TestFineTuningCountsItsOwnSteps(t *testing.T) {
	const steps = 2
	adapting, tuning := trainedParent(t)
	adapting.Parent, adapting.FineTuning.Steps, tuning.Training.Steps = tuning.Init, steps, steps
	_, adding := trainedFamily(t)
	adding.Training.Steps = steps
	mttest.Must(t, errors.Join(mt.Train(t.Context(), tuning), mt.Adapt(t.Context(), adapting), mt.AddLanguages(t.Context(), adding)))

	for _, out := range []string{tuning.Out, adapting.Out, adding.Out} {
		if history := mttest.OpenModel(t, filepath.Join(out, mt.ModelFile)).Card.History; len(history) < 2 || history[0].Steps <= steps || history[len(history)-1].Steps != steps {
			t.Errorf("%s has the history %+v", out, history)
		}
	}
	weight := func(path string) []float32 {
		return tensor.Download[float32](mttest.OpenModel(t, path).Seq2Seq("", "").Weights()["decoder.0.feed.in.weight"])
	}
	for _, out := range []string{tuning.Out, adapting.Out} {
		if slices.Equal(weight(filepath.Join(out, mt.ModelFile)), weight(tuning.Init)) {
			t.Errorf("%s has its parent's weights", out)
		}
	}
}

func TestFineTuningKeepsTheVocabulariesOfItsWeights(t *testing.T) {
	_, o := trainedParent(t)
	mttest.Must(t, errors.Join(os.WriteFile("other.en", []byte("Quite new words\n"), 0o600), os.WriteFile("other.nb", []byte("Совсем новые\n"), 0o600)))
	o.Train = "other"
	for _, recipe := range []mt.Recipe{{Merges: 10}, {JointVocabulary: true}} {
		other := o
		if other.Recipe = recipe; !errors.Is(mt.Train(t.Context(), other), mt.ErrUsage) {
			t.Errorf("%+v was accepted", recipe)
		}
	}
	mttest.Must(t, mt.Train(t.Context(), o))
	parent, tuned := mttest.OpenModel(t, o.Init), mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile))
	if !slices.Equal(parent.Seq2Seq("", "").Source.Tokenizer.Pieces(), tuned.Seq2Seq("", "").Source.Tokenizer.Pieces()) || !slices.Equal(parent.Seq2Seq("", "").Target.Tokenizer.Pieces(), tuned.Seq2Seq("", "").Target.Tokenizer.Pieces()) {
		t.Error("a vocabulary changed")
	}
}

func TestADamagedStageIsRefusedByName(t *testing.T) {
	o := mttest.QuickAdaptation(t, mt.LangVar)
	mttest.Computed(t, o)
	results, err := fs.Glob(os.DirFS("."), "out/stages/*/*.*")
	results = slices.DeleteFunc(results, func(path string) bool { return strings.HasSuffix(path, ".html") })
	if mttest.Must(t, err); len(results) != 6 {
		t.Fatalf("the stages left %q", results)
	}
	for _, path := range results {
		whole, err := os.ReadFile(path)
		mttest.Must(t, err)
		flipped := bytes.Clone(whole)
		flipped[len(whole)/2] ^= 1
		for how, damaged := range map[string][]byte{"empty": nil, "cut": whole[:len(whole)/2], "flipped": flipped} {
			again := o
			again.Out, again.Stages = t.TempDir(), "out/stages"
			if !strings.Contains(path, "adapted") { // so that the last stage needs the others again
				again.FineTuning.Steps++
			}
			mttest.Must(t, os.WriteFile(path, damaged, 0o600))
			if err := mt.Adapt(t.Context(), again); err == nil || !strings.Contains(err.Error(), filepath.FromSlash(path)) {
				t.Errorf("%s, %s: got %v", path, how, err)
			}
		}
		mttest.Must(t, os.WriteFile(path, whole, 0o600))
	}
}

func TestAdaptingAddsAndListsNewLetters(t *testing.T) {
	o, listed := mttest.QuickAdaptation(t, mt.Softmax), false
	mttest.Must(t, os.WriteFile(o.Mono, []byte(strings.Repeat("Ho les ґє.\nҐє et.\n", 5)), 0o600))
	o.Progress = func(e progress.Event) { listed = listed || strings.HasSuffix(e.Note, "new in nn: є, ґ") }
	mttest.Must(t, mt.Adapt(t.Context(), o))
	target := mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile)).Seq2Seq("", "").Target.BPE()
	if !listed || slices.ContainsFunc(target.Encode("Ґє ґє"), target.IsByte) {
		t.Errorf("listed: %v; the letters became %v", listed, target.Encode("Ґє ґє"))
	}
}

func TestMuonTrainsANewModelAndAdamFineTunesIt(t *testing.T) {
	for asked, want := range map[train.Optimiser]train.Optimiser{"": train.Muon, train.Adam: train.Adam} {
		o := mttest.QuickAdaptation(t, mt.Softmax)
		o.Training.Optimiser = asked
		mttest.Must(t, mt.Adapt(t.Context(), o))
		for name, want := range map[string]train.Optimiser{mt.ParentFile: want, mt.ModelFile: train.Adam} {
			if got := trainer.LastSettings(mttest.OpenModel(t, filepath.Join(o.Out, name)).Card).Optimiser; got != want {
				t.Errorf("when asked for %q, %s was trained by %s", asked, name, got)
			}
		}
	}
}

func TestAParentThatCopiesNamesPassesOnOneVocabulary(t *testing.T) {
	for copying, joint := range map[float64]bool{0.2: true, train.Off: false} {
		o := mttest.QuickAdaptation(t, mt.Softmax)
		o.Training.Copying = copying
		mttest.Must(t, mt.Adapt(t.Context(), o))
		for _, name := range []string{mt.ParentFile, mt.ModelFile} {
			m := mttest.OpenModel(t, filepath.Join(o.Out, name))
			if tied, last := m.Seq2Seq("", "").Network.Config.Tied, trainer.LastSettings(m.Card); tied != joint || last.Copying != max(copying, 0) {
				t.Errorf("with copying at %v, %s has tied embeddings: %v, and was trained with %v", copying, name, tied, last.Copying)
			}
		}
	}
}
