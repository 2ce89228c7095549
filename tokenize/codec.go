package tokenize

// A Codec maps text to token ids and back, as a model needs it: a [Tokenizer] or a [SentencePiece].
// Ids run from 0 to Size()-1, and no text encodes to [EOS] or [BOS].
type Codec interface {
	Size() int
	Encode(line string) []int32
	Decode(ids []int32) string
	// Pieces returns the spelling of every token, in the order of their ids.
	Pieces() []string
	// Spaced reports whether a space stands between two tokens that follow one another.
	Spaced(before, after int32) bool
}
