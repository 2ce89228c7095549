package nn

import (
	"math"
	"math/rand/v2"
	"slices"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// An adaptedTable is a frozen embedding, and the adapters' updates of its rows.
type adaptedTable struct {
	frozen  *Param
	updates []rowUpdate
}

type rowUpdate struct {
	group  string
	tokens []int32
	rows   *autograd.Var
}

// A shortlist is the tokens that one pass computes with, in rising order.
type shortlist []int32

// shortlist returns the updated tokens and those of the sentences.
func (a *adaptedTable) shortlist(sentences [][]int32) shortlist {
	tokens := slices.Concat(sentences...)
	for _, u := range a.updates {
		tokens = append(tokens, u.tokens...)
	}
	slices.Sort(tokens)
	return slices.Compact(tokens)
}

// places returns the place of each token in the list.
func (s shortlist) places(tokens []int32) []int32 {
	places := make([]int32, len(tokens))
	for i, token := range tokens {
		place, _ := slices.BinarySearch(s, token)
		places[i] = int32(place)
	}
	return places
}

func (s shortlist) renumbered(sentences [][]int32) (all [][]int32) {
	for _, tokens := range sentences {
		all = append(all, s.places(tokens))
	}
	return all
}

// below returns the tokens that are less than a limit.
func (s shortlist) below(limit int) shortlist {
	n, _ := slices.BinarySearch(s, int32(limit))
	return s[:n]
}

// sample draws some of the tokens below a limit that the list lacks, and says how many of those each one stands for.
func (s shortlist) sample(limit int, key uint64) (drawn []int32, period int) {
	const fewest, longestPeriod = 2048, 16
	period = min(max((limit-len(s.below(limit)))/fewest, 1), longestPeriod)
	rng := rand.New(rand.NewPCG(key, 0))
	for token := range int32(limit) {
		if len(s) > 0 && s[0] == token {
			s = s[1:]
		} else if rng.IntN(period) == 0 {
			drawn = append(drawn, token)
		}
	}
	return drawn, period
}

// rows returns the updated rows of the tokens, which must include all the updated ones.
func (a *adaptedTable) rows(t *autograd.Tape, tokens shortlist) *autograd.Var {
	var updates []autograd.RowUpdate
	for _, u := range a.updates {
		updates = append(updates, autograd.RowUpdate{Rows: u.rows, At: t.Indices(tokens.places(u.tokens))})
	}
	return t.GatherUpdated(a.frozen.Value, t.Indices(tokens.below(a.frozen.Rows)), len(tokens), updates...)
}

// shortlisted returns a view of a network with adapters whose embeddings have only the rows that a batch needs, and the
// batch with its tokens numbered to match.
//
// A released model's vocabulary is mostly other languages' tokens, so the loss is a sampled softmax (Jean et al., 2015). Its
// sum is exact over the updated tokens and those of the batch, and is estimated from a sample of the rest.
func (n *Network) shortlisted(t *autograd.Tape, b Batch) (*Network, Batch) {
	a, view, whole := n.adaptation, *n, b.whole()
	sources := a.source.shortlist(b.Source)
	view.encoder.embed = Embedding{a.source.rows(t, sources)}.Embed

	exact := a.target.shortlist(slices.Concat(whole.DecoderInput, whole.Labels))
	drawn, period := exact.sample(a.target.frozen.Rows, t.Key())
	targets := shortlist(slices.Sorted(slices.Values(slices.Concat(exact, drawn))))
	bias := make([]float32, len(targets))
	for _, place := range targets.places(drawn) {
		bias[place] = float32(math.Log(float64(period)))
	}
	if a.bias != nil {
		frozen := tensor.Download[float32](a.bias.Value)
		for place, token := range targets.below(len(frozen)) {
			bias[place] += frozen[token]
		}
	}
	table := a.target.rows(t, targets)
	head := softmaxHead{Embedding{table}, table, autograd.Constant(autograd.Input(t, bias, len(bias)))}
	if a.output != a.target {
		head.weight = a.output.rows(t, targets)
	}
	view.head, view.decoder.embed = head, head.Embed
	b.Source, b.DecoderInput, b.Labels = sources.renumbered(b.Source), targets.renumbered(b.DecoderInput), targets.renumbered(b.Labels)
	return &view, b
}

// merged returns the embedding of a vocabulary of the given size, with the updates added.
func (a *adaptedTable) merged(d tensor.Device, tokens int) tensor.Tensor {
	frozen := a.frozen.Value
	if len(a.updates) == 0 && tokens == frozen.Rows() {
		return frozen
	}
	dtype, width := frozen.DType(), frozen.Cols()
	data, rowBytes := make([]byte, tensor.StoredSize(dtype, tokens, width)), tensor.StoredSize(dtype, 1, width)
	memory, offset, _ := frozen.Memory()
	memory.Read(offset, data[:frozen.Rows()*rowBytes])

	t, changed := autograd.NewTape(d), a.shortlist(nil)
	if len(changed) > 0 {
		rows := tensor.Download[float32](a.rows(t, changed).Value)
		for i, token := range changed {
			tensor.Encode(data[int(token)*rowBytes:][:rowBytes], dtype, rows[i*width:][:width], width)
		}
	}
	return tensor.Over(d.Adopt(data), dtype, tokens, width)
}
