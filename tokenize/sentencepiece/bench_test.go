package sentencepiece

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"testing"
)

// generated returns the file of a model with 32,000 pieces and the nmt_nfkc
// map, and a text of its pieces.
func generated(b *testing.B, t modelType) (file []byte, text string) {
	file = slices.Concat(stored(b)[0].Model, message(modelTrainer, number(trainerModelType, uint64(t))))
	small, random := must(Parse(file)), rand.New(rand.NewPCG(1, 2))
	letters := []rune("абвгдежзиклмнопрстуя")
	pieces, seen := []string{"", spaceMark}, map[string]bool{}
	for len(pieces) < 32000 {
		p := pieces[random.IntN(len(pieces))] + string(letters[random.IntN(len(letters))])
		if !seen[p] && small.kindOf(p) == absent {
			pieces, seen[p] = append(pieces, p), true
			file = append(file, pieceField(p, normal, -5-float32(len(pieces))/4000)...)
		}
	}
	var all strings.Builder
	for all.Len() < 1<<20 {
		all.WriteString(strings.ReplaceAll(pieces[random.IntN(1+random.IntN(len(pieces)))], spaceMark, " "))
	}
	return file, all.String()
}

func BenchmarkParse(b *testing.B) {
	file, _ := generated(b, unigramModel)
	b.ReportAllocs()
	for b.Loop() {
		must(Parse(file))
	}
}

func BenchmarkEncode(b *testing.B) {
	for i, name := range []string{"unigram", "bpe"} {
		file, text := generated(b, unigramModel+modelType(i))
		m := must(Parse(file))
		for _, size := range []int{256, 1 << 20} {
			b.Run(fmt.Sprintf("%s/line=%dB", name, size), func(b *testing.B) {
				b.SetBytes(int64(size))
				b.ReportAllocs()
				for line := 0; b.Loop(); line++ {
					m.Encode(text[line%(len(text)/size)*size:][:size])
				}
			})
		}
	}
}
