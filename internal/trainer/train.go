// Package trainer is the training loop for every kind of model. It fits a model to sentence pairs or to generated batches,
// with validation, early stopping and checkpoints.
//
// Everything random is a function of the seed and the step. A run that is
// stopped and resumed, on any number of threads, ends with the same weights as
// one that is not, unless its time is limited. Several ranks share each batch, so
// their number changes the weights only by rounding.
package trainer

import (
	"cmp"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/ranks"
	"github.com/kindred-mt/kindred/internal/version"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tensor"
)

// ErrNoBPE reports BPE-dropout for a model that has another tokeniser.
var ErrNoBPE = errors.New("BPE-dropout does not apply to an imported model, whose tokeniser is SentencePiece")

// A Job is a training to run.
type Job struct {
	// Model holds the initial weights. After training it holds the best weights, or the checkpoint
	// average. Frozen weights do not change.
	Model      *model.Model
	FineTuning bool // the model is already trained, so the defaults are a lower rate and fewer epochs
	Data       Data
	// SyntheticSources says that a model wrote the sources, so it is no fault of the input if many pairs must be skipped.
	SyntheticSources bool

	Settings train.Settings
	Span     Span
	// Deadline, if it is set, replaces the settings' Minutes. The schedule is shortened if necessary to meet it.
	Deadline time.Time

	// Dir holds the checkpoints of this job and of no other. Run resumes from the newest.
	Dir       string
	SaveEvery int // the steps between checkpoints; if it is 0, one is written every minute
	Progress  progress.Func

	// Ranks are processes that all run this job, on devices of one kind, and see the same Dir. Only rank 0 writes there.
	Ranks *ranks.World
}

// Data is the source of a training's batches. [Pairs] and [Generated] make one.
type Data interface {
	// load sets the trainer's tasks, and starts the training's record for the model's card.
	load(context.Context, *trainer) error
	// batches returns a function that yields the batches of each step, beginning after the trainer's current step.
	batches(*trainer) (next func() stepBatches)
}

// A trainer is a job that is running.
type trainer struct {
	Job
	*Stepper
	state
	device tensor.Device
	tasks  []task
	record model.Training

	before, last int // the numbers of steps before the span and in it; Step counts from the span's start

	kept   map[string]tensor.Tensor // the weights at BestStep or, when averaging, a sum of Summed sets of weights
	saving chan error               // receives the result of a checkpoint that is still being synced to disk
}

// Run trains the job's model and adds the run to its card. If ctx ends first, it
// saves a checkpoint and returns the context's error.
func Run(ctx context.Context, d tensor.Device, job Job) error {
	if err := Check(job.Settings); err != nil {
		return err
	}
	t := &trainer{Job: job, device: d}
	defer t.closeTasks()
	if err := t.prepare(ctx); err != nil {
		return err
	}
	if err := t.resume(); err != nil {
		return err
	}
	t.choosePrecision()
	t.setTimeLimit()
	if err := t.checkRanksAgree(); err != nil {
		return err
	}
	err := t.loop(ctx, t.Data.batches(t))
	if err := cmp.Or(t.awaitSave(), err); err != nil {
		return err
	}
	t.record.Steps, t.record.Averaged, t.record.Validations = t.Step, t.Summed, t.Validations
	if t.record.BestStep, t.record.DevLoss, err = t.finish(); err != nil {
		return fmt.Errorf("step %d: %w", t.Step, err)
	}
	t.record.Settings, err = json.Marshal(t.Settings)
	t.Model.Card.History = append(t.Model.Card.History, t.record)
	return err
}

// prepare tokenises the data, and fills in the settings that depend on its size.
func (t *trainer) prepare(ctx context.Context) error {
	s := &t.Settings
	s.MaxTokens = cmp.Or(s.MaxTokens, DefaultMaxTokens)
	if err := t.Data.load(ctx, t); err != nil {
		return err
	}
	if t.record.DevPairs > 0 {
		t.Progress.Notef("%d validation pairs", t.record.DevPairs)
	}
	if first := t.tasks[0]; first.model.Source.Nodes == nil && !t.Model.HasAdapters() { // a family records its sentence lengths when each language is added
		first.model.Source.Longest, first.model.Target.LengthRatio = max(first.model.Source.Longest, first.LongestSource), first.Ratio()
	}
	t.Model.Card.Kindred = version.Number

	size := 0
	for _, task := range t.tasks {
		size += task.Size
	}
	*s = withDefaults(*s, t.tasks[0].model.Network.Config, size, len(t.tasks), t.FineTuning)
	copying, concatenation := t.defaultAugmentation()
	s.Copying, s.Concatenation = orOff(s.Copying, copying), orOff(s.Concatenation, concatenation)
	if t.Span.endsEarly() {
		s.Patience = 0
	}
	t.before, t.last = t.Span.steps(s.Steps)
	t.Position = dataset.Position{Epoch: uint64(t.before)} // so that a later span does not begin with the same examples
	t.Further = slices.Repeat([]dataset.Position{t.Position}, len(t.tasks)-1)
	t.Stepper = NewStepper(t.device, &t.Model.Params, *s)
	t.world = t.Ranks
	length := fmt.Sprintf("%d steps of %d tokens, or %.3g epochs", t.last, s.BatchTokens*s.Accumulate, s.Epochs*float64(t.last)/float64(s.Steps))
	if s.InTurn {
		length = fmt.Sprintf("steps of %d tokens, a task at a time", s.BatchTokens*s.Accumulate)
	}
	trained := 0
	for p := range t.Model.Params.All() {
		trained += p.Grad().Len()
	}
	t.Progress.Notef("%.1fM weights to train; %s", float64(trained)/1e6, length)
	return nil
}

// choosePrecision takes the precision that was asked for, or else the checkpoint's, or else the device's fastest.
func (t *trainer) choosePrecision() {
	fastest, _ := t.device.Fastest()
	t.Settings.DType = cmp.Or(t.Settings.DType, t.Under.DType, fastest)
	t.setPrecision(t.Settings.DType)
	t.Progress.Notef("computing in %s", t.Settings.DType)
}

func (t *trainer) loop(ctx context.Context, next func() stepBatches) error {
	meter, lastSave := newMeter(), time.Now()
	for !t.finished() {
		if t.Ranks.Any(ctx.Err() != nil) {
			if err := t.Ranks.Lead(func() error { return cmp.Or(t.save(), t.awaitSave()) }); err != nil {
				return err
			}
			t.Progress.Notef("saved a checkpoint at step %d", t.Step)
			return cmp.Or(ctx.Err(), context.Canceled)
		}
		if err := t.step(next(), meter); err != nil {
			return fmt.Errorf("step %d: %w", t.Step, err)
		}
		due := t.SaveEvery > 0 && t.Step%t.SaveEvery == 0 || t.SaveEvery == 0 && time.Since(lastSave) > time.Minute
		if due && t.Ranks.Leads() {
			if err := t.save(); err != nil {
				return err
			}
			lastSave = time.Now()
		}
	}
	t.explainStop()
	return nil
}

// checkRanksAgree fails if the ranks' weights differ, as they may on devices that round differently.
func (t *trainer) checkRanksAgree() error {
	if t.Ranks.Size() == 1 {
		return nil
	}
	var rows []tensor.Tensor
	for p := range t.Model.Params.All() {
		if !p.Bound() {
			rows = append(rows, p.Value.Reshape(1, p.Value.Len()))
		}
	}
	return t.Ranks.Agree("their weights, and must have devices of one kind", fmt.Sprint("a sum of squares of ", t.device.SumSquares(rows)))
}

// step makes one update, validates if that is due, and reports.
func (t *trainer) step(batches stepBatches, meter *meter) error {
	s, reached := t.Settings, t.schedulePosition()
	t.Step++
	for _, d := range batches.draws {
		t.advance(d)
	}
	update, err := t.Update(t.before+t.Step, scheduleOf(s).Rate(t.before+t.schedulePosition()), batches.micro...)
	if err != nil {
		return err
	}
	t.SinceValidation = t.SinceValidation.Plus(update.Score)
	if t.Allowed > 0 {
		t.Seconds += ranks.Gather(t.Ranks, meter.lap())[0]
	}
	due := batches.endsRound || t.schedulePosition() == t.last
	if s.InTurn {
		t.recordRoundLoss(batches, update.Score)
	} else {
		due = due || t.schedulePosition()/s.ValidateEvery > reached/s.ValidateEvery
	}
	validating := due && t.record.DevPairs > 0
	event := meter.after(update, t.Step, t.expectedEnd(), validating)
	if validating {
		if event.Dev, err = t.validate(); err != nil {
			return err
		}
	}
	if due {
		if err := t.checkRanksAgree(); err != nil {
			return err
		}
		t.keepWeights()
	}
	t.Progress.Send(event)
	return nil
}

// finish gives the model its final weights, and returns their step and their validation loss. Without validation pairs, it
// only checks that the loss on a training example is finite.
func (t *trainer) finish() (step int, devLoss float64, err error) {
	_, kept := t.keptAs(state{Under: t.Settings, BestStep: t.BestStep, Summed: t.Summed})
	if kept {
		t.restoreKept()
	}
	switch {
	case t.record.DevPairs == 0:
		_, err := t.score(sampleOf)
		return t.Step, 0, err
	case kept && t.Summed == 0:
		return t.BestStep, t.BestLoss, nil
	}
	final, err := t.score(devOf)
	if err != nil {
		return 0, 0, err
	}
	if t.Summed > 1 {
		t.Progress.Notef("the mean of the weights at the last %d validations has a loss of %.3f; the best alone had %.3f", t.Summed, final.Loss, t.BestLoss)
	}
	return t.Step, final.Loss, nil
}
