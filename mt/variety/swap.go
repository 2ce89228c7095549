package variety

import (
	"math"
	"slices"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/fasttext"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// JointTokenizer learns BPE on both texts. The variety's is counted up to ten
// times, to weigh about as much as the standard's.
func JointTokenizer(merges int, standard, variety []string) *tokenize.Tokenizer {
	weight := math.Round(float64(corpus.Bytes(standard)) / float64(corpus.Bytes(variety)))
	return tokenize.Train(merges, tokenize.Text{Lines: standard}, tokenize.Text{Lines: variety, Weight: int(min(weight, 10))})
}

// TargetVectors returns a model's target table, with its tokens.
func TargetVectors(m *model.Model) *fasttext.Vectors {
	weights := m.Weights()[nn.TargetTable]
	return &fasttext.Vectors{Words: m.Target.Tokenizer.Pieces(), Dim: weights.Cols(), Data: tensor.Download[float32](weights)}
}

// SwapTable returns a trainable copy of a vMF model that writes another
// vocabulary, whose vectors are given.
func SwapTable(d tensor.Device, parent *model.Model, target model.Side, table []float32) *model.Model {
	child := inherit(d, parent, target)
	tensor.Upload(child.Weights()[nn.TargetTable], table)
	return child
}

// SwapRows returns a trainable copy of a softmax model that writes another
// vocabulary. A token of both keeps its row and its bias. A new one starts from
// the mean of the tokens that used to spell it.
func SwapRows(d tensor.Device, parent *model.Model, target model.Side) *model.Model {
	child := inherit(d, parent, target)
	for _, name := range []string{nn.TargetTable, nn.TargetBias} {
		old := tensor.Download[float32](parent.Weights()[name])
		tensor.Upload(child.Weights()[name], Respell(old, len(old)/parent.Target.Tokenizer.Size(), parent.Target.BPE(), target.BPE()))
	}
	return child
}

// Respell turns rows for the tokens of one vocabulary into rows for another's: each is the
// mean of the tokens that used to spell it. Any rows after the last token's are kept.
func Respell(old []float32, width int, from, to *tokenize.Tokenizer) []float32 {
	rows := make([]float32, to.Size()*width)
	for id := range to.Size() {
		spelling := from.Spell(to, int32(id))
		for _, piece := range spelling {
			kernels.Axpy(rows[id*width:][:width], 1/float32(len(spelling)), old[int(piece)*width:][:width])
		}
	}
	return append(rows, old[from.Size()*width:]...)
}

// inherit copies every weight that does not depend on the target vocabulary.
// The source keeps its vocabulary, so a table that it shared becomes its own.
func inherit(d tensor.Device, parent *model.Model, target model.Side) *model.Model {
	config, inherited := parent.Network.Config, parent.Weights()
	if config.Tied {
		config.Tied, inherited[nn.SourceTable] = false, inherited[nn.TargetTable]
	}
	child := model.New(d, parent.Source, target, config, 0)
	child.Card = parent.Card
	child.Card.History = slices.Clone(parent.Card.History)
	for name, w := range child.Weights() {
		if name != nn.TargetTable && name != nn.TargetBias {
			d.Copy(w, inherited[name])
		}
	}
	return child
}
