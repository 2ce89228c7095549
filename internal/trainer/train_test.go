package trainer

import (
	"bytes"
	"cmp"
	"context"
	"errors"
	"math"
	"math/rand/v2"
	"os"
	"path/filepath"
	"slices"
	"strings"
	"testing"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/decode"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
	"github.com/kindred-mt/kindred/tokenize"
)

// reversals is the toy task: say four words backwards.
func reversals(seed uint64, n int) (p dataset.Parallel) {
	rng, words := rand.New(rand.NewPCG(seed, 0)), strings.Fields("one two three four five six seven eight")
	for range n {
		var sentence []string
		for range 4 {
			sentence = append(sentence, words[rng.IntN(len(words))])
		}
		source := strings.Join(sentence, " ")
		slices.Reverse(sentence)
		p.Add(source, strings.Join(sentence, " "))
	}
	return p
}

// withAName adds a pair with a word of several tokens, from which copy augmentation can make its names.
func withAName(p dataset.Parallel) dataset.Parallel {
	p.Add("Steven", "Steven")
	return p
}

func toyModel(d tensor.Device, head nn.HeadKind) *model.Seq2Seq {
	side := model.Side{Tokenizer: tokenize.Train(100, tokenize.Text{Lines: reversals(1, 50).Source})}
	m := model.New(d, side, side, nn.Config{Width: 32, FeedForward: 32, Heads: 2, EncoderLayers: 1, DecoderLayers: 1, Head: head, VectorDim: 32}, 0, 1)
	if head == nn.VMF {
		table, rng := make([]float32, side.Tokenizer.Size()*32), rand.New(rand.NewPCG(1, 1))
		for i := range table {
			table[i] = float32(2*rng.IntN(2)-1) / float32(math.Sqrt(32))
		}
		tensor.Upload(m.Weights()[nn.TargetTable], table)
	}
	return m
}

func TestBothHeadsLearnTheToyTask(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	for _, head := range []nn.HeadKind{nn.Softmax, nn.VMF} {
		m, test := toyModel(d, head), reversals(2, 100)
		settings := train.Settings{Steps: 500, BatchTokens: 160, Rate: 0.01, Dropout: train.Off}
		if err := Run(t.Context(), d, Job{Model: m.Model, Data: Pairs(dataset.Task{Train: reversals(1, 1000)}), Settings: settings, Dir: t.TempDir()}); err != nil {
			t.Fatal(err)
		}
		translations, err := decode.NewTranslator(d, m, 0).Translate(t.Context(), test.Source, search.Options{})
		right := 0
		for i, got := range translations {
			if got.Text == test.Target[i] {
				right++
			}
		}
		if err != nil || right < 95 {
			t.Errorf("%s: %d of 100 are right (%v)", head, right, err)
		}
	}
}

// validationPairs, if contrary, ask for something else than the training pairs, so their loss soon rises.
func validationPairs(contrary bool) dataset.Parallel {
	dev := reversals(2, 10)
	if contrary {
		dev.Target = slices.Repeat([]string{"x y z q"}, 10)
	}
	return dev
}

// favouring is a device that says it trains fastest in a given precision.
type favouring struct {
	tensor.Device
	training tensor.DType
}

func (f favouring) Fastest() (training, decoding tensor.DType) { return f.training, tensor.F32 }

// An attempt is one process's share of a short run, with everything random turned on.
type attempt struct {
	dir            string
	threads        int
	stopAt         int64
	rate, augment  float64
	contrary       bool
	optimiser      train.Optimiser
	average        int
	dtype, fastest tensor.DType

	notes []string
	model *model.Seq2Seq
}

func (a *attempt) run(t *testing.T) ([]byte, error) {
	d := favouring{cpu.New(a.threads), cmp.Or(a.fastest, tensor.F32)}
	defer d.Close()
	ctx, cancel := context.WithCancel(t.Context())
	defer cancel()
	a.model = toyModel(d, nn.Softmax)
	pairs := reversals(1, 40)
	if a.augment > 0 {
		pairs = withAName(pairs)
	}
	err := Run(ctx, d, Job{
		Model: a.model.Model, Data: Pairs(dataset.Task{Train: pairs, Dev: validationPairs(a.contrary)}), Dir: a.dir, SaveEvery: 4,
		Settings: train.Settings{
			Steps: 20, BatchTokens: 20, Accumulate: 2, Rate: a.rate, Optimiser: cmp.Or(a.optimiser, train.RAdam), BPEDropout: 0.1, Copying: a.augment, Concatenation: a.augment,
			ValidateEvery: 2, Patience: 3, Average: a.average, DType: a.dtype, Seed: 5,
		},
		Progress: func(e progress.Event) {
			if a.notes = append(a.notes, e.Note); e.Done == a.stopAt && e.Done > 0 {
				cancel()
			}
		},
	})
	var out bytes.Buffer
	if err == nil {
		_, err = a.model.Model.WriteTo(&out)
	}
	return out.Bytes(), err
}

func (a *attempt) mustRun(t *testing.T) []byte {
	t.Helper()
	file, err := a.run(t)
	if a.stopAt > 0 != errors.Is(err, context.Canceled) || a.stopAt == 0 && err != nil {
		t.Fatalf("stopping at %d: %v", a.stopAt, err)
	}
	return file
}

func (a *attempt) noted(text string) bool {
	return slices.ContainsFunc(a.notes, func(note string) bool { return strings.Contains(note, text) })
}

// An epoch is five steps here, so the stops fall on, before and after its end.
func TestAResumedRunEndsWithTheSameFile(t *testing.T) {
	for _, base := range []attempt{{}, {contrary: true}, {average: 3, dtype: tensor.BF16, augment: 0.4}, {contrary: true, average: 3}, {optimiser: train.Muon, dtype: tensor.BF16}} {
		try := func(dir string, threads, stopAt int) *attempt {
			a := base
			a.dir, a.threads, a.stopAt, a.rate = dir, threads, int64(stopAt), 0.05
			return &a
		}
		unbroken := try(t.TempDir(), 1, 0)
		want := unbroken.mustRun(t)
		history := unbroken.model.Model.Card.History[0]
		if stoppedEarly := history.Steps < 20; stoppedEarly != base.contrary || stoppedEarly && base.average == 0 && history.BestStep != history.Steps-6 {
			t.Fatalf("%+v: %+v", base, history)
		}
		for stop := 1; stop < history.Steps; stop += 2 {
			dir := t.TempDir()
			try(dir, 2, stop).mustRun(t)
			rest := try(dir, 3, 0)
			if got := rest.mustRun(t); !bytes.Equal(got, want) || !rest.noted("resuming") {
				t.Errorf("%+v, stopped at %d: another model; notes %q", base, stop, rest.notes)
			}
		}
	}
}

func TestARunGoesOnInItsCheckpointsPrecision(t *testing.T) {
	for began, other := range map[tensor.DType]tensor.DType{tensor.F32: tensor.BF16, tensor.BF16: tensor.F32} {
		want, dir := (&attempt{dir: t.TempDir(), threads: 1, dtype: began, fastest: other}).mustRun(t), t.TempDir()
		(&attempt{dir: dir, threads: 1, fastest: began, stopAt: 7}).mustRun(t)
		if _, err := (&attempt{dir: dir, threads: 1, dtype: other}).run(t); err == nil || !strings.Contains(err.Error(), "other settings") {
			t.Errorf("asked for %s after %s: %v", other, began, err)
		}
		rest := &attempt{dir: dir, threads: 1, fastest: other}
		if got := rest.mustRun(t); !bytes.Equal(got, want) || !bytes.Contains(rest.model.Model.Card.History[0].Settings, []byte(began.String())) {
			t.Errorf("began in %s, and ended with another model: %s", began, rest.model.Model.Card.History[0].Settings)
		}
	}
}

func TestADamagedCheckpointGivesWayToTheOneBefore(t *testing.T) {
	want, dir := (&attempt{dir: t.TempDir(), threads: 1}).mustRun(t), t.TempDir()
	(&attempt{dir: dir, threads: 1, stopAt: 14}).mustRun(t)
	paths, _ := filepath.Glob(filepath.Join(dir, "*"))
	if len(paths) != 2 || os.Truncate(paths[1], 20000) != nil {
		t.Fatalf("checkpoints: %q", paths)
	}
	rest := &attempt{dir: dir, threads: 1}
	if got := rest.mustRun(t); !bytes.Equal(got, want) || !rest.noted(paths[1]+" is damaged") || !rest.noted("from step 12") {
		t.Errorf("another model, or no word of the damage: %q", rest.notes)
	}

	paths, _ = filepath.Glob(filepath.Join(dir, "*"))
	for _, path := range paths {
		_ = os.Truncate(path, 20000)
	}
	if _, err := rest.run(t); err == nil || !strings.Contains(err.Error(), "is damaged") {
		t.Errorf("with no whole checkpoint: %v", err)
	}
}

func TestACheckpointIsNotResumedUnderOtherSettings(t *testing.T) {
	dir := t.TempDir()
	(&attempt{dir: dir, threads: 1, stopAt: 3}).mustRun(t)
	if _, err := (&attempt{dir: dir, threads: 1, rate: 0.1}).run(t); err == nil || !strings.Contains(err.Error(), "other settings") {
		t.Errorf("got %v", err)
	}
}

func TestACheckpointThatCannotBeWrittenStopsTheRun(t *testing.T) {
	a := &attempt{dir: filepath.Join(t.TempDir(), "missing"), threads: 1}
	if _, err := a.run(t); !errors.Is(err, os.ErrNotExist) {
		t.Errorf("got %v", err)
	}
}

func TestDivergenceStopsTheRun(t *testing.T) {
	if _, err := (&attempt{dir: t.TempDir(), threads: 1, rate: 1e30}).run(t); !errors.Is(err, train.ErrDiverged) {
		t.Errorf("got %v", err)
	}
	d := cpu.New(1)
	defer d.Close()
	job := Job{Model: toyModel(d, nn.Softmax).Model, Data: Pairs(dataset.Task{Train: reversals(1, 8)}), Settings: train.Settings{Steps: 1, Rate: 1e30}, Dir: t.TempDir()}
	if err := Run(t.Context(), d, job); !errors.Is(err, train.ErrDiverged) {
		t.Errorf("in the very last step: %v", err)
	}
}

func TestAccumulatedBatchesEqualOneLargeBatch(t *testing.T) {
	d := cpu.New(1)
	defer d.Close()
	update := func(cuts ...int) Update {
		m := toyModel(d, nn.Softmax)
		examples, _ := reversals(1, 9).Encode(m.Source.Tokenizer, m.Target.Tokenizer, 100)
		var micro []MicroBatch
		for _, n := range cuts {
			batch := MicroBatch{Network: m.Network}
			batch.Add(m, examples[:n])
			micro, examples = append(micro, batch), examples[n:]
		}
		u, err := NewStepper(d, &m.Network.Params, train.Settings{}).Update(1, 0.01, micro...)
		if err != nil {
			t.Fatal(err)
		}
		return u
	}
	if whole, parts := update(9), update(2, 7); whole.Rows != parts.Rows || math.Abs(whole.Loss-parts.Loss) > 1e-4 || math.Abs(whole.GradientNorm-parts.GradientNorm) > 1e-5 {
		t.Errorf("%+v in one batch, %+v in two", whole, parts)
	}
}
