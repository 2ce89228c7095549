package eval

import (
	"strings"
	"testing"
)

func TestTokenizers(t *testing.T) {
	const mixed = "It's $3.50, (ok) 1-2 «так»؟ 2020."
	tests := []struct {
		tokenizer  Tokenizer
		line, want string
	}{
		{"", mixed, "It's $ 3.50 , ( ok ) 1 - 2 «так»؟ 2020 ."},
		{Tokenizer13a, "wait...5 a.,b", "wait . . . 5 a . , b"},
		{Tokenizer13a, "a&amp;lt;b <skipped> &quot;c&quot;", `a < b " c "`},
		{Tokenizer13a, "well-\nknown\nend-\n", "wellknown end-"},
		{TokenizerIntl, mixed, "It ' s $ 3.50 , ( ok ) 1-2 « так » ؟ 2020."},
		{TokenizerIntl, "٣.٥ €5 ½, ok 1. ", "٣.٥ € 5 ½ , ok 1."},
		{TokenizerZh, mixed, "It's $ 3.50 , ( ok ) 1 - 2 «так»؟ 2020."},
		{TokenizerZh, "他说“好”—ok…𠀀x", "他 说 “ 好 ” — ok … 𠀀x"},
		{TokenizerZh, " .5 5. ", ".5 5."},
		{TokenizerChar, "på 好\u00a0.", "p å 好 ."},
		{TokenizerNone, "a,\x1cb\u0085c\u3000d\u200be ", "a, b c d\u200be"},
	}
	for _, tt := range tests {
		if got := strings.Join(tt.tokenizer.split(tt.line), " "); got != tt.want {
			t.Errorf("%q splits %q into %q, want %q", tt.tokenizer, tt.line, got, tt.want)
		}
	}
}

func TestParseTokenizer(t *testing.T) {
	_, unknown := ParseTokenizer("ja-mecab")
	for want := range tokenizers {
		if got, err := ParseTokenizer(strings.ToUpper(string(want))); got != want || err != nil {
			t.Errorf("parsing %q in capitals gives %q, %v", want, got, err)
		}
		if unknown == nil || !strings.Contains(unknown.Error(), string(want)) {
			t.Errorf("the error for an unknown name does not offer %q: %v", want, unknown)
		}
	}
}
