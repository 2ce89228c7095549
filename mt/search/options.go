package search

import (
	"errors"
	"fmt"

	"github.com/kindred-mt/kindred/mt/glossary"
	"github.com/kindred-mt/kindred/tokenize/inline"
)

// These are the greatest values that the fields of [Options] may have.
const (
	MaxBeam         = 64
	maxBatch        = 4096
	MaxAlternatives = 16
)

// Options control a translation. The zero value of a field selects its default.
type Options struct {
	Beam  int // the beam size; 1 is greedy search; the default is 5, or 1 for a model with a vMF head
	Batch int // the most sentences that one decoding worker searches together; the default is 64, or 192 in greedy search
	// FullBeam keeps Beam hypotheses at every step, as other engines do. By default the search drops those that are far
	// behind the best or that end like a better one, which is faster and seldom finds a worse translation.
	FullBeam bool `json:",omitzero"`

	// The remaining fields control the processing before and after the search.
	Alternatives int                `json:",omitzero"` // how many more translations to give from the n-best list, up to [MaxAlternatives]
	Glossary     *glossary.Glossary `json:"-"`         // terms whose translations are enforced by constrained decoding
	// Memory looks a text up in a translation memory, and must be safe for concurrent use. It is asked for each whole
	// text, and then for its sentences. The model gets only what it does not find. A text that is not found with its tags
	// is looked up without them, and they are then put around the corresponding words of the match.
	Memory func(source inline.Segment) (match Translation, found bool) `json:"-"`
	// Markup says that each text is a fragment of HTML or XML. In the translation, tags stay balanced and enclose the
	// corresponding words, and entities stay escaped. A line break is treated as a space.
	Markup bool `json:",omitzero"`
	// Tags gives the inline tags of each text as data, for a caller that has parsed the markup itself, as package
	// document does. If it is not nil, it has one list for each text. The tags come back in [Translation.Tags].
	Tags [][]inline.Tag `json:"-"`
	// Raw gives each text to the model as one line, and returns its output with no constraints and no confidence. It
	// is for comparing a model with other engines, and cannot be combined with the five fields above.
	Raw bool `json:",omitzero"`
}

// Check returns an error if an option is out of range, or if two options cannot be combined.
func (o Options) Check() error {
	if o.Raw && (o.Alternatives > 0 || o.Glossary != nil || o.Memory != nil || o.Markup) {
		return errors.New("a raw translation has no alternatives, glossary, memory or markup")
	}
	if o.Tags != nil && (o.Raw || o.Markup || o.Alternatives > 0) {
		return errors.New("texts with tags as data cannot be raw or markup, and have no alternatives")
	}
	if o.Beam < 0 || o.Beam > MaxBeam {
		return fmt.Errorf("a beam of %d is not between 1 and %d", o.Beam, MaxBeam)
	}
	if o.Batch < 0 || o.Batch > maxBatch {
		return fmt.Errorf("a batch of %d is not between 1 and %d", o.Batch, maxBatch)
	}
	if o.Alternatives < 0 || o.Alternatives > MaxAlternatives {
		return fmt.Errorf("%d alternatives are not between 0 and %d", o.Alternatives, MaxAlternatives)
	}
	return nil
}
