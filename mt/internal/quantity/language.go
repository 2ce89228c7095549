package quantity

import (
	"slices"
	"strings"

	"golang.org/x/text/language"
)

// A Language holds the conventions by which a language writes numbers.
type Language struct {
	english      bool
	decimalPoint bool // "1.500" is one and a half, and "1,500" is fifteen hundred
	shortScale   bool // a billion is a thousand million
	knownScales  bool // the table of scales has its words for a million and a billion
}

// InWordsOf returns the conventions of a text that has l's numerals among another language's words.
func (l Language) InWordsOf(other Language) Language {
	l.knownScales = other.knownScales
	return l
}

// LanguageOf returns the conventions of the language that a code names.
func LanguageOf(code string) Language {
	base, _ := language.Make(code).Base()
	among := func(codes string) bool { return slices.Contains(strings.Fields(codes), base.String()) }
	return Language{
		english:      among("en"),
		decimalPoint: among("en zh ja ko th he ar hi bn ta te mr gu ur ms fil sw ga cy mt"),
		shortScale:   among("en pt"),
		knownScales:  among("en fr de nl da sv no nb nn es ca oc pt it ro pl cs ru uk be bg zh ja"),
	}
}
