package adapt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"slices"

	"golang.org/x/text/unicode/norm"

	"github.com/kindred-mt/kindred/internal/corpusfile"
	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/langcode"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/tokenize"
)

// read opens and checks every input that the options name, and chooses the method if they name none.
func (a *adaptation) read(ctx context.Context) (err error) {
	apart := cmp.Or(a.CheckApartFrom(a.Parent, pipeline.ReverseFile), a.CheckApartFrom(a.Reverse, pipeline.ParentFile))
	if err := cmp.Or(a.Run.Validate(), a.Recipe.Validate(), trainer.Check(a.FineTuning), apart); err != nil {
		return pipeline.Usage(err)
	}
	if a.Method != "" {
		if a.method, err = a.Method.find(); err != nil {
			return err
		}
	}
	// The variety's text is read first, so that a wrong file name is reported before a model is downloaded.
	if err := a.readVariety(); err != nil {
		return err
	}
	if a.parent, err = a.given(ctx, pipeline.ParentFile, a.Parent, a.From, a.Standard); err != nil {
		return err
	}
	if parent := a.parent.model; parent != nil {
		unnamed := a.From == "" && a.Standard == ""
		a.From, a.Standard = cmp.Or(a.From, a.parent.from), cmp.Or(a.Standard, parent.Target.Language)
		if err := a.checkRoles(); err != nil && unnamed {
			return err
		}
	}
	if a.Method == "" {
		a.chooseMethod()
	}
	if a.converts() {
		err, a.Standard = a.checkConversion(), a.From
	} else {
		err = cmp.Or(a.checkNeeds(), langcode.CheckDistinct(a.From, a.Standard, a.Variety))
	}
	if err != nil {
		return pipeline.Usage(err)
	}
	if err := a.readStandard(); err != nil {
		return err
	}
	if a.reverse, err = a.given(ctx, pipeline.ReverseFile, a.Reverse, a.Standard, a.From); err != nil {
		return err
	}
	return cmp.Or(a.readScript(), a.checkLanguages(), a.readGuidance(), a.selectTrainable(), a.planTraining())
}

// checkNeeds reports an input that the method needs and does not have.
func (a *adaptation) checkNeeds() error {
	parent, m := a.parent.model, a.method
	switch {
	case parent == nil && a.Train == "" && m.parent != noParent:
		return fmt.Errorf("adapting needs a parent model, or parallel text to train one on; kindred models --from %s --to %s lists released ones", cmp.Or(a.From, "en"), a.Variety)
	case a.From == "" || a.Standard == "":
		return errors.New("without a parent, the source and the standard must be named")
	case parent != nil && m.parent != noParent && m.parent != anyParent && parentNeed(parent.Network.Config.Head) != m.parent:
		return fmt.Errorf("method %s needs a parent with a %s head, and %s has a %s head", m.name, m.parent, a.Parent, parent.Network.Config.Head)
	case parent != nil && parent.Network.Config.FixedInputs:
		return fmt.Errorf("%s reads fixed word vectors, and cannot be a parent", a.Parent)
	case parent != nil && parent.Source.BPE() == nil && m.reverse == needed && a.FineTuning.BPEDropout > 0:
		return trainer.ErrNoBPE
	case m.unsupervised && a.Preset == train.LSTM:
		return fmt.Errorf("method %s needs a Transformer, not the %s preset", m.name, train.LSTM)
	case a.Train != "": // the parallel text supplies everything that the cases below check for
		return nil
	case m.parent == noParent:
		return fmt.Errorf("method %s needs the parallel text, for its source side", m.name)
	case m.reverse == needed && a.Reverse == "":
		return fmt.Errorf("method %s needs a reverse model, or parallel text to train one on", m.name)
	case a.StandardMono == "" && (m.standard == needed || m.standard == optional && a.Reverse == ""):
		return fmt.Errorf("method %s needs text in the standard, %s, to compare with the variety's", m.name, a.Standard)
	}
	return nil
}

func (a *adaptation) readVariety() (err error) {
	a.text, err = a.p.ReadSentences(append([]string{a.Mono}, a.MoreMono...), a.Variety)
	if a.trial != nil && a.trial.Lines > 0 {
		a.text = dataset.Sample(a.text, a.trial.Lines)
	}
	return err
}

// readStandard reads the pairs and the standard's text.
func (a *adaptation) readStandard() (err error) {
	switch rows := corpusfile.Joined(pipeline.Names(a.Train, a.MoreTrain...), a.From, a.Standard, a.Progress); {
	case a.Train == "":
	case a.method.parent == noParent: // an unsupervised method uses the source side as monolingual text, held in memory
		a.pairs.InMemory, err = dataset.Collect(rows)
	default:
		a.pairs, err = pipeline.ReadDataset(rows, a.Train, a.Progress)
	}
	if err != nil {
		return err
	}
	if a.dev, err = pipeline.ReadPairs(pipeline.Names(a.Dev, a.MoreDev...), a.From, a.Variety, a.Progress); err != nil {
		return err
	}
	if a.StandardMono != "" && a.method.standard == unused {
		a.Progress.Notef("%s is not used by method %s", a.StandardMono, a.method.name)
	} else if a.StandardMono != "" {
		a.standardMono, err = a.p.ReadSentences(pipeline.Names(a.StandardMono, a.MoreStandardMono...), a.Standard)
	}
	return err
}

func (a *adaptation) readScript() (err error) {
	switch {
	case a.Transliterate == "":
	case a.method.reverse == unused && !a.method.lexicon:
		a.Progress.Notef("%s is not used by method %s", a.Transliterate, a.method.name)
	default:
		changes := func(line string) bool { return a.script.Line(line) != norm.NFC.String(line) }
		if a.script, err = convert.ReadTransliteration(a.Transliterate); err == nil && !slices.ContainsFunc(a.text, changes) {
			err = fmt.Errorf("no rule of %s applies to %s; the variety's letters go first", a.Transliterate, a.Mono)
		}
	}
	return err
}

// selectTrainable drops the lines that are too long to train on, if the method fine-tunes, so that they
// are not back-translated in vain. It counts words and punctuation marks, since there is no vocabulary
// yet; the trainer counts tokens later.
func (a *adaptation) selectTrainable() (err error) {
	if a.trainable = a.text; a.method.reverse != needed {
		return nil
	}
	a.trainable, err = a.shortLines(a.text, func(line string) (words int) {
		for range tokenize.Words(line) {
			words++
		}
		return words
	})
	if err == nil {
		a.Progress.Notef("%s: %d lines; skipped %d longer than %d tokens", a.Mono, len(a.trainable), len(a.text)-len(a.trainable), a.maxTokens())
	}
	return err
}

func (a *adaptation) maxTokens() int { return cmp.Or(a.FineTuning.MaxTokens, trainer.DefaultMaxTokens) }

// shortLines returns the lines of the variety's text that are short enough to train on. It fails if much of the text is in the others.
func (a *adaptation) shortLines(lines []string, length func(line string) int) (short []string, err error) {
	lost, kept := 0, 0
	for _, line := range lines {
		if n := length(line); n > a.maxTokens() {
			lost += n
		} else {
			short, kept = append(short, line), kept+n
		}
	}
	if len(short) == 0 {
		return nil, fmt.Errorf("every line of %s is longer than %d tokens; put one sentence on a line", a.Mono, a.maxTokens())
	}
	if err := dataset.CheckLoss(lost, kept); err != nil {
		return nil, fmt.Errorf("%s: %w, which is in lines longer than %d tokens; put one sentence on a line, or raise the limit", a.Mono, err, a.maxTokens())
	}
	return short, nil
}
