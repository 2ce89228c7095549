package eval

import (
	"math"
	"slices"
	"strings"
	"testing"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
)

func TestMain(m *testing.M) { property.Main(m) }

var sampleMetrics = []Metric{
	BLEU{},
	BLEU{Tokenizer: TokenizerIntl, Smoothing: SmoothAddK, Lowercase: true},
	BLEU{Tokenizer: TokenizerZh, Smoothing: SmoothFloor, EffectiveOrder: true},
	ChrF{},
	ChrF{WordOrder: 2, Lowercase: true},
	TER{},
}

var randomLines = rapid.SliceOfN(rapid.StringMatching(`([abcΣ好1]{1,2}[.,]? ){4,12}`), 3, 3)

func TestReferenceIsAPerfectTranslation(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		ref, other := randomLines.Draw(t, "ref"), randomLines.Draw(t, "other")
		for _, m := range sampleMetrics {
			want := 100.0
			if m.Name() == "TER" {
				want = 0
			}
			if got, err := Corpus(m, ref, other, ref); err != nil || got.Score != want {
				t.Fatalf("%#v gives %v, %v", m, got, err)
			}
		}
	})
}

func TestOrderOfLinesDoesNotMatter(t *testing.T) {
	rapid.Check(t, func(rt *rapid.T) {
		hyps, refs := randomLines.Draw(rt, "hyps"), randomLines.Draw(rt, "refs")
		for _, m := range sampleMetrics {
			want := mustScore(t, m, hyps, refs)
			slices.Reverse(hyps)
			slices.Reverse(refs)
			if got := mustScore(t, m, hyps, refs); got != want {
				rt.Fatalf("reversed gives %v, want %v", got, want)
			}
		}
	})
}

func FuzzTokenizers(f *testing.F) {
	f.Add("It's $3.50, (ok) 1-2 «так»؟ 2020.")
	f.Add("他说“好”…\x1c\xff &amp;lt; -\n")
	f.Fuzz(func(t *testing.T, line string) {
		line = normalize(line, false)
		for tokenizer := range tokenizers {
			tokens := tokenizer.split(line)
			if !slices.Equal(tokens, splitWords(strings.Join(tokens, " "))) {
				t.Errorf("%s: a token of %q is empty or holds whitespace", tokenizer, tokens)
			}
			dropsMarkup := tokenizer == Tokenizer13a && strings.ContainsAny(line, "<&\n")
			if !dropsMarkup && strings.Join(tokens, "") != strings.Join(splitWords(line), "") {
				t.Errorf("%s: %q loses or adds characters", tokenizer, tokens)
			}
		}
	})
}

func FuzzMetrics(f *testing.F) {
	f.Add("c d a b", "a b c d", "")
	f.Add("", "İ ΟΔΟΣ \xff", "\u3000(")
	f.Fuzz(func(t *testing.T, hyp, ref1, ref2 string) {
		for _, m := range sampleMetrics {
			limit := 100.0
			if m.Name() == "TER" {
				limit = math.MaxFloat64
			}
			got := mustScore(t, m, []string{hyp}, []string{ref1}, []string{ref2})
			if math.IsNaN(got.Score) || got.Score < 0 || got.Score > limit {
				t.Errorf("%#v gives %v", m, got.Score)
			}
		}
	})
}
