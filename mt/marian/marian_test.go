package marian

import (
	"bytes"
	"errors"
	"math"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

func must(t testing.TB, err error) {
	t.Helper()
	if err != nil {
		t.Fatal(err)
	}
}

func device(t testing.TB) tensor.Device {
	d := cpu.New(1)
	t.Cleanup(d.Close)
	return d
}

// stored imports a folder, and returns it as a .kin file.
func stored(t *testing.T, d tensor.Device, dir string) *model.File {
	m, err := Import(d, dir, Options{})
	must(t, err)
	var out bytes.Buffer
	_, err = m.WriteTo(&out)
	must(t, err)
	file, err := model.Parse("m.kin", out.Bytes())
	must(t, err)
	return file
}

// mustAgree compares a model with what transformers made of a folder of testdata.
func mustAgree(t *testing.T, d tensor.Device, m *model.Model, name string) {
	t.Helper()
	var cases []struct {
		Source, Prefix string
		Next           map[string]float64
	}
	must(t, readJSON(folder("testdata/"+name), "want.json", &cases))
	pieces := m.Target.Tokenizer.Pieces()
	for _, c := range cases {
		decoder := m.Network.NewDecoder(d, tensor.F32, tensor.New(d, tensor.F32, 1, len(pieces)), nn.Size{Source: 64, Target: 64})
		decoder.Add([][]int32{m.Input(m.Source.Tokenizer.Encode(c.Source))}, []int{64}, tokenize.BOS)
		prefix := m.Target.Tokenizer.Encode(c.Prefix)
		for _, token := range prefix {
			decoder.Predict(1)
			decoder.Extend([]nn.Extension{{Token: token}})
		}
		tokens, logProbs := decoder.Predict(len(pieces))
		for i, token := range tokens {
			if want, ok := c.Next[pieces[token]]; !ok || math.Abs(float64(logProbs[i])-want) > 1e-4 {
				t.Fatalf("%s: after %q, %s has %v, want %v", name, c.Prefix, pieces[token], logProbs[i], want)
			}
		}
		if got := m.Target.Tokenizer.Decode(prefix); got != c.Prefix {
			t.Errorf("%q decodes as %q", c.Prefix, got)
		}
	}
}

func TestAnImportAgreesWithTransformersAlsoAfterAnExport(t *testing.T) {
	d := device(t)
	for name, to := range map[string]string{"shared": "be", "separate": ""} {
		dir := "testdata/" + name
		for range 2 {
			m, err := stored(t, d, dir).Direction(d, "eng", to)
			must(t, err)
			mustAgree(t, d, m, name)
			if want := map[string]string{"shared": "apache-2.0"}[name]; m.Card.Origin.Licence != want {
				t.Errorf("%s has the licence %q", name, m.Card.Origin.Licence)
			}
			dir = t.TempDir()
			must(t, Export(m, dir))
			if Export(m, dir) == nil {
				t.Error("an export replaced another")
			}
		}
	}
}

func TestTheTargetsOfAModelAreItsTags(t *testing.T) {
	d := device(t)
	file := stored(t, d, "testdata/shared")
	for to, want := range map[string]string{
		"ru": "rus", "BE": "bel", "be-Latn": "bel_Latn",
		"":   "m.kin translates en to bel, bel_Latn, rus; name the target",
		"uk": "m.kin translates only en to bel, bel_Latn, rus, and not into uk",
	} {
		m, err := file.Direction(d, "", to)
		if errors.Is(err, model.ErrDirection) && err.Error() == want || err == nil && m.Target.Language == want {
			continue
		}
		t.Errorf("%q: got %v, want %q", to, err, want)
	}
}

// CTranslate2 takes the start's row as zero, which it is in OPUS-MT, so training must not move it.
func TestFineTuningLeavesTheStartAndTheFrozenLayers(t *testing.T) {
	d := device(t)
	parent, err := Import(d, "testdata/shared", Options{To: "ru"})
	must(t, err)
	m := parent.Trainable(d, func(group string) bool { return group == "encoder.1" })
	pairs := corpus.Parallel{Source: []string{"the cat"}, Target: []string{"кот"}}
	must(t, train.Run(t.Context(), d, train.Job{Model: m, Train: pairs, Settings: train.Settings{Steps: 3, WeightDecay: train.Off}, Dir: t.TempDir()}))
	same := func(name string, row int) bool {
		return slices.Equal(tensor.Download[float32](m.Weights()[name].Slice(row, row+1)), tensor.Download[float32](parent.Weights()[name].Slice(row, row+1)))
	}
	if !same(nn.TargetTable, int(tokenize.BOS)) || same(nn.TargetTable, int(tokenize.EOS)) || !same("encoder.1.feed.in.weight", 0) || same("encoder.0.self.out.weight", 0) {
		t.Error("the wrong weights changed")
	}
	must(t, Export(m, t.TempDir()))
}

// altered copies a folder of testdata with one file changed, or removed if change returns nil.
func altered(t *testing.T, name, file string, change func([]byte) []byte) string {
	dir := t.TempDir()
	must(t, os.CopyFS(dir, os.DirFS("testdata/"+name)))
	path := filepath.Join(dir, file)
	data, err := os.ReadFile(path)
	must(t, err)
	if data = change(data); data == nil {
		must(t, os.Remove(path))
	} else {
		must(t, os.WriteFile(path, data, 0o600))
	}
	return dir
}

func TestAFolderThatDoesNotFitIsRefusedByName(t *testing.T) {
	replace := func(old, replacement string) func([]byte) []byte {
		return func(data []byte) []byte { return bytes.Replace(data, []byte(old), []byte(replacement), 1) }
	}
	half, remove := func(data []byte) []byte { return data[:len(data)/2] }, func([]byte) []byte { return nil }
	for _, c := range []struct {
		name, file string
		change     func([]byte) []byte
		want       string
	}{
		{"shared", configFile, replace(`"marian"`, `"bart"`), `model_type "bart" is not supported`},
		{"shared", configFile, replace(`"swish"`, `"mish"`), `activation_function "mish"`},
		{"shared", configFile, replace(`{`, `{"normalize_before": true,`), "normalize_before is not"},
		{"shared", configFile, replace(`"decoder_ffn_dim": 12`, `"decoder_ffn_dim": 16`), "decoder_ffn_dim"},
		{"shared", configFile, replace(`"eos_token_id": 0`, `"eos_token_id": 1`), "eos_token_id"},
		{"shared", configFile, replace(`"d_model": 8`, `"d_model": 16384`), "model.shared.weight has the shape"},
		{"shared", configFile, replace(`"encoder_layers": 2`, `"encoder_layers": 1`), `no place for the tensor "model.encoder.layers.1.`},
		{"shared", configFile, replace(`"encoder_layers": 2`, `"encoder_layers": 3`), "no tensor model.encoder.layers.2."},
		{"shared", configFile, half, "config.json: unexpected end"},
		{"shared", vocabularyFile, replace(`"<unk>": 1`, `"<unk>": 0`), "vocab.json: its ids are not"},
		{"shared", vocabularyFile, replace(`"<unk>": 1,`, ``), "tokens, and config.json says"},
		{"shared", tokenizerFile, remove, "does not name the languages"},
		{"shared", sourcePiecesFile, half, "source.spm: "},
		{"shared", safetensorsFile, half, "model.safetensors: "},
		{"shared", safetensorsFile, remove, "has neither"},
		{"separate", pickleFile, half, "pytorch_model.bin: "},
		{"separate", pickleFile, func([]byte) []byte { return []byte("version https://git-lfs.github.com/spec/v1\n") }, "git lfs pull"},
	} {
		if _, err := Import(device(t), altered(t, c.name, c.file, c.change), Options{}); err == nil || !strings.Contains(err.Error(), c.want) {
			t.Errorf("got %v, want %q", err, c.want)
		}
	}
}

func TestSettingsMayBeSavedByAnEditor(t *testing.T) {
	d := device(t)
	m, err := Import(d, altered(t, "separate", configFile, func(data []byte) []byte {
		return append([]byte("\ufeff"), bytes.ReplaceAll(data, []byte("\n"), []byte("\r\n"))...)
	}), Options{})
	must(t, err)
	mustAgree(t, d, m, "separate")
}
