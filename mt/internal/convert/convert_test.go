package convert

import (
	"context"
	"errors"
	"regexp"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/property"
	"github.com/kindred-mt/kindred/internal/synthetic"
	"github.com/kindred-mt/kindred/tokenize"
)

func TestMain(m *testing.M) { property.Main(m) }

// generated returns texts that share no sentence, and others in both languages. The variety's go through a change.
func generated(change func(synthetic.Sentence) string) (texts Texts, held dataset.Parallel) {
	for i, s := range synthetic.Generate(1, 4200) {
		switch {
		case i < 2500:
			texts.Standard = append(texts.Standard, s.Bokmal)
		case i < 4000:
			texts.Variety = append(texts.Variety, change(s))
		default:
			held.Add(s.Bokmal, change(s))
		}
	}
	return texts, held
}

func nynorsk(s synthetic.Sentence) string { return s.Nynorsk }

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func learn(texts Texts) *Lexicon { return must(Learn(context.Background(), texts, 1, nil)) }

// madeUpStem returns one of 225 stems of three letters.
func madeUpStem(i int) string {
	const consonants = "bcdfglmnprstvxz"
	return string([]byte{consonants[i%15], 'e', consonants[i/15%15]})
}

// copyingSide returns the standard's side of some texts, with a table that translates each word as itself.
func copyingSide(texts Texts) *side {
	s := newLearner(texts, 1).sides[standard]
	s.table, s.claims = map[string][]choice{}, make([]claims, len(s.to.Tokens))
	for _, token := range s.from.words() {
		s.table[token] = []choice{s.to.choiceOf(token, 0.9)}
	}
	return s
}

var norwegian = sync.OnceValue(func() *Lexicon {
	texts, _ := generated(nynorsk)
	return learn(texts)
})

// accuracy is the share of the words of the targets that the rewritten sources have in the same place.
func accuracy(rewrite func(string) string, pairs dataset.Parallel) float64 {
	right, all := 0, 0
	for i, source := range pairs.Source {
		got, want := strings.Fields(rewrite(source)), strings.Fields(pairs.Target[i])
		for j := range min(len(got), len(want)) {
			if got[j] == want[j] {
				right++
			}
		}
		all += len(want)
	}
	return float64(right) / float64(all)
}

func TestLearnsBothDirections(t *testing.T) {
	_, held := generated(nynorsk)
	copied := accuracy(strings.Clone, held)
	forward, backward := accuracy(norwegian().ToVariety.rewrite, held), accuracy(norwegian().ToStandard.rewrite, held.Reversed())
	if copied > 0.6 || forward < 0.9 || backward < 0.9 {
		t.Errorf("copying gets %.2f of the words right, and rewriting %.2f and %.2f", copied, forward, backward)
	}
}

func TestContextPairsWordsThatLookNothingAlike(t *testing.T) {
	words := dictionary{"ikke": "xylom", "på": "quawz"}
	texts, _ := generated(func(s synthetic.Sentence) string {
		return words.Convert(Input{Text: s.Bokmal}).Text
	})
	if got := learn(texts).ToVariety.rewrite("Ikke, på IKKE 12 ganger!"); got != "Xylom, quawz XYLOM 12 ganger!" {
		t.Errorf("got %q", got)
	}
}

func TestRulesRespellWordsThatNeitherTextHas(t *testing.T) {
	texts, _ := generated(func(s synthetic.Sentence) string { return strings.ReplaceAll(s.Bokmal, "k", "ch") })
	texts.IntoStandard.Add("Ask makro", "Spør makro")
	lexicon := learn(texts)
	if got := lexicon.ToVariety.rewrite("makro takorukt %k {kake}"); got != "makro tachorucht %k {kake}" {
		t.Errorf("into the variety: %q", got)
	}
	if got := lexicon.ToStandard.rewrite("tachorucht"); got != "takorukt" {
		t.Errorf("into the standard: %q", got)
	}
}

func TestTheSameLanguageIsLeftAlone(t *testing.T) {
	texts, held := generated(func(s synthetic.Sentence) string { return s.Bokmal })
	if lexicon := learn(texts); accuracy(lexicon.ToVariety.rewrite, held) < 0.995 || lexicon.Cognates < 0.95 {
		t.Errorf("%.3f of the words stay, and %.2f have cognates", accuracy(lexicon.ToVariety.rewrite, held), lexicon.Cognates)
	}
}

func TestATransliterationBridgesTwoScripts(t *testing.T) {
	shift := func(from, to rune) func(string) string {
		return func(s string) string {
			return strings.Map(func(r rune) rune {
				if r >= from && r < from+26 {
					return r - from + to
				}
				return r
			}, strings.ToLower(s))
		}
	}
	texts, held := generated(func(s synthetic.Sentence) string { return shift('a', 'а')(s.Nynorsk) })
	table := map[string]string{}
	for i := range rune(26) {
		table[string('а'+i)] = string('a' + i)
	}
	texts.Script = NewTransliteration(table)
	texts.IntoStandard.Add("han", "han")
	lexicon := learn(texts)
	if got := accuracy(func(line string) string { return lexicon.ToVariety.rewrite(strings.ToLower(line)) }, held); got < 0.9 {
		t.Errorf("%.2f of the words are right", got)
	}
	if got, want := lexicon.ToVariety.rewrite("han tabulat"), shift('a', 'а')("han tabulat"); got != want {
		t.Errorf("a name and a new word are %q, want %q", got, want)
	}
}

func TestContractionsAndElisionsAreLearned(t *testing.T) {
	elide := regexp.MustCompile(`\bdet ([aeiouyæøå])`)
	texts, held := generated(func(s synthetic.Sentence) string {
		return elide.ReplaceAllString(strings.NewReplacer("i går", "igjår", "I går", "Igjår").Replace(s.Bokmal), "d'$1")
	})
	lexicon, wrong, changed := learn(texts), 0, 0
	for i, source := range held.Source {
		if source != held.Target[i] {
			changed++
		}
		if lexicon.ToVariety.rewrite(source) != held.Target[i] || lexicon.ToStandard.rewrite(held.Target[i]) != source {
			wrong++
		}
	}
	if changed < 8 || wrong > 2 {
		t.Errorf("%d sentences have a contraction or an elision, and %d come out wrong", changed, wrong)
	}
}

func TestAVarietyThatAlsoUsesTheStandardIsChangedLittle(t *testing.T) {
	n := 0
	texts, held := generated(func(s synthetic.Sentence) string {
		if n++; n%3 == 0 {
			return s.Bokmal
		}
		return s.Nynorsk
	})
	lexicon := learn(texts)
	if kept := accuracy(lexicon.ToVariety.rewrite, dataset.Parallel{Source: held.Source, Target: held.Source}); !lexicon.Mixed || norwegian().Mixed || kept < 0.98 {
		t.Errorf("mixed is %v for a mixed text and %v for a pure one, and %.2f of the words stay", lexicon.Mixed, norwegian().Mixed, kept)
	}
}

func TestTheUsersWordsAndPairsAreUsed(t *testing.T) {
	texts, _ := generated(nynorsk)
	texts.Words = [][2]string{{"jeg", "æ"}, {"ikke", "ikke"}, {"i løpet av", "under"}, {"nettbrett", "iPad"}, {"Kristiania", "Oslo"}}
	for _, number := range []string{"to", "tre", "fire"} {
		texts.Parallel.Add("Han har "+number+" anmeldelser her.", "Han har "+number+" meldingar her.")
	}
	r := must(Decode(learn(texts).ToVariety.Encode()))
	got := r.Convert(Input{Text: "Jeg har IKKE nettbrett, anmeldelser i løpet av Kristiania."}).Text
	if want := "Æ har IKKE iPad, meldingar under Oslo."; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestAFreeTranslationDoesNotOverturnASureChoice(t *testing.T) {
	r := norwegian().ToVariety
	for _, c := range []struct {
		observed map[string]float64
		want     string
	}{
		{map[string]float64{"aldri": 1}, "ikkje"},
		{map[string]float64{"aldri": 3, "ikkje": 2}, "ikkje"},
		{map[string]float64{"inkje": 3}, "inkje"},
	} {
		s := side{direction: r.direction, observed: translationCounts{"ikke": c.observed}}
		if got := s.withObserved(&unit{text: "ikke"}, r.table["ikke"])[0].text; got != c.want {
			t.Errorf("after %v, the likeliest is %q, want %q", c.observed, got, c.want)
		}
	}
}

func TestTheThreadCountChangesNothing(t *testing.T) {
	texts, _ := generated(nynorsk)
	threaded, err := Learn(t.Context(), texts, 3, nil)
	var got, want strings.Builder
	if err := errors.Join(err, threaded.WriteTSV(&got), norwegian().WriteTSV(&want)); err != nil {
		t.Fatal(err)
	}
	if got.String() != want.String() || !strings.Contains(got.String(), "\nikke\tikkje\t1.00\t") {
		t.Errorf("the dictionaries differ, or lack a word:\n%.300s", got.String())
	}
}

func TestOnlyTheListedWordsChange(t *testing.T) {
	part := rapid.OneOf(rapid.SampledFrom([]string{"ikke", "Jeg", "BOKEN", " ", "\t", "%1", "'", "2nd"}), rapid.String())
	rapid.Check(t, func(t *rapid.T) {
		line := strings.Join(rapid.SliceOf(part).Draw(t, "parts"), "")
		out := norwegian().ToVariety.Convert(Input{Text: line})
		undone := out.Text
		for _, c := range slices.Backward(out.Changes) {
			if !strings.HasPrefix(undone[c.At:], c.To) || !tokenize.IsWord(c.From) || strings.ContainsFunc(c.From, unicode.IsNumber) || !(c.Confidence > 0 && c.Confidence <= 1+1e-9) {
				t.Fatalf("%q became %q, with the change %+v", line, out.Text, c)
			}
			undone = undone[:c.At] + c.From + undone[c.At+len(c.To):]
		}
		if undone != line || !utf8.ValidString(out.Text) {
			t.Fatalf("%q became %q, which is %q without its changes", line, out.Text, undone)
		}
	})
}

func TestAnyTextsGiveALexicon(t *testing.T) {
	text := rapid.SliceOfN(rapid.OneOf(rapid.String(), rapid.StringMatching(`[abc ]{0,20}`)), 0, 8)
	rapid.Check(t, func(t *rapid.T) {
		texts := Texts{Standard: text.Draw(t, "standard"), Variety: text.Draw(t, "variety")}
		lexicon := learn(texts)
		for _, line := range slices.Concat(texts.Standard, texts.Variety) {
			if got := must(Decode(lexicon.ToStandard.Encode())).Convert(Input{Text: lexicon.ToVariety.rewrite(line)}).Text; (got == "") != (line == "") {
				t.Fatalf("%q became %q", line, got)
			}
		}
		if !(lexicon.Cognates >= 0 && lexicon.Cognates <= 1+1e-9) {
			t.Fatalf("the share of cognates is %v", lexicon.Cognates)
		}
	})
}

func TestLearningStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := Learn(ctx, Texts{Standard: []string{"a"}, Variety: []string{"a"}}, 1, nil); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func (r *Rewriter) rewrite(line string) string { return r.Convert(Input{Text: line}).Text }
