package distill

import (
	"maps"
	"math"
	"math/rand/v2"
	"testing"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/internal/babel"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

func TestAStudentThatLosesOnlyUselessUnitsComputesWhatItsTeacherDoes(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	grammar := babel.Grammar{Words: 6, Length: 4}
	pairs := dataset.Parallel{Source: grammar.Text("en", 1, 40), Target: grammar.Text("de", 1, 40)}
	tokenizer := tokenize.Train(50, tokenize.Text{Lines: append(pairs.Source, pairs.Target...), Weight: 1})
	examples, _ := pairs.Encode(tokenizer, tokenizer, 100)
	loss := func(m *model.Seq2Seq) float64 {
		var batch trainer.MicroBatch
		batch.Add(m, examples)
		return m.Network.Loss(autograd.NewTape(d), batch.Batch, nn.Objective{}).Score().Loss
	}
	for name, c := range map[string]nn.Config{
		"plain":  {},
		"marian": {PostNorm: true, Activation: nn.Swish, Tied: true},
		"flan":   {Gated: true, Activation: nn.GELUTanh, RMSNorm: true, NoBias: true, SeparateOutput: true, Positions: nn.Relative, Buckets: 8, MaxDistance: 16},
	} {
		c.Width, c.FeedForward, c.Heads, c.EncoderLayers, c.DecoderLayers, c.Head = 16, 24, 2, 2, 2, nn.Softmax
		teacher := model.New(d, model.Side{Language: "en", Tokenizer: tokenizer}, model.Side{Language: "de", Tokenizer: tokenizer}, c, 0, 1)
		rng := rand.New(rand.NewPCG(1, 1))
		for p := range teacher.Model.Params.All() {
			tensor.Uniform(p.Value, rng, 0, 0.7)
			switch _, own := splitName(p.Name); own {
			case "self.qkv.weight": // so that there is something to balance
				tensor.Uniform(p.Value.Slice(0, c.Width), rng, 0, 4)
			case feedOut:
				for _, unit := range rng.Perm(c.FeedForward)[:8] {
					d.Clear(p.Value.Columns(unit, unit+1))
				}
			}
		}
		importance, err := importanceOfUnits(t.Context(), d, teacher, pairs, train.Settings{DType: tensor.F32}, nil)
		if err != nil {
			t.Fatal(err)
		}
		for units, same := range map[int]bool{16: true, 8: false} {
			c.FeedForward = units
			got, want := loss(newStudent(d, teacher, c, importance)), loss(teacher)
			if same != (math.Abs(got/want-1) < 1e-5) {
				t.Errorf("%s with %d units: the loss is %v, and the teacher's is %v", name, units, got, want)
			}
		}
	}
}

func TestTheLayersKeptAreFarApart(t *testing.T) {
	got := layerOrigins(nn.Config{EncoderLayers: 3, DecoderLayers: 12}, nn.Config{EncoderLayers: 1, DecoderLayers: 3})
	want := map[string]string{"encoder.0": "encoder.0", "decoder.0": "decoder.0", "decoder.1": "decoder.6", "decoder.2": "decoder.11"}
	if !maps.Equal(got, want) {
		t.Errorf("got %v", got)
	}
}
