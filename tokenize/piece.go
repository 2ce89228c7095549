package tokenize

import (
	"encoding/hex"
	"fmt"
	"strings"
	"unicode"
	"unicode/utf8"
)

const (
	joiner = "@@" // in a spelling: no space on this side
	escape = `\x` // in a spelling: two hexadecimal digits give one byte
)

// A piece is a stretch of text and how it meets its neighbours. A space stands
// between two pieces unless either joins the other.
type piece struct {
	text                  string
	joinsLeft, joinsRight bool
}

// Every vocabulary has these two pieces, which lend their marks to text that
// has no token with the right ones.
var (
	bareJoin = piece{joinsLeft: true, joinsRight: true}
	bareEnd  = piece{}
)

// symbol returns p as one BPE symbol.
func (p piece) symbol() string {
	symbol := p.text
	if p.joinsLeft {
		symbol = joinMark + symbol
	}
	if !p.joinsRight {
		symbol += endMark
	}
	return symbol
}

// pieceOf is the inverse of piece.symbol.
func pieceOf(symbol string) piece {
	text, joined := strings.CutPrefix(symbol, joinMark)
	text, ended := strings.CutSuffix(text, endMark)
	return piece{text, joined, !ended}
}

// symbols returns p, which must have text, as one BPE symbol per character.
func (p piece) symbols() []string {
	symbols := characters(p.text)
	if p.joinsLeft {
		symbols[0] = joinMark + symbols[0]
	}
	if !p.joinsRight {
		symbols[len(symbols)-1] += endMark
	}
	return symbols
}

// spelling returns the form of p that is shown and stored; see Tokenizer.Piece.
// A backslash needs no escape, since in a piece no letter can follow it.
func (p piece) spelling() string {
	if p == bareEnd {
		return endMark
	}
	var out strings.Builder
	if p.joinsLeft {
		out.WriteString(joiner)
	}
	for _, char := range characters(p.text) {
		r, _ := utf8.DecodeRuneInString(char)
		if r != '@' && r != utf8.RuneError && !unicode.IsSpace(r) && !unicode.IsControl(r) {
			out.WriteString(char)
			continue
		}
		for _, b := range []byte(char) {
			fmt.Fprintf(&out, "%s%02X", escape, b)
		}
	}
	if p.joinsRight {
		out.WriteString(joiner)
	}
	return out.String()
}

// parsePiece is the inverse of piece.spelling.
func parsePiece(spelling string) (piece, error) {
	if spelling == endMark {
		return bareEnd, nil
	}
	body, joinsLeft := strings.CutPrefix(spelling, joiner)
	body, joinsRight := strings.CutSuffix(body, joiner)
	p := piece{unescape(body), joinsLeft, joinsRight}
	if p.spelling() != spelling || p.text == "" && p != bareJoin || mixesClasses(p.text) {
		return piece{}, fmt.Errorf("%.60q is not a piece", spelling)
	}
	return p, nil
}

// unescape leaves a malformed escape as it is.
func unescape(body string) string {
	var out strings.Builder
	for body != "" {
		if digits, ok := strings.CutPrefix(body, escape); ok && len(digits) >= 2 {
			if b, err := hex.DecodeString(digits[:2]); err == nil {
				out.Write(b)
				body = digits[2:]
				continue
			}
		}
		out.WriteByte(body[0])
		body = body[1:]
	}
	return out.String()
}

// mixesClasses reports whether text has both word characters and punctuation,
// and so could pass for a mark, an escape or a reserved token. Those are all
// ASCII; judging nothing else keeps a stored vocabulary valid when a new
// version of Unicode assigns more letters.
func mixesClasses(text string) bool {
	has := func(word bool) bool {
		return strings.ContainsFunc(text, func(r rune) bool { return r < utf8.RuneSelf && inWord(r) == word })
	}
	return has(true) && has(false)
}
