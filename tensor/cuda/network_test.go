//go:build cuda

package cuda

import (
	"math/rand/v2"
	"slices"
	"testing"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// A course is a short training run, in which a network learns to copy its source.
type course struct {
	config           nn.Config
	steps, sentences int
	muon             bool
}

func courses(gpu *Device) map[string]course {
	c := course{nn.Config{Width: 16, FeedForward: 24, Heads: 2, EncoderLayers: 1, DecoderLayers: 1, SourceVocabSize: 21, TargetVocabSize: 21, Head: nn.Softmax}, 8, 4, false}
	if !gpu.isStandIn() {
		c = course{nn.Config{Width: 256, FeedForward: 1024, Heads: 4, EncoderLayers: 2, DecoderLayers: 2, SourceVocabSize: 2003, TargetVocabSize: 2003, Head: nn.Softmax}, 40, 48, false}
	}
	imported, vmf, lstm := c, c, c
	imported.config.PostNorm, imported.config.Tied, imported.config.Activation = true, true, nn.Swish
	vmf.config.Head, vmf.config.VectorDim = nn.VMF, c.config.Width+4
	lstm.config.Recurrent = true
	t5, m2m := c, c
	t5.config.RMSNorm, t5.config.NoBias, t5.config.UnscaledAttention, t5.config.HeadSize = true, true, true, 12
	t5.config.Gated, t5.config.Activation, t5.config.SeparateOutput, t5.config.ScaledOutput = true, nn.GELUTanh, true, true
	t5.config.Positions, t5.config.Buckets, t5.config.MaxDistance = nn.Relative, 8, 6
	m2m.config.Positions = nn.FairseqSinusoids
	return map[string]course{"t5": t5, "m2m": m2m, "transformer": c, "post-norm": imported, "vmf": vmf, "lstm": lstm}
}

func (c course) text(rng *rand.Rand, sentences int) [][]int32 {
	text := make([][]int32, sentences)
	for i := range text {
		for range 1 + rng.IntN(c.sentences/2+6) {
			text[i] = append(text[i], rng.Int32N(1+rng.Int32N(int32(c.config.SourceVocabSize))))
		}
	}
	return text
}

func (c course) network(d tensor.Device) *nn.Network {
	n := nn.NewNetwork(c.config)
	n.Params.Allocate(d, 1)
	for p := range n.Params.All() {
		if !p.Grad().Exists() {
			tensor.Uniform(p.Value, rand.New(rand.NewPCG(1, 1)), 0, 0.1)
		}
	}
	return n
}

// take returns the loss at each step, and the final weights. It calls after, with the step's tokens, at the end of each.
func (c course) take(t *testing.T, d tensor.Device, precision tensor.DType, after func(tokens int)) (losses []float32, weights [][]float32) {
	n, tape, rng := c.network(d), autograd.NewTape(d), rand.New(rand.NewPCG(2, 2))
	optimiser := nn.NewOptimiser(d, &n.Params, nn.Adam{Muon: c.muon, Beta1: 0.9, Beta2: 0.98, Epsilon: 1e-6, Clip: 1})
	tape.SetPrecision(precision)
	optimiser.Precision = precision
	for step := range c.steps {
		batch := nn.Batch{Source: c.text(rng, c.sentences)}
		for _, s := range batch.Source {
			batch.DecoderInput, batch.Labels = append(batch.DecoderInput, append([]int32{1}, s[:len(s)-1]...)), append(batch.Labels, s)
		}
		tape.Train(1, uint64(step))
		score := tape.Backward(n.Loss(tape, batch, nn.Objective{Dropout: 0.1, Smoothing: 0.1}), 1)
		if _, err := optimiser.Step(0.1 / float64(c.config.Width)); err != nil {
			t.Fatal(err)
		}
		losses = append(losses, float32(score.Loss/float64(score.Rows)))
		after(score.Rows)
	}
	for p := range n.Params.All() {
		weights = append(weights, tensor.Download[float32](p.Value))
	}
	return losses, weights
}

func TestTrainingFollowsTheCPUsLossCurveAndRepeats(t *testing.T) {
	gpu, host := open(t)
	all := courses(gpu)
	muon := all["transformer"]
	muon.muon = true
	all["muon"] = muon
	for name, c := range all {
		for precision, tolerance := range map[tensor.DType]float64{tensor.F32: 1e-3, tensor.BF16: 1e-2} {
			t.Run(name+"/"+precision.String(), func(t *testing.T) {
				want, _ := c.take(t, host, precision, func(int) {})
				got, weights := c.take(t, gpu, precision, func(int) {})
				t.Logf("loss from %.5f to %.5f, and on the CPU from %.5f to %.5f", got[0], got[c.steps-1], want[0], want[c.steps-1])
				agree(t, [][]float32{got}, [][]float32{want}, tolerance)
				if _, again := c.take(t, gpu, precision, func(int) {}); !same(again, weights) {
					t.Error("a second run gives other weights")
				}
			})
		}
	}
}

func TestAStepCopiesOnlyIdsInAndAFewNumbersOut(t *testing.T) {
	gpu, _ := open(t)
	counted(t, gpu)
	for name, c := range courses(gpu) {
		var seen []counts
		c.steps = 3
		c.take(t, gpu, tensor.BF16, func(tokens int) {
			if seen = append(seen, counted(t, gpu)); len(seen) == 1 {
				return
			}
			// A step uploads the ids and positions of three texts, and three layouts with a span for each sentence. It downloads
			// the loss, the fit and the gradient's norm. Each LSTM layer also downloads its longest length, in both the forward
			// and the backward pass.
			before, now, in, out := seen[len(seen)-2], seen[len(seen)-1], 4*(3*2*tokens+3*4*c.sentences), 3*8
			if c.config.Recurrent {
				out += 4 * 2 * (c.config.EncoderLayers + c.config.DecoderLayers)
			}
			if c.config.Positions == nn.Relative { // each stack sends the bucket of each distance
				in += 4 * 2 * (2*c.config.MaxDistance + 1)
			}
			if now.written-before.written != in || now.read-before.read != out || now.allocated > before.allocated {
				t.Errorf("%s: from %+v to %+v, want %d bytes in and %d out", name, before, now, in, out)
			}
		})
	}
}

// predictions returns, for the first sentence, the best log-probabilities at each step of a search that has two hypotheses of each.
func predictions(d tensor.Device, n *nn.Network, precision tensor.DType, sources [][]int32) (all [][]float32) {
	const steps, k = 18, 3
	room := nn.Size{Source: 40 * len(sources), Target: nn.RowsFor(1+2*steps) * len(sources)}
	decoder := n.NewDecoder(d, precision, tensor.New(d, tensor.F32, 1, n.Config.TargetVocabSize), room)
	decoder.Add(sources, slices.Repeat([]int{1 + 2*steps}, len(sources)), 1)
	for step := range steps {
		_, logProbs := decoder.Predict(k)
		each := len(logProbs) / k / len(sources)
		all = append(all, logProbs[:each*k])
		var extensions []nn.Extension
		for i := range sources {
			extensions = append(extensions, nn.Extension{Parent: i*each + each - 1, Token: int32(step)}, nn.Extension{Parent: i * each, Token: 2})
		}
		decoder.Extend(extensions)
	}
	return all
}

func TestSearchAgreesWithTheCPUWhateverTheBatch(t *testing.T) {
	gpu, host := open(t)
	for name, c := range courses(gpu) {
		loaded := func(d tensor.Device) *nn.Network {
			n := c.network(d)
			_ = n.Params.Bind(func(p *nn.Param) (tensor.Tensor, error) {
				return tensor.Over(d.Adopt(tensor.Bytes(tensor.Download[float32](p.Value))), tensor.F32, p.Rows, p.Cols), nil
			})
			return n
		}
		sources, n := c.text(rand.New(rand.NewPCG(3, 3)), c.sentences*c.sentences/4), loaded(gpu)
		for _, precision := range precisions {
			t.Run(name+"/"+precision.String(), func(t *testing.T) {
				alone := predictions(gpu, n, precision, sources[:1])
				agree(t, alone, predictions(host, loaded(host), precision, sources[:1]), tolerances[precision])
				for count := len(sources); count > 1; count /= 5 {
					if !same(predictions(gpu, n, precision, sources[:count]), alone) {
						t.Errorf("among %d sentences, the first has other log-probabilities than alone", count)
					}
				}
			})
		}
	}
}
