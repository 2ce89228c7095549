package study

import (
	"cmp"
	"context"
	"fmt"
	"io"
	"maps"
	"os"
	"path/filepath"
	"slices"
	"strconv"
	"strings"

	"github.com/kindred-mt/kindred/eval"
	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/textfile"
	"github.com/kindred-mt/kindred/mt"
	"github.com/kindred-mt/kindred/mt/adapt"
	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/progress"
	"github.com/kindred-mt/kindred/mt/report"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
)

// VarietyOptions are the inputs of [Varieties]. Recipe and FineTuning apply to every system.
type VarietyOptions struct {
	mt.Run
	mt.Recipe
	FineTuning train.Settings
	PlanFile   string // a TOML file of varieties, sizes and methods
	Data       string // the base of the plan's relative paths; by default the plan's own folder
}

// A varietyStudy is the options of a study, with its plan read.
type varietyStudy struct {
	VarietyOptions
	plan *studyPlan
}

// Varieties makes each system of a plan that is missing, as Out/VARIETY/LINES/METHOD/model.kin. It
// scores them, writes Out/report.json, Out/report.md and Out/report.html, and returns the report.
func Varieties(ctx context.Context, options VarietyOptions) (*report.VarietyReport, error) {
	plan, err := readPlan(options.PlanFile, options.Data)
	if err != nil {
		return nil, err
	}
	o := varietyStudy{options, plan}
	o.Training.Optimiser = cmp.Or(o.Training.Optimiser, train.Adam) // so that every head and every method has the same one
	if err := checkRun(o.Run); err != nil {
		return nil, pipeline.Usage(err)
	}
	o.Stages = cmp.Or(o.Stages, filepath.Join(o.Out, "stages"))
	if err := checkFree(o.Run, reportJSON, reportHTML, reportMarkdown); err != nil {
		return nil, err
	}
	study, standard, err := o.read(ctx)
	if err != nil {
		return nil, err
	}
	for i, planned := range o.plan.Varieties {
		v := study.Varieties[i]
		for j, sample := range v.Samples {
			var systems []report.VarietySystem
			for _, method := range o.plan.methodsOf(planned) {
				o.Progress.Notef("%s from %d lines, by %s", v.Language, len(sample.Text), method)
				system, err := measure(ctx, o.trial(planned, len(sample.Text), method), v.Sources)
				if err != nil {
					return nil, err
				}
				systems = append(systems, system)
			}
			v.Samples[j].Systems = slices.Concat(systems, sample.Systems)
		}
	}
	if standard.Len() > 0 {
		study.StandardSet = &report.StandardSet{Population: o.plan.Population, References: standard.Target}
		if study.StandardSet.Outputs, err = o.parentsOutput(ctx, standard.Source); err != nil {
			return nil, err
		}
	}
	analysed, err := report.OfVarieties(study)
	if err != nil {
		return nil, err
	}
	return analysed, cmp.Or(writeReport(o.Run, analysed), publish(o.Run, reportMarkdown, analysed.WriteMarkdown))
}

// read checks every input before anything is trained. It returns the standard's test set, and a study in which only the
// outputs of external systems are filled in.
func (o varietyStudy) read(ctx context.Context) (study report.VarietyStudy, standard dataset.Parallel, err error) {
	p := o.plan
	study = report.VarietyStudy{From: p.From, Standard: p.Standard, Baseline: strings.ToLower(cmp.Or(p.Baseline, string(mt.Softmax))), Seed: o.Training.Seed}
	for _, planned := range p.Varieties {
		v, err := planned.read(p.From, o.Progress)
		if err != nil {
			return study, standard, err
		}
		for name := range planned.Outside {
			if strings.EqualFold(name, p.Baseline) {
				study.Baseline = name
			}
		}
		for _, method := range p.methodsOf(planned) {
			if err := o.trial(planned, 0, method).Check(ctx); err != nil {
				return study, standard, err
			}
		}
		study.Varieties = append(study.Varieties, v)
	}
	standard, err = pipeline.ReadPairs(pipeline.Names(p.Test), p.From, p.Standard, o.Progress)
	return study, standard, err
}

func (v plannedVariety) read(from string, notes progress.Func) (read report.Variety, err error) {
	test, err := corpus.Input{Name: v.Test, From: from, To: v.Language, Report: notes}.Read()
	if err != nil {
		return read, err
	}
	text, err := corpusfile.ReadMono(v.Mono, v.Language, nil) // no notes here, since each adaptation reports on this file
	if err != nil {
		return read, err
	}
	read = report.Variety{Language: v.Language, Population: v.Population, Sources: test.Source, References: test.Target}
	for _, size := range v.sizesOf(len(text)) {
		read.Samples = append(read.Samples, report.Sample{Text: dataset.Sample(text, size)})
	}
	largest := &read.Samples[len(read.Samples)-1]
	for _, name := range slices.Sorted(maps.Keys(v.Outside)) {
		lines, err := textfile.ReadFileLines(v.Outside[name])
		if err != nil {
			return read, err
		}
		for len(lines) > test.Len() && strings.TrimSpace(lines[len(lines)-1]) == "" {
			lines = lines[:len(lines)-1]
		}
		if len(lines) != test.Len() {
			return read, fmt.Errorf("%s has %d lines, and the test set of %s has %d", v.Outside[name], len(lines), v.Language, test.Len())
		}
		largest.Systems = append(largest.Systems, report.VarietySystem{Name: name, Outside: true, Outputs: lines})
	}
	for _, path := range v.Lemmas {
		read.Lemmas = cmp.Or(read.Lemmas, new(eval.Lemmas))
		if err := readLemmas(read.Lemmas, path); err != nil {
			return read, err
		}
	}
	return read, nil
}

func readLemmas(lemmas *eval.Lemmas, path string) error {
	file, err := os.Open(path)
	if err != nil {
		return err
	}
	defer file.Close()
	return lemmas.Read(textfile.Lines(file, path), path)
}

// trial returns the adaptation of one system.
func (o varietyStudy) trial(v plannedVariety, lines int, method mt.Method) adapt.Trial {
	run, p := o.Run, o.plan
	run.Out = filepath.Join(o.Out, v.Language, strconv.Itoa(lines), string(method))
	return adapt.Trial{Lines: lines, Options: mt.AdaptOptions{
		Run: run, Recipe: o.Recipe, FineTuning: o.FineTuning, From: p.From, Standard: p.Standard, Variety: v.Language, Method: method,
		Train: p.Train, Mono: v.Mono, StandardMono: p.StandardMono, Transliterate: v.Transliterate, Parent: p.Parent, Reverse: p.Reverse,
	}}
}

// measure trains a system and translates the test sources. It also writes the translations to the system's folder.
func measure(ctx context.Context, t adapt.Trial, sources []string) (system report.VarietySystem, err error) {
	spent, err := t.Adapt(ctx)
	if err != nil {
		return system, err
	}
	p := pipeline.New(t.Run)
	defer p.Close()
	file, key, err := openModel(p)
	if err != nil {
		return system, err
	}
	direction, err := file.Direction(p.Device, "", "")
	if err != nil {
		return system, err
	}
	system = report.VarietySystem{Name: string(t.Method), Minutes: spent.Minutes(), Curve: curveOf(file.Card(), t.Variety)}
	if system.Outputs, err = p.Translations(ctx, direction, key, sources, search.Options{}); err != nil {
		return system, err
	}
	return system, publish(t.Run, "test."+t.Variety, func(w io.Writer) error {
		_, err := fmt.Fprintln(w, strings.Join(system.Outputs, "\n"))
		return err
	})
}

// parentsOutput translates sources with the unadapted parent, which it saves in Out/STANDARD/sup.
func (o varietyStudy) parentsOutput(ctx context.Context, sources []string) ([]string, error) {
	t := o.trial(o.plan.Varieties[0], 0, mt.Sup)
	t.Out = filepath.Join(o.Out, o.plan.Standard, string(mt.Sup))
	system, err := measure(ctx, t, sources)
	return system.Outputs, err
}

// curveOf returns the validations of a model's trainings into a language, one training after the other.
func curveOf(card model.Card, language string) (curve []report.CurvePoint) {
	before := 0
	for _, training := range card.History {
		if training.To != language {
			continue
		}
		for _, v := range training.Validations {
			curve = append(curve, report.CurvePoint{Step: before + v.Step, TrainLoss: v.TrainLoss, DevLoss: v.DevLoss})
		}
		before += training.Steps
	}
	return curve
}
