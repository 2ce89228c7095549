package hnmt

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kindred-mt/kindred/internal/dataset"
	"github.com/kindred-mt/kindred/internal/lora"
	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/family"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
)

// A Layer is a kind of layer.
type Layer string

// The kinds of layer.
const (
	Transformer Layer = "transformer"
	LSTM        Layer = "lstm"
)

// A FamilyRecipe says how to train a family. A zero field gets a default that depends on Paper and on the size of the data.
type FamilyRecipe struct {
	// Paper asks for HNMT as published: LSTMs without attention on frozen cross-lingual word vectors, trained for a whole
	// epoch of each task in turn. Otherwise training begins with shared multilingual pretraining on joint subwords (the
	// trunk), and the layers are then copied along the tree.
	Paper bool

	// Parent is a released model to build on instead: a .kin file, a folder or hf://ORG/NAME. It is the frozen root of the
	// tree, and each node below it is an adapter. It decides the network and the vocabularies.
	Parent   string
	Standard string // the parent's target language from which the targets that it lacks start
	Rank     int    // of the low-rank updates that all languages share, and of each one's own; those of a branch have half of it
	RealOnly bool   // makes no synthetic pairs from monolingual text or from relatives' pairs

	Layer  Layer
	Preset train.Preset // the size of the layers
	Width  int          // overrides the preset's
	Layers int          // on each language's path

	Merges        int  // of BPE
	VectorDim     int  // of the paper's vectors
	Attention     bool // adds attention to the paper's LSTMs; other layers always have it
	LanguageToken bool // adds a language tag in the paper's systems with several decoders; others always have it

	Training train.Settings
}

// trunkShare is the fraction of the default schedule that is spent on the trunk: pretraining in which
// all languages share all layers.
const trunkShare = 0.75

const headWidth = 32

func (r FamilyRecipe) check() error {
	switch {
	case r.Layer != "" && r.Layer != Transformer && r.Layer != LSTM:
		return fmt.Errorf("unknown layer %q: choose %s or %s", string(r.Layer), Transformer, LSTM)
	case r.Layer == Transformer && r.Preset == train.LSTM:
		return fmt.Errorf("the %s preset has no %s layers", train.LSTM, Transformer)
	case r.Width < 0 || r.Width > 4096 || r.Width%headWidth != 0:
		return fmt.Errorf("a width of %d is not a multiple of %d up to 4096", r.Width, headWidth)
	case r.Parent == "" && (r.Standard != "" || r.Rank != 0 || r.RealOnly):
		return errors.New("a standard language, a rank and a choice about synthetic pairs need a parent")
	case r.Parent != "" && r != FamilyRecipe{Parent: r.Parent, Standard: r.Standard, Rank: r.Rank, RealOnly: r.RealOnly, Merges: r.Merges, Training: r.Training}:
		return fmt.Errorf("%s decides the recipe and the layers", r.Parent)
	case lora.CheckRank(r.Rank) != nil:
		return lora.CheckRank(r.Rank)
	case r.VectorDim != 0 && !r.Paper:
		return errors.New("only the paper's recipe has word vectors")
	}
	if r.Layers != 0 { // Layout checks the number of layers, whose limits are the same for every language
		if _, err := family.Builtin().Layout([]string{"en"}, r.Layers); err != nil {
			return err
		}
	}
	return pipeline.Recipe{Preset: r.Preset, Merges: r.Merges, VectorDim: r.VectorDim, Training: r.settings()}.Validate()
}

// architecture returns the network for some tasks. Its size follows the largest of them, as a bilingual model's would.
func (r FamilyRecipe) architecture(tasks ...dataset.Task) nn.Config {
	largest := 0
	for _, t := range tasks {
		largest = max(largest, pipeline.SideBytes(t.Dataset()))
	}
	c, _ := trainer.Architecture(cmp.Or(r.Preset, trainer.PresetFor(largest))) // check has already validated the preset
	if r.Width > 0 {
		c.Width, c.FeedForward, c.Heads = r.Width, c.FeedForward*r.Width/c.Width, r.Width/headWidth
	}
	if r.Layer == LSTM || r.Layer == "" && (r.Paper || c.Recurrent) {
		c.Recurrent, c.FeedForward, c.Heads = true, 0, c.Width/headWidth
		if r.Paper && !r.Attention {
			c.Heads = 0
		}
	}
	layers := max(c.EncoderLayers, 4) // with fewer, Germanic and Slavic would not get separate layers
	if r.Paper {
		layers, c.FixedInputs, c.VectorDim = 5, true, cmp.Or(r.VectorDim, min(c.Width, 300))
	}
	layers = cmp.Or(r.Layers, layers)
	c.Head, c.EncoderLayers, c.DecoderLayers = nn.Softmax, layers, layers
	return c
}

// settings fills in the defaults that differ from a bilingual training's.
func (r FamilyRecipe) settings() train.Settings {
	s := r.Training
	if !r.Paper {
		s.Temperature, s.Mix, s.BPEDropout = cmp.Or(s.Temperature, 1.5), cmp.Or(s.Mix, 4), cmp.Or(s.BPEDropout, 0.1)
		if s.Patience <= 0 { // a low-resource task's BLEU keeps rising long after its validation loss is at its best
			s.Average, s.Patience = cmp.Or(s.Average, 1), train.Off
		}
		return s
	}
	s.InTurn, s.Patience, s.Minutes = true, cmp.Or(s.Patience, 10), cmp.Or(s.Minutes, 15)
	s.Rate, s.Decay, s.Warmup, s.Clip = cmp.Or(s.Rate, 1e-3), cmp.Or(s.Decay, nn.NoDecay), cmp.Or(s.Warmup, train.Off), cmp.Or(s.Clip, 5)
	s.WeightDecay, s.Smoothing = cmp.Or(s.WeightDecay, train.Off), cmp.Or(s.Smoothing, train.Off)
	return s
}
