package bench

import (
	"fmt"
	"math/rand/v2"
	"os"
	"os/exec"
	"path/filepath"
	"syscall"
	"testing"

	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// writeNLLB writes random f32 weights in the shape of NLLB-200 600M, as a model from aa to fr, and returns its path.
func writeNLLB(b *testing.B) string {
	const tokens = 256_206
	pieces := []string{"</s>", "<s>", tokenize.UnknownPiece}
	for len(pieces) < tokens {
		pieces = append(pieces, fmt.Sprint("unused", len(pieces)))
	}
	file, err := os.ReadFile("../internal/importer/testdata/t5/spiece.model")
	must(b, err)
	tokenizer, err := tokenize.NewSentencePiece(file, pieces)
	must(b, err)
	m := &model.Model{Networks: []model.Network{{
		Architecture: nn.Config{
			Width: 1024, FeedForward: 4096, Heads: 16, EncoderLayers: 12, DecoderLayers: 12,
			Head: nn.Softmax, Tied: true, NoOutputBias: true, Positions: nn.FairseqSinusoids,
		},
		Sources: []model.Side{{Language: "aa", Vocabulary: "all", Tokenizer: tokenizer}},
		Targets: []model.Side{{Language: "fr", Vocabulary: "all", Tokenizer: tokenizer}},
	}}}
	m.Seq2Seq("", "")
	out, err := os.Create(filepath.Join(b.TempDir(), "nllb.kin"))
	must(b, err)
	_, err = m.WriteFrom(out, tensor.F32, func(_ *nn.Param, first int, dst []float32) error {
		rng := rand.New(rand.NewPCG(1, uint64(first)))
		for i := range dst {
			dst[i] = (rng.Float32() - 0.5) / 16
		}
		return nil
	})
	must(b, err)
	must(b, out.Close())
	return out.Name()
}

// BenchmarkLowRankMemory reports the peak resident memory of a few steps of low-rank training into a new language, on a model
// of NLLB-200 600M's shape.
func BenchmarkLowRankMemory(b *testing.B) {
	prefix := generate(b, 4000)
	command := trainCommand(b, prefix, "--rank 48 --steps 3 --batch-tokens 1024 --init "+writeNLLB(b))
	for b.Loop() {
		run := exec.Command(command[0], append(command[1:], b.TempDir())...)
		mustRun(b, run)
		b.ReportMetric(float64(run.ProcessState.SysUsage().(*syscall.Rusage).Maxrss)/(1<<20), "peak-GiB")
	}
}
