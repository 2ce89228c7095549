package distill

import (
	"cmp"
	"context"
	"fmt"
	"math"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
)

// prune returns the part of a teacher from which its student starts.
func (d *distillation) prune(ctx context.Context, teacher *model.Seq2Seq, pairs dataset.Parallel, report progress.Func) (*model.Seq2Seq, error) {
	source, target, err := vocabularies(teacher, pairs, cmp.Or(d.Vocabulary, defaultVocabulary))
	if err != nil {
		return nil, err
	}
	whole := teacher.Copy(d.p.Device, model.Changes{Language: teacher.Target.Language, Source: source, Target: target})
	from := whole.Network.Config
	c, err := d.architecture(from)
	if err != nil {
		return nil, err
	}
	report.Notef("the student has %d+%d of the teacher's %d+%d layers, %d of its %d feed-forward units, and %d of its %d target tokens",
		c.EncoderLayers, c.DecoderLayers, from.EncoderLayers, from.DecoderLayers, c.FeedForward, from.FeedForward, target.Size(), teacher.Target.Tokenizer.Size())
	var importance unitScores
	if c.FeedForward < from.FeedForward {
		if importance, err = importanceOfUnits(ctx, d.p.Device, whole, pairs, d.Training, report); err != nil {
			return nil, err
		}
	}
	return newStudent(d.p.Device, whole, c, importance), nil
}

// newStudent returns a network of the given architecture, filled with weights of a teacher that has the same vocabularies
// and no other target. The importance of its units is needed only if the student has fewer.
func newStudent(d tensor.Device, teacher *model.Seq2Seq, c nn.Config, importance unitScores) *model.Seq2Seq {
	network, target := teacher.Model.Networks[0], *teacher.Target
	if len(target.Prefix) > 1 {
		// A student has one task, and needs no words to name it. T5's cost a sixth of the encoder's time.
		target.Prefix = nil
	}
	network.Architecture, network.Targets = c, []model.Side{target}
	m := &model.Model{Card: teacher.Model.Card, Networks: []model.Network{network}}
	student, weights := m.Seq2Seq("", ""), teacher.Weights()
	m.Params.Allocate(d, 0)

	origins := layerOrigins(teacher.Network.Config, c)
	for p := range m.Params.All() {
		layer, own := splitName(p.Name)
		layer = cmp.Or(origins[layer], layer)
		w := weights[layer+"."+own]
		switch values := tensor.Download[float32](w); {
		case w.Len() == p.Value.Len():
			tensor.Upload(p.Value, values)
		case own == feedOut: // a column for each unit
			tensor.Upload(p.Value, keepUnits(values, importance[layer], c.FeedForward, 1))
		default: // a row of the first linear map for each unit, or an element of its bias
			size := w.Len() / len(importance[layer])
			if c.Gated {
				size /= 2
			}
			tensor.Upload(p.Value, keepUnits(values, importance[layer], c.FeedForward, size))
		}
	}
	balanceAttention(student.Weights())
	return student
}

// splitName splits a weight's name into its layer, such as "encoder.0", and the rest. A weight outside the layers is split
// after its group, such as "target".
func splitName(name string) (layer, own string) {
	layer, own, _ = strings.Cut(name, ".")
	if depth, rest, _ := strings.Cut(own, "."); strings.Trim(depth, "0123456789") == "" {
		return layer + "." + depth, rest
	}
	return layer, own
}

// layerOrigins gives, for each layer of the student, the teacher's layer that it starts from. Those are as far apart as
// possible, so two are the first and the last. The first is always kept, since it has weights that the others lack.
func layerOrigins(teacher, student nn.Config) map[string]string {
	origins := map[string]string{}
	spread := func(stack string, kept, all int) {
		for i := range kept {
			origin := math.Round(float64(i*(all-1)) / float64(max(kept-1, 1)))
			origins[fmt.Sprint(stack, i)] = fmt.Sprint(stack, int(origin))
		}
	}
	spread("encoder.", student.EncoderLayers, teacher.EncoderLayers)
	spread("decoder.", student.DecoderLayers, teacher.DecoderLayers)
	return origins
}

// keepUnits returns the values of the n most important units, in their order. The values are one or more blocks, and a block
// has size values for each unit in turn.
func keepUnits(values []float32, importance []float64, n, size int) (kept []float32) {
	units := make([]int, len(importance))
	for i := range units {
		units[i] = i
	}
	slices.SortStableFunc(units, func(a, b int) int { return cmp.Compare(importance[b], importance[a]) })
	slices.Sort(units[:n])
	for block := range slices.Chunk(values, len(units)*size) {
		for _, unit := range units[:n] {
			kept = append(kept, block[unit*size:][:size]...)
		}
	}
	return kept
}

// balanceAttention gives the weights of each self-attention's queries, keys and values the same magnitude, without changing
// what the network computes. The three are one matrix and get one learning rate, but T5's queries have a tenth of the
// magnitude of its values. Queries and keys are scaled by reciprocal factors, and so are values and the output map.
func balanceAttention(weights map[string]tensor.Tensor) {
	scale := func(w tensor.Tensor, factors ...float64) {
		values := tensor.Download[float32](w)
		for i, size := 0, len(values)/len(factors); i < len(factors); i++ {
			part := values[i*size:][:size]
			kernels.Affine(part, part, float32(factors[i]), 0)
		}
		tensor.Upload(w, values)
	}
	for name, qkv := range weights {
		attention, ok := strings.CutSuffix(name, "qkv.weight")
		if !ok {
			continue
		}
		var norms []float64
		for part := range slices.Chunk(tensor.Download[float32](qkv), qkv.Len()/3) {
			norms = append(norms, math.Sqrt(float64(kernels.Dot(part, part))))
		}
		if slices.Contains(norms, 0) {
			continue
		}
		mean := math.Sqrt(norms[0] * norms[1])
		factors := []float64{mean / norms[0], mean / norms[1], mean / norms[2]}
		scale(qkv, factors...)
		if bias, ok := weights[attention+"qkv.bias"]; ok {
			scale(bias, factors...)
		}
		scale(weights[attention+"out.weight"], 1/factors[2])
	}
}
