package train

import (
	"math"

	"github.com/kindred-mt/kindred/tensor"
)

// A Span is a part of a schedule, in shares of its steps. The zero Span is the whole.
// A job that ends early keeps its last weights, for another to go on from.
type Span struct{ From, To float64 }

func (s Span) endsEarly() bool { return s.To > 0 && s.To < 1 }

// steps returns the step before the span's first, and its last. It has at least one.
func (s Span) steps(all int) (before, last int) {
	before, last = min(int(s.From*float64(all)), all-1), all
	if s.endsEarly() {
		last = max(int(s.To*float64(all)), before+1)
	}
	return before, last
}

// pace returns the step of the schedule that training has reached. That is
// further than the steps taken if those would not end within the time allowed.
func (t *trainer) pace() int {
	if t.Settings.Minutes == 0 {
		return t.Step
	}
	before, _ := t.Span.steps(t.Settings.Steps)
	byClock := before + int(math.Min(t.Seconds/60/t.Settings.Minutes, 1)*float64(t.Settings.Steps))
	return min(max(t.Step, byClock), t.last)
}

// lose uses up some patience, or restores it after an improvement.
func (t *trainer) lose(improved bool) {
	if t.Stale++; improved {
		t.Stale = 0
	}
}

// tally adds a step to the round's training losses. At the end of a round it applies
// HNMT's stopping rule, which looks at their mean over tasks and not at validation.
func (t *trainer) tally(h hand, score tensor.Score) {
	if t.Round == nil {
		t.Round = make([]tensor.Score, len(t.tasks))
	}
	task := h.draws[0].task
	if t.Round[task] = t.Round[task].Plus(score); !h.endsRound {
		return
	}
	loss := meanOverTasks(t.Round).Loss
	improved := t.BestRound == nil || loss < *t.BestRound
	if t.lose(improved); improved {
		t.BestRound = &loss
	}
	t.Round = nil
}

// validationsLeft counts the validations that the schedule has after the one at this step.
func (t *trainer) validationsLeft() int {
	if t.Settings.InTurn || t.pace() == t.last {
		return 0
	}
	every := t.Settings.ValidateEvery
	return (t.last+every-1)/every - (t.Step+every-1)/every
}

// finished reports whether the schedule, the time or the patience has run out. Patience
// does not cut into the schedule's last Average validations.
func (t *trainer) finished() bool {
	s := t.Settings
	return t.pace() >= t.last || s.Patience > 0 && t.Stale >= s.Patience && t.validationsLeft() >= s.Average
}

// explainStop says why a training took fewer steps than its schedule has.
func (t *trainer) explainStop() {
	switch {
	case t.Step >= t.last:
	case t.pace() >= t.last:
		t.Progress.Notef("the time allowed ran out at step %d", t.Step)
	case t.Settings.InTurn:
		t.Progress.Notef("stopped at step %d: the training loss has not improved for %d rounds", t.Step, t.Stale)
	default:
		t.Progress.Notef("stopped early at step %d: the validation loss was best at step %d", t.Step, t.BestStep)
	}
}
