package tokenize

import (
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/shared"
)

const benchMerges = 24000

func BenchmarkBPE(b *testing.B) {
	lines := shared.Lines(b, "data/l10n-ru/train.en-ru.ru.gz")
	codes, tok, rng := Learn(countLines(lines...), benchMerges), Train(benchMerges, Text{Lines: lines}), seeded()
	text := strings.Join(lines, "\n")
	words := len(strings.Fields(text))
	b.Logf("%d words, %d tokens in the vocabulary", words, tok.Size())
	eachLine := func(do func(string)) func() {
		return func() {
			for _, line := range lines {
				do(line)
			}
		}
	}
	for _, c := range []struct {
		name string
		pass func()
	}{
		{"Learn", func() { Learn(countLines(lines...), benchMerges) }},
		{"Train", func() { Train(benchMerges, Text{Lines: lines}) }},
		{"Segment", eachLine(func(line string) { codes.Segment(line) })},
		{"Encode", eachLine(func(line string) { tok.Encode(line) })},
		{"EncodeDropout", eachLine(func(line string) { tok.EncodeDropout(line, 0.1, rng) })},
	} {
		b.Run(c.name, func(b *testing.B) {
			b.SetBytes(int64(len(text)))
			b.ReportAllocs()
			for b.Loop() {
				c.pass()
			}
			b.ReportMetric(float64(words*b.N)/b.Elapsed().Seconds(), "words/s")
		})
	}
}
