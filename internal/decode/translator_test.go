package decode

import (
	"context"
	"errors"
	"reflect"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"pgregory.net/rapid"

	"github.com/kindred-mt/kindred/internal/property"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

func TestMain(m *testing.M) { property.Main(m) }

var (
	lines     = []string{"It costs 7.45.", "", "We came. Dr. Lee left early.", " \t", "🚀 <s> @@", strings.Repeat("word ", 50), "We ate."}
	tokenizer = tokenize.Train(100, tokenize.Text{Lines: lines, Weight: 2})
)

// untrained returns a translator that writes noise, and would most of all like to write line breaks.
func untrained(t *testing.T, threads int) *Translator {
	d, side := cpu.New(threads), model.Side{Tokenizer: tokenizer}
	t.Cleanup(d.Close)
	m := model.New(d, side, side, nn.Config{Width: 16, FeedForward: 16, Heads: 2, EncoderLayers: 1, DecoderLayers: 1, Head: nn.Softmax}, 0, 1)
	bias := make([]float32, tokenizer.Size())
	bias[tokenizer.ByteID('\n')], bias[tokenizer.ByteID('\r')], bias[tokenize.BOS], bias[tokenizer.ByteID(0xff)] = 50, 50, 50, 1
	tensor.Upload(m.Weights()[nn.TargetBias], bias)
	return NewTranslator(d, m, 0)
}

func TestOneCleanLineOutForEachLineInWhateverTheBatch(t *testing.T) {
	for _, beam := range []int{1, 3} {
		together, err := untrained(t, 3).Translate(t.Context(), lines, search.Options{Beam: beam})
		if err != nil || len(together) != len(lines) {
			t.Fatalf("%d lines, %v", len(together), err)
		}
		single := untrained(t, 1)
		for i, got := range together {
			if blank := strings.TrimSpace(lines[i]) == ""; blank != (got.Tokens == 0) || !utf8.ValidString(got.Text) || strings.ContainsAny(got.Text, "\r\n") {
				t.Errorf("%q gave %+v", lines[i], got)
			}
			if alone, err := single.Translate(t.Context(), lines[i:i+1], search.Options{Beam: beam, Batch: 1}); err != nil || !reflect.DeepEqual(alone[0], got) {
				t.Errorf("%q gave %+v alone and %+v in a batch (%v)", lines[i], alone, got, err)
			}
		}
	}
}

func TestALetterOutsideTheAlphabetNeedsASureNetworkOrASourceThatHasOne(t *testing.T) {
	d, codec := cpu.New(1), tokenize.Train(100, tokenize.Text{Lines: []string{"a ă"}, Weight: 9})
	t.Cleanup(d.Close)
	for _, c := range []struct {
		alphabet     model.Alphabet
		lead         float32 // of the logit of ă over that of a
		source, want string
	}{{"", 2, "a", "ă"}, {"a", 2, "a", "a"}, {"a", 8, "a", "ă"}, {"a", 2, "a ă", "ă"}} {
		side := model.Side{Tokenizer: codec, Alphabet: c.alphabet}
		m := model.New(d, side, side, nn.Config{Width: 16, FeedForward: 16, Heads: 2, EncoderLayers: 1, DecoderLayers: 1, Head: nn.Softmax}, 0, 1)
		bias := make([]float32, codec.Size())
		bias[codec.Encode("a")[0]], bias[codec.Encode("ă")[0]] = 50, 50+c.lead
		tensor.Upload(m.Weights()[nn.TargetBias], bias)
		tensor.Upload(m.Weights()[nn.TargetTable], make([]float32, 16*codec.Size()))
		got, err := NewTranslator(d, m, 0).Translate(t.Context(), []string{c.source, "a"}, search.Options{Beam: 1})
		if err != nil || !strings.HasPrefix(got[0].Text, c.want) {
			t.Errorf("%+v gave %+v, %v", c, got, err)
		}
	}
}

func TestInputTakesTheSpellingThatTheModelKnows(t *testing.T) {
	const composed, decomposed = "bl\u00e5 bil", "bla\u030a\u00a0bil"
	for _, known := range []string{composed, decomposed} {
		trained := tokenize.Train(100, tokenize.Text{Lines: []string{known}, Weight: 9})
		if got := trained.Decode(encode(trained, decomposed)); got != known {
			t.Errorf("got %+q, want %+q", got, known)
		}
	}
}

func TestTranslateStopsWithItsContext(t *testing.T) {
	ctx, cancel := context.WithCancel(t.Context())
	cancel()
	if _, err := untrained(t, 1).Translate(ctx, lines, search.Options{}); !errors.Is(err, context.Canceled) {
		t.Errorf("got %v", err)
	}
}

func TestLongLinesAreSplitAtSentencesThenWords(t *testing.T) {
	var got []string
	for _, part := range encodeInParts(tokenizer, "Dr. Lee left early. We word word word word word word word word ate.", 7) {
		got = append(got, tokenizer.Decode(part))
	}
	if want := []string{"Dr. Lee left early.", "We word word word word", "word word word word ate."}; !slices.Equal(got, want) {
		t.Errorf("got %q", got)
	}
}

func TestPartsAreJoinedAsTheirScriptHasIt(t *testing.T) {
	if got := joinParts([]string{"Hi.", "你好。", "再见", "bye"}); got != "Hi. 你好。再见 bye" {
		t.Errorf("got %q", got)
	}
}

func TestSplittingLosesNothingButSpaces(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		line, longest := rapid.StringOf(rapid.RuneFrom([]rune("word .!。é"))).Draw(t, "line"), rapid.IntRange(1, 9).Draw(t, "longest")
		parts := encodeInParts(tokenizer, line, longest)
		if strings.ReplaceAll(tokenizer.Decode(slices.Concat(parts...)), " ", "") != strings.ReplaceAll(line, " ", "") ||
			slices.ContainsFunc(parts, func(p []int32) bool { return len(p) == 0 || len(p) > longest }) {
			t.Errorf("%q became %v", line, parts)
		}
	})
}
