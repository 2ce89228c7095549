package adapt

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"io"
	"strings"
	"time"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/mt/internal/convert"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/internal/stage"
)

// lexiconRevision takes the place of [pipeline.Revision] for whatever depends on a lexicon. A change to how a lexicon is
// learned or stored raises its last part, so that users keep their parents.
const lexiconRevision = pipeline.Revision + ".5"

// A lexicon is the result of the stage that learns word translations between the standard and the variety.
type lexicon struct {
	toVariety, toStandard converter
}

// A converter is one direction of a lexicon, with the form in which a model file stores it.
type converter struct {
	convert.Converter
	stored []byte
}

// learnLexicon learns the lexicon from the variety's text and the standard's. If the user gave no text in the standard,
// [adaptation.learnFromRoundTrips] generates some.
var learnLexicon = step{func(a *adaptation, ctx context.Context) error {
	if text := a.standardText(); len(text) > 0 {
		return a.learnFrom(ctx, text)
	}
	return a.learnFromRoundTrips(ctx)
}, 15}

// takeRealPairs uses a sample of the user's parallel text as the standard pairs. The lexicon learns from them which words,
// such as names, are copied from the source.
var takeRealPairs = step{run: func(a *adaptation, _ context.Context) error {
	const maxPairs = 500_000 // fine-tuning on more would take as long as training a parent
	a.standardPairs = a.pairs.InMemory.Sample(maxPairs)
	return nil
}}

// learnFromRoundTrips generates text in the standard, and learns the lexicon from it. In a round trip, the reverse model
// translates the variety's text into the source language, and the parent translates that into the standard. The resulting
// pairs become the standard pairs. There are two trips, because the reverse model translates the variety better once the
// first lexicon has rewritten it in the standard's words.
//
// Round trips of random words are added as rehearsal data, to cover the vocabulary that a small text lacks.
func (a *adaptation) learnFromRoundTrips(ctx context.Context) error {
	const trips, maxPrompts = 2, 15_000
	end, translationsLeft := a.deadline, 2+2*trips
	shareTime := func() { // gives the next translation an equal share of the time that is left
		if !end.IsZero() {
			a.deadline = time.Now().Add(time.Until(end) / time.Duration(translationsLeft))
		}
		translationsLeft--
	}
	withTargets := func(sources []string) (dataset.Parallel, error) {
		shareTime()
		return a.translate(ctx, "round-trip", a.parent, sources)
	}

	reads := a.reverse.model.Source.Tokenizer
	shareTime()
	prompted, err := a.translate(ctx, "rehearsal", a.reverse, dataset.Prompts(reads, min(maxPrompts, 3*reads.Size()), a.Training.Seed))
	if err != nil {
		return err
	}
	rehearsal, err := withTargets(prompted.Target)
	if err != nil {
		return err
	}
	a.diagnose(rehearsal.Target)
	for range trips {
		shareTime()
		backwards, err := a.withSources(ctx, a.trainable)
		if err != nil {
			return err
		}
		if a.standardPairs, err = withTargets(backwards.Source); err != nil {
			return err
		}
		a.standardPairs = a.standardPairs.Plus(rehearsal)
		if err := a.learnFrom(ctx, a.standardPairs.Target); err != nil {
			return err
		}
	}
	return nil
}

// learnFrom runs the lexicon's stage, whose results are a converter for each direction and the dictionary.
func (a *adaptation) learnFrom(ctx context.Context, standard []string) error {
	const toStandardFile = "to-standard.gz"
	words := a.obeyed()
	texts := convert.Texts{Standard: standard, Variety: a.text, Words: words.Entries(), Parallel: a.parallel, IntoStandard: a.standardPairs, Script: a.script}
	key := stage.Join(lexiconRevision, stage.Text(standard), stage.Text(a.text), pipeline.PairsKey(a.standardPairs), stage.Of(a.script),
		stage.Of(words), pipeline.PairsKey(a.parallel))
	path, err := a.p.SoloStage("lexicon.gz", key, func(j pipeline.Job) error {
		learned, err := convert.Learn(ctx, texts, a.Threads, j.Report)
		if err != nil {
			return err
		}
		j.Report.Notef("%.0f%% of the words in %s have a cognate in %s", 100*learned.Cognates, a.Mono, a.Standard)
		if learned.Mixed {
			j.Report.Notef("%s uses the standard's forms beside its own, so only the words that it avoids will be changed", a.Mono)
		}
		var dictionary strings.Builder
		return errors.Join(
			learned.WriteTSV(&dictionary),
			j.Output(pipeline.DictionaryFile, func(w io.Writer) error { return words.WriteDictionary(w, dictionary.String()) }),
			j.Output(toStandardFile, func(w io.Writer) error { return pipeline.Compress(w, learned.ToStandard.Encode()) }),
			pipeline.Compress(j.Result, learned.ToVariety.Encode()),
		)
	})
	if err != nil {
		return err
	}
	a.lexicon, a.dictionary = new(lexicon), pipeline.Beside(path, pipeline.DictionaryFile)
	return cmp.Or(a.lexicon.toVariety.read(path), a.lexicon.toStandard.read(pipeline.Beside(path, toStandardFile)))
}

func (c *converter) read(path string) (err error) {
	if c.stored, err = pipeline.ReadCompressed(path); err != nil {
		return err
	}
	if c.Converter, err = convert.Decode(c.stored); err != nil {
		return fmt.Errorf("%s is damaged: %w", path, err)
	}
	return nil
}
