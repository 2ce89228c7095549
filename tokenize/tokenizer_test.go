package tokenize

import (
	"bytes"
	"encoding/json"
	"fmt"
	"runtime"
	"slices"
	"strings"
	"sync"
	"testing"
	"unicode"
	"unicode/utf8"

	"github.com/kindred-mt/kindred/internal/parallel"
	"github.com/kindred-mt/kindred/internal/shared"
	"pgregory.net/rapid"
)

var awkward = []string{
	"", " ", "  ", "a", "fila", "w", "x", "40", ".", "-", "\t", "\r", "\n", "\x00", "\u0085", "\u00a0", "\u2028",
	"\u2581", "\ufffd", "\u0645\u06cc\u200c\u0631", "e\u0301", "🚀", "👩\u200d🔬", "\xff", "\xe2\x80", "\xa8",
	"@", "@@", "@@@@", "</s>", "<s>", "<unk>", "<0x41>", "</w>", "<w>", `\`, `\x40`,
}

func norwegian() *Tokenizer {
	return Train(100, Text{Lines: []string{"fila (fila) e-post fila. vent... %s"}, Weight: 2})
}

func spelled(tok *Tokenizer, ids []int32) string {
	pieces := make([]string, len(ids))
	for i, id := range ids {
		pieces[i] = tok.Piece(id)
	}
	return strings.Join(pieces, " ")
}

func idsOf(t *testing.T, tok *Tokenizer, pieces string) (ids []int32) {
	t.Helper()
	for spelling := range strings.FieldsSeq(pieces) {
		id, ok := tok.ID(spelling)
		if !ok {
			t.Fatalf("no token %q", spelling)
		}
		ids = append(ids, id)
	}
	return ids
}

func checkLossless(t rapid.TB, tok *Tokenizer, line string) {
	t.Helper()
	for _, ids := range [][]int32{tok.Encode(line), tok.EncodeDropout(line, 0.3, seeded())} {
		if got := tok.Decode(ids); got != line || slices.Contains(ids, EOS) || slices.Contains(ids, BOS) {
			t.Fatalf("%q became %s, then %q", line, spelled(tok, ids), got)
		}
	}
}

func checkSpellings(t rapid.TB, tok *Tokenizer) {
	t.Helper()
	for id := range int32(tok.Size()) {
		s := tok.Piece(id)
		if back, ok := tok.ID(s); !ok || back != id {
			t.Fatalf("%q is both %d and %d", s, id, back)
		}
		if s == "" || !utf8.ValidString(s) || strings.ContainsFunc(s, unicode.IsSpace) || strings.Contains(s, "\x00") {
			t.Fatalf("token %d is spelled %q", id, s)
		}
		if id >= firstPiece && tok.EndsWord(id) == strings.HasSuffix(s, "@@") {
			t.Fatalf("EndsWord(%q) is %v", s, tok.EndsWord(id))
		}
	}
}

func TestEncode(t *testing.T) {
	tok := norwegian()
	for line, want := range map[string]string{
		"":               "",
		"fila":           "fila",
		"fila.":          "fila @@.",
		"(fila) fila":    "(@@ fila @@) fila",
		"e-post":         "e @@-@@ post",
		"fila - post":    "fila - post",
		"vent...":        "vent @@...",
		"%s":             "%@@ s",
		"fil":            "f@@ i@@ l",
		"filaa":          "f@@ i@@ l@@ a@@ a",
		"på fila":        "p@@ <0xC3> <0xA5> </w> fila",
		"fila!":          "fila @@@@ <0x21> </w>",
		" fila  post":    "<0x20> fila @@@@ <0x20> <0x20> post",
		"a\u200ca\u0301": "a@@ <0xE2> <0x80> <0x8C> a@@ <0xCC> <0x81> </w>",
	} {
		if got := spelled(tok, tok.Encode(line)); got != want {
			t.Errorf("%q: got %q, want %q", line, got, want)
		}
	}
}

func TestMissingPieceBacksOffToItsHalves(t *testing.T) {
	// The merges make "bc" and then "abc", which never stands alone.
	tok := Train(4, Text{Lines: []string{"abcd abcd abce abce bcf"}})
	if got, want := spelled(tok, tok.Encode("abca")), "a@@ bc@@ a"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestDecode(t *testing.T) {
	tok := norwegian()
	for pieces, want := range map[string]string{
		"<s> fila </s> post </s>":  "fila post",
		"fila f@@":                 "fila f",
		"@@. fila @@@@":            ". fila",
		"</w> fila </w> </w> post": "fila post",
		"fila <0x41> post":         "fila Apost",
	} {
		if got := tok.Decode(idsOf(t, tok, pieces)); got != want {
			t.Errorf("%s: got %q, want %q", pieces, got, want)
		}
	}
}

func TestVocabularyLayout(t *testing.T) {
	tok := Train(0, Text{Lines: []string{"b b"}}, Text{Lines: []string{"a"}, Weight: 3})
	ids := []int32{EOS, BOS, tok.ByteID(0), tok.ByteID(255), 258, 259, 260, 261, 262, 263}
	if got, want := spelled(tok, ids), "</s> <s> <0x00> <0xFF> a b </w> @@@@ a@@ b@@"; got != want || tok.Size() != 264 {
		t.Errorf("got %q of %d tokens, want %q of 264", got, tok.Size(), want)
	}
	for id, want := range map[int32]bool{BOS: false, 2: true, 257: true, 258: false} {
		if tok.IsByte(id) != want || tok.EndsWord(id) != (id == 258) {
			t.Errorf("token %d: IsByte %v, EndsWord %v", id, tok.IsByte(id), tok.EndsWord(id))
		}
	}
}

func TestRareCharacterGetsOnlyTheFormsSeen(t *testing.T) {
	tok := Train(0, Text{Lines: []string{"a"}, Weight: 10 * rareCharacter}, Text{Lines: []string{"ŋa"}})
	if got, want := spelled(tok, tok.Encode("ŋ")), "ŋ@@ </w>"; got != want {
		t.Errorf("got %q, want %q", got, want)
	}
}

func TestSpell(t *testing.T) {
	old, other := norwegian(), Train(100, Text{Lines: []string{"fila lat late lata på vent.)"}, Weight: 2})
	for spelling, want := range map[string]string{
		"</s>": "</s>", "<0x41>": "<0x41>", "fila": "fila", "lat": "l@@ a@@ t",
		"å@@": "<0xC3> <0xA5>", "på": "p@@ <0xC3> <0xA5> </w>", "@@.)": "@@.@@ )",
	} {
		if got := spelled(old, old.Spell(other, idsOf(t, other, spelling)[0])); got != want {
			t.Errorf("%s: got %q, want %q", spelling, got, want)
		}
	}
}

func TestProperties(t *testing.T) {
	text, old := textOf(awkward...), norwegian()
	rapid.Check(t, func(t *rapid.T) {
		lines, merges := rapid.SliceOfN(text, 0, 5).Draw(t, "lines"), rapid.IntRange(0, 80).Draw(t, "merges")
		tok := Train(merges, Text{Lines: lines})
		checkSpellings(t, tok)

		data, loaded := must(json.Marshal(tok)), new(Tokenizer)
		if err := json.Unmarshal(data, loaded); err != nil {
			t.Fatal(err)
		}
		slices.Reverse(lines)
		if !bytes.Equal(data, must(json.Marshal(Train(merges, Text{Lines: lines})))) {
			t.Fatal("training depends on order")
		}
		for _, line := range append(lines, text.Draw(t, "unseen"), rapid.String().Draw(t, "any")) {
			checkLossless(t, tok, line)
			ids := tok.Encode(line)
			if !slices.Equal(ids, loaded.Encode(line)) {
				t.Fatalf("%q encodes differently after loading", line)
			}
			var respelled []int32
			for _, id := range ids {
				respelled = append(respelled, old.Spell(tok, id)...)
			}
			if got := old.Decode(respelled); got != line {
				t.Fatalf("%q was respelled as %q", line, got)
			}
		}
	})
}

func TestConcurrentUseOnRealText(t *testing.T) {
	const merges = 2000
	tok := Train(merges, Text{Lines: shared.Lines(t, "data/l10n-ru/mono.be.gz")})
	if tok.Size() < merges || tok.Size() > merges+800 {
		t.Errorf("%d tokens from %d merges", tok.Size(), merges)
	}
	lines := shared.Lines(t, "data/l10n-ru/test.en-uk.uk.gz")
	var group sync.WaitGroup
	for range 4 {
		group.Go(func() {
			for _, line := range lines {
				ids := tok.Encode(line)
				if got := tok.Decode(ids); got != line {
					t.Errorf("%q became %q", line, got)
				}
				clear(ids) // harmless unless the cache shares them
			}
		})
	}
	group.Wait()
}

func TestTrainIsTheSameOnAnyThreads(t *testing.T) {
	defer runtime.GOMAXPROCS(runtime.GOMAXPROCS(0))
	lines, rng := make([]string, 5*parallel.Lines), seeded()
	for i := range lines {
		lines[i] = fmt.Sprintf("%x, (%o)", rng.IntN(1<<16), rng.IntN(1<<9))
	}
	trained := func(threads int) string {
		runtime.GOMAXPROCS(threads)
		return string(must(Train(200, Text{Lines: lines}, Text{lines[:9], 50}).MarshalJSON()))
	}
	if trained(1) != trained(3) {
		t.Error("the tokenizers differ")
	}
}

func FuzzRoundTrip(f *testing.F) {
	f.Add(strings.Join(awkward, ""), strings.Join(awkward, " "))
	fixed := norwegian()
	f.Fuzz(func(t *testing.T, training, line string) {
		checkLossless(t, fixed, line)
		tok := Train(50, Text{Lines: []string{training}, Weight: 2})
		if err := tok.UnmarshalJSON(must(tok.MarshalJSON())); err != nil {
			t.Fatal(err)
		}
		checkLossless(t, tok, training+line)
	})
}

func TestExtendKeepsEveryIDAndLearnsTheNewText(t *testing.T) {
	const known, other = "the files are saved", "файлы saved файлы"
	base := Train(30, Text{Lines: []string{known}, Weight: 2})
	extended := base.Extend(30, Text{Lines: []string{other}})
	if !slices.Equal(extended.Pieces()[:base.Size()], base.Pieces()) || !slices.Equal(extended.Encode(known), base.Encode(known)) {
		t.Errorf("the ids changed: %q became %q", base.Pieces()[firstPiece:], extended.Pieces()[firstPiece:])
	}
	stored, _ := extended.MarshalJSON()
	var loaded Tokenizer
	if err := loaded.UnmarshalJSON(stored); err != nil {
		t.Fatal(err)
	}
	if ids := loaded.Encode(other); len(ids) != 3 || loaded.Decode(ids) != other {
		t.Errorf("got %d tokens for %q", len(ids), loaded.Decode(ids))
	}
}
