package hnmt_test

import (
	"bytes"
	"context"
	"errors"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

const released = "../../../internal/importer/testdata/"

// adaptersIn names the adapters on the path of each of a model's targets.
func adaptersIn(t *testing.T, dir string) string {
	var paths []string
	for _, n := range mttest.OpenModel(t, filepath.Join(dir, mt.ModelFile)).Networks {
		for _, target := range n.Targets {
			var names []string
			for _, a := range n.AdaptersOf(&target) {
				names = append(names, a.Group[strings.LastIndexAny(a.Group, "/>")+1:])
			}
			paths = append(paths, strings.Join(names, " "))
		}
	}
	return strings.Join(paths, "; ")
}

func TestAFamilyOnAParentLearnsItsTasksAndThenNewLanguages(t *testing.T) {
	t.Parallel()
	o := mttest.ToyFamilyOnParent(t, "en-es en-pt en-fi en-gl nl-fi")
	o.Pairs = []string{"en-es", "en-pt", "en-fi"}
	mttest.Must(t, mt.TrainFamily(t.Context(), o))
	mttest.MustKnow(t, o.Out, "en-es en-pt en-fi")

	again := o
	again.Parent, again.Out = filepath.Join(o.Out, mt.ModelFile), t.TempDir()
	if err := mt.TrainFamily(t.Context(), again); !errors.Is(err, mt.ErrUsage) {
		t.Errorf("a family as a parent gave %v", err)
	}

	added := mt.AddOptions{Run: mt.Run{Out: t.TempDir(), Threads: 1}, FamilyData: mt.FamilyData{Data: o.Data}, Model: filepath.Join(o.Out, mt.ModelFile), Training: o.Training}
	mttest.Must(t, mt.AddLanguages(t.Context(), added))
	mttest.MustKnow(t, added.Out, "en-gl nl-fi")
	if got, want := adaptersIn(t, added.Out), "* indo-european es; * fi; * indo-european pt; * indo-european pt gl"; got != want {
		t.Errorf("the paths are %s, want %s", got, want)
	}
	weights := map[string][]byte{}
	for _, dir := range []string{o.Out, added.Out} {
		for p := range mttest.OpenModel(t, filepath.Join(dir, mt.ModelFile)).Params.All() {
			memory, _, _ := p.Value.Memory()
			data := make([]byte, memory.Len())
			if memory.Read(0, data); weights[p.Name] != nil && !bytes.Equal(weights[p.Name], data) {
				t.Errorf("%s changed", p.Name)
			}
			weights[p.Name] = data
		}
	}
	for _, pair := range mttest.PairsOf("en-es en-pt en-fi") {
		before, _ := mttest.Translated(t, o.Out, pair)
		if after, _ := mttest.Translated(t, added.Out, pair); !slices.Equal(before, after) {
			t.Errorf("%s changed from %q to %q", pair, before, after)
		}
	}
}

func TestTheOtherSharingsOnAParentLearnToo(t *testing.T) {
	for sharing, want := range map[family.Sharing]string{family.OneToOne: "* es; * fi", family.OneToMany: "es; fi", family.Bilingual: "en-es; en-fi"} {
		t.Run(string(sharing), func(t *testing.T) {
			t.Parallel()
			o := mttest.ToyFamilyOnParent(t, "en-es en-fi")
			o.Sharing = sharing
			mttest.Must(t, mt.TrainFamily(t.Context(), o))
			if mttest.MustKnow(t, o.Out, "en-es en-fi"); adaptersIn(t, o.Out) != want {
				t.Errorf("the paths are %s, want %s", adaptersIn(t, o.Out), want)
			}
		})
	}
}

func TestAReleasedParentGainsPiecesAndResumesExactly(t *testing.T) {
	for _, name := range []string{"t5", "flan", "nllb"} {
		o := mttest.ToyFamily(t, "en-rm en-lld")
		for _, part := range []string{"train", "dev"} {
			path := filepath.Join(o.Data, part+".en-lld.lld")
			text, err := os.ReadFile(path)
			mttest.Must(t, errors.Join(err, os.WriteFile(path, bytes.ReplaceAll(text, []byte("\n"), []byte(" ŋ\n")), 0o600)))
		}
		o.FamilyRecipe = mt.FamilyRecipe{Parent: released + name, Standard: "fr", Rank: 3, Training: o.Training}
		mttest.Must(t, mt.TrainFamily(t.Context(), o))
		m := mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile))
		if s := m.Seq2Seq("en", "lld"); !tokenize.Knows(s.Target.Tokenizer, "ŋ") || s.Target.Tokenizer.Size() < s.Network.Config.TargetVocabSize+10 {
			t.Errorf("%s: the vocabulary has %d tokens, or lacks a letter", name, s.Target.Tokenizer.Size())
		}
		if lld, rm := m.Seq2Seq("en", "lld").Target.Alphabet, m.Seq2Seq("en", "rm").Target.Alphabet; !lld.Spells("ŋ") || rm.Spells("ŋ") {
			t.Errorf("%s: the alphabets are %q and %q", name, lld, rm)
		}
		if texts, _ := mttest.Translated(t, o.Out, mttest.PairsOf("en-lld")[0]); len(texts) == 0 {
			t.Errorf("%s translates nothing", name)
		}

		whole := mttest.ModelIn(t, o.Out)
		ctx, cancel := context.WithCancel(t.Context())
		o.Out, o.Threads, o.Progress = t.TempDir(), 2, func(e progress.Event) {
			if e.Stage == "family" && e.Done == 5 {
				cancel()
			}
		}
		if err := mt.TrainFamily(ctx, o); !errors.Is(err, context.Canceled) {
			t.Fatalf("%s: got %v from an interrupted run", name, err)
		}
		if mttest.Must(t, mt.TrainFamily(t.Context(), o)); !bytes.Equal(mttest.ModelIn(t, o.Out), whole) {
			t.Errorf("%s: the resumed run gave another model", name)
		}
		cancel()
	}
}

func TestSpareTextGivesSyntheticPairsAndTheBetterModelIsKept(t *testing.T) {
	o := mttest.ToyFamilyOnParent(t, "en-es en-pt")
	o.Training.Steps = 16
	longer := mttest.Toy
	longer.Length += 2
	for _, language := range []string{"en", "es", "fi"} {
		mttest.Must(t, os.WriteFile(filepath.Join(o.Data, "mono."+language), []byte(strings.Join(longer.Text(language, 7, 300), "\n")), 0o600))
	}
	run := func() (stages, notes string) {
		var trained []string
		o.Progress = func(e progress.Event) {
			if notes += e.Note + "\n"; e.Train != nil {
				trained = append(trained, e.Stage)
			}
		}
		mttest.Must(t, mt.TrainFamily(t.Context(), o))
		return strings.Join(slices.Compact(trained), " "), notes
	}
	stages, notes := run()
	for _, want := range []string{"of a task: mono.fi\n", "en-pt gains 29", "and 0 from text in pt", "them is kept"} {
		if !strings.Contains(notes, want) {
			t.Errorf("the notes lack %q:\n%s", want, notes)
		}
	}
	trainings := len(mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile)).Card.History)
	if stages != "family synthetic final" || (trainings == 1) != strings.Contains(notes, "without them is kept") {
		t.Errorf("trained %s, and kept a model of %d trainings", stages, trainings)
	}
	if stages, _ := run(); stages != "" {
		t.Errorf("the same command trained %s", stages)
	}
	o.RealOnly, o.Out = true, t.TempDir()
	if stages, _ := run(); stages != "family" {
		t.Errorf("with real pairs only, trained %s", stages)
	}
}

func TestAScarceLanguageLearnsFromARelativesPairsAndChangesNoOther(t *testing.T) {
	t.Parallel()
	// In the second family, the other tasks use every adapter of en-gl.
	for _, pairs := range []string{"en-gl en-pt", "en-gl en-pt nl-gl"} {
		o := mttest.ToyFamilyOnParent(t, pairs)
		o.Training.Steps = 40
		longer := mttest.Toy
		longer.Length += 2
		mttest.Must(t, longer.Write(o.Data, "train", 1, 900, mttest.PairsOf("en-pt")...))
		notes := ""
		o.Progress = func(e progress.Event) { notes += e.Note + "\n" }
		if mttest.Must(t, mt.TrainFamily(t.Context(), o)); !strings.Contains(notes, "synthetic pairs from those in pt") || strings.Contains(notes, "en-pt gains") {
			t.Fatalf("%s: the notes are:\n%s", pairs, notes)
		}
		changed := map[string]bool{}
		before, after := weightsOfStage(t, o.Out, "family"), weightsOfStage(t, o.Out, "final")
		for name, values := range before {
			if group, _, _ := strings.Cut(name, "."); !slices.Equal(values, after[name]) {
				changed[group] = true
			}
		}
		if own := !strings.Contains(pairs, "nl"); changed["adapter/decoder/gl"] != own || len(changed) > 1 {
			t.Errorf("%s: these changed: %v", pairs, changed)
		}
	}
}

func weightsOfStage(t *testing.T, dir, name string) map[string][]float32 {
	paths, _ := filepath.Glob(filepath.Join(dir, "stages", name+"-*", name+".kin"))
	weights := map[string][]float32{}
	for p := range mttest.OpenModel(t, paths[0]).Params.All() {
		weights[p.Name] = tensor.Download[float32](p.Value)
	}
	return weights
}

func TestOptionsThatDoNotFitAParentAreRefused(t *testing.T) {
	for want, change := range map[string]func(*mt.FamilyOptions){
		"decides the recipe":     func(o *mt.FamilyOptions) { o.Width = 64 },
		"need a parent":          func(o *mt.FamilyOptions) { o.Parent = "" },
		"a rank of -2":           func(o *mt.FamilyOptions) { o.Rank = -2 },
		"--standard names":       func(o *mt.FamilyOptions) { o.Parent, o.Standard = released+"t5", "" },
		"has no start for en-es": func(o *mt.FamilyOptions) { o.Standard = "it" },
	} {
		o := mttest.ToyFamilyOnParent(t, "en-es")
		change(&o)
		if err := mt.TrainFamily(t.Context(), o); !errors.Is(err, mt.ErrUsage) || !strings.Contains(err.Error(), want) {
			t.Errorf("got %v, want a usage error with %q", err, want)
		}
	}
}
