package lora

import (
	"cmp"
	"slices"

	"github.com/kindred-mt/kindred/kernels"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// An adapter is a node that has been fitted to the text of its languages.
type adapter struct {
	nn.Adapter
	node      Node
	index     int // among its network's adapters
	isTarget  bool
	start     *model.Seq2Seq
	tokenizer tokenize.Codec
	firstNew  int32 // the tokens from this one on are the adapter's own
}

// newAdapter extends the vocabulary of the node above, and chooses the tokens whose rows are updated.
func newAdapter(node Node, start *model.Seq2Seq, above tokenize.Codec, text []string, isTarget bool) (*adapter, error) {
	a := &adapter{Adapter: nn.Adapter{Group: "adapter/encoder/" + node.Name, Rank: node.Rank}, node: node, isTarget: isTarget, start: start, tokenizer: above, firstNew: int32(above.Size())}
	if isTarget {
		a.Group = "adapter/decoder/" + node.Name
	}
	if imported, ok := above.(*tokenize.SentencePiece); ok { // Kindred's own tokeniser spells any character in bytes
		extended, err := imported.Extend(node.Pieces, text)
		if err != nil {
			return nil, err
		}
		if extended.Size() > above.Size() {
			a.tokenizer = extended
		}
	}
	a.Tokens = mostFrequent(a.tokenizer, text, node.Rows, a.firstNew)
	for token := a.firstNew; int(token) < a.tokenizer.Size(); token++ {
		a.Tokens = append(a.Tokens, token)
	}
	if prefix := start.DecoderStart(); node.Tag {
		a.Tokens = append(a.Tokens, prefix[len(prefix)-1])
	}
	slices.Sort(a.Tokens)
	a.Tokens = slices.Compact(a.Tokens)
	return a, nil
}

// mostFrequent returns at most n of the tokens below a limit, those that the text has most often. It leaves out rare ones,
// whose rows would only be overfitted.
func mostFrequent(t tokenize.Codec, text []string, n int, limit int32) (tokens []int32) {
	const leastCount = 5
	if n == 0 {
		return nil
	}
	counts := make([]int, t.Size())
	for _, line := range text {
		for _, token := range t.Encode(line) {
			counts[token]++
		}
	}
	for token := range limit {
		if counts[token] >= leastCount {
			tokens = append(tokens, token)
		}
	}
	slices.SortStableFunc(tokens, func(a, b int32) int { return cmp.Compare(counts[b], counts[a]) })
	return tokens[:min(n, len(tokens))]
}

// initialiseRows gives each new token the mean of the rows of the tokens that spelled it before.
func (a *adapter) initialiseRows(d tensor.Device, params *nn.Params) {
	first, _ := slices.BinarySearch(a.Tokens, a.firstNew)
	if first == len(a.Tokens) {
		return
	}
	from, to := sideOf(a.start, a.isTarget).Tokenizer.(*tokenize.SentencePiece), a.tokenizer.(*tokenize.SentencePiece)
	var spellings [][]int32
	for _, token := range a.Tokens[first:] {
		spellings = append(spellings, from.Spell(to, token))
	}
	pieces, weights := slices.Concat(spellings...), a.start.Merged(d).Weights()
	for p := range params.All() {
		var table tensor.Tensor
		switch {
		case p.Name == a.RowsName(nn.OutputWeight):
			table = weights[nn.OutputWeight]
		case p.Name != a.RowsName(nn.SourceTable) && p.Name != a.RowsName(nn.TargetTable):
			continue
		case !a.isTarget && weights[nn.SourceTable].Exists():
			table = weights[nn.SourceTable]
		default:
			table = weights[nn.TargetTable]
		}
		gathered := tensor.New(d, tensor.F32, len(pieces), p.Cols)
		d.Gather(gathered, table, tensor.From(d, pieces, 1, len(pieces)))
		old, means := tensor.Download[float32](gathered), make([]float32, len(spellings)*p.Cols)
		for i, spelling := range spellings {
			for range spelling {
				kernels.Axpy(means[i*p.Cols:][:p.Cols], 1/float32(len(spelling)), old[:p.Cols])
				old = old[p.Cols:]
			}
		}
		tensor.Upload(p.Value.Slice(first, p.Rows), means)
	}
}
