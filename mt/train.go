package mt

import (
	"context"

	"github.com/kindred-mt/kindred/mt/adapt"
	"github.com/kindred-mt/kindred/mt/internal/distill"
	"github.com/kindred-mt/kindred/mt/internal/hnmt"
	"github.com/kindred-mt/kindred/mt/internal/pipeline"
)

// Train trains a translator on sentence pairs, or fine-tunes one, and writes it to Out/model.kin.
func Train(ctx context.Context, o TrainOptions) error { return pipeline.Train(ctx, o) }

// Adapt makes a translator into a variety. It needs monolingual text in the variety, and either a model into the standard
// or parallel text to train that model on. If the source is itself the standard, text in the standard is enough. It writes
// Out/model.kin and Out/report.html and, if the method uses them, the parent, the reverse model and the dictionary.
func Adapt(ctx context.Context, o AdaptOptions) error { return adapt.Adapt(ctx, o) }

// Distill makes a small, fast student of a model from text in its source language, and writes it to Out/model.kin. It returns
// the student's size, its speed and its agreement with the teacher.
func Distill(ctx context.Context, o DistillOptions) (DistillReport, error) {
	return distill.Distill(ctx, o)
}

// TrainFamily trains one model for many pairs of languages, and writes it to Out/model.kin.
func TrainFamily(ctx context.Context, o FamilyOptions) error { return hnmt.Train(ctx, o) }

// AddLanguages writes to Out/model.kin a copy of a family model that has more sources or targets.
// It trains only their new layers, so every direction that the model had gives the same output.
func AddLanguages(ctx context.Context, o AddOptions) error { return hnmt.Add(ctx, o) }

// Methods lists the ways to adapt.
func Methods() []Method { return adapt.Methods() }
