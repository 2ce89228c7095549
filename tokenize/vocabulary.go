package tokenize

import "fmt"

// The control tokens. No text encodes to them and they decode to nothing.
const (
	EOS int32 = 0 // end of sentence, spelled "</s>"
	BOS int32 = 1 // beginning of sentence, spelled "<s>"
)

const (
	firstByte  = BOS + 1
	firstPiece = firstByte + 256
)

// A vocabulary numbers tokens: controls, then bytes, then pieces.
type vocabulary struct {
	tokens     []token
	byPiece    map[piece]int32 // without controls and bytes
	bySpelling map[string]int32
}

type token struct {
	piece
	spelling string
}

func newVocabulary(pieces []piece) vocabulary {
	v := vocabulary{
		tokens:     []token{EOS: {spelling: "</s>"}, BOS: {spelling: "<s>"}},
		byPiece:    make(map[piece]int32, len(pieces)),
		bySpelling: make(map[string]int32, int(firstPiece)+len(pieces)),
	}
	for b := range 256 {
		v.tokens = append(v.tokens, token{piece{text: string([]byte{byte(b)}), joinsRight: true}, fmt.Sprintf("<0x%02X>", b)})
	}
	for _, p := range pieces {
		v.byPiece[p] = int32(len(v.tokens))
		v.tokens = append(v.tokens, token{p, p.spelling()})
	}
	for id, tok := range v.tokens {
		v.bySpelling[tok.spelling] = int32(id)
	}
	return v
}

func (v *vocabulary) token(id int32) *token {
	if id < 0 || int(id) >= len(v.tokens) {
		panic(fmt.Sprintf("tokenize: id %d is outside a vocabulary of %d", id, len(v.tokens)))
	}
	return &v.tokens[id]
}

// Size returns the number of tokens. Ids run from 0 to Size()-1, and looking
// up any other panics.
func (t *Tokenizer) Size() int { return len(t.tokens) }

// Piece returns the unique spelling of a token. A piece ends in "@@" if it runs
// on into the next, and punctuation starts with "@@" if it touches the word
// before. White space, control characters, invalid UTF-8, U+FFFD and "@" are
// written as \xNN, byte by byte. A byte token is spelled like "<0x41>".
func (t *Tokenizer) Piece(id int32) string { return t.token(id).spelling }

// ID is the inverse of [Tokenizer.Piece].
func (t *Tokenizer) ID(piece string) (int32, bool) {
	id, ok := t.bySpelling[piece]
	return id, ok
}

// ByteID returns the token for the raw byte b.
func (t *Tokenizer) ByteID(b byte) int32 { return firstByte + int32(b) }

// IsByte reports whether id is one of the 256 byte tokens.
func (t *Tokenizer) IsByte(id int32) bool { return firstByte <= id && id < firstPiece }

// EndsWord reports whether a space follows the token unless the next one takes
// it away. It is false for control and byte tokens.
func (t *Tokenizer) EndsWord(id int32) bool { return !t.token(id).joinsRight && id >= firstPiece }
