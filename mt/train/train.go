// Package train fits a model to parallel text, with validation, early stopping
// and checkpoints.
//
// Everything random is a function of the seed and the step. A run that is
// stopped and resumed, on any number of threads, ends with the same weights as
// one that is not.
package train

import (
	"cmp"
	"context"
	"encoding/json"
	"fmt"
	"time"

	"github.com/kindred-mt/kindred/internal/version"
	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/tensor"
)

// A Job is a training to run.
type Job struct {
	Model      *model.Model    // has the starting weights, and gets the best ones
	FineTuning bool            // it is trained already, so the defaults are gentler
	Train, Dev corpus.Parallel // without Dev, the last weights are kept
	Settings   Settings

	// Dir holds the checkpoints of this job and of no other. Run goes on from the newest.
	Dir       string
	SaveEvery int // steps; if 0, a checkpoint is written every minute
	Progress  progress.Func
}

// A trainer is a job under way.
type trainer struct {
	Job
	*Stepper
	state
	device tensor.Device
	stream *corpus.Stream
	dev    []corpus.Example
	best   map[string]tensor.Tensor // the weights at BestStep
}

// Run trains the job's model and adds the run to its card. If ctx ends first, it
// saves a checkpoint and returns the context's error.
func Run(ctx context.Context, d tensor.Device, job Job) error {
	if err := job.Settings.Check(); err != nil {
		return err
	}
	t := &trainer{Job: job, device: d}
	examples, skipped, err := t.prepare()
	if err != nil {
		return err
	}
	if err := t.resume(); err != nil {
		return err
	}
	t.stream = corpus.NewStream(examples, t.Settings.Seed, t.Position)
	if err := t.loop(ctx); err != nil {
		return err
	}
	if t.BestStep > 0 {
		t.copyWeights(t.Model.Weights(), t.best)
	} else if !finite(t.Score(batchOf(examples[:1])).Loss) { // no loss has yet been taken with the last weights
		return fmt.Errorf("step %d: %w", t.Step, ErrDiverged)
	}
	settings, err := json.Marshal(t.Settings)
	t.Model.Card.History = append(t.Model.Card.History, model.Training{
		From: t.Model.Source.Language, To: t.Model.Target.Language,
		Pairs: len(examples), Skipped: skipped, DevPairs: len(t.dev),
		Steps: t.Step, BestStep: cmp.Or(t.BestStep, t.Step), DevLoss: t.BestLoss, Settings: settings,
	})
	return err
}

// prepare tokenises the data, and settles everything that follows from its size.
func (t *trainer) prepare() ([]corpus.Example, corpus.Skipped, error) {
	m, s := t.Model, &t.Settings
	s.MaxTokens = cmp.Or(s.MaxTokens, DefaultMaxTokens)
	encode := func(name string, p corpus.Parallel) ([]corpus.Example, corpus.Skipped) {
		examples, skipped := p.Encode(m.Source.Tokenizer, m.Target.Tokenizer, s.MaxTokens)
		if p.Len() > 0 {
			t.Progress.Notef("%d %s pairs; skipped %d empty and %d longer than %d tokens", len(examples), name, skipped.Empty, skipped.Overlong, s.MaxTokens)
		}
		return examples, skipped
	}
	examples, skipped := encode("training", t.Train)
	if len(examples) == 0 {
		return nil, skipped, fmt.Errorf("no pair is left to train on: %d have an empty side and %d are longer than %d tokens", skipped.Empty, skipped.Overlong, s.MaxTokens)
	}
	if t.dev, _ = encode("validation", t.Dev); t.Dev.Len() > 0 && len(t.dev) == 0 {
		return nil, skipped, fmt.Errorf("every validation pair has a side that is empty or longer than %d tokens", s.MaxTokens)
	}

	var size, sourceTokens, targetTokens int
	for _, e := range examples {
		size, sourceTokens, targetTokens = size+e.Size(), sourceTokens+len(e.Source), targetTokens+len(e.Target)
		m.Card.LongestSource = max(m.Card.LongestSource, len(e.Source))
	}
	m.Card.Kindred, m.Card.LengthRatio = version.Number, float64(targetTokens)/float64(sourceTokens)
	*s = s.resolved(m.Network.Config, size, t.FineTuning)
	t.Stepper = NewStepper(t.device, m.Network, *s)
	t.Progress.Notef("%.1fM weights; %d steps of %d tokens, or %.3g epochs", float64(m.Network.Params.Count())/1e6, s.Steps, s.BatchTokens*s.Accumulate, s.Epochs)
	return examples, skipped, nil
}

func (t *trainer) loop(ctx context.Context) error {
	s, meter, saved := t.Settings, newMeter(), time.Now()
	for !t.finished() {
		if ctx.Err() != nil {
			if err := t.save(); err != nil {
				return err
			}
			t.Progress.Notef("saved a checkpoint at step %d", t.Step)
			return ctx.Err()
		}
		t.Step++
		update, err := t.Update(t.Step, t.batches())
		if err != nil {
			return fmt.Errorf("step %d: %w", t.Step, err)
		}
		validating := len(t.dev) > 0 && (t.Step%s.ValidateEvery == 0 || t.Step == s.Steps)
		event := meter.after(update, t.Step, s.Steps, validating)
		if validating {
			if event.Dev, err = t.validate(); err != nil {
				return fmt.Errorf("step %d: %w", t.Step, err)
			}
		}
		t.Progress.Send(event)
		if t.SaveEvery > 0 && t.Step%t.SaveEvery == 0 || t.SaveEvery == 0 && time.Since(saved) > time.Minute {
			if err := t.save(); err != nil {
				return err
			}
			saved = time.Now()
		}
	}
	if t.Step < s.Steps {
		t.Progress.Notef("stopped early at step %d: the validation loss was best at step %d", t.Step, t.BestStep)
	}
	return nil
}

func (t *trainer) finished() bool {
	return t.Step >= t.Settings.Steps || t.Settings.Patience > 0 && t.Stale >= t.Settings.Patience
}
