package eval

import (
	"strings"
	"unicode"
	"unicode/utf8"

	"golang.org/x/text/cases"
	"golang.org/x/text/language"
)

// normalize makes a line valid UTF-8 and, if asked, lower-cases it.
func normalize(line string, lowercase bool) string {
	if !utf8.ValidString(line) {
		line = string([]rune(line))
	}
	if lowercase {
		// Like Python and unlike strings.ToLower, this keeps the dot of İ and
		// gives a word's last Σ its final form.
		return cases.Lower(language.Und).String(line)
	}
	return line
}

// isSpace is Python's test, which adds the four ASCII separators to Go's.
func isSpace(r rune) bool {
	return unicode.IsSpace(r) || 0x1C <= r && r <= 0x1F
}

func splitWords(line string) []string {
	return strings.FieldsFunc(line, isSpace)
}

// splitCharacters returns the code points of a line, less its whitespace.
func splitCharacters(line string) []string {
	return strings.Split(strings.Join(splitWords(line), ""), "")
}

func isASCIIDigit(r rune) bool {
	return '0' <= r && r <= '9'
}

// isASCIIPunct reports whether r is an ASCII punctuation mark or symbol.
func isASCIIPunct(r rune) bool {
	return r < utf8.RuneSelf && (unicode.IsPunct(r) || unicode.IsSymbol(r))
}
