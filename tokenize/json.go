package tokenize

import (
	"bytes"
	"encoding/json"
	"errors"
	"fmt"
	"strings"
)

const kindBPE = "bpe"

// stored is the JSON form of a Tokenizer, in the spelling of Tokenizer.Piece.
type stored struct {
	Kind   string   `json:"kind"`
	Merges []string `json:"merges"` // two pieces parted by a space
	Pieces []string `json:"pieces"` // in order of id, after the bytes
}

// MarshalJSON returns the merges and the vocabulary, always as the same bytes.
func (t *Tokenizer) MarshalJSON() ([]byte, error) {
	if t.Size() == 0 {
		return nil, errors.New("tokenizer: neither trained nor loaded")
	}
	s := stored{Kind: kindBPE, Merges: make([]string, len(t.bpe.merges))}
	for i, m := range t.bpe.merges {
		s.Merges[i] = pieceOf(m.left).spelling() + " " + pieceOf(m.right).spelling()
	}
	for _, tok := range t.tokens[firstPiece:] {
		s.Pieces = append(s.Pieces, tok.spelling)
	}
	return json.Marshal(s)
}

// UnmarshalJSON replaces t by a stored tokenizer. Whatever it accepts is
// lossless; on an error t is unchanged.
func (t *Tokenizer) UnmarshalJSON(data []byte) error {
	loaded, err := parseTokenizer(data)
	if err != nil {
		return fmt.Errorf("tokenizer: %w", err)
	}
	*t = *loaded
	return nil
}

func parseTokenizer(data []byte) (*Tokenizer, error) {
	// The kind is read alone, so that another kind is refused by name and not
	// for the first of its fields.
	var header struct{ Kind string }
	if err := json.Unmarshal(data, &header); err != nil {
		return nil, err
	}
	if header.Kind != kindBPE {
		return nil, fmt.Errorf("unknown kind %.60q", header.Kind)
	}
	var s stored
	decoder := json.NewDecoder(bytes.NewReader(data))
	decoder.DisallowUnknownFields()
	if err := decoder.Decode(&s); err != nil {
		return nil, err
	}
	merges := make([]merge, len(s.Merges))
	for i, spelling := range s.Merges {
		var err error
		if merges[i], err = parseMerge(spelling); err != nil {
			return nil, fmt.Errorf("merge %d: %w", i+1, err)
		}
	}
	pieces, err := parsePieces(s.Pieces)
	if err != nil {
		return nil, err
	}
	return newTokenizer(newMerger(merges), pieces), nil
}

func parseMerge(spelling string) (merge, error) {
	first, second, _ := strings.Cut(spelling, " ")
	left, leftErr := parsePiece(first)
	right, rightErr := parsePiece(second)
	adjacent := left.text != "" && left.joinsRight && right.text != "" && !right.joinsLeft
	if leftErr != nil || rightErr != nil || !adjacent || mixesClasses(left.text+right.text) {
		return merge{}, fmt.Errorf("%.60q is not two halves of a piece", spelling)
	}
	return merge{left.symbol(), right.symbol()}, nil
}

func parsePieces(spellings []string) ([]piece, error) {
	pieces := make([]piece, len(spellings))
	seen := make(map[piece]bool, len(spellings))
	for i, spelling := range spellings {
		p, err := parsePiece(spelling)
		if err != nil {
			return nil, fmt.Errorf("token %d: %w", int(firstPiece)+i, err)
		}
		if seen[p] {
			return nil, fmt.Errorf("token %d: %.60q is listed twice", int(firstPiece)+i, spelling)
		}
		pieces[i], seen[p] = p, true
	}
	for _, needed := range []piece{bareJoin, bareEnd} {
		if !seen[needed] {
			return nil, fmt.Errorf("the piece %q is missing", needed.spelling())
		}
	}
	return pieces, nil
}
