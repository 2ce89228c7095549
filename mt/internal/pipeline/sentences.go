package pipeline

import (
	"strings"
	"unicode/utf8"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/tokenize"
)

// ReadSentences reads monolingual files as one text. It splits a file into sentences if that is in paragraphs.
func (p *Pipeline) ReadSentences(paths []string, language string) (text []string, err error) {
	for _, path := range paths {
		lines, err := corpusfile.ReadMono(path, language, p.Progress)
		if err != nil {
			return nil, err
		}
		if paragraphs := len(lines); hasParagraphs(lines) {
			lines = sentencesOf(lines...)
			p.Progress.Notef("%s is in paragraphs; split its %d lines into %d sentences", path, paragraphs, len(lines))
		}
		text = append(text, lines...)
	}
	return text, nil
}

// hasParagraphs reports whether over a tenth of a text is in paragraphs, which are long lines of several sentences.
// A corpus of one sentence a line has a few such lines too, and is better left as its makers divided it.
func hasParagraphs(lines []string) bool {
	const longLine = 400 // characters, or about three sentences
	inParagraphs := 0
	for _, line := range lines {
		if utf8.RuneCountInString(line) > longLine && len(sentencesOf(line)) > 1 {
			inParagraphs += len(line)
		}
	}
	return 10*inParagraphs > dataset.Bytes(lines)
}

// sentencesOf splits lines into their sentences.
func sentencesOf(lines ...string) (sentences []string) {
	for _, line := range lines {
		for _, sentence := range tokenize.Sentences(line) {
			if sentence = strings.TrimSpace(sentence); sentence != "" {
				sentences = append(sentences, sentence)
			}
		}
	}
	return sentences
}
