package mt

import (
	"github.com/kindred-mt/kindred/mt/adapt"
	"github.com/kindred-mt/kindred/mt/internal/distill"
	"github.com/kindred-mt/kindred/mt/internal/hnmt"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
)

// Run says where and how a training runs: Out, Stages, Overwrite, Threads, Device, SaveEvery, Progress and Ranks. These
// fields do not change the resulting model, except by rounding.
type Run = pipeline.Run

// A Recipe says how to train a model from scratch: Preset, Merges, VectorDim, Training, Attention, PostNorm and
// JointVocabulary. A zero field gets a default that depends on the size of the data.
type Recipe = pipeline.Recipe

// TrainOptions are the inputs of [Train]: a [Run], a [Recipe], the languages From and To, the corpora
// Train and Dev, and Head. To fine-tune, Init names a model, Freeze the parts of it to leave as they are, and
// Interpolate how far its weights may move. Rank asks for low-rank updates instead.
type TrainOptions = pipeline.TrainOptions

// AdaptOptions are the inputs of [Adapt]. Their fields are described in [adapt.Options].
type AdaptOptions = adapt.Options

// A Method is a way to adapt. If it is empty, the inputs decide: [Convert] if the source is the standard, [Chain] or
// [Respell] in general, and [LangVar] for a parent with a vMF head if there is a reverse model or parallel text.
type Method = adapt.Method

// Kindred's own methods.
const (
	Convert Method = "convert" // a lexicon alone, for a source that is itself the standard
	Chain   Method = "chain"   // the parent, followed by a lexicon from the standard to the variety
	Respell Method = "respell" // the parent, fine-tuned on pairs that the lexicon rewrote and on back-translations
)

// The systems of LangVarMT's paper.
const (
	LangVar Method = "langvar" // the paper's recipe: a vMF head, whose fixed target vectors are replaced by the variety's
	Softmax Method = "softmax" // LangVar's recipe with a softmax head

	Sup         Method = "sup"          // the parent, unadapted
	Unsup       Method = "unsup"        // unsupervised MT from the source into the variety, pretrained as a masked LM
	UnsupLample Method = "unsup-lample" // like Unsup, but initialised from skip-gram vectors
	Pivot       Method = "pivot"        // the parent, then a standard-to-variety model trained like Unsup
	PivotLample Method = "pivot-lample" // the parent, then a standard-to-variety model trained like UnsupLample
	PivotDict   Method = "pivot-dict"   // the parent, then a dictionary induced from word vectors

	LangVarScratch Method = "langvar-scratch" // LangVar, with the variety's vectors learned from its text alone
	Random         Method = "random"          // LangVar's last step, from random weights
	RandomSoftmax  Method = "random-softmax"  // Softmax's last step, from random weights
)

// These aliases are for distillation. `go doc -all ./mt/internal/distill` describes their fields.
type (
	// DistillOptions are the inputs of [Distill].
	DistillOptions = distill.Options
	// A StudentShape says how much of a teacher its student keeps.
	StudentShape = distill.Shape
	// A DistillReport compares a student with its teacher.
	DistillReport = distill.Report
)

// These aliases are for families. `go doc -all ./mt/internal/hnmt` describes their fields.
type (
	// FamilyOptions are the inputs of [TrainFamily].
	FamilyOptions = hnmt.FamilyOptions
	// FamilyData names the corpora of a family.
	FamilyData = hnmt.FamilyData
	// A FamilyRecipe says how to shape and train a family.
	FamilyRecipe = hnmt.FamilyRecipe
	// AddOptions are the inputs of [AddLanguages].
	AddOptions = hnmt.AddOptions
	// A Layer is the kind of layer that a family is built from.
	Layer = hnmt.Layer
)

// The kinds of layer that a family can have.
const (
	Transformer = hnmt.Transformer
	LSTM        = hnmt.LSTM
)

// The files of an output folder.
const (
	ModelFile      = pipeline.ModelFile
	MetricsFile    = pipeline.MetricsFile
	ParentFile     = pipeline.ParentFile
	ReverseFile    = pipeline.ReverseFile
	DictionaryFile = pipeline.DictionaryFile
)

var (
	// ErrUsage marks an error in the options, as opposed to bad data or a failure at run time.
	ErrUsage = pipeline.ErrUsage
	// ErrExists reports that the run would replace a file that was made from other inputs or settings.
	ErrExists = pipeline.ErrExists
)
