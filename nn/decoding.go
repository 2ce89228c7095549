package nn

import (
	"github.com/kindred-mt/kindred/autograd"
	"github.com/kindred-mt/kindred/tensor"
)

// A cache holds what a search computes once and reads at every later step.
type cache struct {
	tape     *autograd.Tape // lasts for the whole search
	kept     map[Layer]*autograd.Var
	capacity int // rows in a layer's store of keys and values
	used     int // rows filled by earlier steps
}

// once computes a value that does not depend on the target; a search computes it only at its first step.
func (c *Context) once(owner Layer, compute func(*autograd.Tape) *autograd.Var) *autograd.Var {
	if c.cache == nil {
		return compute(c.Tape)
	}
	return c.cache.once(owner, compute)
}

func (c *cache) once(owner Layer, compute func(*autograd.Tape) *autograd.Var) *autograd.Var {
	if c.kept[owner] == nil {
		c.kept[owner] = compute(c.tape)
	}
	return c.kept[owner]
}

// extend appends this step's rows to a layer's store, and returns the store.
func (c *cache) extend(owner Layer, rows tensor.Tensor) *autograd.Var {
	store := c.once(owner, func(t *autograd.Tape) *autograd.Var {
		return autograd.Constant(t.Scratch(tensor.F32, c.capacity, rows.Cols()))
	})
	c.tape.Device().Copy(store.Value.Slice(c.used, c.used+rows.Rows()), rows)
	return store
}

// A Decoder extends hypotheses a token at a time. Keys and values are written
// once and never move: each hypothesis has a list of the rows that are its past.
type Decoder struct {
	network *Network
	penalty tensor.Tensor
	step    *autograd.Tape
	cache   cache

	source     Sequences
	memory     *autograd.Var
	hypotheses []hypothesis
}

type hypothesis struct {
	sentence int
	past     []int32
}

// An Extension continues a hypothesis of the previous step with a token. Before
// the first step there is one empty hypothesis for each source sentence.
type Extension struct {
	Parent int
	Token  int32
}

// NewDecoder returns a decoder that adds penalty, a row, to the logits: −∞ forbids a token.
func (n *Network) NewDecoder(d tensor.Device, penalty tensor.Tensor) *Decoder {
	return &Decoder{network: n, penalty: penalty, step: autograd.NewTape(d), cache: cache{tape: autograd.NewTape(d)}}
}

// Start encodes a batch, and makes room for capacity extensions in all.
func (d *Decoder) Start(sources [][]int32, capacity int) {
	t := d.cache.tape
	t.Infer()
	d.cache = cache{tape: t, kept: map[Layer]*autograd.Var{}, capacity: capacity}
	d.source = Pack(t, sources)
	d.memory = d.network.encode(t, d.source, 0)
	d.hypotheses = make([]hypothesis, len(sources))
	for i := range d.hypotheses {
		d.hypotheses[i].sentence = i
	}
}

// Step replaces the hypotheses with the extensions, and returns the k likeliest
// next tokens of each with their log-probabilities, as rows of k.
func (d *Decoder) Step(extensions []Extension, k int) (tokens []int32, logProbs []float32) {
	t := d.step
	t.Infer()
	ids, positions := d.advance(extensions)
	c := &Context{Tape: t, Self: d.selfLayout(), Memory: d.memory, Cross: d.crossLayout(), cache: &d.cache}
	x, table, bias := d.network.head.Logits(t, d.network.decoder.apply(c, t.Indices(ids), t.Indices(positions)))
	d.cache.used += len(extensions)

	offsets := t.Scratch(tensor.F32, 1, table.Rows())
	t.Device().Dropout(offsets, bias, d.penalty, tensor.Mask{}) // with no mask, a plain sum
	best, scores := t.Scratch(tensor.I32, len(extensions), k), t.Scratch(tensor.F32, len(extensions), k)
	t.Device().TopK(best, scores, x, table, offsets)
	return tensor.Download[int32](best), tensor.Download[float32](scores)
}

func (d *Decoder) advance(extensions []Extension) (ids, positions []int32) {
	next := make([]hypothesis, len(extensions))
	for i, e := range extensions {
		parent := d.hypotheses[e.Parent]
		length := len(parent.past)
		next[i] = hypothesis{parent.sentence, append(parent.past[:length:length], int32(d.cache.used+i))}
		ids, positions = append(ids, e.Token), append(positions, int32(length))
	}
	d.hypotheses = next
	return ids, positions
}

// selfLayout has each hypothesis attend to its own past.
func (d *Decoder) selfLayout() tensor.Layout {
	var spans, rows []int32
	for i, h := range d.hypotheses {
		spans = append(spans, int32(i), int32(i+1), int32(len(rows)), int32(len(rows)+len(h.past)))
		rows = append(rows, h.past...)
	}
	return tensor.Layout{Spans: autograd.Input(d.step, spans, 4), KeyRows: d.step.Indices(rows), Heads: d.network.Config.Heads}
}

// crossLayout lets neighbouring hypotheses of one sentence share its keys.
func (d *Decoder) crossLayout() tensor.Layout {
	var spans []int32
	for i, h := range d.hypotheses {
		if i > 0 && d.hypotheses[i-1].sentence == h.sentence {
			spans[len(spans)-3]++
		} else {
			spans = append(spans, int32(i), int32(i+1), d.source.Offsets[h.sentence], d.source.Offsets[h.sentence+1])
		}
	}
	return tensor.Layout{Spans: autograd.Input(d.step, spans, 4), Heads: d.network.Config.Heads}
}
