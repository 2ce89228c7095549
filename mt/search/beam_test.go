package search

import (
	"math"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tokenize"
)

// A chain is a decoder whose next token depends on the last one alone. Choices are listed likeliest first.
type chain map[int32][]choice

type choice struct {
	token       int32
	probability float64
}

func (chain) Start([][]int32, int) {}

func (c chain) Step(extensions []nn.Extension, k int) (tokens []int32, logProbs []float32) {
	for _, e := range extensions {
		for _, next := range slices.Concat(c[e.Token], make([]choice, k))[:k] {
			tokens, logProbs = append(tokens, next.token), append(logProbs, float32(math.Log(next.probability)))
		}
	}
	return tokens, logProbs
}

func TestBeamSearch(t *testing.T) {
	const start, end, a, b, c = tokenize.BOS, tokenize.EOS, 2, 3, 4
	gardenPath := chain{start: {{a, 0.6}, {b, 0.4}}, a: {{end, 0.4}, {a, 0.3}, {c, 0.3}}, b: {{end, 1}}, c: {{c, 1}}}
	for _, test := range []struct {
		name  string
		model chain
		width int
		want  []int32
		ended bool
	}{
		{"greedy takes the first good token", gardenPath, 1, []int32{a}, true},
		{"a beam finds the better whole", gardenPath, 2, []int32{b}, true},
		{"length is not punished", chain{start: {{a, 0.55}, {b, 0.45}}, a: {{end, 1}}, b: {{c, 1}}, c: {{end, 1}}}, 2, []int32{b, c}, true},
		{"the output is never empty", chain{start: {{end, 0.9}, {a, 0.1}}, a: {{end, 1}}}, 1, []int32{a}, true},
		{"a loop stops at the limit", chain{start: {{a, 1}}, a: {{a, 0.9}, {end, 0.1}}}, 1, []int32{a, a, a, a}, false},
	} {
		best, err := beamSearch(t.Context(), test.model, [][]int32{{a}, {b}}, []int{4, 4}, test.width)
		if err != nil {
			t.Fatal(err)
		}
		for _, h := range best {
			if !slices.Equal(h.tokens, test.want) || h.ended != test.ended {
				t.Errorf("%s: got %+v, want %v", test.name, h, test.want)
			}
		}
	}
}
