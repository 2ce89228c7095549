package distill

import (
	"context"
	"errors"
	"fmt"
	"io"
	"slices"
	"time"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/internal/version"
	"github.com/kindred-mt/kindred/mt/internal/chain"
	"github.com/kindred-mt/kindred/mt/internal/langid"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/tensor"
)

// A distillation is the state of a run.
type distillation struct {
	Options
	p     *pipeline.Pipeline
	began time.Time // the start of the run, from which the time limit counts

	teacher       model.Direction
	teacherPath   string
	teacherKey    stage.Key
	text, heldOut []string
}

// Distill makes a student, writes it to Out/model.kin, and compares it with its teacher. Among several ranks, only the first
// gets the report.
func Distill(ctx context.Context, o Options) (report Report, err error) {
	if err := o.check(); err != nil {
		return report, pipeline.Usage(err)
	}
	d := &distillation{Options: o, p: pipeline.New(o.Run), began: time.Now()}
	defer d.p.Close()
	if err := d.openTeacher(ctx); err != nil {
		return report, err
	}
	if err := d.readText(); err != nil {
		return report, err
	}
	recipe := stage.Join(d.teacherKey, stage.Text(d.text), stage.Text(d.heldOut), stage.Of(d.Beam), stage.Of(d.Shape), stage.Of(d.settings()))
	done, err := d.p.UpToDate(recipe)
	if err == nil && !done {
		err = d.run(ctx, recipe)
	}
	if err != nil {
		return report, err
	}
	err = d.Ranks.Lead(func() (err error) {
		report, err = d.compare(ctx)
		return err
	})
	return report, err
}

// openTeacher loads the teacher, and checks that the options suit each of its networks.
func (d *distillation) openTeacher(ctx context.Context) (err error) {
	if d.teacherPath, err = d.p.ModelPath(ctx, d.Model, d.From, d.To, tensor.F32); err != nil {
		return err
	}
	if d.teacher, err = d.p.Open(d.teacherPath, d.From, d.To); err != nil {
		return err
	}
	networks := networksOf(d.teacher.Steps)
	if len(networks) == 0 {
		return pipeline.Usage(fmt.Errorf("%s is a converter without a network, so there is nothing to distil; use it as it is", d.Model))
	}
	for _, n := range networks {
		if _, err := d.architecture(n.Network.Config); err != nil {
			return pipeline.Usage(err)
		}
		if d.Training.BPEDropout > 0 && n.Source.BPE() == nil {
			return pipeline.Usage(trainer.ErrNoBPE)
		}
	}
	content, err := stage.File(d.teacherPath)
	d.teacherKey = stage.Join(pipeline.Revision, content, stage.Of([]string{d.teacher.From, d.teacher.To}))
	return err
}

func networksOf(steps []model.Step) (networks []*model.Seq2Seq) {
	for _, step := range steps {
		if step.Seq2Seq != nil {
			networks = append(networks, step.Seq2Seq)
		}
	}
	return networks
}

// readText reads the source text, drops repeated lines, and holds some out.
func (d *distillation) readText() error {
	lines, err := d.p.ReadSentences(d.SourceMono, d.teacher.From)
	if err != nil {
		return err
	}
	if sample := dataset.Sample(lines, 1000); 2*len(slices.DeleteFunc(slices.Clone(sample), langid.Of(d.teacher.From).Excludes)) < len(sample) {
		return pipeline.Usage(fmt.Errorf("most of the text does not seem to be in %s, the teacher's source language", d.teacher.From))
	}
	lines = dataset.Distinct(lines, nil)
	text, heldOut := dataset.Parallel{Source: lines, Target: lines}.HoldOut()
	if d.text, d.heldOut = text.Source, heldOut.Source; len(d.heldOut) == 0 {
		return fmt.Errorf("the text has only %d different lines, too few to hold some out; a student needs many thousands", len(lines))
	}
	d.Progress.Notef("%d lines to learn from, and %d held out", len(d.text), len(d.heldOut))
	return nil
}

// run replaces each network of the teacher by its student, and publishes the result. Each step reads the text as the
// teacher's earlier steps have left it.
func (d *distillation) run(ctx context.Context, recipe stage.Key) error {
	if err := d.p.Begin(); err != nil {
		return err
	}
	student, text, heldOut := d.teacher, d.text, d.heldOut
	student.Steps = slices.Clone(student.Steps)
	for i, step := range d.teacher.Steps {
		left := len(networksOf(d.teacher.Steps[i:]))
		if left == 0 {
			break
		}
		if step.Seq2Seq == nil {
			converted, err := d.convert(ctx, step, slices.Concat(text, heldOut))
			if err != nil {
				return err
			}
			text, heldOut = converted[:len(text)], converted[len(text):]
			continue
		}
		t := teacher{step.Seq2Seq, stage.Join(d.teacherKey, stage.Of(i))}
		dev, err := d.translate(ctx, t, "held-out", heldOut, 0)
		if err != nil {
			return err
		}
		pairs, err := d.translate(ctx, t, "translation", text, translatingShare/float64(left))
		if err != nil {
			return err
		}
		if student.Steps[i].Seq2Seq, err = d.teach(ctx, t, pairs, dev, trainingShare/float64(left)); err != nil {
			return err
		}
		text, heldOut = pairs.Target, dev.Target
	}
	path, err := d.p.SoloStage("distilled.kin", recipe, func(j pipeline.Job) error { return write(j.Result, student, recipe) })
	if err != nil {
		return err
	}
	return d.p.PublishModel(path)
}

// A teacher is one network of the model that is being distilled.
type teacher struct {
	*model.Seq2Seq
	key stage.Key
}

// Under a time limit, these are the shares that a stage may take of the time that is left when it begins. What training
// leaves is for writing the model and for the report.
const translatingShare, trainingShare = 0.25, 0.96

// deadline returns when a share of the remaining time will have passed, or the zero time if there is no limit.
func (d *distillation) deadline(share float64) time.Time {
	if d.Training.Minutes == 0 || share == 0 {
		return time.Time{}
	}
	left := d.Training.Minutes*float64(time.Minute) - float64(time.Since(d.began))
	return time.Now().Add(time.Duration(share * left))
}

func (d *distillation) convert(ctx context.Context, converter model.Step, lines []string) ([]string, error) {
	translator, err := chain.New(d.p.Device, model.Direction{Steps: []model.Step{converter}}, 0)
	if err != nil {
		return nil, err
	}
	converted, err := translator.Translate(ctx, lines, search.Options{})
	return search.Texts(converted), err
}

// translate pairs lines with the teacher's translations, in a share of the time that is left, or with no limit if that is 0.
// It leaves out the translations that a student should not imitate: those that never end, or that lose a character.
func (d *distillation) translate(ctx context.Context, t teacher, name string, lines []string, share float64) (pairs dataset.Parallel, err error) {
	translations, err := d.p.TranslateText(ctx, pipeline.Translating{
		Stage: name, Model: t.Seq2Seq, Key: t.key, Beam: d.Beam, F32: d.Training.DType == tensor.F32, Filter: true,
		Minutes: d.Training.Minutes, Deadline: d.deadline(share),
	}, lines)
	for i, translation := range translations {
		if translation != "" {
			pairs.Add(lines[i], translation)
		}
	}
	if err == nil && pairs.Len() == 0 {
		err = errors.New("each of the teacher's translations is empty, never ends or has a character that its vocabulary lacks")
	}
	return pairs, err
}

// teach returns a network's trained student.
func (d *distillation) teach(ctx context.Context, t teacher, pairs, dev dataset.Parallel, share float64) (*model.Seq2Seq, error) {
	settings := d.settings()
	key := stage.Join(t.key, pipeline.PairsKey(pairs), stage.Of(d.Shape), stage.Of(settings.MaxTokens), stage.Of(settings.DType))
	path, err := d.p.SoloStage("pruned.kin", key, func(j pipeline.Job) error {
		pruned, err := d.prune(ctx, t.Seq2Seq, pairs, j.Report)
		if err == nil {
			_, err = pruned.Model.WriteTo(j.Result)
		}
		return err
	})
	if err != nil {
		return nil, err
	}
	pruned, err := d.p.OpenNetwork(path, "", "")
	if err != nil {
		return nil, err
	}
	path, err = d.p.Stage("student.kin", stage.Join(key, pipeline.PairsKey(dev), stage.Of(settings)), func(j pipeline.Job) error {
		s := pruned.Copy(d.p.Device, model.Changes{})
		s.Model.Params.ScaleRates()
		data := pipeline.PairsFor(s, dataset.Dataset{InMemory: pairs}, dev)
		return d.p.Fit(ctx, j, trainer.Job{Model: s.Model, FineTuning: true, Data: data, Settings: settings, Deadline: d.deadline(share)})
	})
	if err != nil {
		return nil, err
	}
	return d.p.OpenNetwork(path, "", "")
}

// write writes a student with its large matrices in int8.
func write(w io.Writer, student model.Direction, recipe stage.Key) error {
	m := networksOf(student.Steps)[0].Model
	if len(student.Steps) > 1 {
		m = model.NewChain(m.Card, student)
	}
	m.Card.Kindred, m.Card.Recipe = version.Number, string(recipe)
	_, err := m.WriteFrom(w, tensor.I8, model.OwnRows)
	return err
}
