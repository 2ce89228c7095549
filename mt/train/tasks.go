package train

import (
	"fmt"

	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/model"
)

// A task is the tokens of one direction, and the model that learns them.
type task struct {
	model         *model.Model
	examples, dev []corpus.Example
	skipped       corpus.Skipped
	size          int // of all the examples
}

func newTask(m *model.Model, train, dev corpus.Parallel, maxTokens int) (task, error) {
	t := task{model: m}
	if t.examples, t.skipped = train.Encode(m.Source.Tokenizer, m.Target.Tokenizer, maxTokens); len(t.examples) == 0 {
		return t, fmt.Errorf("no pair is left to train on: %d have an empty side and %d are longer than %d tokens", t.skipped.Empty, t.skipped.Overlong, maxTokens)
	}
	if t.dev, _ = dev.Encode(m.Source.Tokenizer, m.Target.Tokenizer, maxTokens); dev.Len() > 0 && len(t.dev) == 0 {
		return t, fmt.Errorf("every validation pair has a side that is empty or longer than %d tokens", maxTokens)
	}
	for _, e := range t.examples {
		t.size += e.Size()
	}
	return t, nil
}

// tasks tokenises the job's data.
func (j Job) tasks(maxTokens int) ([]task, error) {
	if j.Teacher != nil {
		return []task{taughtTask(j.Model, j.Teacher)}, nil
	}
	if j.Family == nil {
		t, err := newTask(j.Model, j.Train, j.Dev, maxTokens)
		return []task{t}, err
	}
	tasks := make([]task, len(j.Tasks))
	for i, text := range j.Tasks {
		m := j.Family.Direction(text.From, text.To)
		if m == nil {
			return nil, fmt.Errorf("the model has no path for %s", text.Pair)
		}
		var err error
		if tasks[i], err = newTask(m, text.Train, text.Dev, maxTokens); err != nil {
			return nil, fmt.Errorf("%s: %w", text.Pair, err)
		}
	}
	return tasks, nil
}

// recordOf describes the data of a training for the model's card.
func recordOf(tasks []task) (r model.Training) {
	for _, t := range tasks {
		r.Tasks = append(r.Tasks, model.Task{
			From: t.model.Source.Language, To: t.model.Target.Language, Pairs: len(t.examples), Skipped: t.skipped, DevPairs: len(t.dev),
		})
		r.Pairs, r.DevPairs = r.Pairs+len(t.examples), r.DevPairs+len(t.dev)
		r.Skipped.Empty += t.skipped.Empty
		r.Skipped.Overlong += t.skipped.Overlong
	}
	if len(tasks) == 1 {
		r.Task, r.Tasks = r.Tasks[0], nil
	}
	return r
}
