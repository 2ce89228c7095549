package eval

import (
	"encoding/json"
	"fmt"
	"math"
	"os"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/shared"
	"github.com/kindred-mt/kindred/internal/version"
)

func mustScore(t testing.TB, m Metric, hyps []string, refs ...[]string) Result {
	t.Helper()
	result, err := Corpus(m, hyps, refs...)
	if err != nil {
		t.Fatal(err)
	}
	return result
}

func checkScore(t *testing.T, got Result, want float64) {
	t.Helper()
	if math.IsNaN(got.Score) || math.Abs(got.Score-want) > 1e-4 {
		t.Errorf("%s (%s) = %.6f, want %.6f", got.Name, got.Signature, got.Score, want)
	}
}

// numbers returns a line of the distinct words from, from+1, …, to−1.
func numbers(from, to int) string {
	var line strings.Builder
	for n := from; n < to; n++ {
		fmt.Fprint(&line, n, " ")
	}
	return line.String()
}

func TestSmallCorpus(t *testing.T) {
	hyps := []string{
		"The cat sat on the mat.",
		"І ми ніколи не думаємо про прихований зв'язок.",
		"It costs $3.50, (really) 1-2 days!",
	}
	refs := []string{
		"The cat is on the mat.",
		"Та ми ніколи не думаємо про приховані зв'язки",
		"(Really) it costs $3.50, 1-2 days.",
	}
	tests := []struct {
		metric         Metric
		name, settings string
		want           float64
	}{
		{BLEU{}, "BLEU", "case:mixed|eff:no|tok:13a|smooth:exp", 44.1934},
		{BLEU{Tokenizer: TokenizerIntl}, "BLEU", "case:mixed|eff:no|tok:intl|smooth:exp", 38.5299},
		{BLEU{Tokenizer: TokenizerChar, Smoothing: SmoothFloor}, "BLEU", "case:mixed|eff:no|tok:char|smooth:floor[0.10]", 77.1673},
		{BLEU{Tokenizer: TokenizerNone, EffectiveOrder: true}, "BLEU", "case:mixed|eff:yes|tok:none|smooth:exp", 35.5043},
		{ChrF{}, "chrF2", "case:mixed|eff:yes|nc:6|nw:0|space:no", 72.2406},
		{ChrF{WordOrder: 2}, "chrF2++", "case:mixed|eff:yes|nc:6|nw:2|space:no", 69.4479},
		{TER{}, "TER", "case:lc|tok:tercom|norm:no|punct:yes|asian:no", 30},
	}
	for _, tt := range tests {
		got := mustScore(t, tt.metric, hyps, refs)
		checkScore(t, got, tt.want)
		signature := "nrefs:1|" + tt.settings + "|version:kindred-" + version.Number
		if got.Name != tt.name || got.Signature != signature {
			t.Errorf("got %s %s, want %s %s", got.Name, got.Signature, tt.name, signature)
		}
	}
}

func TestSingleSentences(t *testing.T) {
	tests := []struct {
		name      string
		metric    Metric
		hyp, refs string // references are separated by "|"
		want      float64
	}{
		{"exp smoothing", BLEU{}, "a b c d e", "a b x d e", 30.2138},
		{"floor smoothing", BLEU{Smoothing: SmoothFloor}, "a b c d e", "a b x d e", 16.0686},
		{"add-k smoothing", BLEU{Smoothing: SmoothAddK}, "a b c d e", "a b x d e", 44.7214},
		{"no smoothing", BLEU{Smoothing: SmoothNone}, "a b c d e", "a b x d e", 0},
		{"no match to smooth", BLEU{}, "a b c d", "e f g h", 0},
		{"no 4-gram", BLEU{}, "a b c", "a b c d", 0},
		{"effective order", BLEU{EffectiveOrder: true}, "a b c", "a b c d", 71.6531},
		{"clipping and the shorter of two lengths", BLEU{}, "a a a a b", "a a b c|a a a x y z", 56.2341},
		{"an empty reference is the nearest", BLEU{}, "a b c d", "|a b c d e f g h i", 100},
		{"final sigma", BLEU{Lowercase: true}, "ΟΔΟΣ ΣΟΦΟΣ Σ A", "οδος σοφος σ a", 100},

		{"orders the hypothesis lacks", ChrF{}, "abc", "abcdefgh", 32.2506},
		{"one mark detached", ChrF{WordOrder: 2}, "(hi) (there", "hi there", 41.9297},
		{"best reference", ChrF{}, "cat", "dog|cats|at", 87.5},
		{"dotted capital I", ChrF{Lowercase: true}, "İz", "i\u0307z", 100},
		{"invalid UTF-8", ChrF{}, "a\xff\xfe", "a\ufffd\ufffd", 100},
		{"nothing to compare", ChrF{}, "", " ", 0},

		{"no words", TER{}, "", "", 0},
		{"empty hypothesis", TER{}, "", "a b", 100},
		{"empty reference", TER{}, "a b c", "", 100},
		{"fewest edits over mean length", TER{}, "a x c", "a b c d e|a b c", 25},
		{"case ignored", TER{}, "A b", "a b", 0},
		{"case kept", TER{CaseSensitive: true}, "A b", "a b", 50},
		{"one shift", TER{}, "c d a b", "a b c d", 25},
		{"farthest shift", TER{}, numbers(1, 51) + "0", numbers(0, 51), 100 * 1.0 / 51},
		{"too far to shift", TER{}, numbers(1, 52) + "0", numbers(0, 52), 100 * 2.0 / 52},
		{"too long for one shift", TER{}, numbers(11, 30) + numbers(0, 11), numbers(0, 30), 100 * 2.0 / 30},
		{"best path outside the band", TER{}, numbers(60, 120), numbers(0, 120), 80},
		{"steep band", TER{}, "7 150", numbers(0, 200), 99.5},
		{"search given up", TER{}, strings.Repeat("a ", 20) + strings.Repeat("b ", 20), strings.Repeat("b ", 20) + strings.Repeat("a ", 20), 100},
	}
	for _, tt := range tests {
		t.Run(tt.metric.Name()+"/"+tt.name, func(t *testing.T) {
			var refs [][]string
			for ref := range strings.SplitSeq(tt.refs, "|") {
				refs = append(refs, []string{ref})
			}
			checkScore(t, mustScore(t, tt.metric, []string{tt.hyp}, refs...), tt.want)
		})
	}
}

func TestErrors(t *testing.T) {
	one, two := []string{"a"}, []string{"a", "b"}
	tests := []struct {
		metric Metric
		hyps   []string
		refs   [][]string
		want   string
	}{
		{BLEU{}, one, nil, "no reference"},
		{BLEU{}, nil, [][]string{nil}, "no lines"},
		{TER{}, nil, [][]string{two}, "the translation has 0 and the reference has 2"},
		{TER{}, two, [][]string{two, one}, "the translation has 2 and reference 2 has 1"},
		{BLEU{Tokenizer: "moses"}, one, [][]string{one}, `unknown tokeniser "moses"`},
		{BLEU{Smoothing: "add-1"}, one, [][]string{one}, `unknown smoothing "add-1"`},
		{ChrF{WordOrder: -1}, one, [][]string{one}, "word order -1"},
	}
	for _, tt := range tests {
		if _, err := Corpus(tt.metric, tt.hyps, tt.refs...); err == nil || !strings.Contains(err.Error(), tt.want) {
			t.Errorf("got error %v, want one with %q", err, tt.want)
		}
	}
}

func TestAgreesWithSacreBLEU(t *testing.T) {
	var golden struct {
		Cases []struct {
			Hyp       string
			Refs      []string
			Lines     int `json:"first_lines"`
			BLEU      map[Tokenizer]float64
			ChrF, TER float64
			ChrFPlus  float64 `json:"chrf++"`
		}
	}
	data, err := os.ReadFile(shared.Path(t, "golden/sacrebleu.json"))
	if err != nil {
		t.Fatal(err)
	}
	if err := json.Unmarshal(data, &golden); err != nil || len(golden.Cases) == 0 {
		t.Fatalf("no golden cases: %v", err)
	}
	for _, c := range golden.Cases {
		t.Run(c.Hyp, func(t *testing.T) {
			hyps := shared.Lines(t, "data/"+c.Hyp)[:c.Lines]
			var refs [][]string
			for _, name := range c.Refs {
				refs = append(refs, shared.Lines(t, "data/"+name)[:c.Lines])
			}
			scores := map[Metric]float64{ChrF{}: c.ChrF, ChrF{WordOrder: 2}: c.ChrFPlus, TER{}: c.TER}
			for tokenizer, score := range c.BLEU {
				scores[BLEU{Tokenizer: tokenizer}] = score
			}
			for metric, want := range scores {
				got := mustScore(t, metric, hyps, refs...)
				checkScore(t, got, want)
				t.Logf("%s %+v is off by %.1e", got.Name, metric, math.Abs(got.Score-want))
			}
		})
	}
}

func BenchmarkCorpus(b *testing.B) {
	hyps, refs := shared.Lines(b, "data/ntrex/test.nb.gz"), shared.Lines(b, "data/ntrex/test.nn.gz")
	for _, m := range []Metric{BLEU{}, ChrF{}, TER{}} {
		b.Run(m.Name(), func(b *testing.B) {
			for b.Loop() {
				mustScore(b, m, hyps, refs)
			}
			b.ReportMetric(float64(b.N*len(hyps))/b.Elapsed().Seconds(), "lines/s")
		})
	}
}
