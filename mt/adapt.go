package mt

import (
	"cmp"
	"context"
	"fmt"
	"path/filepath"
	"slices"

	"github.com/kindred-mt/kindred/mt/corpus"
	"github.com/kindred-mt/kindred/mt/model"
	"github.com/kindred-mt/kindred/mt/stage"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/mt/variety"
	"github.com/kindred-mt/kindred/nn"
)

// A Method is a way to adapt.
type Method string

// The methods.
const (
	// Softmax keeps the output rows of the tokens that both vocabularies have. It is the default.
	Softmax Method = "softmax"
	// LangVar is the paper's recipe: a vMF head, whose fixed vectors are swapped for the variety's.
	LangVar Method = "langvar"
)

var heads = map[Method]nn.HeadKind{Softmax: nn.Softmax, LangVar: nn.VMF}

// AdaptOptions are the inputs of [Adapt].
type AdaptOptions struct {
	Run
	Recipe                  // of the parent and the reverse model
	FineTuning              train.Settings
	From, Standard, Variety string
	Method                  Method // if empty, the one that suits Parent, or else Softmax

	Train        string // the prefix of the From-Standard pairs
	Mono         string // text in the variety
	Dev          string // the prefix of From-Variety pairs; if empty, synthetic pairs are held out
	StandardMono string // more text for the standard's vectors, under LangVar

	Parent, Reverse string // finished From-Standard and Standard-From models, to use instead of training them
}

// Adapt makes a translator into a variety from pairs in the standard and text in
// the variety. It writes Out/model.kin, and beside it the parent and the reverse model.
func Adapt(ctx context.Context, o AdaptOptions) error {
	if err := cmp.Or(o.Run.check(), o.Recipe.check(), o.FineTuning.Check(), checkLanguages(o.From, o.Standard, o.Variety)); err != nil {
		return usageError{err}
	}
	if _, known := heads[o.Method]; !known && o.Method != "" {
		return usageError{fmt.Errorf("unknown method %q: choose %s or %s", o.Method, Softmax, LangVar)}
	}
	a := &adaptation{AdaptOptions: o, pipeline: newPipeline(o.Run)}
	defer a.close()
	if err := a.read(); err != nil {
		return err
	}
	key := a.key()
	if done, err := a.upToDate(key); done || err != nil {
		return err
	}
	for _, ancestor := range []*ancestor{&a.parent, &a.reverse} {
		done, err := a.finished(ancestor.file, ancestor.recipe())
		if done {
			ancestor.kept, err = a.open(filepath.Join(o.Out, ancestor.file))
		}
		if err != nil {
			return err
		}
	}
	if err := a.learnVocabulary(); err != nil {
		return err
	}
	if err := a.begin(); err != nil {
		return err
	}
	return a.run(ctx, key)
}

// An adaptation is the inputs of Adapt, read and checked.
type adaptation struct {
	AdaptOptions
	*pipeline
	pairs, dev         corpus.Parallel
	text, standardText []string
	parent, reverse    ancestor

	target model.Side // the variety
	usable []string   // the lines of text that are short enough to train on
}

func (a *adaptation) read() (err error) {
	if a.pairs, err = corpus.ReadParallel(a.Train, a.From, a.Standard); err != nil {
		return err
	}
	if a.dev, err = readOptional(a.Dev, a.From, a.Variety); err != nil {
		return err
	}
	if a.text, err = corpus.ReadText(a.Mono); err != nil {
		return err
	}
	if a.StandardMono != "" {
		if a.standardText, err = corpus.ReadText(a.StandardMono); err != nil {
			return err
		}
	}
	forward := scratch{Recipe: a.Recipe, from: a.From, to: a.Standard, head: heads[cmp.Or(a.Method, Softmax)], pairs: a.pairs, vectorText: a.standardText}
	if a.parent, err = a.ancestor(ParentFile, a.Parent, forward); err != nil {
		return err
	}
	if m := a.parent.given; m != nil && (m.Target.BPE() == nil || m.Tags > 0 || m.Network.Config.FixedInputs) {
		return fmt.Errorf("%s comes from an imported model or from a family, and cannot be a parent", a.Parent)
	}
	// The reverse model will read the variety, whose words it must cut into unfamiliar pieces.
	backward := scratch{Recipe: a.Recipe, from: a.Standard, to: a.From, head: nn.Softmax, pairs: a.pairs.Reversed()}
	backward.Training.BPEDropout = cmp.Or(a.Training.BPEDropout, 0.1)
	if a.reverse, err = a.ancestor(ReverseFile, a.Reverse, backward); err != nil {
		return err
	}
	return a.settleMethod()
}

func (a *adaptation) settleMethod() error {
	suited := Softmax
	if a.parent.head == nn.VMF {
		suited = LangVar
	}
	if a.Method = cmp.Or(a.Method, suited); a.Method != suited {
		return usageError{fmt.Errorf("method %s needs a parent with a %s head, and %s has a %s head", a.Method, heads[a.Method], a.Parent, a.parent.head)}
	}
	if a.Method == Softmax && a.standardText != nil {
		a.pipeline.Progress.Notef("%s is not used: only method %s trains vectors", a.StandardMono, LangVar)
		a.standardText = nil
	}
	return nil
}

func (a *adaptation) key() stage.Key {
	return stage.Join(revision, stage.Of(a.Variety), a.parent.key, a.reverse.key, stage.Of(a.Merges), stage.Of(a.Training.Seed), stage.Of(a.FineTuning),
		stage.Text(a.pairs.Target), stage.Text(a.standardText), stage.Text(a.text), pairsKey(a.dev))
}

// learnVocabulary is step 5, the joint BPE. It comes first so that text which
// cannot be trained on is refused before any training.
func (a *adaptation) learnVocabulary() error {
	merges, longest := cmp.Or(a.Merges, train.MergesFor(corpus.Bytes(a.pairs.Target))), cmp.Or(a.FineTuning.MaxTokens, train.DefaultMaxTokens)
	a.target = model.Side{Language: a.Variety, Tokenizer: variety.JointTokenizer(merges, a.pairs.Target, a.text)}
	a.usable = slices.DeleteFunc(slices.Clone(a.text), func(line string) bool { return len(a.target.Tokenizer.Encode(line)) > longest })
	if len(a.usable) == 0 {
		return fmt.Errorf("every line of %s is longer than %d tokens; put one sentence on a line", a.Mono, longest)
	}
	a.pipeline.Progress.Notef("%s: %d lines; skipped %d longer than %d tokens", a.Mono, len(a.usable), len(a.text)-len(a.usable), longest)
	return nil
}

// run is the rest of the paper's nine steps.
func (a *adaptation) run(ctx context.Context, key stage.Key) error {
	parent, err := a.obtain(ctx, a.parent) // 1-3: BPE, the standard's vectors, and the model that writes the standard
	if err != nil {
		return err
	}
	reverse, err := a.obtain(ctx, a.reverse) // 4
	if err != nil {
		return err
	}
	path, err := a.stage("adapted.kin", key, func(j job) error {
		child, err := a.swap(ctx, j, parent) // 6-7
		if err != nil {
			return err
		}
		synthetic, err := a.backTranslate(ctx, reverse, a.reverse.key, a.usable, a.Training.DType) // 8
		if err != nil {
			return err
		}
		child.Card.Recipe, child.Card.Method = string(key), string(a.Method)
		return a.fit(ctx, j, train.Job{Model: child, FineTuning: true, Train: synthetic, Dev: a.dev, Settings: a.FineTuning}) // 9
	})
	if err == nil {
		err = a.publish(ModelFile, path)
	}
	return err
}

// swap returns the parent with the variety's vocabulary in place of the standard's.
func (a *adaptation) swap(ctx context.Context, j job, parent *model.Model) (*model.Model, error) {
	if a.Method == Softmax {
		return variety.SwapRows(a.device, parent, a.target), nil
	}
	dim, seed := parent.Network.Config.VectorDim, a.Training.Seed
	standard, err := a.vectors(ctx, parent.Target, slices.Concat(a.pairs.Target, a.standardText), dim, seed, nil)
	if err != nil {
		return nil, err
	}
	vectors, err := a.vectors(ctx, a.target, a.text, dim, seed, standard)
	if err != nil {
		return nil, err
	}
	table, report, err := variety.AlignedTable(ctx, a.target.BPE(), vectors.Model, variety.TargetVectors(parent), a.pipeline.Threads)
	if err != nil {
		return nil, err
	}
	j.report.Notef("aligned the vectors from %d identical tokens; mean cosine %.3f", report.Identical, report.MeanCosine)
	return variety.SwapTable(a.device, parent, a.target, table), nil
}
