package decode

import (
	"testing"

	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// The networks are only declared, so their weights take no memory.
func TestALargeModelsCacheFitsBesideItsWeights(t *testing.T) {
	d := cpu.New(2)
	defer d.Close()
	nllb := nn.Config{Width: 1024, FeedForward: 4096, Heads: 16, EncoderLayers: 12, DecoderLayers: 12, SourceVocabSize: 256206, TargetVocabSize: 256206, Head: nn.Softmax, Tied: true}
	madlad, small := nllb, nllb
	madlad.FeedForward, madlad.HeadSize, madlad.EncoderLayers, madlad.DecoderLayers, madlad.Gated, madlad.SeparateOutput = 8192, 128, 32, 32, true, true
	small.SourceVocabSize, small.TargetVocabSize, small.Width = 32000, 32000, 768
	if NewSearcher(d, nn.NewNetwork(small), tensor.I8, Unwanted{}).isLarge() {
		t.Error("a model of t5-base's size counts as large")
	}
	jobs := make([]*Job, 1000)
	for i := range jobs {
		jobs[i] = &Job{Source: make([]int32, 30), Limit: 70}
	}
	o := WithDefaults(search.Options{}, nn.Softmax)
	for mostBytes, c := range map[int]nn.Config{1000 << 20: nllb, 4000 << 20: madlad} {
		s := NewSearcher(d, nn.NewNetwork(c), tensor.I8, Unwanted{})
		room := cacheSizeFor(jobs, 1, s.affordableRows(o.Beam), o)
		total := s.network.Params.Count() + (room.Source+room.Target)*c.CacheBytesPerToken(tensor.I8)
		if !s.isLarge() || total > mostBytes || room.Target < 8*jobs[0].size(o.Beam).Target {
			t.Errorf("%d layers: a cache of %+v makes %d MiB in all", c.DecoderLayers, room, total>>20)
		}
	}
}
