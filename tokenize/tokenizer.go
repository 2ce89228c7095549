package tokenize

import (
	"math/rand/v2"
	"strings"
)

// A Tokenizer maps text to token ids and back without loss. Make one with
// [Train], or unmarshal it from JSON.
type Tokenizer struct {
	vocabulary
	bpe    merger
	halves map[string]merge // the earliest merge that makes each symbol
	cache  *cache[[]int32]
}

// newTokenizer takes distinct pieces, among them bareJoin and bareEnd.
func newTokenizer(bpe merger, pieces []piece) *Tokenizer {
	halves := make(map[string]merge, len(bpe.merges))
	for _, m := range bpe.merges {
		if _, made := halves[m.left+m.right]; !made {
			halves[m.left+m.right] = m
		}
	}
	return &Tokenizer{newVocabulary(pieces), bpe, halves, new(cache[[]int32])}
}

// Encode returns the tokens of line, which may be any string. It adds neither
// BOS nor EOS.
func (t *Tokenizer) Encode(line string) []int32 {
	encode := func(run piece) []int32 { return t.appendRun(nil, run, dropout{}) }
	ids := idsFor(line)
	for run := range runs(line) {
		ids = append(ids, t.cache.get(run, encode)...)
	}
	return ids
}

// EncodeDropout is [Tokenizer.Encode] with BPE-dropout: in each round of
// merging, each possible merge is passed over with probability p. The result
// still decodes to line.
func (t *Tokenizer) EncodeDropout(line string, p float64, rng *rand.Rand) []int32 {
	if p <= 0 {
		return t.Encode(line)
	}
	ids := idsFor(line)
	for run := range runs(line) {
		ids = t.appendRun(ids, run, dropout{p, rng})
	}
	return ids
}

// idsFor returns room for the tokens of an ordinary line and an EOS.
func idsFor(line string) []int32 { return make([]int32, 0, len(line)/4+4) }

// Decode returns the text of any sequence of tokens. Byte tokens give their
// bytes unchecked, so a model's output may hold a line feed or invalid UTF-8.
func (t *Tokenizer) Decode(ids []int32) string {
	var out strings.Builder
	spaceDue := false
	for _, id := range ids {
		if id == EOS || id == BOS {
			continue
		}
		tok := t.token(id)
		if spaceDue && !tok.joinsLeft && tok.text != "" {
			out.WriteByte(' ')
		}
		out.WriteString(tok.text)
		spaceDue = !tok.joinsRight && out.Len() > 0
	}
	return out.String()
}

// Spell returns the tokens of t that stand for other's token id, with the same
// spacing on both sides. A token that t has too gives just that token.
func (t *Tokenizer) Spell(other *Tokenizer, id int32) []int32 {
	tok := other.token(id)
	if same, ok := t.ID(tok.spelling); ok {
		return []int32{same}
	}
	return t.appendRun(nil, tok.piece, dropout{})
}

func (t *Tokenizer) appendRun(ids []int32, run piece, drop dropout) []int32 {
	for _, symbol := range t.bpe.apply(run.symbols(), drop) {
		ids = t.appendSymbol(ids, symbol)
	}
	return ids
}

// appendSymbol appends the token for symbol. If there is none it backs off: to
// the halves of its merge, to a character apart from its marks, and to bytes.
func (t *Tokenizer) appendSymbol(ids []int32, symbol string) []int32 {
	p := pieceOf(symbol)
	if id, ok := t.byPiece[p]; ok {
		return append(ids, id)
	}
	if m, ok := t.halves[symbol]; ok {
		return t.appendSymbol(t.appendSymbol(ids, m.left), m.right)
	}
	if p.joinsLeft {
		return t.appendSymbol(append(ids, t.byPiece[bareJoin]), strings.TrimPrefix(symbol, joinMark))
	}
	if !p.joinsRight {
		return append(t.appendSymbol(ids, p.text), t.byPiece[bareEnd])
	}
	for _, b := range []byte(p.text) {
		ids = append(ids, t.ByteID(b))
	}
	return ids
}
