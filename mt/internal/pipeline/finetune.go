package pipeline

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"
	"strings"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/list"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/nn"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tokenize"
)

// ImportedRate returns the default peak learning rate for fine-tuning an imported model, or 0 if m was not imported.
//
// At width 512 the rate is 0.0001. It falls with the square of the width, since a wider model was trained on more text and
// has more to lose by catastrophic forgetting. The T5 family, whose weights are far larger in magnitude, gets 0.001 up to
// width 512 and proportionally less above it. With t5-small on Occitan, 0.001 scores 3 chrF++ more than 0.0001.
func ImportedRate(m *model.Seq2Seq) float64 {
	c := m.Network.Config
	narrower := 512 / float64(max(c.Width, 128))
	switch {
	case m.Model.Card.Origin == nil:
		return 0
	case c.Positions == nn.Relative:
		return 1e-3 * min(narrower, 1)
	}
	return 1e-4 * narrower * narrower
}

// checkInit checks the options that involve Init. Freeze and Interpolate need it, and the options for training from
// scratch cannot be used with it.
func (o TrainOptions) checkInit() error {
	switch {
	case o.Init == "" && len(o.Freeze) > 0:
		return errors.New("only a model to start from has layers to freeze")
	case o.Init == "" && o.Interpolate != 0:
		return errors.New("interpolation needs a model to start from")
	case !(o.Interpolate >= 0 && o.Interpolate <= 1): // NaN fails both
		return fmt.Errorf("the interpolation is %v, not between 0 and 1", o.Interpolate)
	case o.Init == "":
		return nil
	case o.Head != "" || o.Recipe != Recipe{Training: o.Training}:
		return fmt.Errorf("%s decides the network, the head and the vocabularies", o.Init)
	}
	return o.CheckApartFrom(o.Init)
}

// A fineTuning is a model to start from, and what to change in it.
type fineTuning struct {
	TrainOptions
	start   *model.Seq2Seq
	pairs   dataset.Dataset
	frozen  []string // groups of weights
	novelty novelty
}

// A novelty says which language of a fine-tuning is new to the model.
type novelty int

const (
	knownLanguages novelty = iota
	newSource
	newTarget
)

// trainable returns a copy of the starting model with the vocabularies that the pairs need.
func (f fineTuning) trainable(d tensor.Device, report progress.Func) (*model.Seq2Seq, error) {
	changes, err := withMissingCharacters(f.start, f.pairs.InMemory, report)
	if err != nil {
		return nil, err
	}
	changes.Frozen = f.isFrozen
	return f.start.Copy(d, changes), nil
}

func (f fineTuning) isFrozen(group string) bool { return slices.Contains(f.frozen, group) }

// fineTune fine-tunes the model o.Init on the pairs, and then interpolates the old and the new weights. By default it does
// not interpolate if the pairs are many, or if the model is to learn another language.
func (p *Pipeline) fineTune(ctx context.Context, o TrainOptions, pairs dataset.Dataset, dev dataset.Parallel) error {
	path, err := p.ModelPath(ctx, o.Init, o.From, o.To, tensor.F32)
	if err != nil {
		return err
	}
	start, novelty, err := p.startingPoint(path, o.From, o.To)
	if err != nil {
		return err
	}
	frozen, err := frozenGroups(start.Network.Config, o.Freeze)
	if err != nil {
		return Usage(err)
	}
	origin, err := stage.File(path)
	if err != nil {
		return err
	}
	f, newLanguage := fineTuning{o, start, pairs, frozen, novelty}, novelty != knownLanguages
	if rank, err := p.chooseRank(o, start); err != nil {
		return Usage(fmt.Errorf("%s: %w", o.Init, err))
	} else if rank > 0 {
		return p.tuneLowRank(ctx, f, rank, origin, dev)
	}
	settings := o.Training
	settings.Rate = cmp.Or(settings.Rate, ImportedRate(start))
	key := stage.Join(Revision, origin, stage.Of([]string{o.From, o.To}), stage.Of(frozen), stage.Of(settings), DatasetKey(pairs), PairsKey(dev))
	tune := func(j Job) error {
		m, err := f.trainable(p.Device, j.Report)
		if err != nil {
			return err
		}
		m.Model.Card.Recipe = string(key)
		return p.Fit(ctx, j, trainer.Job{Model: m.Model, FineTuning: true, Data: PairsFor(m, pairs, dev), Settings: settings})
	}
	if o.Interpolate == 0 && !newLanguage && leastAgreement(start, pairs.Len()) <= 0 {
		p.Progress.Notef("%d pairs are enough to replace the old weights, so the model may get worse at other subjects", pairs.Len())
		f.Interpolate = 1
	}
	if f.Interpolate == 1 || f.Interpolate == 0 && newLanguage {
		return p.Deliver(tunedFile, key, tune)
	}
	const interpolatedFile = "interpolated.kin"
	final := stage.Join(key, stage.Of(interpolatedFile), stage.Of(f.Interpolate))
	if done, err := p.UpToDate(final); done || err != nil {
		return err
	}
	if err := p.Begin(); err != nil {
		return err
	}
	tuned, err := p.Stage(tunedFile, key, tune)
	if err != nil {
		return err
	}
	if path, err = p.SoloStage(interpolatedFile, final, func(j Job) error { return p.interpolate(ctx, j, f, tuned, final) }); err != nil {
		return err
	}
	return p.PublishModel(path)
}

const tunedFile = "tuned.kin"

// interpolate writes a model between the starting one and the tuned one at the given path.
func (p *Pipeline) interpolate(ctx context.Context, j Job, f fineTuning, path string, recipe stage.Key) (err error) {
	in := interpolation{device: p.Device}
	if in.start, err = f.trainable(p.Device, nil); err != nil {
		return err
	}
	if in.tuned, err = p.OpenNetwork(path, in.start.Source.Language, in.start.Target.Language); err != nil {
		return err
	}
	in.mixed = in.tuned.Copy(p.Device, model.Changes{Frozen: f.isFrozen})
	alpha := f.Interpolate
	if alpha == 0 {
		if alpha, err = in.choose(ctx, leastAgreement(f.start, f.pairs.Len()), f.Training.Seed, j.Report); err != nil {
			return err
		}
	}
	if in.set(alpha); alpha < 1 {
		j.Report.Notef("to keep what the model knew, the weights move %.0f%% of the way to the tuned ones; --interpolate 1 takes those, and forgets more", 100*alpha)
	} else {
		j.Report.Notef("the tuned weights are kept, since they change few of the model's other translations")
	}
	card := &in.mixed.Model.Card
	card.Recipe, card.History[len(card.History)-1].Interpolation = string(recipe), alpha
	_, err = in.mixed.Model.WriteTo(j.Result)
	return err
}

// withMissingCharacters extends an imported model's vocabularies with the characters of the pairs that they lack, which
// training would otherwise read as the unknown token. Kindred's own tokeniser spells any character in bytes.
func withMissingCharacters(m *model.Seq2Seq, pairs dataset.Parallel, report progress.Func) (c model.Changes, err error) {
	extend := func(side *model.Side, text []string) (tokenize.Codec, error) {
		imported, ok := side.Tokenizer.(*tokenize.SentencePiece)
		if !ok || !slices.ContainsFunc(text, func(line string) bool { return !tokenize.Knows(imported, line) }) {
			return nil, nil
		}
		extended, err := imported.Extend(0, text)
		if err != nil {
			return nil, err
		}
		report.Notef("the vocabulary gains what it lacked: %s", list.Some(extended.Pieces()[imported.Size():], 40))
		return extended, nil
	}
	if m.Source.Tokenizer == m.Target.Tokenizer {
		c.Target, err = extend(m.Target, slices.Concat(pairs.Source, pairs.Target))
		c.Source = c.Target
		return c, err
	}
	if c.Source, err = extend(m.Source, pairs.Source); err == nil {
		c.Target, err = extend(m.Target, pairs.Target)
	}
	return c, err
}

// startingPoint returns the network to fine-tune for a direction. If the model lacks that direction but has exactly one
// with the same source or the same target, that one is used, and its other side is relabelled with the new language.
func (p *Pipeline) startingPoint(path, from, to string) (*model.Seq2Seq, novelty, error) {
	m, missing := p.OpenNetwork(path, from, to)
	if missing == nil && m.Target.Nodes == nil && len(m.Model.Networks[0].Targets) == 1 && to != "" && !langcode.Same(to, m.Target.Language) {
		m.Target.Language = langcode.Spelling(to) // a model into pt that is tuned on pt-BR becomes a model into pt-BR
	}
	if !errors.Is(missing, model.ErrDirection) {
		return m, knownLanguages, missing
	}
	for _, half := range [][2]string{{from, ""}, {"", to}} {
		m, err := p.OpenNetwork(path, half[0], half[1])
		if err != nil || m.Source.Nodes != nil || half[1] == "" && len(m.Model.Networks[0].Targets) > 1 {
			continue
		}
		p.Progress.Notef("%s translates %s to %s, and will learn %s to %s", path, m.Source.Language, m.Target.Language, from, to)
		if m.Source.Language = langcode.Spelling(from); half[1] == "" {
			m.Target.Language = langcode.Spelling(to)
			return m, newTarget, nil
		}
		return m, newSource, nil
	}
	return nil, knownLanguages, missing
}

// frozenGroups returns the groups of weights that parts such as "encoder", "decoder.0" and "embeddings" stand for, sorted.
func frozenGroups(c nn.Config, parts []string) (groups []string, err error) {
	known := map[string][]string{"embeddings": {"source", "target"}}
	for stack, layers := range map[string]int{"encoder": c.EncoderLayers, "decoder": c.DecoderLayers} {
		known[stack] = []string{stack}
		for i := range layers {
			layer := fmt.Sprintf("%s.%d", stack, i)
			known[layer], known[stack] = []string{layer}, append(known[stack], layer)
		}
	}
	for _, part := range parts {
		members := known[strings.ToLower(strings.TrimSpace(part))]
		if members == nil {
			return nil, fmt.Errorf("cannot freeze %q: choose embeddings, encoder, decoder, encoder.0 to encoder.%d, or decoder.0 to decoder.%d", part, c.EncoderLayers-1, c.DecoderLayers-1)
		}
		groups = append(groups, members...)
	}
	if nn.NewNetwork(c).Params.Only(func(group string) bool { return !slices.Contains(groups, group) }).Count() == 0 {
		return nil, errors.New("every weight would be frozen")
	}
	slices.Sort(groups)
	return slices.Compact(groups), nil
}
