package nn

import (
	"cmp"
	"fmt"
	"math"
	"slices"

	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// An Adapter is a small group of weights that is added to the frozen weights of an encoder or of a decoder: a low-rank
// update of each linear map (LoRA; Hu et al., 2022), and an update of some rows of the embedding. Several adapters add up.
//
// A network with adapters can be trained and scored. To decode, take its [Network.Merged] weights.
type Adapter struct {
	Group string `json:"group"`
	Rank  int    `json:"rank"`
	// Tokens are those whose rows are updated, in rising order. A token beyond the frozen embedding has a row of zeros there.
	Tokens []int32 `json:"tokens,omitzero"`
}

// RowsName returns the name of the adapter's weight that is added to the rows of a frozen one, such as [TargetTable].
func (a Adapter) RowsName(frozen string) string { return a.Group + "." + frozen + ".rows" }

// A lowRank is the updates of one linear map, whose weights become W + Σ upᵀ·down.
type lowRank struct {
	groups []string        // of the adapters
	down   []*autograd.Var // [rank, in] for each adapter
	// up is [rank, out] for each adapter. A fused map, such as that of queries, keys and values, has one list for each of
	// its parts, because they need different learning rates.
	up [][]*autograd.Var
}

// stacked returns the updates of all the adapters as one of their total rank.
func (u lowRank) stacked(t *autograd.Tape) (down, up *autograd.Var) {
	var parts []*autograd.Var
	for _, part := range u.up {
		parts = append(parts, t.Stack(part...))
	}
	return t.Stack(u.down...), t.Concat(parts...)
}

// An adaptation is everything that adapters add to a network.
type adaptation struct {
	linears                []*Linear
	source, target, output *adaptedTable // output is target, unless the output layer has its own weights
	bias                   *autograd.Var // of the output layer, or nil
}

// eachLinear calls visit on the linear maps of a path of Transformer layers, with the number of maps that each one fuses.
func eachLinear(p Path, visit func(l *Linear, parts int)) {
	for _, layer := range layersOf(p) {
		switch l := layer.(type) {
		case *SelfAttention:
			visit(&l.qkv, 3)
			visit(&l.out, 1)
		case *CrossAttention:
			visit(&l.q, 1)
			visit(&l.kv, 2)
			visit(&l.out, 1)
		case *feedForward:
			visit(&l.in, 1)
			visit(&l.out, 1)
		case *gatedFeedForward:
			visit(&l.in, 2)
			visit(&l.out, 1)
		}
	}
}

// Adaptable reports whether the architecture can have adapters.
func (c Config) Adaptable() bool { return !c.Recurrent && !c.FixedInputs && c.Head == Softmax }

// adapt declares the weights of the route's adapters.
func (n *Network) adapt(group func(name string) *Group) {
	if !n.Config.Adaptable() {
		panic("nn: NewNetwork: adapters need a Transformer with trained embeddings and a softmax head")
	}
	a, frozen := new(adaptation), n.Params.byVar()
	updateLinears := func(path Path, adapters []Adapter) {
		adapters = slices.DeleteFunc(slices.Clone(adapters), func(a Adapter) bool { return a.Rank == 0 })
		if len(adapters) == 0 {
			return
		}
		eachLinear(path, func(l *Linear, parts int) {
			w, u := frozen[l.Weight], lowRank{up: make([][]*autograd.Var, parts)}
			for _, adapter := range adapters {
				g := group(adapter.Group)
				u.groups = append(u.groups, adapter.Group)
				u.down = append(u.down, g.New(w.Name+".down", adapter.Rank, w.Cols, Init{Radius: float32(math.Sqrt(3 / float64(w.Cols)))}))
				for i := range parts {
					u.up[i] = append(u.up[i], g.New(fmt.Sprint(w.Name, ".up", i), adapter.Rank, w.Rows/parts, Init{}))
				}
			}
			l.update, a.linears = u, append(a.linears, l)
		})
	}
	updateRows := func(table *autograd.Var, adapters []Adapter) *adaptedTable {
		t := &adaptedTable{frozen: frozen[table]}
		for _, adapter := range adapters {
			if len(adapter.Tokens) > 0 {
				rows := group(adapter.Group).New(t.frozen.Name+".rows", len(adapter.Tokens), t.frozen.Cols, Init{})
				t.updates = append(t.updates, rowUpdate{adapter.Group, adapter.Tokens, rows})
			}
		}
		return t
	}
	encoder, decoder, head := n.route.Encoder, n.route.Decoder, n.head.(softmaxHead)
	updateLinears(n.encoder.path, encoder.Adapters)
	updateLinears(n.decoder.path, decoder.Adapters)
	a.source = updateRows(NewEmbedding(group(encoder.Table), "table", n.Config.SourceVocabSize, n.Config.Width).Table, encoder.Adapters)
	a.target, a.bias = updateRows(head.embedder.(Embedding).Table, decoder.Adapters), head.bias
	if a.output = a.target; n.Config.SeparateOutput {
		a.output = updateRows(head.weight, decoder.Adapters)
	}
	n.adaptation = a
}

// byVar returns the weights by their Vars.
func (p *Params) byVar() map[*autograd.Var]*Param {
	params := map[*autograd.Var]*Param{}
	for param := range p.All() {
		params[&param.Var] = param
	}
	return params
}

// RateFactors multiply the learning rates of one adapter's low-rank updates and of its rows. Zero counts as 1.
type RateFactors struct{ LowRank, Rows float64 }

// ScaleAdapterRates makes the learning rate of each adapter's weight proportional to the magnitude of the frozen weight that
// it updates, as Adafactor does (Shazeer and Stern, 2018). One rate then suits all layers and all parents, although T5's
// embedding is hundreds of times larger than its queries' weights. The frozen weights must have their values. An adapter may
// have further factors, under the name of its group.
func (n *Network) ScaleAdapterRates(factors map[string]RateFactors) {
	// rowScale was the best of 0.25 to 7 for t5-small on Friulian dev data. Dividing upScale by the rank keeps the size of a
	// step in upᵀ·down the same at any rank.
	const upScale, rowScale = 32, 3
	a, params := n.adaptation, n.Params.byVar()
	for _, l := range a.linears {
		w, rank := l.Weight.Value, 0
		for _, down := range l.update.down {
			params[down].RateScale, rank = 1/math.Sqrt(float64(w.Cols())), rank+params[down].Rows
		}
		size := w.Rows() / len(l.update.up)
		for i, part := range l.update.up {
			scale := magnitude(w.Slice(i*size, (i+1)*size)) * upScale / float64(rank)
			for j, up := range part {
				params[up].RateScale = scale * cmp.Or(factors[l.update.groups[j]].LowRank, 1)
			}
		}
	}
	for _, table := range []*adaptedTable{a.source, a.target, a.output} {
		for _, u := range table.updates {
			params[u.rows].RateScale = magnitude(table.frozen.Value) * rowScale * cmp.Or(factors[u.group].Rows, 1)
		}
	}
}

// magnitude estimates the root mean square of a matrix from its first rows.
func magnitude(w tensor.Tensor) float64 {
	const enoughRows = 256
	values, sum := tensor.Download[float32](w.Slice(0, min(w.Rows(), enoughRows))), 0.0
	for _, v := range values {
		sum += float64(v) * float64(v)
	}
	return math.Sqrt(sum / float64(len(values)))
}

// Merged returns the weights of a network without adapters that computes what n does, for vocabularies of the given sizes.
// Its embeddings are not tied. The weights have the names of [Config.Route] without a prefix, as n's must have. They are
// read-only, and keep the types of the frozen weights.
func (n *Network) Merged(d tensor.Device, sourceTokens, targetTokens int) map[string]tensor.Tensor {
	a, weights, updates := n.adaptation, map[string]tensor.Tensor{}, map[*autograd.Var]lowRank{}
	for _, l := range a.linears {
		updates[l.Weight] = l.update
	}
	t := autograd.NewTape(d)
	for p := range n.Params.All() {
		weights[p.Name] = p.Value
		if u := updates[&p.Var]; u.down != nil {
			t.Infer()
			sum := t.Stack(&p.Var).Value // a copy in F32
			down, up := u.stacked(t)
			// The gradient of a linear map's weights is the product upᵀ·down that is needed here.
			d.LinearGrad(tensor.Grad{}, tensor.Grad{Tensor: sum}, tensor.Grad{}, up.Value, tensor.Tensor{}, down.Value, sum, tensor.Identity, tensor.F32)
			data := make([]byte, tensor.StoredSize(p.Value.DType(), p.Rows, p.Cols))
			tensor.Encode(data, p.Value.DType(), tensor.Download[float32](sum), p.Cols)
			weights[p.Name] = tensor.Over(d.Adopt(data), p.Value.DType(), p.Rows, p.Cols)
		}
	}
	weights[SourceTable], weights[TargetTable] = a.source.merged(d, sourceTokens), a.target.merged(d, targetTokens)
	if a.output != a.target {
		weights[OutputWeight] = a.output.merged(d, targetTokens)
	}
	if a.bias != nil {
		bias := make([]float32, targetTokens)
		copy(bias, tensor.Download[float32](a.bias.Value))
		weights[TargetBias] = tensor.From(d, bias, 1, targetTokens)
	}
	return weights
}
