package sentencepiece

import (
	"encoding/binary"
	"math"
	"slices"
	"strings"
	"testing"
	"unicode/utf8"

	"google.golang.org/protobuf/encoding/protowire"
)

func message(t tag, parts ...[]byte) []byte {
	return protowire.AppendBytes(protowire.AppendVarint(nil, uint64(t)), slices.Concat(parts...))
}

func number(t tag, value uint64) []byte {
	return protowire.AppendVarint(protowire.AppendVarint(nil, uint64(t)), value)
}

func pieceField(text string, k kind, score float32) []byte {
	return message(modelPiece, message(pieceText, []byte(text)), number(pieceKind, uint64(k)),
		protowire.AppendFixed32([]byte{byte(pieceScore)}, math.Float32bits(score)))
}

// fileWith returns the smallest model, followed by fields.
func fileWith(fields ...[]byte) []byte {
	return slices.Concat(pieceField("<unk>", unknown, 0), message(modelTrainer), message(modelNormaliser), slices.Concat(fields...))
}

// ruleField returns a map whose edge for "a" leads to base. The base 2 holds value.
func ruleField(base, value uint32, pool string) []byte {
	const rootBase, edge = 1, 1 ^ 'a'
	var units [256]uint32
	for i := range units {
		units[i] = 1 << 31
	}
	units[0], units[edge], units[2] = rootBase<<10, (edge^base)<<10|1<<8|'a', 1<<31|value
	array := must(binary.Append(binary.LittleEndian.AppendUint32(nil, 4*256), binary.LittleEndian, units))
	return message(modelNormaliser, message(normaliserRules, array, []byte(pool)))
}

func TestRefusals(t *testing.T) {
	trainer := func(t tag, value uint64) []byte { return fileWith(message(modelTrainer, number(t, value))) }
	rawRules := func(data string) []byte {
		return fileWith(message(modelDenormaliser, message(normaliserRules, []byte(data))))
	}
	for name, c := range map[string]struct {
		file []byte
		want string
	}{
		"empty":             {nil, "cut short"},
		"text":              {[]byte("version https://git-lfs.github.com/spec/v1\n"), "not a model"},
		"huge field":        {number(modelPiece, 1<<62), "cut short"},
		"word":              {trainer(trainerModelType, 3), `"word" is not supported`},
		"char":              {trainer(trainerModelType, 4), `"char" is not supported`},
		"other model":       {trainer(trainerModelType, 5), "model_type 5"},
		"no bytes":          {trainer(trainerByteFallback, 1), "needs 256 byte pieces"},
		"stray byte":        {fileWith(pieceField("<0x41>", rawByte, 0)), "byte fallback is off"},
		"misnamed byte":     {fileWith(pieceField("<0xff>", rawByte, 0)), "does not name a byte"},
		"no unknown":        {slices.Concat(message(modelTrainer), message(modelNormaliser)), "one unknown piece, not 0"},
		"two unknowns":      {fileWith(pieceField("?", unknown, 0)), "one unknown piece, not 2"},
		"repeated piece":    {fileWith(pieceField("a", normal, 0), pieceField("a", unused, 0)), "defined twice"},
		"empty piece":       {fileWith(pieceField("", normal, 0)), "piece 1: it is empty"},
		"long piece":        {fileWith(pieceField(strings.Repeat("a", 2049), normal, 0)), "at most 2048"},
		"invalid piece":     {fileWith(pieceField("\xff", normal, 0)), "not UTF-8"},
		"other piece":       {fileWith(pieceField("a", 7, 0)), "type 7"},
		"NaN":               {fileWith(pieceField("a", normal, float32(math.NaN()))), "not a number"},
		"short map":         {rawRules("\x01"), "denormaliser: the map of rules is damaged"},
		"huge map":          {rawRules("\xff\xff\xff\xffabcd"), "damaged"},
		"edge past the end": {fileWith(ruleField(300, 0, "b\x00")), "damaged"},
		"value past pool":   {fileWith(ruleField(2, 2, "b\x00")), "damaged"},
		"half a character":  {fileWith(ruleField(2, 1, "é\x00")), "damaged"},
		"unended value":     {fileWith(ruleField(2, 0, "b")), "damaged"},
		"endless rule":      {fileWith(ruleField(1, 0, "b\x00")), "more than 255 bytes"},
		"long value":        {fileWith(ruleField(2, 0, strings.Repeat("b", 256)+"\x00")), "more than 255 bytes"},
	} {
		if _, err := Parse(c.file); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("%s: error %v, want one with %q", name, err, c.want)
		}
	}
}

func TestTruncatedFiles(t *testing.T) {
	for _, file := range [][]byte{fileWith(), stored(t)[2].Model} {
		for size := range file {
			if _, err := Parse(file[:size]); err == nil || !strings.Contains(err.Error(), "cut short") {
				t.Fatalf("%d bytes of %d: %v", size, len(file), err)
			}
		}
	}
}

func TestModelKeepsNoReferenceToTheFile(t *testing.T) {
	file := fileWith(ruleField(2, 0, "é\x00"), pieceField("▁é", normal, -1))
	m := must(Parse(file))
	clear(file)
	if got := m.Encode("a a"); !slices.Equal(got, []string{"▁é", "▁é"}) {
		t.Errorf("got %q", got)
	}
}

func FuzzParse(f *testing.F) {
	const text = " the cat…\ta b<sep>ﬁ ста\xff🙂 "
	f.Add(fileWith(ruleField(2, 0, "é\x00")), text)
	for _, r := range stored(f)[1:] {
		f.Add(r.Model, text)
	}
	f.Fuzz(func(t *testing.T, file []byte, text string) {
		m, err := Parse(file)
		if err != nil {
			return
		}
		pieces := m.Encode(text)
		m.Decode(append(strings.Fields(text), pieces...))
		if slices.ContainsFunc(pieces, func(p string) bool { return p == "" || !utf8.ValidString(p) }) {
			t.Errorf("a piece of %q is empty or invalid", pieces)
		}
		if want := m.normaliser.apply(text); !m.byteFallback && strings.Join(pieces, "") != want {
			t.Errorf("%q does not spell %q", pieces, want)
		}
	})
}
