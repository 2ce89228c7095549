package adapt_test

import (
	"errors"
	"io/fs"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/glossary"
	"github.com/kindred-mt/kindred/mt/internal/mttest"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
)

// The toy standard has six words. Its variety spells the first two with another last letter.
var (
	standardWords = slices.Compact(slices.Sorted(slices.Values(strings.Fields(strings.Join(mttest.Toy.Text("nb", 1, 50), " ")))))
	toVariety     = strings.NewReplacer(standardWords[0], standardWords[0][:4]+"ø", standardWords[1], standardWords[1][:4]+"ø")
)

func varietyText(seed uint64, lines int) []string {
	return strings.Split(toVariety.Replace(strings.Join(mttest.Toy.Text("nb", seed, lines), "\n")), "\n")
}

// learnable moves to a new folder with toy corpora in it, and returns an adaptation that is long enough to learn them.
func learnable(t *testing.T) mt.AdaptOptions {
	t.Chdir(t.TempDir())
	for name, lines := range map[string][]string{
		"train.en": mttest.Toy.Text("en", 1, 400), "train.nb": mttest.Toy.Text("nb", 1, 400),
		"dev.en": mttest.Toy.Text("en", 4, 20), "dev.nn": varietyText(4, 20),
		"mono.nb": mttest.Toy.Text("nb", 5, 300), "mono.nn": varietyText(2, 300),
	} {
		mttest.Must(t, os.WriteFile(name, []byte(strings.Join(lines, "\n")+"\n"), 0o600))
	}
	settings := train.Settings{Steps: 150, BatchTokens: 96, Optimiser: train.Adam, Rate: 0.002, Dropout: train.Off}
	return mt.AdaptOptions{
		Run: mt.Run{Out: "out", Stages: "stages", Threads: 1}, Recipe: mt.Recipe{Training: settings, VectorDim: 16}, FineTuning: settings,
		From: "en", Standard: "nb", Variety: "nn", Train: "train", Mono: "mono.nn",
	}
}

func translate(t *testing.T, dir string, texts []string, o search.Options, options ...mt.LoadOption) []search.Translation {
	t.Helper()
	translator, err := mt.Load(filepath.Join(dir, mt.ModelFile), append(options, mt.Threads(1))...)
	mttest.Must(t, err)
	defer translator.Close()
	translations, err := translator.Translate(t.Context(), texts, o)
	mttest.Must(t, err)
	return translations
}

// wordAccuracy returns the share of the references' words that the translations have in the same place.
func wordAccuracy(translations []search.Translation, references []string) float64 {
	right, all := 0, 0
	for i, reference := range references {
		got := strings.Fields(translations[i].Text)
		for j, word := range strings.Fields(reference) {
			if all++; j < len(got) && got[j] == word {
				right++
			}
		}
	}
	return float64(right) / float64(all)
}

func TestEveryMethodEndsInAModelThatTranslates(t *testing.T) {
	base, recipes := learnable(t), map[string]bool{}
	sources, references := mttest.Toy.Text("en", 3, 30), varietyText(3, 30)
	for _, c := range []struct {
		method mt.Method
		// The parent alone gets two words of three right, and chance one of six. An unsupervised translator
		// cannot tell from the toy which word means which, and is only held to writing the words of the variety.
		accuracy      float64
		writesVariety bool
		files         string
	}{
		{mt.Chain, 0.9, true, ".dictionary.tsv dictionary.tsv parent.kin"},
		{mt.Respell, 0.9, true, ".dictionary.tsv dictionary.tsv parent.kin reverse.kin"},
		{mt.Softmax, 0.55, true, "parent.kin reverse.kin"},
		{mt.LangVar, 0.55, true, "parent.kin reverse.kin"},
		{mt.LangVarScratch, 0.35, false, "parent.kin reverse.kin"},
		{mt.Random, 0.35, false, "parent.kin reverse.kin"},
		{mt.RandomSoftmax, 0.35, false, "parent.kin reverse.kin"},
		{mt.Sup, 0.55, false, "parent.kin"},
		{mt.Pivot, 0, true, "parent.kin"},
		{mt.PivotLample, 0, true, "parent.kin"},
		{mt.PivotDict, 0.55, false, "dictionary.tsv parent.kin"},
		{mt.Unsup, 0, true, ""},
		{mt.UnsupLample, 0, true, ""},
	} {
		o := base
		o.Method, o.Out = c.method, string(c.method)
		if c.method == mt.UnsupLample { // it has no language model to start from, and in fewer steps its success depends on rounding
			o.Training.Steps = 300
		}
		mttest.Computed(t, o)
		got := translate(t, o.Out, sources, search.Options{Beam: 1}, mt.Languages("en", "nn"))
		if accuracy := wordAccuracy(got, references); accuracy < c.accuracy {
			t.Errorf("%s: %.0f%% of the words are right, as in %q for %q", c.method, 100*accuracy, got[0].Text, references[0])
		}
		words, known := strings.Fields(strings.Join(search.Texts(got), " ")), strings.Fields(strings.Join(references, " "))
		foreign := slices.DeleteFunc(slices.Clone(words), func(word string) bool { return slices.Contains(known, word) })
		if len(words) < len(sources) || c.writesVariety && 10*len(foreign) > len(words) {
			t.Errorf("%s: of %d words, these are not the variety's: %q", c.method, len(words), foreign)
		}

		card := mttest.OpenModel(t, filepath.Join(o.Out, mt.ModelFile)).Card
		if fromRandom := c.method == mt.Random || c.method == mt.RandomSoftmax; card.Method != string(c.method) || recipes[card.Recipe] || fromRandom && len(card.History) != 1 {
			t.Errorf("%s: the card is %+v", c.method, card)
		}
		recipes[card.Recipe] = true
		files, _ := fs.Glob(os.DirFS(o.Out), "*")
		if want := slices.Sorted(slices.Values(strings.Fields(c.files + " metrics.jsonl model.kin report.html"))); !slices.Equal(files, want) {
			t.Errorf("%s: the folder has %q", c.method, files)
		}
	}
	base.Parent, base.Standard, base.Variety = "chain/model.kin", "nn", "sv"
	if err := mt.Adapt(t.Context(), base); !errors.Is(err, mt.ErrUsage) || !strings.Contains(err.Error(), "is a chain") {
		t.Errorf("a chain as a parent: %v", err)
	}
}

// released returns an adaptation without pairs, from two toy models whose cards say that they were imported.
func released(t *testing.T) mt.AdaptOptions {
	o := learnable(t)
	for _, pair := range mttest.PairsOf("en-nb nb-en") {
		run := mt.Run{Out: pair.String(), Threads: 1}
		mttest.Must(t, mt.Train(t.Context(), mt.TrainOptions{Run: run, Recipe: o.Recipe, From: pair.From, To: pair.To, Train: "train"}))
		m := mttest.OpenModel(t, filepath.Join(run.Out, mt.ModelFile))
		m.Card.Origin = &model.Origin{Name: "org/<" + pair.String() + ">", Revision: "abc", Licence: "mit"}
		mttest.Must(t, atomicfile.To(pair.String()+".kin", m))
	}
	return mt.AdaptOptions{Run: o.Run, Variety: "nn", Mono: o.Mono, StandardMono: "mono.nb", Parent: "en-nb.kin"}
}

func TestAReleasedParent(t *testing.T) {
	base := released(t)
	english, variety := mttest.Toy.Text("en", 3, 30), varietyText(3, 30)
	adapt := func(out string, change func(*mt.AdaptOptions)) (stages string, card model.Card) {
		o := base
		o.Out = out
		change(&o)
		return mttest.Computed(t, o), mttest.OpenModel(t, filepath.Join(out, mt.ModelFile)).Card
	}

	t.Run("is chained to a lexicon by default, and hands on its origin", func(t *testing.T) {
		stages, card := adapt("chain", func(*mt.AdaptOptions) {})
		if stages != "lexicon" || card.Method != "chain" || *card.Origin != (model.Origin{Name: "org/<en-nb>", Revision: "abc", Licence: "mit"}) {
			t.Errorf("ran %q, and the card is %+v", stages, card)
		}
		if got := translate(t, "chain", english, search.Options{}); wordAccuracy(got, variety) < 0.9 {
			t.Errorf("got %q for %q", got[0].Text, variety[0])
		}
		if again, _ := adapt("chain", func(*mt.AdaptOptions) {}); again != "" {
			t.Errorf("a second run did %q", again)
		}
	})

	t.Run("keeps tags, placeholders and forced terms through the chain", func(t *testing.T) {
		// The term is a word of the standard that the lexicon would respell.
		source := english[slices.IndexFunc(variety, func(line string) bool { return strings.HasPrefix(line, standardWords[0][:4]) })]
		first, rest, _ := strings.Cut(source, " ")
		terms, err := glossary.New(glossary.Term{Source: first, Target: standardWords[0]})
		mttest.Must(t, err)
		got := translate(t, "chain", []string{"<b>" + first + "</b> " + rest + " %s"}, search.Options{Glossary: terms, Markup: true, Alternatives: 2})[0]
		if !strings.Contains(got.Text, standardWords[0]) || strings.Count(got.Text, "%s") != 1 || !strings.Contains(got.Text, "</b>") || got.Mended {
			t.Errorf("got %+v", got)
		}
		if plain := translate(t, "chain", []string{source}, search.Options{Alternatives: 2})[0]; plain.Confidence < 0.5 || len(plain.Alternatives) == 0 {
			t.Errorf("got %+v", plain)
		}
	})

	t.Run("gets a report in which its name stays text", func(t *testing.T) {
		page, err := os.ReadFile("chain/report.html")
		for _, want := range []string{"org/&lt;en-nb&gt;", "Sample translations", "What would help most", "are not in your text"} {
			if !strings.Contains(string(page), want) {
				t.Errorf("the report lacks %q (%v)", want, err)
			}
		}
	})

	t.Run("also translates from the variety if there is a reverse model", func(t *testing.T) {
		_, card := adapt("both", func(o *mt.AdaptOptions) { o.Reverse = "nb-en.kin" })
		into, from := translate(t, "both", english, search.Options{}), translate(t, "both", variety, search.Options{}, mt.Languages("nn", ""))
		if wordAccuracy(into, variety) < 0.9 || wordAccuracy(from, english) < 0.9 || card.ReverseOrigin.Name != "org/<nb-en>" {
			t.Errorf("got %q and %q, and the card is %+v", into[0].Text, from[0].Text, card)
		}
	})

	t.Run("stays a chain if fine-tuning loses on real pairs", func(t *testing.T) {
		ruin := func(o *mt.AdaptOptions) {
			o.Reverse, o.Dev, o.FineTuning = "nb-en.kin", "dev", train.Settings{Steps: 4, Rate: 0.5}
		}
		stages, card := adapt("ruined", ruin)
		if got := translate(t, "ruined", english, search.Options{}); !strings.Contains(stages, "mixed") || card.Method != "chain" || wordAccuracy(got, variety) < 0.9 {
			t.Errorf("ran %q, and method %s writes %q", stages, card.Method, got[0].Text)
		}
		if again, _ := adapt("ruined", ruin); again != "" {
			t.Errorf("a second run did %q", again)
		}
	})

	t.Run("does not take a model that was fine-tuned outright for the winner of a comparison", func(t *testing.T) {
		o := base
		o.Out, o.Reverse, o.Dev, o.Method = "outright", "nb-en.kin", "dev", mt.Respell
		o.FineTuning = train.Settings{Steps: 4, Rate: 0.5, Minutes: 60}
		mttest.Computed(t, o)
		if o.Method = ""; !errors.Is(mt.Adapt(t.Context(), o), mt.ErrExists) {
			t.Error("the default found nothing to do")
		}
	})

	t.Run("is fine-tuned if that wins on real pairs", func(t *testing.T) {
		// This variety ends each sentence with a particle, which no lexicon can add.
		for name, lines := range map[string][]string{"particle.nn": varietyText(2, 300), "dev.nn": varietyText(4, 20)} {
			mttest.Must(t, os.WriteFile(name, []byte(strings.Join(lines, " jo\n")+" jo\n"), 0o600))
		}
		_, card := adapt("tuned", func(o *mt.AdaptOptions) {
			o.Mono, o.Reverse, o.Dev, o.FineTuning = "particle.nn", "nb-en.kin", "dev", train.Settings{Steps: 150, BatchTokens: 96, Rate: 0.001}
		})
		if got := translate(t, "tuned", english, search.Options{}); card.Method != "respell" || !strings.HasSuffix(got[0].Text, " jo") {
			t.Errorf("method %s writes %q", card.Method, got[0].Text)
		}
	})

	t.Run("leaves out the translations and steps that there is no time for", func(t *testing.T) {
		_, card := adapt("hurried", func(o *mt.AdaptOptions) {
			o.Method, o.Reverse, o.FineTuning = mt.Respell, "nb-en.kin", train.Settings{Steps: 1e6, Minutes: 1e-6}
		})
		if last := card.History[len(card.History)-1]; last.Steps != 1 || last.Pairs != 135 {
			t.Errorf("the last training took %d steps on %d pairs", last.Steps, last.Pairs)
		}
	})
}

func TestAReportOfTheUsersOwnIsNotReplacedUnasked(t *testing.T) {
	o := mttest.QuickAdaptation(t, mt.Sup)
	mttest.Must(t, errors.Join(os.Mkdir("out", 0o777), os.WriteFile("out/report.html", []byte("mine"), 0o600)))
	err := mt.Adapt(t.Context(), o)
	if text, _ := os.ReadFile("out/report.html"); !errors.Is(err, mt.ErrExists) || string(text) != "mine" {
		t.Errorf("got %v, and the file has %.20q", err, text)
	}
}
