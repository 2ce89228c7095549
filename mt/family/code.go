package family

import (
	"cmp"
	"fmt"
	"strings"

	"golang.org/x/text/language"
)

// MaxCode is the length of the longest language code.
const MaxCode = 64

// paperCodes are the paper's spellings that no standard has.
var paperCodes = map[string]string{"jp": "ja", "zhs": "zh-Hans", "zht": "zh-Hant"}

// Canonical returns the one spelling of a language code: "pt-BR" for "PT_br",
// "de" for "ger" or "deu_Latn", "nb" for "no". It is a BCP 47 tag without the
// language's usual script. A code that no standard has is kept, in lower case.
func Canonical(code string) (string, error) {
	if !wellFormed(code) {
		return "", fmt.Errorf("%.70q is not a language code: write up to %d letters, digits and hyphens, as in pt or pt-BR", code, MaxCode)
	}
	subtags := strings.FieldsFunc(strings.ToLower(code), isSeparator)
	subtags[0] = cmp.Or(paperCodes[subtags[0]], subtags[0])
	// Parse succeeds on the longest standard start, and what follows is the user's own.
	for n := len(subtags); n > 0; n-- {
		if tag, ok := standardTag(strings.Join(subtags[:n], "-")); ok {
			subtags = append([]string{tag}, subtags[n:]...)
			break
		}
	}
	return strings.Join(subtags, "-"), nil
}

// Spelling is [Canonical] for a code that is only to be looked up: what is no code stays as it is.
func Spelling(code string) string {
	canonical, _ := Canonical(code)
	return cmp.Or(canonical, code)
}

// Same reports whether two codes spell one language.
func Same(a, b string) bool { return strings.EqualFold(a, b) || Spelling(a) == Spelling(b) }

func isSeparator(r rune) bool { return r == '-' || r == '_' || r == '@' }

func wellFormed(code string) bool {
	previous := '-'
	for _, r := range code {
		plain := 'a' <= r && r <= 'z' || 'A' <= r && r <= 'Z' || '0' <= r && r <= '9'
		if !plain && (!isSeparator(r) || isSeparator(previous)) {
			return false
		}
		previous = r
	}
	return !isSeparator(previous) && len(code) <= MaxCode
}

// standardTag returns the canonical form of a language with at most a script and a region.
func standardTag(code string) (string, bool) {
	tag, err := language.Raw.Parse(code)
	base, _, _ := tag.Raw()
	if err != nil || base == (language.Base{}) || len(tag.Variants())+len(tag.Extensions()) > 0 {
		return "", false
	}
	// ISO has merged South Levantine into North, but corpora such as FLORES-200 hold both.
	if base.String() != "ajp" {
		if tag, err = (language.All | language.CLDR).Canonicalize(tag); err != nil {
			return "", false
		}
	}
	base, script, region := tag.Raw()
	if short, err := language.Raw.Compose(base, region); err == nil && usualScript(short) == script.String() {
		tag = short
	}
	return tag.String(), true
}

// otherScripts are those of the built-in languages that package language has none for.
var otherScripts = map[string]string{
	"acm": "Arab", "acq": "Arab", "afb": "Arab", "ayl": "Arab", "fkv": "Latn", "lld": "Latn", "quy": "Latn", "rup": "Latn",
}

// usualScript returns the script that goes without saying, if there is one.
func usualScript(tag language.Tag) string {
	if script, confidence := tag.Script(); confidence != language.No {
		return script.String()
	}
	base, _ := tag.Base()
	return otherScripts[base.String()]
}
