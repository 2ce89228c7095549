// Package pipeline is the stage runner. It does the work of one output folder as a series of stages, caches each stage's
// result so that an interrupted run can resume, and copies the finished files into the folder.
//
// It also holds the stages that several methods share: training a model from scratch, fine-tuning one, importing a released
// one, and learning word vectors. A Pipeline is not safe for concurrent use.
package pipeline

import (
	"cmp"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"path/filepath"
	"strings"
	"time"

	"github.com/kindred-mt/kindred/internal/atomicfile"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/tensor"
	"github.com/kindred-mt/kindred/tensor/cpu"
)

// The files of an output folder.
const (
	ModelFile   = "model.kin"
	MetricsFile = "metrics.jsonl"

	// An adaptation also writes these, if its method has them.
	ParentFile     = "parent.kin"
	ReverseFile    = "reverse.kin"
	DictionaryFile = "dictionary.tsv" // the word pairs that a method has learned
)

// Revision is part of every stage's key. A change to the code that alters what a stage computes from the
// same inputs, such as a new default, must raise it. A change in rounding alone need not.
const Revision stage.Key = "1"

// SoftmaxRevision takes its place for a softmax model that is trained from scratch. A change to that training alone raises
// the last part, so that users keep their other stages.
const SoftmaxRevision = Revision + ".2"

// A Pipeline runs the stages of one output folder.
type Pipeline struct {
	Run // its Device is always set
	// Spent is the time that went into the stages so far, in this run or in the earlier ones that computed them.
	Spent time.Duration
	Store stage.Store

	models   []watchedFile
	metrics  *os.File
	imported map[string]string // the name of each released model, by the path of its .kin file
}

// New returns a pipeline, which must be closed. It writes nothing yet.
func New(r Run) *Pipeline {
	r.Device = DeviceOr(r.Device, r.Threads)
	return &Pipeline{Run: r, Store: stage.Store(cmp.Or(r.Stages, filepath.Join(r.Out, "stages"))), imported: map[string]string{}}
}

// DeviceOr returns the caller's device, or else the CPU. Closing the result leaves the caller's device open.
func DeviceOr(given tensor.Device, threads int) tensor.Device {
	if given == nil {
		return cpu.New(threads)
	}
	return borrowed{given}
}

type borrowed struct{ tensor.Device }

func (borrowed) Close() {}

// Close releases the device and the model files that the pipeline opened.
func (p *Pipeline) Close() {
	p.Device.Close()
	if p.metrics != nil {
		_ = p.metrics.Close() // nothing is buffered
	}
	for _, m := range p.models {
		m.watch.Close()
		_ = m.file.Close()
	}
}

// Begin makes the output folder. It is called once the inputs are known to be good.
func (p *Pipeline) Begin() error {
	path := filepath.Join(p.Out, MetricsFile)
	err := p.Ranks.Lead(func() (err error) {
		if err := os.MkdirAll(p.Out, 0o777); err != nil {
			return err
		}
		p.metrics, err = os.OpenFile(path, os.O_WRONLY|os.O_CREATE|os.O_APPEND, 0o666)
		return err
	})
	if err != nil {
		return err
	}
	if _, err := os.Stat(path); err != nil {
		return fmt.Errorf("all the ranks must see the same %s: %w", p.Out, err)
	}
	return nil
}

// report forwards an event to Progress, and appends it to metrics.jsonl if it has training metrics.
func (p *Pipeline) report(e progress.Event) {
	p.Progress.Send(e)
	if e.Train == nil || p.metrics == nil {
		return
	}
	// A failure to write the log is ignored, since stopping would lose the work since the last checkpoint. If the disk is
	// full, writing the next checkpoint fails and stops the run.
	_ = json.NewEncoder(p.metrics).Encode(struct {
		Time time.Time `json:"time"`
		progress.Event
	}{time.Now().UTC().Truncate(time.Second), e})
}

// A Job is a stage that is being computed. Only what rank 0 writes is kept.
type Job struct {
	Work   string // a folder that survives an interruption
	Result io.Writer
	Report progress.Func
}

// Output writes an additional result file of the stage, whose path [Beside] returns. Only rank 0 may call it.
func (j Job) Output(name string, write func(io.Writer) error) error {
	return atomicfile.Write(Beside(j.Work, name), write)
}

// Beside returns the path of a stage's additional result file, given the path of its main result.
func Beside(result, name string) string { return filepath.Join(filepath.Dir(result), name) }

// Stage returns the path of a stage's result. Unless the result is cached, all the ranks compute it together.
func (p *Pipeline) Stage(file string, key stage.Key, produce func(Job) error) (string, error) {
	name := strings.TrimSuffix(file, filepath.Ext(file))
	report := progress.Func(p.report).Stage(name)
	before := p.Spent
	path, reused, err := p.Store.MakeTogether(p.Ranks, file, key, func(work string, result io.Writer) error {
		err := produce(Job{work, result, report})
		for _, m := range p.models {
			if changed := m.watch.Check(); changed != nil && !m.isIntact() {
				return errors.Join(changed, os.RemoveAll(work)) // a checkpoint may come from the wrong weights
			}
		}
		return err
	})
	if err != nil {
		return "", fmt.Errorf("%s: %w", name, err)
	}
	if p.Spent = before + p.Store.Spent(file, key); reused {
		report.Notef("reusing %s", path)
	}
	return path, nil
}

// SoloStage is [Pipeline.Stage] for work that rank 0 does alone.
func (p *Pipeline) SoloStage(file string, key stage.Key, produce func(Job) error) (string, error) {
	return p.Stage(file, key, func(j Job) error {
		return p.Ranks.Lead(func() error { return produce(j) })
	})
}
