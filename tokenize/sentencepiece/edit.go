package sentencepiece

import (
	"math"
	"slices"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

// The functions here read and rewrite the list of pieces in a file that [Parse] accepts.

// An Entry is a piece as a file lists it.
type Entry struct {
	Text    string
	Control bool // it stands for no text, as "</s>" does
}

// List returns the pieces of a model's file in the order of their ids.
func List(file []byte) (entries []Entry, err error) {
	err = eachField(file, func(f field) error {
		if f.tag != modelPiece {
			return nil
		}
		p, err := parsePiece(f.bytes)
		entries = append(entries, Entry{p.text, p.kind == control})
		return err
	})
	return entries, err
}

// Needed returns a function that reports whether a pruned model must keep a piece, so that it splits the lines as m
// does and can still spell all that m can. The needed pieces are those of the lines, the intermediate pieces from which
// BPE builds them, every single character, the bytes and the unknown piece.
func (m *Model) Needed(lines []string) func(piece string) bool {
	uses := m.Uses(lines)
	return func(piece string) bool {
		k := m.kindOf(piece)
		return uses[piece] > 0 || utf8.RuneCountInString(piece) == 1 || k == rawByte || k == unknown
	}
}

// Uses counts how often each piece is used in splitting the lines. A piece that BPE merges into a longer one counts too.
func (m *Model) Uses(lines []string) map[string]int {
	uses := map[string]int{}
	for _, line := range lines {
		pieces := m.Encode(line)
		if m.modelType == bpeModel {
			merged := map[string]bool{}
			m.traceBPE(m.normaliser.apply(line), func(piece string) { uses[piece], merged[piece] = uses[piece]+1, true })
			pieces = slices.DeleteFunc(pieces, func(piece string) bool { return merged[piece] })
		}
		for _, piece := range pieces {
			uses[piece]++
		}
	}
	return uses
}

// Prune returns a model's file with only the pieces that keep accepts, and its control pieces.
func Prune(file []byte, keep func(piece string) bool) []byte {
	return filter(file, func(p piece) bool { return p.kind == control || keep(p.text) })
}

// AppendUnused returns a model's file with further pieces that it can decode, but never splits text into.
func AppendUnused(file []byte, texts []string) []byte {
	// Hugging Face's tokenizers ignore the type of a piece, so its score must keep it out of use there.
	const hopeless = -1e4
	file = filter(file, func(piece) bool { return true })
	for _, text := range texts {
		file = appendPiece(file, piece{text, hopeless, unused})
	}
	return file
}

// appendPiece adds a piece at the end of a model's file. Protobuf allows the elements of a repeated field to appear
// anywhere in a message.
func appendPiece(file []byte, p piece) []byte {
	message := protowire.AppendString(protowire.AppendVarint(nil, uint64(pieceText)), p.text)
	message = protowire.AppendFixed32(protowire.AppendVarint(message, uint64(pieceScore)), math.Float32bits(p.score))
	if p.kind != normal {
		message = protowire.AppendVarint(protowire.AppendVarint(message, uint64(pieceKind)), uint64(p.kind))
	}
	return protowire.AppendBytes(protowire.AppendVarint(file, uint64(modelPiece)), message)
}

// filter copies a file without the pieces that keep rejects. It also drops the self-test samples, since Google's
// library refuses a model that no longer splits them as recorded.
func filter(file []byte, keep func(piece) bool) (rest []byte) {
	const selfTest = 4
	for len(file) > 0 {
		number, wireType, size := protowire.ConsumeField(file)
		wanted := number != selfTest
		if tag(protowire.EncodeTag(number, wireType)) == modelPiece {
			_ = eachField(file[:size], func(f field) error { // Parse has accepted the field
				p, err := parsePiece(f.bytes)
				wanted = keep(p)
				return err
			})
		}
		if wanted {
			rest = append(rest, file[:size]...)
		}
		file = file[size:]
	}
	return rest
}
