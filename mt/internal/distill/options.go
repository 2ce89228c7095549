package distill

import (
	"cmp"
	"errors"
	"fmt"

	"github.com/kindred-mt/kindred/internal/trainer"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
	"github.com/kindred-mt/kindred/mt/search"
	"github.com/kindred-mt/kindred/mt/train"
	"github.com/kindred-mt/kindred/nn"
)

// Options are the inputs of a distillation.
type Options struct {
	pipeline.Run
	Shape
	// Training says how to train the student. Its Rate is relative to the magnitude of each matrix of weights, and its
	// Minutes is the time limit of the whole run.
	Training train.Settings

	Model      string   // the teacher: a .kin file, a released model's folder, or hf://ORG/NAME
	From, To   string   // its direction; either may be empty if only one fits
	SourceMono []string // files of text in the source language
	Beam       int      // of the teacher's search; 0 is the search's default
}

// A Shape says how much of a teacher its student keeps. A zero field gets a default.
type Shape struct {
	EncoderLayers int // by default all
	DecoderLayers int // by default half of the teacher's, and at most two
	FeedForward   int // the units of each feed-forward network; by default at most twice the width
	Vocabulary    int // the most pieces to keep, besides single characters
}

const (
	defaultVocabulary = 12_000
	// defaultRate is relative to each weight's magnitude. In 60 steps of a student of t5-small, 0.006 and 0.01 did equally
	// well, and 0.03 did worse. A long training should forget less of the teacher at a lower rate.
	defaultRate = 0.005
)

func (o Options) check() error {
	switch {
	case o.Model == "":
		return errors.New("no teacher is named")
	case len(o.SourceMono) == 0:
		return errors.New("distilling needs text in the source language")
	case min(o.EncoderLayers, o.DecoderLayers, o.FeedForward, o.Vocabulary) < 0:
		return errors.New("a size of the student is negative")
	}
	return cmp.Or(o.Validate(), trainer.Check(o.Training), search.Options{Beam: o.Beam}.Check(), o.CheckApartFrom(o.Model))
}

// architecture returns the student's network, or an error if it would have more of something than the teacher has.
func (s Shape) architecture(teacher nn.Config) (nn.Config, error) {
	c := teacher
	c.EncoderLayers = cmp.Or(s.EncoderLayers, teacher.EncoderLayers)
	c.DecoderLayers = cmp.Or(s.DecoderLayers, min(max(teacher.DecoderLayers/2, 1), 2))
	c.FeedForward = cmp.Or(s.FeedForward, min(teacher.FeedForward, 2*teacher.Width))
	atMost := func(name string, wanted, available int) error {
		if wanted <= available {
			return nil
		}
		return fmt.Errorf("the student cannot have %d %s, since its teacher has %d", wanted, name, available)
	}
	return c, cmp.Or(
		atMost("encoder layers", c.EncoderLayers, teacher.EncoderLayers),
		atMost("decoder layers", c.DecoderLayers, teacher.DecoderLayers),
		atMost("feed-forward units", c.FeedForward, teacher.FeedForward))
}

// settings returns the settings of a student's training, with the defaults that differ from those of fine-tuning. Weight
// decay would erase what the teacher knew about words that the text lacks.
func (o Options) settings() train.Settings {
	s := o.Training
	if s.Steps == 0 {
		s.Epochs = cmp.Or(s.Epochs, 10)
	}
	s.Rate = cmp.Or(s.Rate, defaultRate)
	s.WeightDecay, s.Smoothing = cmp.Or(s.WeightDecay, train.Off), cmp.Or(s.Smoothing, train.Off)
	return s
}
