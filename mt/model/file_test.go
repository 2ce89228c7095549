package model

import (
	"bytes"
	"errors"
	"maps"
	"math"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tensor/safetensors"
	"github.com/kindred-mt/kindred/tokenize"
)

func sample(t testing.TB) (tensor.Device, *Seq2Seq, []byte) {
	d := cpu.New(1)
	t.Cleanup(d.Close)
	side := func(language, text string) Side {
		return Side{Language: language, Tokenizer: tokenize.Train(5, tokenize.Text{Lines: []string{text, text}})}
	}
	m := New(d, side("en", "a\u2028b c\u0085d"), side("nn", "blå"), nn.Config{Width: 2, FeedForward: 2, Heads: 1, EncoderLayers: 1, DecoderLayers: 1, Head: nn.Softmax}, 0, 1)
	m.Model.Card.Method = "softmax"
	var out bytes.Buffer
	if _, err := m.Model.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	return d, m, out.Bytes()
}

func load(d tensor.Device, data []byte) (*Seq2Seq, error) {
	f, err := Parse("m.kin", data)
	if err != nil {
		return nil, err
	}
	m, err := f.Model(d)
	if err != nil {
		return nil, err
	}
	return m.Seq2Seq("", ""), nil
}

func TestAModelSurvivesItsFile(t *testing.T) {
	d, original, data := sample(t)
	m, err := load(d, data)
	if err != nil {
		t.Fatal(err)
	}
	for name, w := range original.Weights() {
		if !slices.Equal(tensor.Download[float32](w), tensor.Download[float32](m.Weights()[name])) {
			t.Errorf("%s changed", name)
		}
	}
	const text = "a\u2028b c\u0085d"
	if m.Target.Language != "nn" || m.Model.Card.Method != "softmax" || !slices.Equal(m.Source.Tokenizer.Encode(text), original.Source.Tokenizer.Encode(text)) {
		t.Errorf("loaded %+v", m)
	}
}

func TestAChainSurvivesItsFileAndGoesIntoItsFirstTargetByDefault(t *testing.T) {
	d, there, _ := sample(t)
	back := New(d, *there.Target, *there.Source, there.Network.Config, 0, 2)
	var out bytes.Buffer
	_, err := NewChain(Card{},
		Direction{From: "en", To: "oc", Steps: []Step{{Seq2Seq: there}, {Converter: []byte("into")}}},
		Direction{From: "oc", To: "en", Steps: []Step{{Converter: []byte("from")}, {Seq2Seq: back}}},
	).WriteTo(&out)
	if err != nil {
		t.Fatal(err)
	}
	same := func(a, b *Seq2Seq) bool {
		return maps.EqualFunc(a.Weights(), b.Weights(), func(x, y tensor.Tensor) bool {
			return slices.Equal(tensor.Download[float32](x), tensor.Download[float32](y))
		})
	}
	usual, err := direction(d, out.Bytes(), "", "")
	if err != nil || usual.To != "oc" || !same(usual.Steps[0].Seq2Seq, there) || string(usual.Steps[1].Converter) != "into" {
		t.Errorf("by default: %+v (%v)", usual, err)
	}
	reverse, err := direction(d, out.Bytes(), "oci", "")
	if err != nil || reverse.To != "en" || !same(reverse.Steps[1].Seq2Seq, back) || string(reverse.Steps[0].Converter) != "from" {
		t.Errorf("from the variety: %+v (%v)", reverse, err)
	}
	if _, err := direction(d, out.Bytes(), "en", "nn"); !errors.Is(err, ErrDirection) {
		t.Errorf("a step of the chain was offered as a direction (%v)", err)
	}
}

func TestDamageAnywhereIsRefusedByName(t *testing.T) {
	d, _, data := sample(t)
	for at := 0; at < len(data); at += 23 {
		flipped := slices.Clone(data)
		flipped[at] ^= 1
		for _, damaged := range [][]byte{flipped, data[:at]} {
			if _, err := load(d, damaged); err == nil || !strings.HasPrefix(err.Error(), "m.kin ") {
				t.Fatalf("damage at byte %d: %v", at, err)
			}
		}
	}
}

// resealed changes a value of the metadata, and makes the header's checksum right again.
func resealed(t testing.TB, data []byte, key string, change func(string) string) []byte {
	f, err := safetensors.Parse(data)
	if err != nil {
		t.Fatal(err)
	}
	f.Metadata[key] = strings.ToValidUTF8(change(f.Metadata[key]), "?")
	f.Metadata[headerSumKey] = headerSum(f)
	var out bytes.Buffer
	if _, err := f.WriteTo(&out); err != nil {
		t.Fatal(err)
	}
	return out.Bytes()
}

func TestAHeaderThatDoesNotFitIsRefused(t *testing.T) {
	d, _, data := sample(t)
	for _, c := range []struct{ key, old, replacement, want string }{
		{formatKey, "6", "8", `format version "8"`},
		{formatKey, "6", "", "not a Kindred model"},
		{modelKey, `"width":2`, `"width":16000`, "no tensor source.table"},
		{modelKey, `"heads":1`, `"heads":0`, "heads is 0"},
		{modelKey, `"sources":`, `"tags":1,"sources":`, "no tensor source.table"},
		{modelKey, `"language":"nn"`, `"language":"nn","start":[9999]`, "outside the vocabulary"},
		{modelKey, `"language":"nn"`, `"language":"nn","nodes":["a"]`, "does not fit its network"},
		{modelKey, `"networks":`, `"chains":[{"from":["en"],"steps":[{"network":1}]}],"networks":`, "no network of one target"},
		{modelKey, `"language":"nn"`, `"language":"nn","adapters":[0]`, "does not fit its network's adapters"},
		{modelKey, `"sources":`, `"adapters":[{"group":"a","rank":1}],"sources":`, "does not fit its network's adapters"},
		{modelKey, `"sources":`, `"adapters":[{"group":"a","rank":-1}],"sources":`, `the adapter "a" is not valid`},
		{modelKey, `"sources":`, `"adapters":[{"group":"a","tokens":[3,3]}],"sources":`, `the adapter "a" is not valid`},
		{modelKey, `"bpe"`, `"other"`, "unknown kind"},
	} {
		_, err := load(d, resealed(t, data, c.key, func(s string) string { return strings.Replace(s, c.old, c.replacement, 1) }))
		if err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestNothingThatIsNotFiniteIsSaved(t *testing.T) {
	_, m, _ := sample(t)
	for _, bad := range []float64{math.NaN(), math.Inf(-1)} {
		tensor.Upload(m.Weights()["encoder.norm.gain"], []float32{1, float32(bad)})
		var out bytes.Buffer
		if _, err := m.Model.WriteTo(&out); err == nil || out.Len() > 0 {
			t.Errorf("%v: wrote %d bytes, error %v", bad, out.Len(), err)
		}
	}
}

func FuzzDescription(f *testing.F) {
	d, _, data := sample(f)
	file, _ := safetensors.Parse(data)
	f.Add(file.Metadata[modelKey])
	f.Fuzz(func(t *testing.T, description string) {
		m, err := load(d, resealed(t, data, modelKey, func(string) string { return description }))
		if err == nil && m.Weights()[nn.TargetTable].Rows() != m.Target.Tokenizer.Size()+m.spec.Tags {
			t.Error("loaded a vocabulary that does not match its table")
		}
	})
}

func TestATensorLargerThanTheWindowIsWrittenAndCheckedWhole(t *testing.T) {
	d, m, _ := sample(t)
	values := make([]float32, 3*(partValues-1))
	for i := range values {
		values[i] = math.MaxFloat32 / float32(i+1)
	}
	large, out := tensor.From(d, values, 3, len(values)/3), bytes.Buffer{}
	state := map[string]tensor.Tensor{"large": large}
	if n, err := m.Model.WriteCheckpoint(&out, "", state); err != nil || n != int64(out.Len()) {
		t.Fatalf("counted %d of %d bytes (%v)", n, out.Len(), err)
	}
	file, err := Parse("m.kin", out.Bytes())
	if err != nil {
		t.Fatal(err)
	}
	if got, err := file.Tensor(d, "large", large.Rows(), large.Cols()); err != nil || !slices.Equal(tensor.Download[float32](got), values) {
		t.Errorf("other values (%v)", err)
	}

	values[len(values)-1] = float32(math.Inf(1))
	tensor.Upload(large, values)
	if _, err := m.Model.WriteCheckpoint(&out, "", state); err == nil {
		t.Error("saved an infinity")
	}
}
